import type { ReportError } from '../../db/store.ts';
import { formatCount } from '../../lib/figures.ts';
import type { Fault } from '../../lib/model/session.ts';
import { excerpt } from '../../lib/text.ts';

const MAX_REMEMBERED = 10_000;

const LOSSES: Record<Fault['part'], string> = {
  dialect: 'Some events could not be read, so turns or figures may be missing',
  detector: 'A detector failed, so findings may be missing',
};

/** Where it was thrown. Its message may quote an event, and so differ every time. */
const originOf = ({ part, error }: Fault) =>
  `${part} ${error instanceof Error && /\n\s+at .*/.exec(error.stack ?? '')}`;

/** The sessions in which a dialect or detector threw when this server last built them. Each cause is logged once. */
export class FaultLog {
  private readonly logged = new Set<string>();
  private readonly sessions = new Map<string, Record<Fault['part'], Set<string>>>();

  constructor(private readonly report: ReportError) {}

  note(project: string, id: string, faults: readonly Fault[]): void {
    const byPart = this.sessions.get(project) ?? { dialect: new Set<string>(), detector: new Set<string>() };
    this.sessions.set(project, byPart);
    for (const ids of Object.values(byPart)) ids.delete(id);
    for (const fault of faults) {
      if (byPart[fault.part].size < MAX_REMEMBERED) byPart[fault.part].add(id);
      const origin = originOf(fault);
      if (!this.logged.has(origin)) this.report(`running a ${fault.part} on the session ${id}`, fault.error);
      this.logged.add(origin);
    }
  }

  problems(project: string): string[] {
    return Object.entries(this.sessions.get(project) ?? {}).flatMap(([part, ids]) => {
      const [example] = ids;
      if (example === undefined) return [];
      const count = formatCount(ids.size) + (ids.size === MAX_REMEMBERED ? ' or more' : '');
      const where = `${ids.size === 1 ? 'the session' : `${count} sessions, such as`} "${excerpt(example, 60)}"`;
      const cure = 'Please report it, and run `turnreel reindex` once it is fixed.';
      return `${LOSSES[part as Fault['part']]} from ${where}. Every event is stored. This is a bug in Turnreel, and the server's log has the cause. ${cure}`;
    });
  }
}
