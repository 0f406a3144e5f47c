import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { type AddressInfo, isIPv6, type Server as NetServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { messageOf, TurnreelError } from '../lib/errors.ts';
import { SECOND } from '../lib/units.ts';

export const DRAIN_MS = 10 * SECOND;

export interface Listening {
  /** For people, and for programs on this machine. */
  url: string;
  localUrl: string;
  /** Stops accepting, and resolves once open requests are answered. */
  close(): Promise<void>;
}

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;
export const bracketed = (host: string) => (isIPv6(host) ? `[${host}]` : host);
const meansLocalhost = (host: string) => host === '127.0.0.1' || host === 'localhost';

/** Listens with a server from `create`, and on loopback with a second: "localhost" is ::1 first for many clients. */
export async function bind<T extends NetServer>(host: string, wantedPort: number, create: () => T, log: Logger) {
  const listenOn = async (address: string, port: number) => {
    const server = create();
    await once(server.listen(port, address), 'listening');
    return server;
  };
  const first = await listenOn(meansLocalhost(host) ? '127.0.0.1' : host, wantedPort);
  const { port, address } = first.address() as AddressInfo;
  const servers = [first];
  // A machine without IPv6 does not need it.
  if (meansLocalhost(host)) {
    await listenOn('::1', port).then(
      (server) => servers.push(server),
      (error) =>
        codeOf(error) === 'EADDRINUSE' &&
        log.warn(`Another program has [::1]:${port}; send to 127.0.0.1, not localhost.`),
    );
  }
  return { servers, port, address };
}

async function drain(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  clearInterval(sweep);
  server.closeAllConnections();
}

export async function listen(
  host: string,
  wantedPort: number,
  handle: RequestListener,
  log: Logger,
): Promise<Listening> {
  // Longer than exporters' usual intervals, so that they do not send into a connection as it closes.
  const create = () => createServer({ keepAliveTimeout: 75 * SECOND, maxHeaderSize: 64 * 1024 }, handle);
  const { servers, port, address } = await bind(host, wantedPort, create, log).catch((error) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'another program is using that port' : messageOf(error);
    throw new TurnreelError(
      'conflict',
      `Cannot listen on ${host} port ${wantedPort}: ${cause}. Choose another --port or --host.`,
    );
  });
  const everywhere = address === '0.0.0.0' || address === '::';
  return {
    url: `http://${meansLocalhost(host) || everywhere ? 'localhost' : bracketed(host)}:${port}`,
    localUrl: `http://${everywhere ? '127.0.0.1' : bracketed(address)}:${port}`,
    async close() {
      await Promise.all(servers.map(drain));
    },
  };
}
