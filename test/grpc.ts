import { Client, compressionAlgorithms, credentials, status } from '@grpc/grpc-js';
import { expect, onTestFinished } from 'vitest';

export const EXPORT_TRACES = '/opentelemetry.proto.collector.trace.v1.TraceService/Export';

export async function grpcAddress(server) {
  const port = () => /gRPC.*localhost:(\d+)/.exec(server.output.stdout)?.[1];
  await expect.poll(port, { timeout: 60_000 }).toBeDefined();
  return `127.0.0.1:${port()}`;
}

/** Makes a function that sends bytes through the gRPC library that exporters use. */
export async function grpcSender(server, compression = 'gzip') {
  const client = new Client(await grpcAddress(server), credentials.createInsecure(), {
    'grpc.default_compression_algorithm': compressionAlgorithms[compression],
    'grpc.enable_http_proxy': 0,
  });
  onTestFinished(() => client.close());
  return (body, path = EXPORT_TRACES) =>
    new Promise((resolve) => {
      client.makeUnaryRequest(
        path,
        (bytes) => bytes,
        String,
        body,
        (error, text) => resolve({ code: error?.code ?? status.OK, text: error?.details ?? text }),
      );
    });
}
