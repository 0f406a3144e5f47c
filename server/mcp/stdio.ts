import { PassThrough } from 'node:stream';
import { StdioServerTransport, serveStdio as serve } from '@modelcontextprotocol/server/stdio';
import type { Target } from '../commands/connection.ts';
import { withReading } from '../commands/reading.ts';
import { createMcpServer } from './server.ts';
import type { WithApi } from './tool.ts';

/** Holds the folder only during a call, so that the user can start a server between calls. Two at once would clash. */
function connectingPerCall(target: Target): WithApi {
  let last: Promise<unknown> = Promise.resolve();
  return (use) => {
    const result = last.then(() => withReading(target, (api) => use((path) => api.request('GET', path))));
    last = result.catch(() => {});
    return result;
  };
}

/** The process ends once its input has closed and the last call is answered. */
export function serveStdio(target: Target): void {
  const withApi = connectingPerCall(target);
  // The transport is not told that the input has ended, or it would drop the calls in hand.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const server = serve(() => createMcpServer(withApi), {
    transport: new StdioServerTransport(input),
    onerror: (error) => console.error(`turnreel: ${error.message}`),
  });
  // The client has gone.
  process.stdout.on('error', () => server.close());
}
