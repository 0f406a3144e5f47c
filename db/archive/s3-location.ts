import type { S3ClientConfig } from '@aws-sdk/client-s3';
import { invalid } from '../../lib/errors.ts';

export interface S3Location {
  bucket: string;
  /** Empty, or ends with a slash. */
  prefix: string;
  region: string;
  /** That of a store other than Amazon's. */
  endpoint?: string;
  /** Without these, the AWS SDK looks for a profile or a role. */
  credentials?: S3ClientConfig['credentials'];
}

const S3_URL = /^s3:\/\/([a-z0-9][\w.-]{1,254})(?:\/([^?#]*))?$/i;

/** An HTTP client would resolve these, and so reach another object. */
export const hasDotSegment = (key: string) => /(?:^|\/)\.\.?(?:\/|$)/.test(key);

function readEndpoint(env: NodeJS.ProcessEnv): string | undefined {
  const variable = env.AWS_ENDPOINT_URL_S3 ? 'AWS_ENDPOINT_URL_S3' : 'AWS_ENDPOINT_URL';
  const stated = env[variable];
  if (!stated) return undefined;
  const url = URL.canParse(stated) ? new URL(stated) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw invalid(`${variable} must be an address such as https://s3.example.com:9000, with no password or query.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

function readCredentials(env: NodeJS.ProcessEnv): S3Location['credentials'] {
  const accessKeyId = env.AWS_ACCESS_KEY_ID?.trim();
  const secretAccessKey = env.AWS_SECRET_ACCESS_KEY?.trim();
  if (!accessKeyId && !secretAccessKey) return undefined;
  if (!accessKeyId || !secretAccessKey)
    throw invalid('Set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither to use a profile or a role.');
  return { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN?.trim() || undefined };
}

/** Where `s3://bucket/prefix` is. No error quotes a value, since a mistaken one may hold a password. */
export function s3Location(url: string, env: NodeJS.ProcessEnv): S3Location {
  const [, bucket, path = ''] = S3_URL.exec(url) ?? [];
  if (!bucket || hasDotSegment(path)) {
    throw invalid('--archive-url must look like s3://bucket/prefix. Credentials and endpoint go in the environment.');
  }
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
  if (!/^[\w-]+$/.test(region)) throw invalid('AWS_REGION must be the name of a region, such as eu-west-1.');
  const folders = path.split('/').filter(Boolean);
  return {
    bucket,
    endpoint: readEndpoint(env),
    prefix: folders.map((folder) => `${folder}/`).join(''),
    region,
    credentials: readCredentials(env),
  };
}
