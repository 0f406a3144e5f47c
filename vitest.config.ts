import { defineConfig } from 'vitest/config';
import { NO_AWS_ACCOUNT } from './test/aws-env.js';

/** These need PostgreSQL or an S3 server, so `npm test` leaves them to `npm run test:cluster`. */
const NEED_SERVICES = '**/*.services.test.ts';

export default defineConfig(({ mode }) => ({
  test: {
    env: NO_AWS_ACCOUNT,
    include: ['**/*.test.ts'],
    exclude: ['**/node_modules/**', '{.git,.next,dist,out}/**', ...(mode === 'services' ? [] : [NEED_SERVICES])],
    // The tests in server/ start the built product, which is slow on a small, busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
    // One more than a small machine has cores, because a test often waits.
    maxWorkers: 3,
    // Loading the source anew for each file would cost a fifth of the run. Tests leave no global state behind.
    isolate: false,
  },
}));
