import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { StoredKey } from '../../db/keys/store.ts';
import { hashOf } from './secrets.ts';

/*
 * A ticket is what a signed-in browser holds: its key and an expiry, encrypted under the key's stored hash. Any server
 * on the store can check it, a stolen ticket does not give the key away, and a copy of the store cannot make one.
 */

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function issueTicket(secret: string, expiresAt: number): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(hashOf(secret), 'hex'), nonce);
  const sealed = [cipher.update(`${expiresAt} ${secret}`), cipher.final()];
  return Buffer.concat([nonce, ...sealed, cipher.getAuthTag()]).toString('base64url');
}

/** Undefined unless the ticket was issued for this key. */
export function expiryOf(ticket: string, key: StoredKey): number | undefined {
  const bytes = Buffer.from(ticket, 'base64url');
  try {
    const nonce = bytes.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv(CIPHER, Buffer.from(key.hash, 'hex'), nonce, { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const plain = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    const [expiresAt, secret = ''] = plain.toString().split(' ');
    return hashOf(secret) === key.hash ? Number(expiresAt) : undefined;
  } catch {
    return undefined;
  }
}
