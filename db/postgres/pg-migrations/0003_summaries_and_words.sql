ALTER TABLE "sessions" ADD COLUMN "tokens_partial" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "resent_records" double precision DEFAULT 0 NOT NULL;--> statement-breakpoint
-- Turnreel now splits words, and reads ratings, by other rules. Every session is rebuilt in the background.
INSERT INTO "settings" SELECT DISTINCT 'reindex ' || "project", '[{"query":"-tier:cold"},{"query":"tier:cold"}]' FROM "sessions";--> statement-breakpoint
DELETE FROM "settings" WHERE "name" = 'instance';--> statement-breakpoint
UPDATE "format" SET "version" = 3;
