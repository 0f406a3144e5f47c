import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Redactor } from './redactor.ts';
import { REDACTION_KINDS } from './rules.ts';

const MARK = '[redacted secret]';
const redacted = (value, kinds = ['secrets']) =>
  new Redactor(kinds).event({ type: 'turn', id: 'r', record: { value } }, 's').record.value;
const wrapped = (text, depth) => (depth === 0 ? text : wrapped(JSON.stringify({ output: text, n: 1 }), depth - 1));
const numbered = (text, gap) => text.replace(/^/gm, (_, at) => `${String(at + 1).padStart(6)}${gap}`);

/** In each, § stands for the secret. */
const FILES = [
  'PORT=80\nDB_PASSWORD=§\nHOST=db',
  'export AWS_SECRET_ACCESS_KEY="§" # ours',
  "GITHUB_TOKEN='§'\r\nSMTP_PASS=§\r\nSECRET_KEY_BASE=§",
  '# OLD_API_KEY=§',
  'db:\n  password: §\n  port: 80',
  'db:\n  password: "§" # ours\n  port: 80',
  'private_key: |\n  §\n\n  §\nport: 80',
  'password: >-\n  §\nport: 80',
  'password:\n  value: §\n  old:\n    - §\n    - "§"\nport: 80',
  'api_keys:\n- §\n- §\nport: 80',
  'env:\n  - name: DB_PASSWORD\n    value: §\n  - name: PORT\n    value: eighty',
  'environment:\n  - POSTGRES_PASSWORD=§\n  - PORT=80',
  '[db]\npassword = §\nport = 80',
  '[db]\npassword = "§"\napi_keys = ["§", "§"]\nsecret = """§"""',
  '[secrets]\ndb = "§"\nmail = §\n\n[web]\nport = 8080',
  'password: &shared §\nclient-key-data: §',
  'DATABASE_PW=§\nTOKEN=§',
  'spring.datasource.password=§',
  '{\n  "password": {\n    "value": "§"\n  },\n  "port": 80\n}',
  '<db>\n  <password>\n    <value>§</value>\n  </password>\n  <port>80</port>\n</db>',
];
const LINES = [
  "{'api_key': '§', 'port': 80}",
  "Login(user='ann', password='§')",
  '{"password":{"a":[{"b":"§"}],"c":null},"port":80}',
  '{"Jwt:Secret":"§","API Key":"§","user[password]":"§"}',
  '[{"name":"DB_PASSWORD","type":null,"value":"§"},{"name":"PORT","value":"eighty"}]',
  '[{"value":"§","name":"DB_PASSWORD"},{"value":"eighty","name":"PORT"}]',
  '{"key":"api_key","value":{"stringValue":"§"}}',
  '["login","--password","§","--port","80"]',
  '<password>§</password><wsse:Password Type="text"><![CDATA[§]]></wsse:Password>',
  '<add key="ApiKey" value="§"/><db password="§"/><entry key="password">§</entry>',
  '<name>db.password</name><value>§</value>',
  '\u001b[32mpassword\u001b[0m: §',
  'He said "hi. password: "§"',
  '<input type="password" value="§">',
  'X-Api-Key: §\r\nAccept: */*',
  'curl -H "X-Api-Key: §" -d \'{"password":"§"}\' localhost',
  'curl -u ann:§ localhost; mysql -u root -p§ shop',
  'GET /v1/items?api_key=§&page=2',
  'user=ann&password=§&next=1',
  'Server=db;User Id=sa;Password=§;Encrypt=true',
  'host=db password=§ port=80',
  'postgres://ann:§@db/main',
  'login --password § --api-key=§ --verbose',
  'PGPASSWORD=§ psql -h db',
  'docker run -e DB_PASSWORD=§ shop',
  'config/.env:3:DB_PASSWORD=§',
  '-DB_PASSWORD=§\n+DB_PASSWORD=§',
  ' db:\n-  password: §\n+  password: §\n   secret: |\n-    §\n+    §\n   port: 80',
  'const apiKey = "§"; os.environ["API_KEY"] = "§"; password: str = "§"',
  "['password' => '§']",
];
/** Only its spelling shows these values to be secrets. */
const WHEN_RANDOM = [
  'Authorization: Basic §\nAccept: */*',
  '{"token":"§","STRIPE_KEY":"§","API_KEY_EU":"§"}',
  "[('Authorization', '§'), ('Accept', 'text')]",
  'https://§@example.com/a.git?sig=§&key=§',
  'machine db login ann password §',
  'My password is §, I think.',
  'Use the API key: § from now on.',
  '**Password:** §',
  '| password | § |',
  "CREATE USER ann PASSWORD '§';",
  'password: {value: §}',
  `PASSWORD=\${PASSWORD:-§}`,
];

