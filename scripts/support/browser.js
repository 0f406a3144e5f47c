import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { Failure, say, succeeds, tool } from './process.js';

/** The headless shell is first, as it needs about half the CPU time of a whole browser. */
const PROGRAMS = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome.exe',
];
const MAC_APPS = ['Google Chrome', 'Chromium'];
const WINDOWS_APPS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

const ADVICE = `The browser tests need Chromium or Chrome. None was found that starts, and none could be installed.
Run one of these, then "npm test" again:

  npx playwright install --with-deps chromium            Playwright's own build
  sudo apt-get update && sudo apt-get install chromium   Debian
  brew install --cask google-chrome                      macOS

Or set TURNREEL_TEST_BROWSER to the path of a browser that you have.`;

/** Finds or installs a browser that starts. Returns the environment that points the Playwright tests at it. */
export async function ensureBrowser() {
  const chosen = process.env.TURNREEL_TEST_BROWSER;
  if (chosen) {
    if (await starts(chosen)) return {};
    throw new Failure(`TURNREEL_TEST_BROWSER is ${chosen}, which does not start. Correct it or unset it.`);
  }
  for (const install of [() => true, downloadBrowser, installMissingLibraries, installDebianBrowser]) {
    const found = install() && (await findBrowser());
    if (found) return found;
  }
  throw new Failure(ADVICE);
}

async function findBrowser() {
  for (const path of usualPaths().filter(existsSync)) {
    if (await starts(path)) return { TURNREEL_TEST_BROWSER: path };
  }
  return (await starts(undefined)) ? {} : null;
}

function usualPaths() {
  const { PATH = '', PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programFiles32 } = process.env;
  const within = (folders, names) =>
    names.flatMap((name) => folders.filter(Boolean).map((folder) => join(folder, name)));
  return [
    ...within([...PATH.split(delimiter), '/snap/bin'], PROGRAMS),
    ...within(
      ['/Applications', join(homedir(), 'Applications')],
      MAC_APPS.map((app) => `${app}.app/Contents/MacOS/${app}`),
    ),
    ...within([PROGRAMFILES, programFiles32, LOCALAPPDATA], WINDOWS_APPS),
  ];
}

/** A file of the right name may be a mere stub or lack its libraries. With no path, tries Playwright's own build. */
async function starts(executablePath) {
  const { chromium } = await import('@playwright/test');
  try {
    await (await chromium.launch({ executablePath })).close();
    return true;
  } catch {
    return false;
  }
}

const playwright = (...args) => succeeds([...tool('@playwright/test', 'playwright'), ...args]);
const canUseApt = () => process.getuid?.() === 0 && succeeds(['apt-get', '--version'], { stdio: 'ignore' });

let downloaded = false;

function downloadBrowser() {
  say("No browser found. Downloading Playwright's Chromium...");
  downloaded = playwright('install', '--only-shell', 'chromium');
  return downloaded;
}

function installMissingLibraries() {
  return downloaded && canUseApt() && playwright('install-deps', 'chromium');
}

function installDebianBrowser() {
  if (!canUseApt()) return false;
  say('Installing Chromium with apt-get...');
  const apt = (...args) => succeeds(['apt-get', '-qq', ...args], { env: { DEBIAN_FRONTEND: 'noninteractive' } });
  return (
    apt('update') && apt('install', '--yes', '--no-install-recommends', 'chromium-headless-shell', 'fonts-liberation')
  );
}
