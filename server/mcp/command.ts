import { Command } from 'commander';
import { type Target, withTargetFlags } from '../commands/connection.ts';

export const mcpCommand = withTargetFlags(new Command('mcp'))
  .description('let a coding agent read sessions, over MCP on standard input and output')
  .action(async (target: Target) => {
    const { serveStdio } = await import('./stdio.ts');
    if (process.stdin.isTTY) console.error('Waiting for an MCP client. Add this command to your coding agent.');
    await serveStdio(target);
  });
