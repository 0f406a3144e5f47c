import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import pRetry from 'p-retry';
import { invalid, messageOf, TurnreelError } from '../../lib/errors.ts';
import { excerpt } from '../../lib/text.ts';
import { hasDotSegment, s3Location } from './s3-location.ts';
import type { Archive } from './segment.ts';

/** `timeoutMs` is for one attempt, which gets a second more for each `SLOWEST_BYTES_PER_SECOND` that it moves. */
const TUNING = { timeoutMs: 10_000, firstRetryMs: 100, pageSize: 1000 };
const SLOWEST_BYTES_PER_SECOND = 256 * 1024;

/** What the SDK adds to an error when the store has answered. */
interface Refusal extends Error {
  Code?: string;
  Region?: string;
  $response?: { statusCode: number; headers: Record<string, string> };
}

const statusOf = ({ $response }: Refusal) => ($response && $response.statusCode >= 300 ? $response.statusCode : 0);

function mayPass(error: Refusal): boolean {
  const status = statusOf(error);
  return status === 0 || status >= 500 || status === 429 || error.Code === 'RequestTimeout';
}

function cureFor(error: Refusal, ownRegion: string): string {
  const { Code: code, $response } = error;
  const region = $response?.headers['x-amz-bucket-region'] ?? error.Region ?? ownRegion;
  if (code === 'NoSuchBucket') return 'Create the bucket, or correct --archive-url.';
  if (code === 'RequestTimeTooSkewed') return "Set this machine's clock.";
  if (code === 'InvalidObjectState') return 'Restore the object to a storage class that can be read at once.';
  if (mayPass(error)) return 'Try again when the store has recovered.';
  if ([401, 403].includes(statusOf(error)) || code?.includes('Token'))
    return 'Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or the profile or role, and that they may get, put, delete and list objects there.';
  return region === ownRegion ? 'Check AWS_ENDPOINT_URL and AWS_REGION.' : `Set AWS_REGION to ${excerpt(region, 40)}.`;
}

function describe(error: Refusal, region: string): string {
  if (error.name === 'CredentialsProviderError')
    return 'has no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or AWS_PROFILE, or give this machine a role.';
  if (statusOf(error) > 0)
    return `answered ${statusOf(error)}${error.Code ? ` ${excerpt(error.Code, 60)}` : ''}. ${cureFor(error, region)}`;
  const reason = excerpt(messageOf(error.cause ?? error), 200) || error.name;
  return `cannot be reached: ${reason}. Check the network and AWS_ENDPOINT_URL.`;
}

/** Segments as the objects under `s3://bucket/prefix`, in any store that speaks S3. */
export function s3Archive(url: string, env: NodeJS.ProcessEnv, tuning: Partial<typeof TUNING> = {}): Archive {
  const { bucket: Bucket, prefix, ...where } = s3Location(url, env);
  const { timeoutMs, firstRetryMs, pageSize } = { ...TUNING, ...tuning };
  // The SDK's version is pinned to one that supports Node 20, and its notice would break up a log of JSON lines.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const client = new S3Client({
    ...where,
    forcePathStyle: where.endpoint !== undefined,
    ignoreConfiguredEndpointUrls: true,
    // `send` retries, so that a reply which breaks off is tried again too.
    maxAttempts: 1,
    // Many other stores refuse Amazon's newer checksums. The signature still covers the body.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
  });
  const unavailable = (what: string) =>
    new TurnreelError('unavailable', `The archive ${url} at ${where.endpoint ?? `Amazon's ${where.region}`} ${what}`);
  const fail = (error: Refusal): never => {
    throw unavailable(describe(error, where.region));
  };

  function send<T>(request: (options: { abortSignal: AbortSignal }) => Promise<T>, bytes = 0): Promise<T> {
    const patienceMs = timeoutMs + Math.ceil((bytes / SLOWEST_BYTES_PER_SECOND) * 1000);
    const retrying = { retries: 2, minTimeout: firstRetryMs, factor: 5 };
    const attempt = () => request({ abortSignal: AbortSignal.timeout(patienceMs) });
    return pRetry(attempt, { ...retrying, shouldRetry: ({ error }) => mayPass(error) });
  }

  function objectOf(name: string) {
    if (hasDotSegment(name)) throw invalid(`No object can be named ${excerpt(name, 100)}. Use another project name.`);
    return { Bucket, Key: prefix + name };
  }

  return {
    async write(name, bytes) {
      const put = new PutObjectCommand({ ...objectOf(name), Body: bytes, ContentType: 'application/gzip' });
      await send((options) => client.send(put, options), bytes.length).catch(fail);
    },

    async read(name, offset, length) {
      if (length === 0) return Buffer.alloc(0);
      const end = offset + length;
      const get = new GetObjectCommand({ ...objectOf(name), Range: `bytes=${offset}-${end - 1}` });
      const bytes = await send(async (options) => {
        const { Body, $metadata } = await client.send(get, options);
        const sent = await buffer(Body as Readable);
        // A store that ignores Range sends the whole object.
        return $metadata.httpStatusCode === 206 ? sent : sent.subarray(offset, end);
      }, end).catch((error: Refusal) => {
        if (error.Code === 'NoSuchKey')
          throw Object.assign(new Error(`there is no object ${prefix}${name} in the bucket`), { code: 'ENOENT' });
        return statusOf(error) === 416 ? Buffer.alloc(0) : fail(error);
      });
      if (bytes.length < length) throw new Error('the object is shorter than when it was written');
      return bytes;
    },

    async remove(name) {
      const remove = new DeleteObjectCommand(objectOf(name));
      await send((options) => client.send(remove, options)).catch((error) => error.Code === 'NoSuchKey' || fail(error));
    },

    async list() {
      const objects: { name: string; bytes: number }[] = [];
      for (let token: string | undefined; ; ) {
        const list = new ListObjectsV2Command({ Bucket, Prefix: prefix, MaxKeys: pageSize, ContinuationToken: token });
        const page = await send((options) => client.send(list, options)).catch(fail);
        const { Contents = [], IsTruncated: more, NextContinuationToken: next } = page;
        // Taking a web page for an empty list would make every segment look lost.
        if (more === undefined || (more && (!next || next === token)))
          throw unavailable('did not answer with a list of objects. Check that AWS_ENDPOINT_URL is its S3 address.');
        // Consoles make an empty object for each folder.
        for (const { Key = '', Size = 0 } of Contents)
          if (!Key.endsWith('/')) objects.push({ name: Key.slice(prefix.length), bytes: Size });
        if (!more) return objects;
        token = next;
      }
    },
  };
}
