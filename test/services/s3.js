import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { NO_AWS_ACCOUNT } from '../aws-env.js';
import { daemon, findProgram, freePorts, HOST, pathFolders } from './daemon.js';

const BUCKET = 'turnreel-test';
const REGION = 'us-east-1';

/** SeaweedFS is four servers in one process, each with two ports. */
const PORT_FLAGS = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);

export function findWeed() {
  const chosen = process.env.TURNREEL_TEST_WEED;
  if (chosen && !existsSync(chosen)) throw new Error(`TURNREEL_TEST_WEED is ${chosen}, which does not exist.`);
  const weed = chosen || findProgram('weed', pathFolders());
  if (weed) return weed;
  throw new Error(
    'SeaweedFS is not installed: there is no weed on PATH. Run "micromamba create -p DIR -c conda-forge seaweedfs" and set TURNREEL_TEST_WEED to DIR/bin/weed.',
  );
}

/** An S3 server with one empty bucket. A restart keeps port and data, and includes 15 s in which it takes no writes. */
export async function startS3() {
  const weed = findWeed();
  const folder = mkdtempSync(join(tmpdir(), 'turnreel-s3-'));
  const ports = await freePorts(PORT_FLAGS.length);
  const endpoint = `http://${HOST}:${ports[0]}`;
  const accessKey = randomBytes(10).toString('hex');
  const secretKey = randomBytes(20).toString('hex');
  const identity = {
    name: 'test',
    credentials: [{ accessKey, secretKey }],
    actions: ['Admin', 'Read', 'Write', 'List'],
  };
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities: [identity] }));
  const flags = {
    ...Object.fromEntries(PORT_FLAGS.map((flag, index) => [flag, ports[index]])),
    dir: folder,
    ip: HOST,
    'ip.bind': HOST,
    'master.telemetry': false,
    // A lone master need not wait for an election.
    'master.peers': 'none',
    'master.volumeSizeLimitMB': 1024,
    'volume.max': 100,
    'volume.minFreeSpace': 0,
    s3: true,
    's3.config': join(folder, 's3.json'),
    's3.port.iceberg': 0,
    's3.localSocket': join(folder, 's3.sock'),
    'filer.localSocket': join(folder, 'filer.sock'),
  };

  Object.assign(process.env, NO_AWS_ACCOUNT);
  const client = new S3Client({
    endpoint,
    region: REGION,
    credentials: { accessKeyId: accessKey, secretAccessKey: secretKey },
    forcePathStyle: true,
    maxAttempts: 1,
    requestChecksumCalculation: 'WHEN_REQUIRED',
  });
  const send = (command) => client.send(command, { abortSignal: AbortSignal.timeout(10_000) });
  /** The port opens before the parts behind it can store anything. */
  async function check() {
    await send(new CreateBucketCommand({ Bucket: BUCKET })).catch((error) => {
      if (!error.name.startsWith('BucketAlready')) throw error;
    });
    const object = { Bucket: BUCKET, Key: 'ready' };
    await send(new PutObjectCommand({ ...object, Body: 'ready' }));
    await (await send(new GetObjectCommand(object))).Body.transformToString();
    await send(new DeleteObjectCommand(object));
  }

  const server = daemon({
    name: 'SeaweedFS',
    command: [weed, 'server', ...Object.entries(flags).map(([flag, value]) => `-${flag}=${value}`)],
    // It would read the developer's own settings and AWS keys.
    options: { cwd: folder, env: { HOME: folder, TMPDIR: folder, WEED_MASTER_VOLUME_GROWTH_COPY_1: '1' } },
    check,
    // Asked politely, it goes on serving for ten seconds or more.
    killSignal: 'SIGKILL',
  });
  const s3 = {
    url: `s3://${BUCKET}`,
    env: {
      ...NO_AWS_ACCOUNT,
      AWS_ACCESS_KEY_ID: accessKey,
      AWS_SECRET_ACCESS_KEY: secretKey,
      AWS_REGION: REGION,
      AWS_ENDPOINT_URL: endpoint,
    },
    start: server.start,
    async stop() {
      await server.stop();
      // No flag moves these sockets.
      PORT_FLAGS.forEach((flag, index) => {
        rmSync(`/tmp/seaweedfs-${flag.split('.')[0]}-grpc-${ports[index]}.sock`, { force: true });
      });
    },
    async dispose() {
      await s3.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  try {
    await s3.start();
    return s3;
  } catch (error) {
    await s3.dispose();
    throw error;
  }
}
