import { invalid } from '../../../lib/errors.ts';
import { readTimestamp } from '../../../lib/json/fields.ts';
import { asObject, asText, isObject, type JsonObject } from '../../../lib/json/values.ts';
import { contentId } from '../../batch.ts';
import { mustBe } from '../../checks.ts';
import type { LineFormat } from '../line-format.ts';
import { ClaudeThread, type Line } from './claude-thread.ts';
import { textsOf } from './content.ts';
import { defined } from './draft.ts';

const MAX_THREADS = 256;
const MAX_REMEMBERED_LINES = 20_000;
/** Lines that may open a file and are no part of the conversation. */
const PREAMBLE = new Set(['queue-operation', 'permission-mode', 'custom-title', 'ai-title', 'last-prompt']);

const isMessage = ({ type }: JsonObject) => type === 'user' || type === 'assistant';

class TranscriptReader {
  /** Least recently used first. */
  private readonly threads = new Map<string, ClaudeThread>();
  /** The side chain of each recent line, or '' for the main one. Parallel side chains interleave in older files. */
  private chains = new Map<string, string>();
  private olderChains = new Map<string, string>();

  add(fields: JsonObject): JsonObject[] {
    const sessionId = asText(fields.sessionId);
    if (isMessage(fields)) {
      if (!sessionId) throw invalid('sessionId is missing. Every message in a Claude Code transcript needs one.');
      if (!isObject(fields.message)) throw mustBe('message', 'an object with content', fields.message ?? null);
    } else if (!sessionId || !fields.uuid) return [];

    const id = asText(fields.uuid) ?? contentId('line', fields);
    // Resuming a session can write its lines again.
    if (this.chainOf(sessionId, id) !== undefined) return [];
    const parentChain = this.chainOf(sessionId, asText(fields.parentUuid ?? fields.logicalParentUuid));
    const chain = fields.isSidechain === true ? (asText(fields.agentId) ?? (parentChain || id)) : '';
    this.remember(sessionId, id, chain);

    const line = { id, time: readTimestamp(fields.timestamp), fields, message: asObject(fields.message) ?? {} };
    const key = `${sessionId} ${chain}`;
    const thread = this.threads.get(key) ?? this.openThread(sessionId, chain, line);
    this.threads.delete(key);
    this.threads.set(key, thread);
    thread.read(line);
    return [...thread.take(), ...this.closeIdleThread()];
  }

  finish(): JsonObject[] {
    return [...this.threads.values()].flatMap((thread) => thread.finish());
  }

  private chainOf(sessionId: string, lineId: string | undefined): string | undefined {
    const key = `${sessionId} ${lineId}`;
    return this.chains.get(key) ?? this.olderChains.get(key);
  }

  private remember(sessionId: string, lineId: string, chain: string): void {
    if (this.chains.size >= MAX_REMEMBERED_LINES) [this.olderChains, this.chains] = [this.chains, new Map()];
    this.chains.set(`${sessionId} ${lineId}`, chain);
  }

  private openThread(sessionId: string, chain: string, { fields, message }: Line): ClaudeThread {
    if (!chain) {
      const metadata = defined({ cwd: fields.cwd, git_branch: asText(fields.gitBranch), version: fields.version });
      return new ClaudeThread({ session_id: sessionId, agent: 'claude-code', metadata });
    }
    const parent = this.threads.get(`${sessionId} `);
    const [prompt] = textsOf(message.content);
    const tasks = parent?.openCalls().map(({ args }) => asObject(args));
    const agent = asText(tasks?.find((task) => prompt && task?.prompt === prompt)?.subagent_type) ?? 'subagent';
    return new ClaudeThread({ session_id: sessionId, agent, subagent: chain }, parent?.runId);
  }

  private closeIdleThread(): JsonObject[] {
    const [idlest] = this.threads;
    if (!idlest || this.threads.size <= MAX_THREADS) return [];
    this.threads.delete(idlest[0]);
    return idlest[1].finish();
  }
}

export const claudeCodeTranscript: LineFormat = {
  name: 'claude-code',
  recognises(line) {
    if (line.type === 'summary') return 'leafUuid' in line;
    if (line.type === 'file-history-snapshot') return 'snapshot' in line;
    if (typeof line.sessionId !== 'string' || typeof line.type !== 'string') return false;
    return 'parentUuid' in line || PREAMBLE.has(line.type) || (isMessage(line) && isObject(line.message));
  },
  open: () => new TranscriptReader(),
};
