CREATE TABLE `changes` (
	`revision` integer NOT NULL,
	`project` text NOT NULL,
	`session_ids` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `changes_by_revision` ON `changes` (`revision`,`project`);--> statement-breakpoint
CREATE TABLE `keys` (
	`id` text PRIMARY KEY NOT NULL,
	`project` text NOT NULL,
	`role` text NOT NULL,
	`name` text,
	`hash` text NOT NULL,
	`created_at` integer NOT NULL,
	`revoked_at` integer
);
--> statement-breakpoint
CREATE TABLE `leases` (
	`name` text PRIMARY KEY NOT NULL,
	`holder` text NOT NULL,
	`ends_at` integer NOT NULL
);
--> statement-breakpoint
DROP INDEX `sessions_by_revision`;--> statement-breakpoint
CREATE INDEX `sessions_by_outcome` ON `sessions` (`outcome`,`project`);--> statement-breakpoint
CREATE INDEX `sessions_by_user` ON `sessions` (`user_id`,`project`) WHERE user_id is not null;--> statement-breakpoint
CREATE INDEX `sessions_by_last_tool` ON `sessions` (`last_tool`,`project`) WHERE last_tool is not null;--> statement-breakpoint
CREATE INDEX `sessions_by_experiment` ON `sessions` (`experiment`,`project`) WHERE experiment is not null;--> statement-breakpoint
CREATE INDEX `sessions_by_task` ON `sessions` (`task_id`,`project`) WHERE task_id is not null;--> statement-breakpoint
CREATE INDEX `sessions_pinned` ON `sessions` (`project`) WHERE pinned = true;--> statement-breakpoint
-- The rollups gain series that SQL cannot work out, so the writer recounts them when it opens.
DELETE FROM `rollups`;--> statement-breakpoint
INSERT INTO `settings` SELECT 'rollupsOutdated', 'true' FROM `sessions` LIMIT 1;--> statement-breakpoint
DROP INDEX `rollups_by_hour`;--> statement-breakpoint
ALTER TABLE `rollups` ADD `series` text NOT NULL;--> statement-breakpoint
CREATE UNIQUE INDEX `rollups_by_hour` ON `rollups` (`project`,`series`,`hour`,`agent`,`measure`,`key`);--> statement-breakpoint
PRAGMA user_version = 2;
