import { messageOf, TurnreelError } from '../../lib/errors.ts';
import { DEFAULT_POLICY } from '../../lib/sampling/policy.ts';
import type { Config } from '../config.ts';
import { findRunningServer } from '../presence.ts';

/** The HTTP API, as commands use it. A reply that is not 2xx becomes an error with the server's message. */
export class Connection {
  constructor(readonly url: string) {}

  async request(method: string, path: string, init: RequestInit = {}): Promise<Response> {
    const response = await fetch(this.url + path, { method, ...init }).catch((error) => {
      throw new TurnreelError(
        'unavailable',
        `Cannot reach Turnreel at ${this.url}: ${messageOf(error.cause ?? error)}. Check that it is running.`,
      );
    });
    if (response.ok) return response;
    const { error } = (await response.json().catch(() => ({}))) as { error?: TurnreelError };
    throw new TurnreelError(
      error?.code ?? 'unavailable',
      error?.message ?? `${method} ${path} was answered with ${response.status}.`,
    );
  }

  send<T>(method: string, path: string, body: unknown): Promise<T> {
    return this.json(method, path, { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } });
  }

  async json<T>(method: string, path: string, init?: RequestInit): Promise<T> {
    return (await this.request(method, path, init)).json() as Promise<T>;
  }
}

/** Uses the server that runs on this data folder or, if none does, one of the command's own. */
export async function withConnection<T>(
  { data, redact = ['secrets'] }: Pick<Config, 'data'> & Partial<Pick<Config, 'redact'>>,
  use: (connection: Connection) => Promise<T>,
): Promise<T> {
  const running = await findRunningServer(data);
  if (running) return use(new Connection(running));
  const { startServer } = await import('../server.ts');
  const { retention, maxDisk, ...policy } = DEFAULT_POLICY;
  const config: Config = {
    ...policy,
    host: '127.0.0.1',
    port: 0,
    grpcPort: 'off',
    data,
    redact,
    allowedHosts: [],
    auth: true,
    content: 'keep',
    logLevel: 'warn',
  };
  const server = await startServer(config, { temporary: true });
  try {
    return await use(new Connection(server.localUrl));
  } finally {
    await server.close();
  }
}
