CREATE TABLE `build_attempts` (
	`seq` integer NOT NULL,
	`server` text NOT NULL,
	`begun_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `build_attempts_by_chunk` ON `build_attempts` (`seq`,`server`);--> statement-breakpoint
CREATE TABLE `histories` (
	`seq` integer PRIMARY KEY NOT NULL,
	`stream` integer NOT NULL,
	`received_at` integer NOT NULL,
	`packed` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `histories_by_stream` ON `histories` (`stream`,`received_at`);--> statement-breakpoint
CREATE TABLE `parts` (
	`session_key` integer NOT NULL,
	`part` integer NOT NULL,
	`follows` integer NOT NULL,
	`continues` integer NOT NULL,
	`pack` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `parts_by_session` ON `parts` (`session_key`,`part`);--> statement-breakpoint
DROP INDEX `inbox_by_address`;--> statement-breakpoint
ALTER TABLE `inbox` ADD `session_id` text;--> statement-breakpoint
ALTER TABLE `inbox` ADD `stream` integer;--> statement-breakpoint
ALTER TABLE `inbox` ADD `follows` integer;--> statement-breakpoint
ALTER TABLE `inbox` ADD `open` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `inbox` ADD `stuck` integer DEFAULT false NOT NULL;--> statement-breakpoint
DROP INDEX `sessions_by_agent`;--> statement-breakpoint
ALTER TABLE `sessions` ADD `tokens_partial` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `resent_records` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `version` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `parts` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
CREATE INDEX `sessions_in_parts` ON `sessions` (`last_event_at`) WHERE parts > 1 and segment_key is null;--> statement-breakpoint
CREATE INDEX `sessions_by_agent` ON `sessions` (`project`,`agent`,`first_event_at`,`listed`);--> statement-breakpoint
-- Turnreel now splits words itself, and reads ratings by other rules. Every session is rebuilt in the background.
DROP TABLE `search`;--> statement-breakpoint
CREATE VIRTUAL TABLE `search` USING fts5(`text`, content = '', contentless_delete = 1, tokenize = 'ascii');--> statement-breakpoint
INSERT INTO `search` (`search`, `rank`) VALUES ('automerge', 16), ('crisismerge', 32);--> statement-breakpoint
INSERT INTO `settings` SELECT DISTINCT 'reindex ' || `project`, '[{"query":"-tier:cold"},{"query":"tier:cold"}]' FROM `sessions`;--> statement-breakpoint
DELETE FROM `settings` WHERE `name` = 'instance';--> statement-breakpoint
-- To read a column, SQLite walks through those before it, so the events must come last.
CREATE TABLE `new_inbox` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project` text NOT NULL,
	`kind` text NOT NULL,
	`address` text NOT NULL,
	`session_id` text,
	`received_at` integer NOT NULL,
	`imported` integer NOT NULL,
	`stream` integer,
	`follows` integer,
	`open` integer DEFAULT false NOT NULL,
	`stuck` integer DEFAULT false NOT NULL,
	`packed` text NOT NULL
);--> statement-breakpoint
INSERT INTO `new_inbox` SELECT `seq`, `project`, `kind`, `address`, `session_id`, `received_at`, `imported`, `stream`, `follows`, `open`, `stuck`, `packed` FROM `inbox`;--> statement-breakpoint
DROP TABLE `inbox`;--> statement-breakpoint
ALTER TABLE `new_inbox` RENAME TO `inbox`;--> statement-breakpoint
DROP TABLE `attempts`;--> statement-breakpoint
PRAGMA user_version = 3;
