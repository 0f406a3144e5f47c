import { hash } from 'node:crypto';
import type { Address } from '../lib/assembly/router.ts';
import { canonicalJson, type Json } from '../lib/json/values.ts';
import { MAX_REQUEST_EVENTS, tooMany } from '../lib/limits.ts';
import type { TraceEvent } from '../lib/model/events.ts';

export interface Arrival {
  address: Address;
  event: TraceEvent;
  /** Its place in the request, where a reply names rejections by place. */
  line?: number;
}

export interface Rejection {
  /** The line, or the place in an array or request, from 1. */
  line: number;
  message: string;
}

/** What one request held: the good events, and why each other one was left out. */
export interface Batch {
  arrivals: Arrival[];
  rejected: Rejection[];
}

export function checkEventCount(count: number): void {
  if (count > MAX_REQUEST_EVENTS) throw tooMany(MAX_REQUEST_EVENTS, 'events');
}

/** Call before adding to a batch. */
export const checkRoom = ({ arrivals, rejected }: Batch) => checkEventCount(arrivals.length + rejected.length + 1);

/** An event id that depends on nothing but `identity`, so that a resend gets the same one. */
export function contentId(prefix: string, identity: Json): string {
  return `${prefix}-${hash('sha256', canonicalJson(identity), 'base64url').slice(0, 20)}`;
}
