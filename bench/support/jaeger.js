import { join } from 'node:path';
import { generate } from './agent-load.js';
import { call, sendLoad, until } from './http.js';
import { WARM_UP } from './measure.js';
import { freePorts, inTempFolder, withServer } from './servers.js';
import { sumOf } from './table.js';
import { folderBytes, peakMemoryMb, processOf } from './usage.js';
import { encodeZipkinSpans } from './zipkin.js';

/** Unless told otherwise, it opens each of these on all addresses. */
const OTHER_LISTENERS = [
  'collector.http-server.host-port',
  'http-server.host-port',
  'processor.jaeger-binary.server-host-port',
  'processor.jaeger-compact.server-host-port',
  'processor.zipkin-compact.server-host-port',
  'query.grpc-server.host-port',
  'query.http-server.host-port',
];

async function withJaeger(program, folder, work) {
  const addresses = (await freePorts(OTHER_LISTENERS.length + 2)).map((port) => `127.0.0.1:${port}`);
  const [zipkin, collector, ...others] = addresses;
  const args = (port) => [
    `--admin.http.host-port=127.0.0.1:${port}`,
    `--collector.zipkin.host-port=${zipkin}`,
    `--collector.grpc-server.host-port=${collector}`,
    `--reporter.grpc.host-port=${collector}`,
    ...OTHER_LISTENERS.map((flag, i) => `--${flag}=${others[i]}`),
    // It replies before it stores, and drops what its queue has no room for.
    '--collector.queue-size=1000000',
    '--badger.ephemeral=false',
    `--badger.directory-key=${join(folder, 'keys')}`,
    `--badger.directory-value=${join(folder, 'values')}`,
    '--log-level=error',
  ];
  // The second stops it from tracing itself.
  const env = { SPAN_STORAGE_TYPE: 'badger', JAEGER_DISABLED: 'true' };
  return withServer({ program, args, env, readyAt: '/' }, (server) => work(server, `http://${zipkin}`));
}

async function savedSpans(url) {
  const metrics = await call(`${url}/metrics`);
  const counts = [...metrics.matchAll(/^\w+spans_saved_by_svc_total\{.*result="(\w+)".*\} (\S+)$/gm)];
  if (counts.some(([, result, count]) => result !== 'ok' && Number(count) > 0))
    throw new Error('Jaeger failed to save some spans.');
  return sumOf(counts, ([, , count]) => Number(count));
}

/** The standard load on Badger, until Jaeger counts every span as saved. `load` is the same spans as OTLP. */
export function measureJaeger(program, { sessions, load }) {
  // Badger forgets spans after three days.
  const asZipkin = (options) => generate({ ...options, t0: Date.now() - 3_600_000, encode: encodeZipkinSpans });
  return inTempFolder(async (folder) => {
    const cost = await withJaeger(program, folder, async ({ url, pid }, zipkinUrl) => {
      const store = async (spans) => {
        const expected = (await savedSpans(url)) + spans.spans;
        await sendLoad(zipkinUrl, { ...spans, path: '/api/v2/spans' });
        await until(async () => (await savedSpans(url)) >= expected, 500);
      };
      await store(asZipkin(WARM_UP));
      const spans = asZipkin({ sessions });
      const before = processOf(pid).cpuSeconds;
      await store(spans);
      return { rate: spans.spans / (processOf(pid).cpuSeconds - before), memoryMb: peakMemoryMb(pid) };
    });
    return { ...cost, disk: folderBytes(folder) / load.bytes };
  });
}
