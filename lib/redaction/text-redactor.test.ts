import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzing } from '../../test/fuzz.ts';
import { Redactor } from './redactor.ts';
import { REDACTION_KINDS } from './rules.ts';
import { TextRedactor } from './text-redactor.ts';

const SECRET = 'Zq7plumOtter41';
const redactor = new TextRedactor(REDACTION_KINDS);

/** A name or the start of a match, what may go on for long after it, and what then makes it a secret. */
const LONG_FORMS = [
  ['password', ' ', `= ${SECRET}`],
  ['"password":', ' \n', `"${SECRET}"`],
  ['["Authorization",', ' ', `"${SECRET}"]`],
  ['token="', 'a ', '"'],
  ['token=', 'a', '1 '],
  ['private_key="-', 'ab cd\n', '"\n'],
  ['secret: """', 'ab "cd"\n', '"""'],
  ['password: "a\n', 'ab cd\n', '"\n'],
  ['--password "', 'a b', '"'],
  ['--password ', 'a.', 'b1 '],
  ['"a token: ', 'ab cd ', `\\npassword: ${SECRET}"`],
  ["say 'password=x\\ty ", 'ab cd ', '\n'],
  ['password: {', '"a": 1, ', `"b": "${SECRET}"}`],
  ['password: {"type": "string", "title": "abc", ', '"x-a": "b", ', '"value": 1}'],
  ['\n  1\tpassword:\n', '  2\t\n', `  3\t  value: ${SECRET}\n`],
  ['\npassword: |\n', '  ab cd\n', `  ${SECRET}\n`],
  ['\n[secrets]\na = "b" #', ' ab cd', `\nc = ${SECRET}\n`],
  ['<password>', 'ab <i>cd</i> ', '</password>'],
  ['<password><![CDATA[', 'ab cd ', ']]></password>'],
  ['Cookie: a=b;', ' c=d;', ' e=f\n'],
  ['-----BEGIN PRIVATE KEY-----\n', 'QUJD QUJD\n', `${'QUJD'.repeat(5)}-----END PRIVATE KEY-----`],
  ['sk-', 'a', '1 '],
  ['Bearer ', 'a', '1 '],
];
const SHORT_PIECES = [
  ...[`DB_PASSWORD=${SECRET}`, `{"api_key": "${SECRET}"}`, `name: DB_PASSWORD\n  value: ${SECRET}`, 'your password'],
  ...[`sk-${'Ab3x'.repeat(8)}`, 'postgres://app:hunter2@db', 'curl -u a:b1 ', 'a@example.com', '4111111111111111'],
  ...['+1 202 555 0143', 'token', 'izer', '"', "'", '\\"', '\\', '\n', ' ', ': ', '=', '{', '}', '<', 'é', '\u3000'],
];
const lengthened = (unit) => unit.repeat(Math.ceil(3600 / unit.replace(/\s/g, '').padEnd(1).length));

function expectAsAfresh(texts) {
  let earlier = redactor.redact('');
  for (const text of texts) {
    earlier = redactor.redact(text, earlier);
    expect(earlier.text).toBe(redactor.redact(text).text);
  }
}

test.each(LONG_FORMS)('%j, cut short after much of %j, is read again when the rest comes', (opening, unit, rest) => {
  const start = `${lengthened('DB_PASSWORD=abc123 then more words\n')}${opening}${lengthened(unit)}`;
  expectAsAfresh([start, start + rest, start, `${start}\n.`, start + rest + lengthened('ab cd '), start + rest]);
});

const piece = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...SHORT_PIECES, ...LONG_FORMS.flat()) },
  { weight: 2, arbitrary: fc.constantFrom(...LONG_FORMS.map(([, unit]) => lengthened(unit))) },
  fc.constantFrom(...LONG_FORMS.map(([opening, unit, rest]) => opening + lengthened(unit) + rest)),
);
const message = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(''));
const SPELLINGS = [
  (messages) => messages.join(''),
  (messages) => JSON.stringify(messages.map((content) => ({ role: 'user', content }))),
  (messages) => JSON.stringify({ input: JSON.stringify(messages) }),
];

test('a history that grows, and is now and then cut anywhere, is redacted as if each call came alone', () => {
  const calls = fc.array(fc.tuple(message, fc.oneof(fc.constant(0), fc.nat(5000))), { minLength: 2, maxLength: 6 });
  fc.assert(
    fc.property(calls, fc.constantFrom(...SPELLINGS), (added, spell) => {
      const histories = added.map(([, cut], n) => {
        const text = spell(added.slice(0, n + 1).map(([content]) => content));
        return text.slice(0, Math.max(0, text.length - cut));
      });
      expectAsAfresh(histories);
    }),
    fuzzing(150),
  );
});

/* Read whole at each call, these take minutes. */
test.each([
  ['as JSON', (messages) => JSON.stringify(messages)],
  ['as plain text', (messages) => messages.join('\n')],
  ['as a list', (messages) => [...messages]],
])('a history %s that holds secrets and mentions others is read once', (_, spell) => {
  const known = new Map();
  const messages = [`${'the token, or the password. '.repeat(20_000)}\nDB_PASSWORD=${SECRET}`];
  let record = {};
  for (let call = 0; call < 300; call++) {
    messages.push(`${'ab cd '.repeat(100)}\nAPI_KEY=${SECRET}`);
    const event = { type: 'turn', record: { history: spell(messages) } };
    ({ record } = new Redactor(['secrets']).event(event, 's', known));
  }
  expect(record.history).toEqual(spell(messages.map((text) => text.replace(SECRET, '[redacted secret]'))));
});
