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
CREATE TABLE `alerts` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project` text NOT NULL,
	`name` text NOT NULL,
	`version` integer NOT NULL,
	`rule` text NOT NULL,
	`webhook_url` text NOT NULL,
	`firing_since` integer,
	`check` text,
	`outbox` text NOT NULL,
	`delivery` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `alerts_by_name` ON `alerts` (`project`,`name`);--> statement-breakpoint
CREATE TABLE `jobs` (
	`project` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`version` integer NOT NULL,
	`run` text,
	`cancellations` integer NOT NULL,
	`spending` text,
	`state` text,
	PRIMARY KEY(`project`, `kind`, `name`)
);
--> statement-breakpoint
CREATE TABLE `judges` (
	`project` text NOT NULL,
	`position` integer NOT NULL,
	`name` text NOT NULL,
	`rubric` text NOT NULL,
	`model` text NOT NULL,
	`pass_score` real NOT NULL,
	`max_usd` real NOT NULL,
	`max_output_tokens` integer,
	`watch` text,
	PRIMARY KEY(`project`, `position`)
);
--> statement-breakpoint
CREATE TABLE `projects` (
	`name` text PRIMARY KEY NOT NULL,
	`settings_version` text,
	`received_bytes` integer DEFAULT 0 NOT NULL,
	`prices` text,
	`limits` text,
	`failing_scores` text,
	`pattern_review` text,
	`embedding_model` text,
	`embedding_max_usd` real,
	`failed_when` text,
	`keep_when` text
);
--> statement-breakpoint
CREATE TABLE `reindex_jobs` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project` text NOT NULL,
	`query` text NOT NULL,
	`cursor` text
);
--> statement-breakpoint
DROP INDEX `inbox_by_address`;--> statement-breakpoint
ALTER TABLE `inbox` ADD `session_id` text;--> statement-breakpoint
ALTER TABLE `inbox` ADD `stream` integer;--> statement-breakpoint
ALTER TABLE `inbox` ADD `follows` integer;--> statement-breakpoint
ALTER TABLE `inbox` ADD `open` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `inbox` ADD `stuck` integer DEFAULT false NOT NULL;--> statement-breakpoint
DROP INDEX `sessions_by_agent`;--> statement-breakpoint
DROP INDEX `sessions_by_user`;--> statement-breakpoint
DROP INDEX `sessions_by_last_tool`;--> statement-breakpoint
DROP INDEX `sessions_by_experiment`;--> statement-breakpoint
DROP INDEX `sessions_by_task`;--> statement-breakpoint
ALTER TABLE `sessions` ADD `span_ms` real DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `tokens_partial` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `resent_records` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `version` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `parts` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `pack_bytes` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `failed` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `environment` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `agent_version` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `setup` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `own_parts` text;--> statement-breakpoint
-- The second bit of `evidence` stands for negative feedback.
UPDATE `sessions` SET `failed` = true WHERE `outcome` IN ('failure', 'abandoned') OR `evidence` & 2 <> 0;--> statement-breakpoint
CREATE INDEX `sessions_by_environment` ON `sessions` (`project`,`environment`) WHERE environment is not null;--> statement-breakpoint
CREATE INDEX `sessions_by_version` ON `sessions` (`project`,`agent_version`) WHERE agent_version is not null;--> statement-breakpoint
CREATE INDEX `sessions_failed` ON `sessions` (`project`) WHERE failed = true;--> statement-breakpoint
CREATE TABLE `setups` (
	`project` text NOT NULL,
	`id` text NOT NULL,
	`sessions` integer NOT NULL,
	`parts` text NOT NULL
);--> statement-breakpoint
CREATE UNIQUE INDEX `setups_by_id` ON `setups` (`project`,`id`);--> statement-breakpoint
CREATE TABLE `setup_parts` (
	`project` text NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`text` text NOT NULL,
	`owner` text
);--> statement-breakpoint
CREATE UNIQUE INDEX `setup_parts_by_id` ON `setup_parts` (`project`,`id`);--> statement-breakpoint
CREATE INDEX `sessions_in_parts` ON `sessions` (`last_event_at`) WHERE parts > 1 and segment_key is null;--> statement-breakpoint
CREATE INDEX `sessions_long` ON `sessions` (`project`,`started_at`,`span_ms`) WHERE span_ms >= 3600000;--> statement-breakpoint
CREATE INDEX `sessions_by_agent` ON `sessions` (`project`,`agent`,`first_event_at`,`listed`);--> statement-breakpoint
CREATE INDEX `sessions_by_user` ON `sessions` (`project`,`user_id`) WHERE user_id is not null;--> statement-breakpoint
CREATE INDEX `sessions_by_last_tool` ON `sessions` (`project`,`last_tool`) WHERE last_tool is not null;--> statement-breakpoint
CREATE INDEX `sessions_by_experiment` ON `sessions` (`project`,`experiment`) WHERE experiment is not null;--> statement-breakpoint
CREATE INDEX `sessions_by_task` ON `sessions` (`project`,`task_id`) WHERE task_id is not null;--> statement-breakpoint
-- Turnreel now splits words itself, and reads ratings by other rules. Every session is rebuilt in the background.
DROP TABLE `search`;--> statement-breakpoint
CREATE VIRTUAL TABLE `search` USING fts5(`text`, content = '', contentless_delete = 1, tokenize = 'ascii');--> statement-breakpoint
INSERT INTO `search` (`search`, `rank`) VALUES ('automerge', 16), ('crisismerge', 32);--> statement-breakpoint
INSERT INTO `reindex_jobs` (`project`, `query`)
SELECT DISTINCT `project`, `query` FROM `sessions`, (SELECT '-tier:cold' AS `query` UNION SELECT 'tier:cold') AS tiers;--> statement-breakpoint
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
-- Projects, judges, alerts and reviews were JSON in `settings`, under names such as "document PROJECT judge NAME".
INSERT INTO `projects` (`name`, `settings_version`, `prices`, `limits`, `failing_scores`, `pattern_review`, `embedding_model`)
SELECT substr(`name`, 9), 'upgraded', `value` ->> 'prices', `value` ->> 'limits', `value` ->> 'failingScores', `value` ->> 'patternReview', `value` ->> 'embeddingModel'
FROM `settings` WHERE `name` LIKE 'project %';--> statement-breakpoint
INSERT INTO `projects` (`name`, `received_bytes`)
SELECT substr(`name`, 10), cast(`value` AS integer) FROM `settings` WHERE `name` LIKE 'received %'
ON CONFLICT (`name`) DO UPDATE SET `received_bytes` = excluded.`received_bytes`;--> statement-breakpoint
INSERT INTO `judges` (`project`, `position`, `name`, `rubric`, `model`, `pass_score`, `max_usd`, `watch`)
SELECT substr(s.`name`, 9), j.key, j.value ->> 'name', j.value ->> 'rubric', j.value ->> 'model', j.value ->> 'passScore', j.value ->> 'maxUsd', j.value ->> 'watch'
FROM `settings` s, json_each(s.`value`, '$.judges') j WHERE s.`name` LIKE 'project %';--> statement-breakpoint
CREATE TABLE `documents` AS
SELECT substr(rest, 1, instr(rest, ' ') - 1) AS project, substr(rest, instr(rest, ' ') + 1) AS name, body
FROM (SELECT substr(`name`, 10) AS rest, `value` AS body FROM `settings` WHERE `name` LIKE 'document %' AND `value` <> 'null');--> statement-breakpoint
-- No server can take up a run that was stored without its demand.
UPDATE `documents` SET body = json_set(body, '$.run.state', 'stopped', '$.run.problem', 'The server stopped during this run. Run it again: what was scored is not paid for twice.')
WHERE name LIKE 'judge %' AND body ->> 'demand' IS NULL AND body ->> '$.run.state' = 'running';--> statement-breakpoint
INSERT INTO `jobs` (`project`, `kind`, `name`, `version`, `run`, `cancellations`, `spending`, `state`)
SELECT project, 'judge', substr(name, 7), 1,
	iif(body ->> 'run' IS NULL, NULL, json_object('id', 'upgraded', 'state', body -> '$.run.state', 'problem', body -> '$.run.problem', 'request', json(coalesce(body ->> 'demand', '{}')), 'progress', body -> 'run', 'begun', body -> '$.demand.begun', 'spentUsd', body -> '$.run.spentUsd')),
	coalesce(body ->> 'cancellations', 0), body ->> 'spending', json_object('errors', body -> 'errors', 'blocked', body -> 'hitch')
