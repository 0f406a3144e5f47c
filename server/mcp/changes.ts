import type { SetComparison, SetupChanges } from '../../lib/changes/api.ts';
import { countOf } from '../../lib/figures.ts';
import { LIVE_TRAFFIC } from '../../lib/query/write.ts';
import { fitRows } from './reply.ts';
import { defineTool, getJson, Query } from './tool.ts';

export const findChanges = defineTool(
  {
    name: 'find_changes',
    description:
      "When an agent's version, model, tools or system prompt changed, and what that did, newest first. Gives a JSON line a " +
      'change: the lines removed and added, the figures that moved, and queries a and b for the sessions before and after.',
    shape: { query: Query.describe('Which sessions. Empty for all but trials and re-runs') },
  },
  async (get, { query: q }, room) => {
    const { changes, more } = await getJson<SetupChanges>(get, '/api/changes', { q: q || LIVE_TRAFFIC });
    const { data, count } = fitRows(changes, room, ({ sides: _, ...change }) => change);
    return {
      data,
      notes: [
        changes.length === 0 ? 'No change was found.' : `Showing ${count} of ${countOf(changes.length, 'change')}.`,
        count < changes.length && 'For those left out, raise maxChars.',
        more && 'For older ones, add a range such as started:<2026-01-31.',
      ],
    };
  },
);

export const compareSessions = defineTool(
  {
    name: 'compare_sessions',
    description:
      'How two sets of sessions differ: in failures, tools called, findings, scores, cost and latency, beyond what chance ' +
      'explains, and in their prompt, tools and model. Gives JSON lines: the totals, then each difference.',
    shape: { a: Query.describe('One set, such as version:1.4'), b: Query.describe('The other, such as version:1.5') },
  },
  async (get, queries, room) => {
    const found = await getJson<SetComparison>(get, '/api/compare', { a: queries.a, b: queries.b });
    const { a, b, models, versions, tools, prompt, differences, notice } = found;
    const rows = [
      { a, b, versions, models, tools },
      ...differences,
      ...prompt.removed.map((line) => ({ removedFromPrompt: line })),
      ...prompt.added.map((line) => ({ addedToPrompt: line })),
    ];
    const { data, count } = fitRows(rows, room, (row) => row);
    return {
      data,
      notes: [
        differences.length === 0 && 'No figure differs by more than chance.',
        count < rows.length && `${rows.length - count} more lines left out to fit; raise maxChars.`,
        notice,
      ],
    };
  },
);
