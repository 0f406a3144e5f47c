import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { PROJECT_HEADER } from '../../lib/access.ts';
import { TurnreelError } from '../../lib/errors.ts';
import type { App, RequestContext } from '../http/app-types.ts';
import { createMcpServer } from './server.ts';
import type { Get } from './tool.ts';

const MAX_REQUEST_BYTES = 1024 * 1024;

/** With the caller's own headers, so that a tool may read only what its caller may. */
function inProcess(app: App, c: RequestContext): Get {
  const headers = new Headers(c.req.raw.headers);
  // The caller may have named its project in the address.
  headers.set(PROJECT_HEADER, c.var.project);
  return async (path) => {
    const response = await app.request(path, { headers }, c.env);
    if (response.ok) return response;
    const { error } = (await response.json()) as { error: TurnreelError };
    throw new TurnreelError(error.code, error.message);
  };
}

/** Stateless: each request has an MCP server of its own, and is answered in one JSON body. */
export async function answerMcp(app: App, c: RequestContext): Promise<Response> {
  const makeServer = () => createMcpServer((use) => use(inProcess(app, c)));
  const limit = { maxRequestBodySize: MAX_REQUEST_BYTES };
  if (!(await isLegacyRequest(c.req.raw, undefined, limit)))
    return createMcpHandler(makeServer, { ...limit, legacy: 'reject', maxSubscriptions: 0 }).fetch(c.req.raw);
  // The handler would answer the revisions before 2026-07-28 too, but with an event stream.
  const server = makeServer();
  const transport = new WebStandardStreamableHTTPServerTransport({ ...limit, enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(c.req.raw);
  } finally {
    await server.close();
  }
}
