import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getMimeType } from 'hono/utils/mime';
import type { RequestContext } from './app-types.ts';

const ROOT = fileURLToPath(new URL('./viewer', import.meta.url));
const PLAIN_PATH = /^(\/[\w~@$!()[\]-][\w.~@$!()[\]-]*)+$/;

/** Only the page's own scripts run, and nothing loads from another host, whatever a trace contains. */
function contentSecurityPolicy(html: string): string {
  const inline = [...html.matchAll(/<script\b[^>]*>([\s\S]*?)<\/script>/g)].flatMap(([, code]) => code || []);
  return [
    "default-src 'self'",
    `script-src 'self' ${inline.map((code) => `'sha256-${hash('sha256', code, 'base64')}'`).join(' ')}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

async function fileResponse(file: string, status: number): Promise<Response | undefined> {
  const bytes = PLAIN_PATH.test(file) ? await readFile(join(ROOT, file)).catch(() => undefined) : undefined;
  if (!bytes) return undefined;
  const headers = {
    'content-type': getMimeType(file) ?? 'application/octet-stream',
    'cache-control': file.startsWith('/_next/static/') ? 'public, max-age=31536000, immutable' : 'no-cache',
    ...(file.endsWith('.html') && { 'content-security-policy': contentSecurityPolicy(bytes.toString()) }),
  };
  return new Response(new Uint8Array(bytes), { status, headers });
}

/** For a request that no route matches. */
export const isPageRequest = ({ req }: RequestContext) =>
  ['GET', 'HEAD'].includes(req.method) && !/^\/(api|v1)\//.test(req.path);

/** A file of the viewer's static export, or its own "not found" page. */
export async function viewerResponse({ req }: RequestContext): Promise<Response | undefined> {
  // Browsers ask for this when the address changes while a page's own icon is being swapped.
  if (req.path === '/favicon.ico') return fileResponse('/icon.svg', 200);
  const path = req.path.replace(/\/$/, '') || '/index';
  return (await fileResponse(extname(path) ? path : `${path}.html`, 200)) ?? fileResponse('/404.html', 404);
}
