import protobuf from 'protobufjs/minimal.js';
import type { ErrorCode } from '../../lib/errors.ts';
import type { Rejection } from '../batch.ts';
import { DELIMITED, tag, VARINT } from './protobuf-common.ts';

export interface PartialSuccess {
  rejected: number;
  message: string;
}

/** google.rpc.Code, for replies over HTTP and gRPC alike. */
export const RPC_CODES: Record<ErrorCode, number> = {
  invalid: 3,
  unauthorized: 16,
  forbidden: 7,
  not_found: 5,
  conflict: 9,
  too_large: 8,
  unsupported: 3,
  rate_limited: 8,
  unavailable: 14,
};

export const METRICS_WARNING: PartialSuccess = {
  rejected: 0,
  message: 'Turnreel does not store metrics. Set OTEL_METRICS_EXPORTER=none to stop sending them.',
};

const REJECTIONS_NAMED = 5;

export function partialSuccessOf(rejected: readonly Rejection[], warning?: string): PartialSuccess | undefined {
  const more = rejected.length > REJECTIONS_NAMED ? [`And ${rejected.length - REJECTIONS_NAMED} more.`] : [];
  const message = [...rejected.slice(0, REJECTIONS_NAMED).map((item) => item.message), ...more].join(' ') || warning;
  return message ? { rejected: rejected.length, message } : undefined;
}

/** PartialSuccess and google.rpc.Status have the same shape on the wire. */
export function encodeNumberAndMessage(number: number, message: string): Uint8Array {
  return protobuf.Writer.create()
    .uint32(tag(1, VARINT))
    .uint32(number)
    .uint32(tag(2, DELIMITED))
    .string(message)
    .finish();
}

export function encodeExportResponse(partial: PartialSuccess | undefined): Uint8Array {
  if (!partial) return new Uint8Array();
  const inner = encodeNumberAndMessage(partial.rejected, partial.message);
  return protobuf.Writer.create().uint32(tag(1, DELIMITED)).bytes(inner).finish();
}
