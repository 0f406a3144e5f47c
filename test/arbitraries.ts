import fc from 'fast-check';
import { agent, answers, asks, chat, noise, span, text, tool } from './events.ts';

export const seeded = (numRuns) => ({ seed: 20260101, numRuns });

const turn = fc.record({
  toolName: fc.option(fc.constantFrom('search', 'read'), { nil: undefined }),
  toolHasSpan: fc.boolean(),
  wrapped: fc.boolean(),
  delegated: fc.boolean(),
  tokens: fc.option(fc.integer({ min: 1, max: 900 }), { nil: undefined }),
  tied: fc.boolean(),
});

/** A trace of an agent at work, with wrappers, sub-agents, tied times and session ids on any span. */
function trace(number, { failures, sessionIds }) {
  const sessionId = fc.option(fc.constantFrom(...sessionIds), { nil: undefined, freq: 2 });
  const error = failures ? fc.option(fc.constant('broke'), { nil: undefined, freq: 2 }) : fc.constant(undefined);
  const shape = fc.record({
    turns: fc.array(fc.tuple(turn, sessionId, error), { minLength: 1, maxLength: 4 }),
    rootId: sessionId,
  });
  return shape.map(({ turns, rootId }) => {
    const base = { trace: number };
    const history = [text('user', `Question ${number} ${noise(number, 300)}`)];
    const spans = [agent({ ...base, at: number * 1000, 'session.id': rootId, 'gen_ai.usage.input_tokens': 77 })];
    for (const [n, [{ toolName, toolHasSpan, wrapped, delegated, tokens, tied }, ownId, failure]] of turns.entries()) {
      const id = 10 * (n + 1);
      const at = number * 1000 + (tied ? 1 : 10 * (n + 1));
      const output = toolName ? asks([`call-${n % 2}`, toolName, { n }]) : text('assistant', `Answer ${noise(n, 300)}`);
      const call = { ...base, at, input: [...history], output: [output], usage: tokens ? [tokens, 5] : null };
      spans.push(chat({ ...call, id, 'session.id': ownId }));
      if (wrapped) spans.push(chat({ ...call, id: id + 1, parent: id }));
      history.push(output);
      if (!toolName) continue;
      history.push(answers(`call-${n % 2}`, noise(id, 400)));
      if (!toolHasSpan) continue;
      spans.push(
        tool({
          ...base,
          id: id + 2,
          at: at + 2,
          toolName,
          callId: `call-${n % 2}`,
          result: noise(id, 400),
          error: failure,
        }),
      );
      if (!delegated) continue;
      spans.push(span({ ...base, id: id + 3, parent: id + 2, at: at + 3 }));
      spans.push(agent({ ...base, id: id + 4, parent: id + 3, at: at + 3, ms: 3, agentName: 'helper' }));
      spans.push(chat({ ...base, id: id + 5, parent: id + 4, at: at + 4 }));
    }
    return spans;
  });
}

export function agentSpans({ failures = true, sessionIds = ['a', 'b'] } = {}) {
  return fc
    .tuple(trace(1, { failures, sessionIds }), trace(2, { failures, sessionIds }))
    .map((traces) => traces.flat());
}

/** The same items shuffled, some of them twice, cut into batches. */
export function deliveries(items) {
  const all = fc
    .subarray(items)
    .chain((again) => fc.shuffledSubarray([...items, ...again], { minLength: items.length + again.length }));
  return fc
    .tuple(all, fc.integer({ min: 1, max: 9 }))
    .map(([order, size]) =>
      Array.from({ length: Math.ceil(order.length / size) }, (_, i) => order.slice(i * size, (i + 1) * size)),
    );
}
