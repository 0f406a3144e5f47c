import { z } from 'zod';
import type { Stats } from '../../lib/api/figures.ts';
import type { Groups } from '../../lib/api/reports.ts';
import { countOf } from '../../lib/figures.ts';
import { fitRows, jsonLine } from './reply.ts';
import { defineTool, getJson, Query } from './tool.ts';

export const getStats = defineTool(
  {
    name: 'get_stats',
    description:
      'Totals over the sessions that match, sampled-out ones included: counts by outcome and by finding, tokens, ' +
      'cost in US dollars (null if unpriced) and latency percentiles.',
    shape: { query: Query },
  },
  async (get, { query: q }) => {
    const { notice, ...stats } = await getJson<Stats>(get, '/api/stats', { q });
    return { data: jsonLine(stats), notes: [notice] };
  },
);

export const groupSessions = defineTool(
  {
    name: 'group_sessions',
    description:
      'Split the sessions that match by a field, largest group first, to see where failures or cost gather. ' +
      "Gives a JSON line a group, with outcomes, cost, tokens and latency. Add a group's query to yours to list its sessions.",
    shape: {
      by: z.string().max(1024).describe('Any query field, such as lastTool, failedTool, finding, model or meta.KEY'),
      query: Query,
      limit: z.int().min(1).max(200).default(20),
    },
  },
  async (get, { by, query: q, limit }, room) => {
    const { groups, more, notice } = await getJson<Groups>(get, '/api/groups', { by, q, limit });
    // The query holds the key, and only whole is it of use.
    const { data, count } = fitRows(groups, room, ({ key: _, outcomes, ...group }) => ({
      ...group,
      outcomes: Object.fromEntries(Object.entries(outcomes).filter(([, sessions]) => sessions > 0)),
    }));
    return {
      data,
      notes: [
        groups.length === 0 ? 'No session matches.' : `Showing ${countOf(count, 'group')}.`,
        count < groups.length && `${groups.length - count} more left out to fit; raise maxChars.`,
        more && 'Groups past the limit are left out; raise limit or narrow the query.',
        notice,
      ],
    };
  },
);
