import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  timeout: 120_000,
  expect: { timeout: 30_000 },
  // One more than a small machine has cores, because a test often waits.
  workers: 3,
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only at its second try has found a fault, in the viewer or in itself.
  retries: 0,
  failOnFlakyTests: true,
  reporter: 'list',
  use: {
    // A page that has compiled the viewer once loads it in under half the time. It is emptied between tests.
    reuseContext: true,
    viewport: { width: 1440, height: 900 },
    reducedMotion: 'reduce',
    locale: 'en-US',
    timezoneId: 'Europe/Berlin',
    launchOptions: {
      executablePath: process.env.TURNREEL_TEST_BROWSER || undefined,
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-domain-reliability',
        '--disable-sync',
        '--no-pings',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost',
        // Emulating a GPU and optimising scripts cost more than they save in pages that live for seconds.
        '--disable-gpu',
        '--js-flags=--max-opt=1',
      ],
    },
  },
});