FROM `documents` WHERE name LIKE 'judge %';--> statement-breakpoint
INSERT INTO `alerts` (`project`, `name`, `version`, `rule`, `webhook_url`, `firing_since`, `check`, `outbox`, `delivery`)
SELECT project, a.value ->> 'name', 1, a.value ->> 'rule', a.value ->> 'webhookUrl', a.value ->> 'firingSince', a.value ->> 'check', a.value ->> 'outbox', a.value ->> 'delivery'
FROM `documents`, json_each(body, '$.alerts') a WHERE name = 'alerts' ORDER BY project, a.key;--> statement-breakpoint
-- A review that was stored without the sessions it was sent has at least those that it cites.
INSERT INTO `jobs` (`project`, `kind`, `name`, `version`, `cancellations`, `state`)
SELECT project, 'review', '', 1, 0, json_object('attemptedAt', body -> 'attemptedAt', 'error', body -> 'error', 'refused', json('false'), 'review', body -> 'review',
	'sent', json(coalesce(body ->> 'sent', (SELECT json_group_array(cited.value) FROM json_each(body, '$.review.patterns') p, json_each(p.value, '$.sessionIds') cited))),
	'sentInVain', json(coalesce(body ->> 'sentInVain', '[]')))
FROM `documents` WHERE name = 'pattern-review';--> statement-breakpoint
DROP TABLE `documents`;--> statement-breakpoint
DELETE FROM `settings` WHERE `name` LIKE 'project %' OR `name` LIKE 'received %' OR `name` LIKE 'document %';--> statement-breakpoint
DROP TABLE `attempts`;--> statement-breakpoint
UPDATE `sessions` SET `pack_bytes` = length(`pack`) FROM `contents` WHERE `session_key` = `key`;--> statement-breakpoint
-- The rollups gain series that SQL cannot work out, so they are recounted when the store opens.
INSERT OR IGNORE INTO `settings` SELECT 'rollupsOutdated', 'true' FROM `sessions` LIMIT 1;--> statement-breakpoint
PRAGMA user_version = 3;
