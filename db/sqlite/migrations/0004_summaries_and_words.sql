ALTER TABLE `sessions` ADD `tokens_partial` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `resent_records` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
-- Turnreel now splits words itself, and reads ratings by other rules. Every session is rebuilt in the background.
DROP TABLE `search`;--> statement-breakpoint
CREATE VIRTUAL TABLE `search` USING fts5(`text`, content = '', contentless_delete = 1, tokenize = 'ascii');--> statement-breakpoint
INSERT INTO `search` (`search`, `rank`) VALUES ('automerge', 16), ('crisismerge', 32);--> statement-breakpoint
INSERT INTO `settings` SELECT DISTINCT 'reindex ' || `project`, '[{"query":"-tier:cold"},{"query":"tier:cold"}]' FROM `sessions`;--> statement-breakpoint
DELETE FROM `settings` WHERE `name` = 'instance';--> statement-breakpoint
PRAGMA user_version = 3;
