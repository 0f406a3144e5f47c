import { expect, test } from 'vitest';
import { Redactor } from './redactor.ts';
import { REDACTION_KINDS } from './rules.ts';

/* At these sizes, work that grows with the square of the input takes minutes. */
const LENGTH = 1_000_000;

const redacted = (kind, fields) =>
  new Redactor([kind]).event({ type: 'turn', record: { session_id: 's', ...fields } }, fields.session_id ?? 's').record;

/** For each kind, a real match, and what keeps starting one that then fails or is passed over. */
const NEAR_MISSES = {
  secrets: [
    `sk-${'Ab3x'.repeat(8)}`,
    ...['ask-', 'sk-', 'ask_live_', 'AKIA', 'aghp_', 'agithub_pat_', 'aglpat-', 'axoxb-', 'aAIza', 'atrk_'],
    ...[`ahf_${'a'.repeat(30)}`, 'eyJaaaaaaaaaaaaaaaa-', 'aeyJaaaaaaaa.eyJ', '-----BEGIN '],
    ...[
      '-----BEGIN PRIVATE KEY-----\\\\',
      'Bearer a',
      '://a:',
      'password\\',
      '\\',
      '\\":',
      'password":"\\',
      'password\\":\\"\\',
      'password\\":\\"\\\\\\"',
    ],
  ],
  email: ['a@example.com', 'a', 'a@a.', 'a@'],
  card: ['4111 1111 1111 1111', '4', '4111 '],
  phone: ['+1 202 555 0143', '+1 ', '(202) ', '202-'],
};

test.each(REDACTION_KINDS.flatMap((kind) => NEAR_MISSES[kind].slice(1).map((unit) => [kind, unit])))(
  '%s: %s over and over takes linear time, and hides no match after it',
  (kind, unit) => {
    const response = `${unit.repeat(LENGTH / unit.length)} " then ${NEAR_MISSES[kind][0]}`;
    expect(redacted(kind, { response }).response.slice(-40)).toMatch(/ then \[redacted \w+\]$/);
  },
);

test('many keys that redact to one name take linear time, and all keep their values', () => {
  const metadata = Object.fromEntries(Array.from({ length: 60_000 }, (_, i) => [`user${i}@example.com`, i]));
  expect(new Set(Object.values(redacted('email', { metadata }).metadata)).size).toBe(60_000);
});

test.each([
  ...['token', 'password:{', 'password:[1,', '<password>', 'password: a(', 'password=', 'password:\n ', "' token "],
  ...['name="token" ', '"token":"\\u0022', '?token=$a;', 'token ', 'curl -u ', 'secret: """', 'Cookie: a=$b '],
  ...[
    'token=',
    '[secret]\na=',
    '?key=a',
    'token:a',
    '"token" ',
    '--token ',
    'token:`',
    'auth: Bot a',
    'key.',
    ';token=',
    '#token=',
    "token:'",
  ],
])('the name in %j over and over takes linear time, and hides no value after it', (unit) => {
  const response = `${unit.repeat(LENGTH / 5 / unit.length)}\n\nDB_PASSWORD=Zq7plumOtter41`;
  expect(redacted('secrets', { response }).response.slice(-40)).not.toContain('Zq7plumOtter41');
});
