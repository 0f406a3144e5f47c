export const ERROR_STATUS = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  unsupported: 415,
  rate_limited: 429,
  unavailable: 503,
} as const;
export type ErrorCode = keyof typeof ERROR_STATUS;

/** An error whose message is meant for the user: it names the cause and the cure. */
export class TurnreelError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.name = 'TurnreelError';
    this.code = code;
  }
}

export function invalid(message: string): TurnreelError {
  return new TurnreelError('invalid', message);
}

export const isInvalid = (error: unknown): error is TurnreelError =>
  error instanceof TurnreelError && error.code === 'invalid';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class RateLimited extends TurnreelError {
  constructor(readonly retryAfterSeconds: number) {
    // Always the same words, so that the Storage page counts them on one line.
    super('rate_limited', 'This key is not valid, and too many such keys came from your address. Send a valid one.');
  }
}
