-- Compressing these costs more than it saves: one lives for a second, and the others barely shrink.
ALTER TABLE "inbox" ALTER "packed" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "contents" ALTER "pack" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "search" ALTER "words" SET STORAGE EXTERNAL;--> statement-breakpoint
-- Every row of these is soon deleted or replaced. Truncating the inbox would lock out acknowledgements.
ALTER TABLE "inbox" SET (autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);--> statement-breakpoint
ALTER TABLE "rollups" SET (fillfactor = 70);--> statement-breakpoint
ALTER TABLE "settings" SET (fillfactor = 50);--> statement-breakpoint
CREATE TABLE "format" ("version" integer NOT NULL);--> statement-breakpoint
INSERT INTO "format" VALUES (2);
