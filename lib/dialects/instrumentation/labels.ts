import { type JsonObject, setKey } from '../../json/values.ts';
import type { Facts } from '../../model/step.ts';
import { firstText, readTags } from '../attributes.ts';

const SESSION_NAMES = ['session', 'conversation', 'thread', 'chat'].flatMap((word) => [`${word}_id`, `${word}Id`]);
const USER_NAMES = ['user_id', 'userId'];
const READ_ELSEWHERE = new Set([...SESSION_NAMES, ...USER_NAMES, 'tags']);

/** What LangChain, LangGraph and LangSmith add to the application's metadata for their own use. */
const BOOKKEEPING = /^(?:ls_|lc_|langgraph_|checkpoint_|__|LANGSMITH_|LANGCHAIN_|versions$|usage_metadata$)/;

/** Under a prefix the application picks its own names; these are the usual ones for a session. */
export function sessionKeysUnder(...prefixes: string[]): string[] {
  return SESSION_NAMES.flatMap((name) => prefixes.map((prefix) => prefix + name));
}

/** The user, tags and metadata among the free-form labels that an application attached. */
export function readLabels(labels: JsonObject | undefined): Pick<Facts, 'userId' | 'tags' | 'metadata'> {
  if (!labels) return {};
  let metadata: JsonObject | undefined;
  for (const [name, value] of Object.entries(labels)) {
    if (READ_ELSEWHERE.has(name) || BOOKKEEPING.test(name)) continue;
    metadata ??= {};
    setKey(metadata, name, value);
  }
  return { userId: firstText(labels, USER_NAMES), tags: readTags(labels.tags), metadata };
}
