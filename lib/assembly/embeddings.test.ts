import { expect, test } from 'vitest';
import { agent, assembly, chat, span } from '../../test/events.ts';
import { storedEvent } from '../pack/stored-event.ts';
import { assemble } from './assemble.ts';
import { skeletonOf } from './skeleton.ts';
import { summarize } from './summarize.ts';

const MODEL = 'text-embedding-3-small';
const TOKENS = 2_000_000;
const stored = (...embeddings) =>
  [agent(), chat({ id: 2 }), ...embeddings.map((fields, i) => span({ id: 3 + i, parent: 1, ...fields }))].map((event) =>
    storedEvent(event),
  );
const figuresOf = (events) => summarize(assemble(events, assembly));
const chatOnly = figuresOf(stored());

const CONVENTIONS = {
  GenAI: { 'gen_ai.operation.name': 'embeddings', 'gen_ai.request.model': MODEL, 'gen_ai.usage.input_tokens': TOKENS },
  OpenInference: {
    'openinference.span.kind': 'EMBEDDING',
    'embedding.model_name': MODEL,
    'llm.token_count.prompt': TOKENS,
  },
  OpenLLMetry: { 'llm.request.type': 'embedding', 'gen_ai.request.model': MODEL, 'gen_ai.usage.prompt_tokens': TOKENS },
  Vercel: {
    'ai.operationId': 'ai.embedMany.doEmbed',
    'ai.model.id': MODEL,
    'ai.model.provider': 'openai.embedding',
    'ai.usage.tokens': TOKENS,
  },
  Langfuse: {
    'langfuse.observation.type': 'embedding',
    'langfuse.observation.model.name': MODEL,
    'langfuse.observation.usage_details': `{"input":${TOKENS}}`,
  },
};

test.each(Object.entries(CONVENTIONS))(
  'an embedding call in the conventions of %s is priced, and makes no turn',
  (_, fields) => {
    const events = stored(fields);
    const figures = figuresOf(events);
    expect(figures).toMatchObject({
      costUsd: expect.closeTo(chatOnly.costUsd + 0.04, 9),
      costPartial: false,
      turnCount: 1,
      tokens: chatOnly.tokens,
    });
    expect(figures.modelCosts.at(-1)).toEqual([MODEL, expect.closeTo(0.04, 9), false]);
    expect(figuresOf(skeletonOf(assemble(events, assembly), events)).costUsd).toBe(figures.costUsd);
  },
);

test("a framework's span around its client's is the same call", () => {
  const { costUsd } = figuresOf(stored(CONVENTIONS.OpenInference, { ...CONVENTIONS.GenAI, parent: 3 }));
  expect(costUsd).toBeCloseTo(chatOnly.costUsd + 0.04, 9);
});

test('a call without usage or a price makes the cost partial', () => {
  for (const fields of [
    { ...CONVENTIONS.GenAI, 'gen_ai.usage.input_tokens': undefined },
    { 'openinference.span.kind': 'RERANKER' },
  ])
    expect(figuresOf(stored(fields))).toMatchObject({ costUsd: chatOnly.costUsd, costPartial: true });
});
