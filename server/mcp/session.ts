import { z } from 'zod';
import type { SessionDetail, Turn } from '../../lib/api/session.ts';
import { invalid } from '../../lib/errors.ts';
import { countOf } from '../../lib/figures.ts';
import { sessionAsMarkdown } from '../../lib/render/markdown.ts';
import { turnRange } from '../../lib/render/transcript.ts';
import type { Reply } from './reply.ts';
import { defineTool, type Get, getJson } from './tool.ts';

export const SessionId = z.string().min(1).max(1024).describe('A session id, or one of its trace ids');
export const Position = z.int().min(1);

export const sessionPath = (id: string) => `/api/sessions/${encodeURIComponent(id.toWellFormed())}`;

const FOR_MORE = 'Where the text says that something is left out, narrow from and to, or raise maxChars.';

async function readRange(get: Get, path: string, from: number, to: number, room: number): Promise<Reply> {
  if (to < from) throw invalid(`to (${to}) is before from (${from}). Swap them.`);
  const detail = await getJson<SessionDetail>(get, path, { from });
  const { turnCount } = detail.session;
  const turns: Turn[] = [];
  for (const turn of detail.turns.filter(({ index }) => index <= to)) {
    turns.push(turn.cut.length > 0 ? await getJson<Turn>(get, `${path}/turns/${turn.index}`) : turn);
  }
  const last = turns.at(-1)?.index;
  if (last === undefined) {
    throw invalid(`There is no turn ${from}: the session has ${countOf(turnCount, 'turn')}. Lower from, or omit it.`);
  }
  return {
    data: sessionAsMarkdown({ ...detail, turns, nextFrom: null }, { maxChars: room }),
    notes: [
      `${turnRange(from, last)} of ${turnCount}.`,
      last < turnCount && `For the next, pass from: ${last + 1}.`,
      FOR_MORE,
    ],
  };
}

export const readSession = defineTool(
  {
    name: 'read_session',
    description:
      "Read a session as Markdown: outcome, suspect turns, findings and feedback, then each turn's reasoning, tool calls and results. " +
      'A long one is shortened to fit maxChars, keeping the request, the ending and the turns that went wrong. ' +
      'Read it whole first, then use from and to for up to 200 turns in more detail.',
    shape: {
      id: SessionId,
      from: Position.optional().describe('The first turn, counted from 1'),
      to: Position.optional().describe('The last turn'),
    },
  },
  async (get, { id, from, to }, room) => {
    const path = sessionPath(id);
    if (from || to) return readRange(get, path, from ?? 1, to ?? Number.POSITIVE_INFINITY, room);
    return { data: await (await get(`${path}/markdown?maxChars=${room}`)).text(), notes: [FOR_MORE] };
  },
);
