CREATE TABLE `attempts` (
	`seq` integer PRIMARY KEY NOT NULL,
	`unfinished` integer NOT NULL,
	`begun_at` integer NOT NULL
);
