import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '../../test/folders.ts';
import { s3Archive } from './s3.ts';
import { s3Location } from './s3-location.ts';

const KEYS = { AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'secret' };

/** Misbehaves in ways that a healthy store will not on request. */
async function faultyStore(answer, { timeoutMs = 10_000, keys = { ...KEYS, AWS_SESSION_TOKEN: 'token' } } = {}) {
  const requests = [];
  const server = createServer((request, response) => answer(response, requests.push(request)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const env = { ...keys, AWS_ENDPOINT_URL: `http://127.0.0.1:${server.address().port}` };
  return { requests, close, archive: s3Archive('s3://traces/cold', env, { timeoutMs, firstRetryMs: 0 }) };
}

const unavailable = (message) => ({ code: 'unavailable', message: expect.stringMatching(message) });

test('the address follows from the URL, the region and the endpoint', () => {
  const at = (url, env) => s3Location(url, { ...KEYS, ...env });
  expect(at('s3://traces')).toMatchObject({ bucket: 'traces', prefix: '', region: 'us-east-1', endpoint: undefined });
  expect(at('s3://my.traces/a//b/', { AWS_REGION: 'eu-west-1' })).toMatchObject({
    prefix: 'a/b/',
    region: 'eu-west-1',
  });
  const endpoints = { AWS_ENDPOINT_URL: 'http://other.test', AWS_ENDPOINT_URL_S3: 'http://store.test:9000/s3/' };
  expect(at('s3://traces', endpoints).endpoint).toBe('http://store.test:9000/s3');
});

test.each([
  ['s3://', KEYS, /s3:\/\/bucket\/prefix/],
  ['s3://id:hunter2@traces/cold', KEYS, /s3:\/\/bucket\/prefix/],
  ['s3://traces/../other', KEYS, /s3:\/\/bucket\/prefix/],
  ['s3://traces', { AWS_ACCESS_KEY_ID: 'id' }, /AWS_SECRET_ACCESS_KEY/],
  ['s3://traces', { ...KEYS, AWS_ENDPOINT_URL: 'store.test:9000' }, /^AWS_ENDPOINT_URL must/],
  ['s3://traces', { ...KEYS, AWS_REGION: 'store.test/' }, /^AWS_REGION must/],
])('%s with a bad setting is refused at once', (url, env, message) => {
  const open = () => s3Archive(url, { AWS_ENDPOINT_URL: 'http://store.test', ...env });
  expect(open).toThrow(expect.objectContaining({ code: 'invalid', message: expect.stringMatching(message) }));
  expect(open).not.toThrow(/hunter2/);
});

test('a store that ignores Range still gives the right bytes', async () => {
  const whole = Buffer.from(Uint32Array.from({ length: 100_000 }, (_, i) => i).buffer);
  const { archive, requests } = await faultyStore((response) => response.end(whole));
  expect((await archive.read('a%2Fb/1.gz', 150_001, 99_999)).equals(whole.subarray(150_001, 250_000))).toBe(true);
  expect(requests[0].url.split('?')[0]).toBe('/traces/cold/a%252Fb/1.gz');
  expect(requests[0].headers).toMatchObject({ range: 'bytes=150001-249999', 'x-amz-security-token': 'token' });
  await expect(archive.read('1.gz', 399_999, 2)).rejects.toThrow(/shorter/);
});

test('without keys in the environment, those of the profile are used', async () => {
  const file = join(tempFolder(), 'credentials');
  writeFileSync(file, '[default]\naws_access_key_id = from-profile\naws_secret_access_key = secret\n');
  vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', file);
  onTestFinished(() => vi.unstubAllEnvs());
  const { archive, requests } = await faultyStore((response) => response.writeHead(204).end(), { keys: {} });
  await archive.remove('1.gz');
  expect(requests[0].headers.authorization).toContain('Credential=from-profile/');
});

test('a reply that stalls half way is given up', async () => {
  const stall = (response) => response.writeHead(206, { 'content-length': 4 }).write('ab');
  const { archive } = await faultyStore(stall, { timeoutMs: 200 });
  await expect(archive.read('1.gz', 0, 4)).rejects.toMatchObject(unavailable(/cannot be reached/));
});

test('a busy store and a reply that breaks off are tried again', async () => {
  const { archive } = await faultyStore((response, n) => {
    if (n === 1) response.writeHead(503).end();
    else if (n === 2) response.writeHead(206, { 'content-length': 4 }).write('ab', () => response.destroy());
    else response.writeHead(206).end('abcd');
  });
  expect(String(await archive.read('1.gz', 7, 4))).toBe('abcd');
});

test('a store that stays silent, or is gone, is unavailable', async () => {
  const { archive, close } = await faultyStore(() => {}, { timeoutMs: 20 });
  await expect(archive.remove('1.gz')).rejects.toMatchObject(unavailable(/cannot be reached: .*timeout/));
  close();
  await expect(archive.list()).rejects.toMatchObject(unavailable(/cannot be reached.*AWS_ENDPOINT_URL/));
});

test.each([
  [500, {}, 3, /answered 500.*recovered/],
  [301, { location: '/elsewhere', 'x-amz-bucket-region': 'eu-north-1' }, 1, /Set AWS_REGION to eu-north-1/],
  [404, {}, 1, /answered 404.*AWS_ENDPOINT_URL/],
])('a reply of %i is never taken for a missing object', async (status, headers, attempts, message) => {
  const { archive, requests } = await faultyStore((response) => response.writeHead(status, headers).end());
  await expect(archive.read('1.gz', 0, 1)).rejects.toMatchObject(unavailable(message));
  expect(requests).toHaveLength(attempts);
});

test('a web page is not taken for an empty archive', async () => {
  const { archive } = await faultyStore((response) => response.end('<html>Sign in</html>'));
  await expect(archive.list()).rejects.toMatchObject(unavailable(/list of objects/));
});