function expectHidden(form, secret) {
  for (const depth of [0, 1, 2, 5]) {
    const clean = wrapped(form.replaceAll('§', MARK), depth);
    expect(redacted(wrapped(form.replaceAll('§', secret), depth))).toBe(clean);
    expect(redacted(clean)).toBe(clean);
  }
}

describe.each(['Zq7plumOtter41', 'swordfish', 'plum-otter-lamp', 'hunter2', 'p4$s!w*rd=='])(
  'the secret %s',
  (secret) => {
    test.each(LINES)('in %j', (form) => expectHidden(form, secret));
    test.each(FILES)('in %j, also with numbered lines', (form) => {
      for (const text of [form, numbered(form, '\t'), numbered(form, '→')]) expectHidden(text, secret);
    });
  },
);

test.each(WHEN_RANDOM)('a random secret in %j', (form) => expectHidden(form, 'Zq7plumOtter41'));

test.each([
  ['PASSWORD=§\nPORT=80', 'correct horse battery'],
  ['PASSWORD=§\nPORT=80', 'a;b&c=d#e(f'],
  ['password: §\nport: 80', 'correct horse battery'],
  ['password: §', '123456'],
  ['password: §', 'pässwörd'],
  ["password: '§'", "it''s me"],
  ['SIGNING_KEY="§"\nPORT=80', 'first\nsecond'],
  ['api_key: §', 'Ab1'.repeat(500)],
  ['Cookie: §\nAccept: */*', 'theme=dark; sid=abc'],
  ['Set-Cookie: §', 'sid=abc; Path=/'],
  ['Authorization: Digest §', 'username="ann", response="abc"'],
  ['Driver=x;Pwd=§;Port=80', '{a;b4cd}'],
  ['postgres://ann:§@db/main', 'p@ss'],
  ['{"cut":"off","password":"§', 'abc'],
  ['{\\"password\\":\\"§\\"}', 'abc'],
])('in %j, all of %j goes', expectHidden);

test('a number becomes a string, so that JSON still parses', () => {
  const holding = (value) => wrapped(JSON.stringify({ password: value, secret: [value], price: 1 }), 2);
  expect(redacted(holding(123456))).toBe(holding(MARK));
  expect(redacted('{ "price": 10.50, "password": "x1" }')).toBe(`{ "price": 10.50, "password": "${MARK}" }`);
});

test.each([
  'Reset your password: open Settings and follow the link.',
  'The secret: nobody reads the manual.',
  'Use --password to sign in, or --token TOKEN.',
  'usage: login <user> <password> [--api-key=<key>]',
  'Send Authorization: Bearer $TOKEN, or Authorization: Bearer <token>.',
  'const apiKey = process.env.API_KEY;',
  'def log_in(user: str, password: str):',
  'def log_in(password=None, token: Optional[str] = None):',
  'client = Client(api_key=api_key, password=args.pw, token=tok)',
  'connect(\n    password=pw,\n    secret=load("x")\n)',
  '    password = entered\n    self.secret = value\ntoken = next(tokens)',
  'if not password:\n    raise ValueError("empty")',
  'class Login:\n    password: SecretStr\n    api_key: str | None = None',
  'Args:\n    password: The password of the user.\n    api_key:\n        Key to send with each call.',
  'interface Login {\n  password: string;\n  token?: Token;\n  secret: Uint8Array\n}',
  'const body = { password: hashed, token, apiKey: key };',
  'type={shown ? "password" : "text"} password={password}',
  'headers = {"Authorization": f"Bearer {key}", "x-api-key": "Bearer " + key}',
  'url = "/login?password=" + password + "&next=1"',
  'if (password === "") errors = { password: "Password is required" };',
  "fetch(url, { credentials: 'include' })",
  'ACCESS_TOKEN = "access_token"\nSTORAGE_KEY = "theme"',
  `password: \${DB_PASSWORD}\ntoken: \${{ secrets.TOKEN }}\napi_key: "{{ key }}"\nsecret: !Ref Secret`,
  'API_KEY=\nPASSWORD_FILE=/run/secrets/db\nPWD=/Users/Ann\nTOKEN=$(cat token)',
  'password:\n  type: string\n  description: Secret word',
  'max_tokens=4096',
  'user_pass = "%s:%s" % (user, password)',
  'def load(private_key: "RSAPrivateKey") -> "RSAPrivateKey":\n    """Loads it."""',
  'OPENAI_API_KEY=... turnreel serve',
  "apiKey: { type: 'apiKey', in: 'header', name: 'x-api-key' },",
  '{"next_page_token":"CiAKGjBpNDd2","token_count":12,"time_to_first_token":0.25}',
  '{"token":" Hello","logprob":-0.1,"eos_token":"<|endoftext|>"}',
  '{"cookie":"^0.7.1","has_password":true,"password":null}',
])('%j stays', (text) => {
  for (const sent of [text, numbered(text, '\t'), wrapped(text, 2)]) expect(redacted(sent)).toBe(sent);
});

