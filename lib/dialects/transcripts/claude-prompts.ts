import type { Json } from '../../json/values.ts';
import { textsOf } from './content.ts';
import { paragraphs } from './turn.ts';

/** What a `user` line of Claude Code really is. Most are not typed by a person. */
export interface UserLine {
  kind: 'prompt' | 'command' | 'local' | 'notification' | 'interruption' | 'context';
  text?: string;
  injected: string[];
}

const CONTEXT_TAG = /^\s*<(system-reminder|ide_opened_file|ide_selection|user-prompt-submit-hook)>/;
const OPENINGS: [RegExp, UserLine['kind']][] = [
  [/^<command-(name|message)>/, 'command'],
  [/^<(local-command-\w+|bash-(input|stdout|stderr)|user-memory-input)>/, 'local'],
  [/^<task-notification>/, 'notification'],
  [/^\[Request interrupted by user/, 'interruption'],
];

function inside(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start === -1 || end === -1 ? '' : text.slice(start + tag.length + 2, end).trim();
}

/** Moves the tagged context that opens a text into `injected`, and returns the rest. */
function withoutContext(text: string, injected: string[]): string {
  let rest = text;
  for (let tag = CONTEXT_TAG.exec(rest); tag; tag = CONTEXT_TAG.exec(rest)) {
    const closing = `</${tag[1]}>`;
    const end = rest.indexOf(closing);
    if (end === -1) break;
    injected.push(rest.slice(0, end + closing.length));
    rest = rest.slice(end + closing.length);
  }
  return rest.trim();
}

export function readUserLine(content: Json | undefined): UserLine {
  const injected: string[] = [];
  const text = paragraphs(textsOf(content).map((part) => withoutContext(part, injected)));
  if (text === undefined) return { kind: 'context', injected };
  const kind = OPENINGS.find(([opening]) => opening.test(text))?.[1] ?? 'prompt';
  if (kind === 'local' || kind === 'notification') return { kind, injected: [...injected, text] };
  if (kind !== 'command') return { kind, text, injected };
  return { kind, text: `${inside(text, 'command-name')} ${inside(text, 'command-args')}`.trim() || text, injected };
}
