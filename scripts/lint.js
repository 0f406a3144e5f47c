import { folderCycles, sourcesIn } from './support/folder-cycles.js';
import { ensureInstalled } from './support/install.js';
import { Failure, root, runScript, succeeds, tool } from './support/process.js';

await runScript(() => {
  ensureInstalled();
  const checks = {
    biome: [...tool('@biomejs/biome', 'biome'), 'check', '--error-on-warnings'],
    'server types': [...tool('typescript', 'tsc'), '--noEmit', '--project', 'tsconfig.json'],
    'viewer types': [...tool('typescript', 'tsc'), '--noEmit', '--project', 'app/tsconfig.json'],
  };
  const failed = Object.keys(checks).filter((name) => !succeeds(checks[name]));
  const cycles = folderCycles(sourcesIn(root));
  for (const cycle of cycles)
    console.error(`These folders import each other. Move what they share:\n  ${cycle.join('\n  ')}`);
  if (cycles.length > 0) failed.push('cycles between folders');
  if (failed.length > 0) throw new Failure(`Lint failed: ${failed.join(', ')}.`);
});
