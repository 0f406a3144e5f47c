import type { Summary } from '../api/session.ts';

/** A session's problem in one line, without its turn. */
export function problemLine({ message, strong, agent, ending }: NonNullable<Summary['problem']>): string {
  const doubt = strong === false ? 'Worth a look: ' : '';
  return `${doubt}${message}${agent ? ` (${agent})` : ''}${ending ? ` · ${ending}` : ''}`;
}
