import { narrowQuery } from '../query/edit.ts';
import type { Traits } from '../traits.ts';
import type { Pattern, Patterns, PatternTarget } from './api.ts';
import { rateOf, without } from './fisher.ts';
import { type Mark, marksOf } from './marks.ts';
import { populationOf } from './population.ts';
import { type Group, type Selection, selectPatterns } from './select.ts';
import { sentenceOf } from './wording.ts';

interface MiningInput {
  /** Newest first. */
  sessions: Traits[];
  target: PatternTarget;
  /** The query that found the sessions, which each pattern's query narrows. */
  q?: string;
  topics?: { label: string; sessionIds: string[] }[];
}

const MOST_EXAMPLES = 20;
const MOST_ALSO = 5;

const keyOf = ({ kind, label }: Mark) => `${kind} ${label}`;

function groupByTrait(sessions: Traits[], marks: (session: Traits) => Iterable<Mark>): Group[] {
  const groups = new Map<string, Group>();
  for (const [place, session] of sessions.entries()) {
    for (const mark of marks(session)) {
      const key = keyOf(mark);
      const group = groups.get(key);
      if (group) group.members.add(place);
      else groups.set(key, { mark, members: new Set([place]) });
    }
  }
  return [...groups.values()];
}

/** The lead's own query term, or that of a trait with exactly its sessions. */
function termOf({ lead, also }: Selection): string | undefined {
  const same = also.filter(
    ({ members }) => members.size === lead.members.size && [...members].every((member) => lead.members.has(member)),
  );
  return [lead, ...same].find(({ mark }) => mark.term)?.mark.term;
}

/** Ranks the traits that set failed or slow sessions apart from the rest. */
export function minePatterns({ sessions: found, target, q = '', topics = [] }: MiningInput): Patterns {
  const { sessions, isAffected, termsFor } = populationOf(found, target);
  const affected = sessions.map(isAffected);
  const all = { sessions: sessions.length, affected: affected.filter(Boolean).length };
  const topicOf = new Map(topics.flatMap(({ label, sessionIds }) => sessionIds.map((id) => [id, label] as const)));
  const marks = (session: Traits) => marksOf(session, target, topicOf.get(session.id));

  function describe(selection: Selection): Pattern {
    const { lead, also } = selection;
    const showing = sessions.filter((_, place) => affected[place] && lead.members.has(place));
    const rate = rateOf(lead);
    const rateWithout = rateOf(without(all, lead));
    const term = termOf(selection);
    const pattern = {
      kind: lead.mark.kind,
      label: lead.mark.label,
      sessions: lead.sessions,
      affected: lead.affected,
      rate,
      rateWithout,
      lift: rateWithout > 0 ? rate / rateWithout : null,
      evidence: lead.evidence,
      also: also.slice(0, MOST_ALSO).map(({ mark: { kind, label } }) => ({ kind, label })),
      query: term ? narrowQuery(q, term, termsFor(showing)) : null,
      examples: showing
        .sort((a, b) => Number(a.tier === 'dropped') - Number(b.tier === 'dropped'))
        .slice(0, MOST_EXAMPLES)
        .map((session) => {
          const { id, title, outcome, latencyMs, tier } = session;
          const turn = [...marks(session)].find((mark) => keyOf(mark) === keyOf(lead.mark))?.turn ?? null;
          return { id, title, outcome, latencyMs, tier, turn };
        }),
    };
    return { sentence: sentenceOf(pattern, target), ...pattern };
  }

  return { target, ...all, patterns: selectPatterns(groupByTrait(sessions, marks), affected).map(describe) };
}
