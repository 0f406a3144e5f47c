import { expect, test } from 'vitest';
import { record, sessionOf } from '../../test/events.ts';
import { Redactor } from '../redaction/redactor.ts';
import { REDACTION_KINDS } from '../redaction/rules.ts';

const call = (name, args, tool_result, fields) => ({ tool_call: { name, args }, tool_result, ...fields });
const failing = (name, args) => ({ tool_call: { name, args, error: 'Denied' } });
const offering = (properties) => ({ tools: [{ name: 'log_in', parameters: { type: 'object', properties } }] });
const GUESSES = ['alpha-one', 'bravo-two', 'charlie-three', 'delta-four', 'echo-five'];

function kindsOf(turns, redact) {
  const events = turns.map((turn, i) => record({ turn: i + 1, ...turn }));
  const { findings } = sessionOf(...events.map((event) => new Redactor(redact).event(event, 's')));
  return findings.map(({ kind }) => kind);
}

test.each([
  ['calls that differ only in it', GUESSES.map((password) => call('log_in', { password }, 'No such account'))],
  ['failed calls that differ only in it', GUESSES.map((password) => failing('log_in', { password }))],
  ['results that differ only in it', GUESSES.map((secret) => call('rotate', {}, { secret }))],
  [
    'values with rules in the schema',
    [
      call('log_in', { passcode: 123456 }, 'in', offering({ passcode: { type: 'integer' } })),
      call('log_in', { api_keys: GUESSES }, 'in', offering({ api_keys: { type: 'array', uniqueItems: true } })),
    ],
  ],
  [
    'an id that lay under a secret',
    [
      call('log_in', {}, { credentials: { account: 'ACC-48213' } }, { input: 'Show my account' }),
      call('get_account', { account_id: 'ACC-48213' }, 'Open'),
    ],
  ],
])('redaction causes no finding: %s', (_, turns) => {
  expect([kindsOf(turns, []), kindsOf(turns, REDACTION_KINDS)]).toEqual([[], []]);
});

test('a missing argument is still found beside a redacted one', () => {
  const tools = [{ name: 'log_in', parameters: { type: 'object', required: ['user'] } }];
  expect(kindsOf([call('log_in', { password: 'hunter2' }, 'in', { tools })], ['secrets'])).toEqual([
    'invalid_arguments',
  ]);
});
