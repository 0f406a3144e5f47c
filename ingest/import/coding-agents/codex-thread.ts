import { readCodexOutput } from '../../../lib/dialects/coding-agents/codex-output.ts';
import { decodeJson } from '../../../lib/json/parse.ts';
import { asObject, asText, type Json, type JsonObject } from '../../../lib/json/values.ts';
import type { Usage } from '../../../lib/model/step.ts';
import { errorText, UNEXPLAINED_ERROR } from '../../../lib/model/tool-errors.ts';
import { resultOf, textsOf } from './content.ts';
import { type Draft, defined, paragraphs } from './draft.ts';
import { Thread } from './thread.ts';

const IMAGE_FRAME = /^<\/?image\b[^>]*>$/;

/** Codex gives the model its own context as user messages, each wrapped in one tag. */
function isInjected(text: string): boolean {
  const tag = /^\s*<([a-z_]+)[ >]/.exec(text)?.[1];
  return tag ? text.trimEnd().endsWith(`</${tag}>`) : text.startsWith('# AGENTS.md instructions');
}

function commonFields(header: JsonObject, id: string): JsonObject {
  const origin = asObject(header.source)?.subagent;
  const spawn = asObject(asObject(origin)?.thread_spawn);
  const parentId = asText(header.parent_thread_id ?? spawn?.parent_thread_id);
  const rootId = [asText(header.session_id), parentId].find((other) => other && other !== id);
  if (rootId && (origin || parentId)) {
    const agent = asText(header.agent_role ?? spawn?.agent_role ?? header.agent_nickname) ?? asText(origin);
    return { session_id: rootId, subagent: id, agent: agent ?? 'subagent' };
  }
  const { cwd, cli_version: version, forked_from_id: forkedFrom, git } = header;
  const metadata = defined({
    cwd,
    git_branch: asText(asObject(git)?.branch),
    version,
    forked_from: asText(forkedFrom),
  });
  return { session_id: id, agent: 'codex', metadata };
}

/** Reads the items and events of one Codex thread. Nothing in them names the model call that they belong to. */
export class CodexThread extends Thread {
  model?: string;
  private readonly id: string;
  private readonly provider?: string;
  private turns = 0;
  /** Whether more output may belong to the current turn's model call. */
  private replying = false;
  /** A prompt is written as an item and as an event. This is the form seen, until the other comes. */
  private promptForm?: 'item' | 'event';

  constructor(id: string, header: JsonObject) {
    super(commonFields(header, id));
    this.id = id;
    this.provider = asText(header.model_provider);
    this.system = asText(asObject(header.base_instructions)?.text ?? header.base_instructions ?? header.instructions);
  }

  readItem(item: JsonObject, time: number | undefined): void {
    const type = asText(item.type) ?? '';
    if (type === 'message') this.readMessage(item, time);
    else if (type === 'reasoning') this.reply(time).reasoning.push(...textsOf(item.summary), ...textsOf(item.content));
    else if (type.endsWith('_call')) this.readCall(type, item, time);
    else if (type.endsWith('_output')) {
      this.answer(asText(item.call_id), time, readCodexOutput(resultOf(item.output ?? item.tools)));
      this.replying = false;
    }
  }

  readEvent(event: JsonObject, time: number | undefined): void {
    const { type, message, error } = event;
    if (type === 'user_message') this.readPrompt('event', asText(message), time);
    else if (type === 'turn_aborted') this.interrupt();
    else if (type === 'stream_error') this.note({ kind: 'retry', text: asText(message) });
    else if (type === 'error') this.fail(message, time);
    else if ((type === 'task_complete' || type === 'turn_complete') && error) this.fail(error, time);
  }

  /** Depending on the version, a call's usage comes before its output, after it, or after its tools' results. */
  readUsage(usage: Usage | undefined, time: number | undefined): void {
    if (!usage) return;
    const call = this.current?.modelCall;
    this.replying = !call || call.usage !== undefined || call.error !== undefined;
    if (call && !this.replying) call.usage = usage;
    else this.beginCall(this.nextId(), { model: this.model, provider: this.provider, usage, end: time });
    this.advance(time);
  }

  private nextId(): string {
    return `${this.id}:${++this.turns}`;
  }

  private reply(time: number | undefined): Draft {
    const { model, provider } = this;
    const turn = this.replying && this.current ? this.current : this.beginCall(this.nextId(), { model, provider });
    turn.modelCall = { ...turn.modelCall, end: time };
    this.replying = true;
    this.advance(time);
    return turn;
  }

  private fail(error: Json | undefined, time: number | undefined): void {
    if (this.current?.modelCall?.error !== undefined) return;
    const turn = this.reply(time);
    turn.modelCall = { ...turn.modelCall, error: errorText(error) ?? UNEXPLAINED_ERROR };
    this.replying = false;
  }

  private readMessage({ role, content }: JsonObject, time: number | undefined): void {
    const texts = textsOf(content).filter((text) => !IMAGE_FRAME.test(text));
    if (role === 'assistant') {
      this.reply(time).response.push(...texts);
      return;
    }
    const typed = role === 'user' ? texts.filter((text) => !isInjected(text)) : [];
    for (const text of texts) if (!typed.includes(text)) this.inject(text);
    this.readPrompt('item', paragraphs(typed), time);
  }

  private readPrompt(form: 'item' | 'event', text: string | undefined, time: number | undefined): void {
    if (text === undefined) return;
    const waiting = this.current && !this.current.modelCall && !this.current.outcome ? this.current : undefined;
    if (waiting && this.promptForm && this.promptForm !== form) {
      // The event holds what was typed and no more.
      if (form === 'event') waiting.input = text;
      this.promptForm = undefined;
      return;
    }
    this.advance(time);
    this.beginRun(this.nextId(), text);
    this.promptForm = form;
    this.replying = false;
  }

  private readCall(type: string, item: JsonObject, time: number | undefined): void {
    const id = asText(item.call_id);
    this.reply(time).calls.push({
      id,
      name: asText(item.name) ?? type.slice(0, -'_call'.length),
      args: decodeJson(item.arguments) ?? item.input ?? item.action,
      askedAt: time,
      // The provider runs a call that has no id, such as a web search, and writes down no result.
      error: id === undefined && item.status === 'failed' ? UNEXPLAINED_ERROR : undefined,
    });
  }
}
