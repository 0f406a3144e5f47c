import { asObject, asText, type Json, type JsonObject } from '../../../lib/json/values.ts';
import { readProviderUsage } from '../../../lib/messages/provider-usage.ts';
import { describeFailure, errorText, UNEXPLAINED_ERROR } from '../../../lib/model/tool-errors.ts';
import { mergeUsage } from '../../../lib/model/usage.ts';
import { readUserLine } from './claude-prompts.ts';
import { blocksOf, resultOf, textsOf } from './content.ts';
import { type Draft, defined, paragraphs } from './draft.ts';
import { Thread } from './thread.ts';

/** The "model" of replies that Claude Code writes itself. */
const SYNTHETIC = '<synthetic>';

export interface Line {
  id: string;
  time?: number;
  fields: JsonObject;
  message: JsonObject;
}

/** The API's error body lies up to two `error` fields deep. */
function retriedError(error: Json | undefined): string | undefined {
  const fields = asObject(error);
  return asText(fields?.message) ?? (fields?.error ? retriedError(fields.error) : errorText(error));
}

/** Reads the lines of one Claude Code conversation. */
export class ClaudeThread extends Thread {
  private replyId?: string;
  /** A slash command is a prompt only if the model answers it: /model and /clear never reach one. */
  private command?: { id: string; text?: string };

  read(line: Line): void {
    const { type, subtype, attachment } = line.fields;
    if (type === 'assistant') this.readReply(line);
    else if (type === 'user') this.readUser(line);
    else if (type === 'attachment') this.readAttachment(line, asObject(attachment));
    else if (subtype === 'compact_boundary') this.note({ kind: 'compaction', data: line.fields.compactMetadata });
    else if (subtype === 'api_error') this.readRetry(line.fields);
    else if (subtype === 'local_command') this.command = undefined;
  }

  private readRetry({ error, retryAttempt }: JsonObject): void {
    const data = defined({ attempt: retryAttempt, status: asObject(error)?.status });
    this.note({ kind: 'retry', text: retriedError(error), data });
  }

  /** A message typed while the agent works joins the run in progress. */
  private readAttachment({ id }: Line, attachment: JsonObject | undefined): void {
    if (attachment?.type !== 'queued_command') return;
    const { kind, text, injected } = readUserLine(attachment.prompt);
    for (const context of injected) this.inject(context);
    if (kind === 'prompt') this.begin(id).input = text;
  }

  private readUser({ id, time, fields, message }: Line): void {
    this.advance(time);
    const results = blocksOf(message.content).filter(({ type }) => type === 'tool_result');
    for (const block of results) this.readResult(block, time);
    if (fields.isCompactSummary) this.readSummary(message.content);
    else if (fields.isMeta) for (const text of textsOf(message.content)) this.inject(text);
    else this.readPrompt(id, message.content, results.length > 0);
  }

  private readSummary(content: Json | undefined): void {
    const text = paragraphs(textsOf(content));
    const boundary = this.pendingNote('compaction');
    if (boundary) boundary.text = text;
    else this.note({ kind: 'compaction', text });
  }

  private readPrompt(id: string, content: Json | undefined, besideResults: boolean): void {
    const { kind, text, injected } = readUserLine(content);
    for (const context of injected) this.inject(context);
    if (kind === 'context') return;
    // A background task's notification wakes the agent as a command does, but nobody typed it.
    this.command = kind === 'command' || kind === 'notification' ? { id, text } : undefined;
    if (kind === 'interruption') this.interrupt();
    else if (kind === 'prompt' && besideResults) this.begin(id).input = text;
    else if (kind === 'prompt') this.beginRun(id, text);
  }

  private readResult(block: JsonObject, time: number | undefined): void {
    const result = resultOf(block.content);
    const message = typeof result === 'string' ? result.replace(/<\/?tool_use_error>/g, '') : result;
    const error = block.is_error === true ? describeFailure(message) : undefined;
    this.answer(asText(block.tool_use_id), time, { result, error });
  }

  /** A reply is written one block to a line, and every line repeats its usage so far. */
  private readReply({ id, time, fields, message }: Line): void {
    const failed = fields.isApiErrorMessage === true;
    if (message.model === SYNTHETIC && !failed) return;
    const replyId = asText(message.id) ? [message.id, fields.requestId].filter(Boolean).join(':') : id;
    if (this.command) this.beginRun(this.command.id, this.command.text);
    this.command = undefined;
    const turn = this.current?.modelCall && replyId === this.replyId ? this.current : this.beginCall(replyId, {});
    this.replyId = replyId;
    turn.start ??= time;
    this.advance(time);
    if (failed) {
      turn.modelCall = { error: paragraphs(textsOf(message.content)) ?? UNEXPLAINED_ERROR, end: time };
      return;
    }
    const usage = mergeUsage(turn.modelCall?.usage, readProviderUsage(message.usage));
    turn.modelCall = { model: asText(message.model), usage, end: time };
    for (const block of blocksOf(message.content)) this.readBlock(turn, block, time);
  }

  private readBlock(turn: Draft, block: JsonObject, time: number | undefined): void {
    const type = asText(block.type) ?? '';
    const id = asText(block.id);
    if (type === 'text') turn.response.push(asText(block.text) ?? '');
    else if (type === 'thinking') turn.reasoning.push(asText(block.thinking) ?? '');
    else if (type.endsWith('tool_result')) this.readResult(block, time);
    else if (type.endsWith('tool_use') && !turn.calls.some((call) => id !== undefined && call.id === id)) {
      turn.calls.push({ id, name: asText(block.name) ?? 'unnamed', args: block.input, askedAt: time });
    }
  }
}
