import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { sumOf } from '../lib/collections.ts';
import { startServer } from '../test/server.ts';

const CAPTURES = fileURLToPath(new URL('../test/fixtures/captures', import.meta.url));
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

function observed(details) {
  const sessions = details.map(({ session }) => session);
  const turns = details.flatMap((detail) => detail.turns);
  const total = (pick) => sumOf(sessions, pick);
  return {
    modelCalls: total((session) => session.modelCallCount),
    toolCalls: turns.flatMap((turn) => turn.toolCalls.map(({ name }) => name)),
    failedToolCalls: total((session) => session.failedToolCallCount),
    inputTokens: total(({ tokens }) => tokens.input),
    cachedInputTokens: total(({ tokens }) => tokens.cached),
    outputTokens: total(({ tokens }) => tokens.output),
    reasoningTokens: total(({ tokens }) => tokens.reasoning),
    model: sessions[0].models[0],
    firstUserMessage: sessions[0].title,
    finalAnswer: turns.findLast((turn) => turn.response)?.response,
  };
}

test('what each SDK really sends gives the right session, even last request first', async () => {
  const server = await startServer();
  const scenarios = readdirSync(CAPTURES).flatMap((stack) =>
    readdirSync(join(CAPTURES, stack)).map((name) => join(stack, name)),
  );
  for (const scenario of scenarios) {
    const requests = readJson(CAPTURES, scenario, 'requests.json');
    for (const { path, file, contentType, contentEncoding } of [...requests.toReversed(), ...requests]) {
      const headers = { 'content-type': contentType, 'content-encoding': contentEncoding ?? 'identity' };
      await server.post(path, readFileSync(join(CAPTURES, scenario, file)), headers);
    }
  }
  expect(scenarios.length).toBeGreaterThan(80);
  for (const scenario of scenarios) {
    const { sessionId, traceIds, findings, ...expected } = readJson(CAPTURES, scenario, 'expected.json');
    const details = await Promise.all((sessionId ? [sessionId] : traceIds).map(server.session));
    expect.soft(observed(details), scenario).toMatchObject(expected);
  }
});
