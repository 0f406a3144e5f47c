import { snakeFields } from '../json/fields.ts';
import { decodeJson } from '../json/parse.ts';
import { asAmount, asObject, type Json, type JsonObject } from '../json/values.ts';
import type { Usage } from '../model/step.ts';
import { readUsage } from '../model/usage.ts';

function geminiUsage(usage: JsonObject): Usage | undefined {
  const input = (asAmount(usage.prompt_token_count) ?? 0) + (asAmount(usage.tool_use_prompt_token_count) ?? 0);
  const counts = {
    cached: usage.cached_content_token_count,
    output: usage.candidates_token_count,
    reasoning: usage.thoughts_token_count,
  };
  // A gateway in front of another provider has already added the thoughts in, which the total shows.
  const included = asAmount(usage.total_token_count) === input + (asAmount(counts.output) ?? 0);
  return readUsage({ input, ...counts }, { reasoningApart: !included });
}

/** A provider's own usage object, or a response that holds one: OpenAI, Anthropic, Bedrock, Gemini or LangChain. */
export function readProviderUsage(value: Json | undefined): Usage | undefined {
  const body = snakeFields(decodeJson(value));
  const usage = asObject(body.usage ?? body.usage_metadata) ? snakeFields(body.usage ?? body.usage_metadata) : body;
  if ('prompt_token_count' in usage) return geminiUsage(usage);
  const inputs = snakeFields(usage.prompt_tokens_details ?? usage.input_tokens_details ?? usage.input_token_details);
  const outputs = snakeFields(
    usage.completion_tokens_details ?? usage.output_tokens_details ?? usage.output_token_details,
  );
  const readApart = usage.cache_read_input_tokens;
  const writtenApart = usage.cache_creation_input_tokens ?? usage.cache_write_input_tokens;
  return readUsage(
    {
      input: usage.prompt_tokens ?? usage.input_tokens,
      cached: inputs.cached_tokens ?? inputs.cache_read ?? readApart,
      cacheWrite: inputs.cache_write_tokens ?? inputs.cache_creation ?? writtenApart,
      cacheWriteHour: asObject(usage.cache_creation)?.ephemeral_1h_input_tokens ?? inputs.ephemeral_1h_input_tokens,
      output: usage.completion_tokens ?? usage.output_tokens,
      reasoning: outputs.reasoning_tokens ?? outputs.reasoning ?? outputs.thinking_tokens,
    },
    // Gateways that repeat Anthropic's cache fields beside prompt_tokens have already added them in.
    { cacheApart: usage.prompt_tokens === undefined && (readApart ?? writtenApart) !== undefined },
  );
}
