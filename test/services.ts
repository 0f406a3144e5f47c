// Real servers for tests, each on loopback ports and in a temporary folder of its own.
// Scripts load this file too, so it does not depend on a test runner: the caller disposes of what it starts.
export { createDatabase, dropDatabase, startPostgres } from './services/postgres.js';
export { startS3 } from './services/s3.js';
