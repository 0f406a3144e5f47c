import { asText } from '../../json/values.ts';
import { readProviderUsage } from '../../messages/provider-usage.ts';
import { readTags } from '../attributes.ts';
import type { Dialect } from '../dialect.ts';
import { decodeObject } from './payloads.ts';

/** The Logfire SDK, and its wrappers of the OpenAI and Anthropic clients. */
export const logfire: Dialect = {
  labels: { prefixes: ['logfire.tags'], read: ({ attributes }) => ({ tags: readTags(attributes['logfire.tags']) }) },
  readSpan({ attributes }, messages) {
    const type = attributes['logfire.span_type'];
    if (type === undefined) return undefined;
    // A copy of a span, sent when it starts. The span itself follows.
    if (type === 'pending_span') return { final: true };
    const request = decodeObject(type === 'span' ? attributes.request_data : undefined);
    if (!request.messages) return undefined;
    const response = decodeObject(attributes.response_data);
    return {
      kind: 'model',
      model: asText(attributes['gen_ai.response.model']) ?? asText(request.model),
      usage: readProviderUsage(response.usage),
      input: messages.input(request),
      output: messages.output(response.message),
      tools: messages.tools(request.tools),
    };
  },
};
