import { expect, test } from 'vitest';
import { chat, noise, text } from '../../test/events.ts';
import { Redactor } from './redactor.ts';
import { REDACTION_KINDS } from './rules.ts';

const KEY = `sk-${'Ab3x'.repeat(8)}`;
const redacted = (fields, kinds = REDACTION_KINDS) =>
  new Redactor(kinds).event({ type: 'turn', record: { session_id: 's', ...fields } }, fields.session_id ?? 's').record;

test.each([
  [`use ${KEY} now`, 'use [redacted secret] now'],
  [`Bearer ${'t0ken'.repeat(6)}`, 'Bearer [redacted secret]'],
  ['postgres://app:hunter2@db/main', 'postgres://app:[redacted secret]@db/main'],
  [`-----BEGIN RSA PRIVATE KEY-----\n${'QUJD'.repeat(30)}\n-----END RSA PRIVATE KEY----- end`, '[redacted secret] end'],
  ['{"password": "open sesame"}', '{"password": "[redacted secret]"}'],
  ['{"DB_Password":"abc","x-api-key":"def"}', '{"DB_Password":"[redacted secret]","x-api-key":"[redacted secret]"}'],
  ['mail a.b+c@example.com.', 'mail [redacted email].'],
  ['pay 4111 1111 1111 1111', 'pay [redacted card]'],
  ['call +1 202 555 0143 or (202) 555-0143', 'call [redacted phone] or [redacted phone]'],
])('%s', (response, expected) => {
  expect(redacted({ response }).response).toBe(expected);
});

test.each([
  'the task-scheduler-with-A-very-long-name',
  'order 4111111111111112',
  'on 2026-01-31 at 10:00',
  'password = form.password',
  '{"score": 0.4111111111111111, "password": ""}',
])('"%s" is left alone', (response) => {
  expect(redacted({ response }).response).toBe(response);
});

test('only the kinds asked for are removed, from values and keys, and never from the session id', () => {
  const fields = { session_id: 'a@example.com', metadata: { 'b@example.com': KEY, api_key: 'plain' } };
  expect(redacted(fields, ['email'])).toEqual({
    session_id: 'a@example.com',
    metadata: { '[redacted email]': KEY, api_key: 'plain' },
  });
  expect(redacted(fields, ['secrets']).metadata).toEqual({
    'b@example.com': '[redacted secret]',
    api_key: '[redacted secret]',
  });
  expect(redacted(fields, [])).toEqual(fields);
});

test('JSON inside a string still parses', () => {
  const response = JSON.stringify({ to: '\nc@example.com', key: `\t${KEY}`, card: 4111111111111111 });
  expect(JSON.parse(redacted({ response }).response)).toEqual({
    to: '\n[redacted email]',
    key: '\t[redacted secret]',
    card: '[redacted card]',
  });
});

test.each(['p\u00e4ss/w\nord', '\\share\\', 'a"b'])(
  'the password %j goes whole, whatever JSON escapes in it',
  (password) => {
    const [sent, clean] = [password, '[redacted secret]'].map((value) =>
      JSON.stringify({ password: value, next: 1 }).replace('\u00e4', '\\u00e4'),
    );
    expect(redacted({ response: sent }).response).toBe(clean);
  },
);

test.each(['pass\tword', 'a"b', '"quoted"', '\\share\\', 'a\\"b'])('so does %j in JSON within JSON', (password) => {
  const wrap = (text) => JSON.stringify({ arguments: text });
  let [sent, clean] = [password, '[redacted secret]'].map((value) => JSON.stringify({ password: value, next: 'kept' }));
  for (let depth = 2; depth <= 4; depth++) {
    [sent, clean] = [wrap(sent), wrap(clean)];
    expect(redacted({ response: sent }).response).toBe(clean);
  }
});

test('a secret that completes itself after a clean history is found', () => {
  const redactor = new Redactor(['secrets']);
  const sent = (tail) =>
    JSON.stringify(redactor.event(chat({ id: 2, input: [text('user', `${noise(1, 5000)} ${tail}`)] }), 't'));
  expect(sent(KEY.slice(0, 10))).toContain(KEY.slice(0, 10));
  expect(sent(KEY)).not.toContain(KEY.slice(0, 10));
});

test.each([
  ...['sk-', 'rk_live_', 'ghp_', 'github_pat_', 'glpat-', 'xoxb-', 'hf_', 'lsv2_pt_'].map((it) => it + 'A1'.repeat(20)),
  `ASIA${'A1'.repeat(8)}`,
  `AIza${'A'.repeat(35)}`,
  `trk_${'a1'.repeat(6)}_${'b2'.repeat(32)}`,
  `trr_${'b2'.repeat(32)}`,
  'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln',
])('%s is found where a word starts, and only there', (token) => {
  const { response } = redacted({ response: `${token} \\u00e9${token}` }, ['secrets']);
  expect(response).toBe('[redacted secret] \\u00e9[redacted secret]');
  expect(redacted({ response: `x${token}` }, ['secrets']).response).toBe(`x${token}`);
});

test.each([
  ['email', 'a@example.com'],
  ['card', '3782 822463 10005'],
  ['phone', '+44 20 79 46 09 58'],
  ['phone', '202.555.0143'],
])('with only %s asked for, %s is found', (kind, response) => {
  expect(redacted({ response }, [kind]).response).toBe(`[redacted ${kind}]`);
});

test('a skeleton keeps its ids, though they look like what is redacted', () => {
  const ids = { id: '4111111111111111', parentId: '4012888888881881', sessionId: 'a@example.com' };
  const event = { type: 'skeleton', step: { ...ids, userId: 'b@example.com' } };
  const { step } = new Redactor(REDACTION_KINDS).event(event, 't');
  expect(step).toEqual({ ...ids, userId: '[redacted email]' });
});

test('a token of 30 million characters is redacted', () => {
  expect(redacted({ response: `sk-${'A'.repeat(3e7)}` }, ['secrets']).response).toBe('[redacted secret]');
});

test('addresses with nothing between them are all found', () => {
  expect(redacted({ response: 'a@example.com+b@example.org' }).response).toBe('[redacted email][redacted email]');
});

test('so is a value that comes long after its name', () => {
  const redactor = new Redactor(['secrets']);
  const sent = (tail) => {
    const response = `password:\n${'  # nothing\n'.repeat(500)}${tail}`;
    return redactor.event({ type: 'turn', id: 'r', record: { response } }, 's').record.response;
  };
  expect(sent('')).not.toContain('redacted');
  expect(sent('  value: hunter2')).toMatch(/value: \[redacted secret\]$/);
});