describe.each([
  ['as data', (value) => value],
  ['as JSON', (value) => JSON.stringify(value)],
  ['as indented JSON', (value) => JSON.stringify(value, null, 2)],
])('%s', (_, write) => {
  test.each([
    (x) => ({ password: { value: x, history: [[x], { at: x }] }, user: 'ann' }),
    (x) => ({ api_key: [x], credentials: { type: x, value: x } }),
    (x) => ({ auth: { user: 'ann1234', bearer: x } }),
    (x) => ({
      env: [
        { Name: 'DB_PASSWORD', Value: x },
        { Name: 'HOST', Value: 'db-1234' },
      ],
    }),
    (x) => ({ headers: [['X-Api-Key', x]], argv: ['login', '--token', x] }),
    (x) => ({ 'http.request.header.cookie': [x], 'db.password.0': x }),
  ])('everything under a name goes: %#', (holding) => {
    expect(redacted(write(holding('Zq7plumOtter41')))).toEqual(write(holding(MARK)));
  });

  test('a schema and a rating stay', () => {
    const properties = {
      password: { type: 'string', description: 'At least 12 characters', minLength: 12 },
      api_key: { anyOf: [{ type: 'string' }, { type: 'null' }], title: 'Key', default: null },
      secret: { type: ['string', 'null'] },
      credentials: { type: 'OBJECT', properties: { token: { $ref: '#/$defs/T1' } }, required: ['token'] },
    };
    const sent = write({ properties, required: ['password', 'address2'], feedback: { name: 'kept_secret', value: 1 } });
    expect(redacted(sent)).toEqual(sent);
  });
});

const PIECES = [
  ...[
    'password',
    'token',
    'API_KEY',
    '--secret',
    'Cookie',
    'Authorization',
    'Bearer ',
    'name',
    'value',
    'Zq7plum41',
    'word',
  ],
  ...[
    '=',
    ': ',
    ':',
    ' ',
    '\n',
    '\n  ',
    '"',
    "'",
    '\\',
    '{',
    '}',
    '[',
    ']',
    ',',
    ';',
    '|',
    '<',
    '>',
    '</',
    '- ',
    'é',
    '12345',
  ],
  ...['a@example.com', '4111111111111111', '://a:b@c', 'curl -u a:'],
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(''));
const { value: documents } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    texts,
    fc.constantFrom(null, true, 12345, -1.5, 4111111111111111, 'password', '--token'),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.oneof(fc.constantFrom('password', 'name', 'value'), texts), tie('value'), { maxKeys: 3 }),
    tie('value').map((value) => JSON.stringify(value)),
  ),
}));

test('JSON still parses, and redacting twice changes nothing', () => {
  const property = fc.property(documents, fc.constantFrom(0, 2), (document, indent) => {
    const once = redacted({ document, json: JSON.stringify([document], null, indent) }, REDACTION_KINDS);
    JSON.parse(once.json);
    expect(redacted(once, REDACTION_KINDS)).toEqual(once);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
