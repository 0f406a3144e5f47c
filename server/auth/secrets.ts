import { hash, randomBytes } from 'node:crypto';

/** A key is 256 random bits, so a slow hash would add nothing. */
export const hashOf = (secret: string) => hash('sha256', secret);

/** The id is part of the key, so that whoever finds a leaked key knows which one to revoke. */
export function mintKey(): { id: string; secret: string } {
  const id = randomBytes(6).toString('hex');
  return { id, secret: `trk_${id}_${randomBytes(32).toString('hex')}` };
}

export const idOfKey = (secret: string) => /^trk_([\da-f]{12})_[\da-f]{64}$/.exec(secret)?.[1];

export const mintRunToken = () => `trr_${randomBytes(32).toString('hex')}`;

/** What a sender offers as a key. SDKs of other products may fill one of the two headers with something else. */
export function secretsIn(authorization: string | undefined, apiKey: string | undefined): string[] {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(.*)/i.exec(authorization ?? '') ?? [];
  const password = () =>
    Buffer.from(value, 'base64')
      .toString()
      .replace(/^[^:]*:/, '');
  return [scheme.toLowerCase() === 'basic' ? password() : value, apiKey].flatMap((secret) => secret?.trim() || []);
}
