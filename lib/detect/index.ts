import type { Finding } from '../api/session.ts';
import { concatMap, distinct, groupBy } from '../collections.ts';
import type { Fault } from '../model/session.ts';
import { Scan, type Scanner } from '../scan.ts';
import { excerpt } from '../text.ts';
import { detectAbandonment } from './abandonment.ts';
import { detectCutOffs } from './cut-off.ts';
import type { Detector, Evidence, Resume, Subject } from './detector.ts';
import { detectIgnoredErrors } from './ignored-error.ts';
import { detectInvalidArguments } from './invalid-arguments.ts';
import { detectInventedIds } from './invented-id.ts';
import { detectBudget, detectContextPressure } from './limits.ts';
import { detectLoops } from './loop.ts';
import { detectUnknownTools } from './unknown-tool.ts';

/** Of findings that begin at the same turn, the earlier kind here is the likelier cause. */
const DETECTORS: readonly Detector[] = [
  detectUnknownTools,
  detectInvalidArguments,
  detectInventedIds,
  detectLoops,
  detectIgnoredErrors,
  detectCutOffs,
  detectAbandonment,
  detectContextPressure,
  detectBudget,
];

const MAX_FINDINGS_OF_A_KIND = 50;

function findingsOf(found: Evidence[], dismissed: ReadonlySet<string>): Finding[] {
  const findings = [...groupBy(found, ({ kind, turns }) => `${kind}.${turns[0]?.stepIds[0]}`)].flatMap(([base, own]) =>
    own.map(({ kind, rule, turns, message }, n): Finding => {
      const id = n === 0 ? base : `${base}.${n}`;
      const indexes = distinct(turns.map(({ index }) => index)).sort((a, b) => a - b);
      return {
        id,
        kind,
        rule,
        turns: indexes,
        message: excerpt(message, 300).toWellFormed(),
        dismissed: dismissed.has(id),
      };
    }),
  );
  return findings.sort((a, b) => (a.turns[0] ?? 0) - (b.turns[0] ?? 0));
}

/** Runs the detectors over one session as it grows. */
export class Detection {
  private readonly scans = new Map<object, unknown>();

  /**
   * A session's findings, by first turn. Each id comes from that turn, so it lasts while the session grows.
   * A detector that throws finds nothing and adds to `faults`, and the session is still stored and shown.
   */
  findingsIn(subject: Subject, dismissed: ReadonlySet<string>, faults: Fault[]): Finding[] {
    const found = concatMap(DETECTORS, (detector) => {
      try {
        return detector(subject, this.resume).slice(-MAX_FINDINGS_OF_A_KIND);
      } catch (error) {
        faults.push({ part: 'detector', error });
        return undefined;
      }
    });
    return findingsOf(found, dismissed);
  }

  private readonly resume: Resume = <Item, Found>(scanner: Scanner<Item, Found>, items: readonly Item[]) => {
    const scan = (this.scans.get(scanner) as Scan<Item, Found> | undefined) ?? new Scan(scanner);
    this.scans.set(scanner, scan);
    return scan.over(items);
  };
}
