import { evidenceOf, type GroupCounts, rateOf, without } from '../fisher.ts';
import { compareText } from '../text.ts';
import { TraitKind } from './api.ts';
import type { Mark } from './marks.ts';

/** A trait and the sessions that have it, by their place in the population. */
export interface Group {
  mark: Mark;
  members: Set<number>;
}

interface Candidate extends Group, GroupCounts {
  evidence: number;
}

export interface Selection {
  lead: Candidate;
  also: Candidate[];
}

export const MOST_PATTERNS = 12;
export const LEAST_SESSIONS = 3;
/** The chance of reporting anything from pure noise, shared among all the groups tested. */
const FALSE_ALARM_RATE = 0.01;
/** With enough sessions any difference is significant; a smaller one than this is not worth a look. */
const LEAST_ODDS_RATIO = 1.5;
/** Shared sessions over all sessions of two groups, from which they are one pattern. */
const SAME_SESSIONS = 0.7;
/** A more telling kind of trait names a pattern if it has this share of the best evidence. */
const NEARLY_AS_STRONG = 0.75;

const SETUP_KINDS: readonly TraitKind[] = ['prompt', 'version'];

const byKind = (a: Group, b: Group) => TraitKind.options.indexOf(a.mark.kind) - TraitKind.options.indexOf(b.mark.kind);
const byEvidence = (a: Candidate, b: Candidate) =>
  b.evidence - a.evidence || byKind(a, b) || compareText(a.mark.label, b.mark.label);

function isNotable(group: GroupCounts, all: GroupCounts): boolean {
  const rate = rateOf(group);
  const others = rateOf(without(all, group));
  return rate > others && rate * (1 - others) >= LEAST_ODDS_RATIO * others * (1 - rate);
}

function leadOf(strongest: Candidate, folded: Candidate[]): Selection {
  const all = [strongest, ...folded].sort((a, b) => byKind(a, b) || byEvidence(a, b));
  const lead = all.find(({ evidence }) => evidence >= NEARLY_AS_STRONG * strongest.evidence) ?? strongest;
  return { lead, also: all.filter((candidate) => candidate !== lead) };
}

/**
 * Goes through the groups, strongest evidence first. One that has nearly the sessions of a chosen group folds into it.
 * Any other must say something new: stand out among the sessions that no chosen group has, or within a chosen group.
 * `searches` is how many such searches share the chance of a false alarm.
 */
export function selectPatterns(groups: Group[], affected: boolean[], searches = 1): Selection[] {
  const tally = (members: Iterable<number>, counts: (member: number) => boolean = () => true): GroupCounts => {
    const total = { sessions: 0, affected: 0 };
    for (const member of members) {
      if (!counts(member)) continue;
      total.sessions++;
      if (affected[member]) total.affected++;
    }
    return total;
  };
  const all = tally(affected.keys());
  const tested = groups.filter(({ members }) => members.size >= LEAST_SESSIONS && members.size < all.sessions);
  const distinctTests = new Set(tested.map(({ members }) => [...members].join())).size;
  const leastEvidence = Math.log10((distinctTests * searches) / FALSE_ALARM_RATE);
  const standsOut = (group: GroupCounts, among: GroupCounts) =>
    group.affected >= LEAST_SESSIONS && isNotable(group, among) && evidenceOf(group, among) >= leastEvidence;

  const candidates = tested
    .map((group): Candidate => {
      const own = tally(group.members);
      return { ...group, ...own, evidence: evidenceOf(own, all) };
    })
    .filter((candidate) => candidate.evidence >= -Math.log10(FALSE_ALARM_RATE) && isNotable(candidate, all))
    .sort(byEvidence);

  const chosen = new Map<Candidate, Candidate[]>();
  const unexplained = new Set(affected.keys());
  let rest = all;
  for (const candidate of candidates) {
    const overlaps = [...chosen.keys()].map((other) => ({
      other,
      shared: tally(candidate.members, (member) => other.members.has(member)),
    }));
    const twin = overlaps.find(
      ({ other, shared }) => shared.sessions >= SAME_SESSIONS * (other.sessions + candidate.sessions - shared.sessions),
    );
    if (twin) chosen.get(twin.other)?.push(candidate);
    if (twin || chosen.size === MOST_PATTERNS) continue;
    const fresh = tally(candidate.members, (member) => unexplained.has(member));
    const isNew = standsOut(fresh, rest) || overlaps.some(({ other, shared }) => standsOut(shared, other));
    // A set-up may be the cause of the very behaviour that explains its failures.
    if (!isNew && !(SETUP_KINDS.includes(candidate.mark.kind) && standsOut(candidate, all))) continue;
    chosen.set(candidate, []);
    for (const member of candidate.members) unexplained.delete(member);
    rest = without(rest, fresh);
  }
  return [...chosen].map(([strongest, folded]) => leadOf(strongest, folded)).sort((a, b) => byEvidence(a.lead, b.lead));
}
