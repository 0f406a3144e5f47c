import { expect, test } from 'vitest';
import { agent, chat, record, sessionOf } from '../../test/events.ts';
import { summarize } from '../assembly/summarize.ts';

const from = (resource, event) => ({ ...event, resource });
const SERVICE = { 'service.version': '9', 'deployment.environment': 'test' };

test.each([
  [[from(SERVICE, agent())], 'test', '9'],
  [[from(SERVICE, agent()), from(SERVICE, chat({ id: 2, parent: 1, 'gen_ai.agent.version': '2' }))], 'test', '2'],
  [[agent({ 'langfuse.environment': 'staging', 'langfuse.release': 'r7' })], 'staging', 'r7'],
  [[record({ turn: 1, environment: 'prod', version: 3 })], 'prod', '3'],
  [[agent()], null, null],
])('environment and version come from the most specific source (%#)', (events, environment, version) => {
  expect(summarize(sessionOf(...events))).toMatchObject({ environment, version });
});
