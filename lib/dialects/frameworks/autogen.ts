import { asArray, asObject, asText } from '../../json/values.ts';
import { textMessage } from '../../model/messages.ts';
import type { Dialect } from '../dialect.ts';
import { decodeObject } from './payloads.ts';

/**
 * AutoGen's agent and tool spans follow the GenAI conventions but hold no content.
 * A team's task shows only in the message with which the runtime starts it.
 */
export const autoGen: Dialect = {
  readSpan({ name, attributes }) {
    if (!name.startsWith('autogen ') || attributes.message === undefined) return undefined;
    const task = asArray(decodeObject(attributes.message).messages).flatMap((message) => {
      const { source, content } = asObject(message) ?? {};
      const text = source === 'user' ? asText(content) : undefined;
      return text ? [textMessage('user', text)] : [];
    });
    return task.length > 0 ? { input: task } : undefined;
  },
};
