import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { AwsV4Signer } from 'aws4fetch';
import { invalid, messageOf, TurnreelError } from '../../lib/errors.ts';
import { excerpt } from '../../lib/text.ts';
import { hasDotSegment, s3Location } from './s3-location.ts';
import type { Archive } from './segment.ts';

export interface S3Tuning {
  /** For one attempt, plus a second for each `SLOWEST_BYTES_PER_SECOND` to be moved. */
  timeoutMs: number;
  retryDelaysMs: readonly number[];
  pageSize: number;
}

const TUNING: S3Tuning = { timeoutMs: 10_000, retryDelaysMs: [100, 500], pageSize: 1000 };
const SLOWEST_BYTES_PER_SECOND = 256 * 1024;

interface S3Request<T> {
  method: 'GET' | 'PUT' | 'DELETE';
  url: string;
  headers?: Record<string, string>;
  body?: Buffer;
  /** How many the reply may bring. */
  bytes?: number;
  /** Reading is part of the attempt, so a reply that breaks off is tried again. */
  read(response: Response): Promise<T>;
}

interface Refusal {
  status: number;
  code?: string;
  region?: string;
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** S3's replies are flat elements with no attributes, which needs no XML parser. */
function xmlText(xml: string, tag: string): string | undefined {
  return new RegExp(`<${tag}>([^<]*)</${tag}>`)
    .exec(xml)?.[1]
    ?.replace(/&(?:#(x[0-9a-f]+|\d+)|(\w+));/gi, (whole, number?: string, name = '') =>
      number ? String.fromCodePoint(Number(`0${number}`)) : (ENTITIES[name] ?? whole),
    );
}

const encode = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);

const isPassing = ({ status, code }: Refusal) => status >= 500 || status === 429 || code === 'RequestTimeout';

function cureFor(refusal: Refusal): string {
  const { status, code, region } = refusal;
  if (code === 'NoSuchBucket') return 'Create the bucket, or correct --archive-url.';
  if (code === 'RequestTimeTooSkewed') return "Set this machine's clock.";
  if (code === 'InvalidObjectState') return 'Restore the object to a storage class that can be read at once.';
  if (isPassing(refusal)) return 'Try again when the store has recovered.';
  if (status === 401 || status === 403 || code?.includes('Token')) {
    return 'Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN, and that they may get, put, delete and list objects there.';
  }
  return region ? `Set AWS_REGION to ${excerpt(region, 40)}.` : 'Check AWS_ENDPOINT_URL and AWS_REGION.';
}

/** A store that ignores Range sends the whole object, of which only the wanted part is held. Null if it ends early. */
async function readRange(response: Response, offset: number, length: number): Promise<Buffer | null> {
  const wanted = Buffer.alloc(length);
  let position = response.status === 206 ? 0 : -offset;
  for await (const chunk of response.body ?? []) {
    const part = chunk.subarray(Math.max(0, -position), Math.max(0, length - position));
    if (part.length > 0) wanted.set(part, Math.max(0, position));
    position += chunk.length;
    if (position >= length && response.status !== 206) break;
  }
  return position >= length ? wanted : null;
}

/** Segments as the objects under `s3://bucket/prefix`, in any store that speaks S3. */
export function s3Archive(
  url: string,
  env: NodeJS.ProcessEnv,
  tuning: Partial<S3Tuning> = {},
): Archive & { list(): Promise<{ name: string; bytes: number }[]> } {
  const { bucketUrl, prefix, region, credentials } = s3Location(url, env);
  const { timeoutMs, retryDelaysMs, pageSize } = { ...TUNING, ...tuning };
  const signing = { ...credentials, service: 's3', region, cache: new Map<string, ArrayBuffer>() };
  const unavailable = (what: string) =>
    new TurnreelError('unavailable', `The archive ${url} at ${new URL(bucketUrl).origin} ${what}`);
  const refused = (refusal: Refusal) =>
    unavailable(
      `answered ${refusal.status}${refusal.code ? ` ${excerpt(refusal.code, 60)}` : ''}. ${cureFor(refusal)}`,
    );
  const isMissing = ({ status, code }: Refusal) => status === 404 && code === 'NoSuchKey';

  function objectUrl(name: string): string {
    if (hasDotSegment(name)) throw invalid(`No object can be named ${excerpt(name, 100)}. Use another project name.`);
    return `${bucketUrl}/${(prefix + name).split('/').map(encode).join('/')}`;
  }

  async function attempt<T>({ read, bytes = 0, ...request }: S3Request<T>): Promise<{ value: T } | Refusal> {
    const { method, body } = request;
    // With the body's hash signed, the store refuses one that was damaged on the way.
    const stated = { ...request.headers, 'x-amz-content-sha256': hash('sha256', body ?? '') };
    const { headers } = await new AwsV4Signer({ ...signing, method, url: request.url, headers: stated }).sign();
    const signal = AbortSignal.timeout(
      timeoutMs + Math.ceil(((body?.length ?? bytes) / SLOWEST_BYTES_PER_SECOND) * 1000),
    );
    // A redirect would lead to a host that the user did not name.
    const response = await fetch(request.url, { method, headers, body, signal, redirect: 'manual' });
    if (response.ok) return { value: await read(response) };
    const xml = await response.text();
    const home = response.headers.get('x-amz-bucket-region') ?? xmlText(xml, 'Region');
    return { status: response.status, code: xmlText(xml, 'Code'), region: home === region ? undefined : home };
  }

  async function send<T>(request: S3Request<T>): Promise<{ value: T } | Refusal> {
    for (let tries = 0; ; tries++) {
      const delay = retryDelaysMs[tries];
      try {
        const reply = await attempt(request);
        if ('value' in reply || !isPassing(reply) || delay === undefined) return reply;
      } catch (error) {
        const { cause = error } = error as Error;
        const reason = messageOf(cause) || messageOf(error);
        if (delay === undefined)
          throw unavailable(`cannot be reached: ${reason}. Check the network and AWS_ENDPOINT_URL.`);
      }
      await sleep(delay);
    }
  }

  const text = (response: Response) => response.text();

  return {
    async write(name, bytes) {
      const headers = { 'content-type': 'application/gzip' };
      const reply = await send({ method: 'PUT', url: objectUrl(name), headers, body: bytes, read: text });
      if ('status' in reply) throw refused(reply);
    },

    async read(name, offset, length) {
      if (length === 0) return Buffer.alloc(0);
      const reply = await send({
        method: 'GET',
        url: objectUrl(name),
        headers: { range: `bytes=${offset}-${offset + length - 1}` },
        bytes: offset + length,
        read: (response) => readRange(response, offset, length),
      });
      if ('value' in reply && reply.value) return reply.value;
      if ('value' in reply || reply.status === 416) throw new Error('the object is shorter than when it was written');
      if (!isMissing(reply)) throw refused(reply);
      throw Object.assign(new Error(`there is no object ${prefix}${name} in the bucket`), { code: 'ENOENT' });
    },

    async remove(name) {
      const reply = await send({ method: 'DELETE', url: objectUrl(name), read: text });
      if ('status' in reply && !isMissing(reply)) throw refused(reply);
    },

    async list() {
      const objects: { name: string; bytes: number }[] = [];
      const listUrl = `${bucketUrl}/?list-type=2&max-keys=${pageSize}&prefix=${encode(prefix)}`;
      for (let token: string | undefined; ; ) {
        const page = token ? `${listUrl}&continuation-token=${encode(token)}` : listUrl;
        const reply = await send({ method: 'GET', url: page, read: text });
        if ('status' in reply) throw refused(reply);
        const xml = reply.value;
        const next = xmlText(xml, 'NextContinuationToken');
        const more = xmlText(xml, 'IsTruncated') === 'true';
        if (!xml.includes('<ListBucketResult') || (more && (!next || next === token))) {
          throw unavailable('did not answer with a list of objects. Check that AWS_ENDPOINT_URL is its S3 address.');
        }
        for (const entry of xml.split('<Contents>').slice(1)) {
          const key = xmlText(entry, 'Key') ?? '';
          // Consoles make an empty object for each folder.
          if (!key.endsWith('/'))
            objects.push({ name: key.slice(prefix.length), bytes: Number(xmlText(entry, 'Size')) });
        }
        if (!more) return objects;
        token = next;
      }
    },
  };
}
