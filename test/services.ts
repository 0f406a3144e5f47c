// Real servers for tests, each on loopback ports and in a temporary folder of its own.
// The caller disposes of what it starts. The parts are JavaScript because scripts use them too.
export { freePorts } from './services/daemon.js';
export { createDatabase, dropDatabase, execute, startPostgres } from './services/postgres.js';
export { startS3 } from './services/s3.js';
