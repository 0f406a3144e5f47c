import { afterAll, beforeAll, expect, test } from 'vitest';
import { startS3 } from '../../test/services.ts';
import { s3Archive } from './s3.ts';

const services = {};
beforeAll(async () => {
  services.s3 = await startS3();
});
afterAll(() => services.s3?.dispose());

const open = (prefix, env, tuning) => s3Archive(`${services.s3.url}/${prefix}`, { ...services.s3.env, ...env }, tuning);

test('an object is written, read in parts and removed', async () => {
  const archive = open('parts');
  const bytes = Buffer.from(Uint32Array.from({ length: 1_500_000 }, (_, i) => i).buffer);
  await archive.write('default/1.gz', bytes);
  expect((await archive.read('default/1.gz', 0, bytes.length)).equals(bytes)).toBe(true);
  expect(await archive.read('default/1.gz', 5_000_001, 77)).toEqual(bytes.subarray(5_000_001, 5_000_078));
  await expect(archive.read('default/1.gz', bytes.length - 1, 2)).rejects.toThrow(/shorter/);
  await expect(archive.read('default/1.gz', bytes.length + 1, 2)).rejects.toThrow(/shorter/);
  await archive.remove('default/1.gz');
  await archive.remove('default/1.gz');
  await expect(archive.read('default/1.gz', 0, 1)).rejects.toMatchObject({ code: 'ENOENT' });
});

test('any project name survives, and a list has every page of its own prefix only', async () => {
  const archive = open("R&D's traces/été", {}, { pageSize: 2 });
  const names = ['a/b', 'a%2Fb', '東京', 'a b+c', "it's (new)!*"].map((name) => `${encodeURIComponent(name)}/1.gz`);
  expect(await archive.list()).toEqual([]);
  for (const name of names) await archive.write(name, Buffer.from(name));
  await open("R&D's traces/été-2").write('default/1.gz', Buffer.from('a neighbour'));
  const listed = await archive.list();
  expect(listed).toHaveLength(names.length);
  expect(listed).toEqual(expect.arrayContaining(names.map((name) => ({ name, bytes: name.length }))));
  for (const name of names) expect(String(await archive.read(name, 0, name.length))).toBe(name);
});

test('a wrong key or bucket is named, and never taken for a missing object', async () => {
  const unavailable = (message) => ({ code: 'unavailable', message: expect.stringMatching(message) });
  const stranger = open('parts', { AWS_SECRET_ACCESS_KEY: 'wrong' });
  await expect(stranger.write('1.gz', Buffer.from('x'))).rejects.toMatchObject(unavailable(/403.*AWS_SECRET/));
  await expect(stranger.read('1.gz', 0, 1)).rejects.toMatchObject(unavailable(/403/));
  const elsewhere = s3Archive('s3://no-such-bucket', services.s3.env);
  await expect(elsewhere.read('1.gz', 0, 1)).rejects.toMatchObject(unavailable(/NoSuchBucket. Create the bucket/));
});
