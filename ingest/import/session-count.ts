import type { Arrival } from '../batch.ts';
import { ownSessionId } from '../session-limit.ts';

/** Counts the sessions that events name. A trace counts as one until a span of it names its session. */
export class SessionCount {
  private readonly named = new Set<string>();
  private readonly namedTraces = new Set<string>();
  private readonly otherTraces = new Set<string>();

  add({ address, event }: Arrival): void {
    if (address.kind === 'session') {
      this.named.add(address.id);
      return;
    }
    const stated = ownSessionId(event);
    if (stated !== undefined) {
      this.named.add(stated);
      this.namedTraces.add(address.id);
      this.otherTraces.delete(address.id);
    } else if (event.type !== 'feedback' && !this.namedTraces.has(address.id)) this.otherTraces.add(address.id);
  }

  get total(): number {
    return this.named.size + this.otherTraces.size;
  }
}
