import { countOf } from '../../lib/figures.ts';
import { type Pattern, type Patterns, PatternTarget } from '../../lib/patterns/api.ts';
import { fitRows, shortList, shortText } from './reply.ts';
import { defineTool, getJson, Query } from './tool.ts';

const EXAMPLES = 3;

function rowOf({ kind, sentence, sessions, affected, lift, also, examples, query }: Pattern) {
  return {
    ...{ kind, sentence: shortText(sentence, 500), sessions, affected, query },
    lift: lift && Number(lift.toPrecision(3)),
    also: shortList(also.map(({ label }) => label)),
    examples: examples.slice(0, EXAMPLES).map(({ id, turn }) => ({ id, turn })),
  };
}

export const findPatterns = defineTool(
  {
    name: 'find_patterns',
    description:
      'What sets failed or slow sessions apart from the rest (errors, tools, tool sequences, models, versions), ' +
      'strongest evidence first. Gives a JSON line a pattern: the sessions that have it, how many of them are affected, ' +
      `its lift, and up to ${EXAMPLES} examples for read_session. These are correlations: read an example before you fix anything.`,
    shape: {
      target: PatternTarget.default('failed'),
      query: Query.describe('The sessions to compare, good and bad, such as agent:helper. Do not filter by outcome'),
    },
  },
  async (get, { target, query: q }, room) => {
    const { patterns, sessions, affected, notice } = await getJson<Patterns>(get, '/api/patterns', { q, target });
    const { data, count } = fitRows(patterns, room, rowOf);
    return {
      data,
      notes: [
        `Compared ${countOf(sessions, 'session')}; ${target}: ${affected}.`,
        patterns.length === 0
          ? 'No pattern stands out.'
          : `Showing ${count} of ${countOf(patterns.length, 'pattern')}.`,
        count < patterns.length && 'For those left out, raise maxChars.',
        notice,
      ],
    };
  },
);
