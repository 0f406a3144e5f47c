import { rolesWith } from '../../lib/access.ts';
import { FIELDS } from '../../lib/query/fields.ts';
import { needOf } from '../../server/auth/route-needs.ts';
import { program } from '../../server/program.ts';

/* Writes the generated pages of docs/reference/ from the code. */

const code = (text) => `\`${text}\``;
const codes = (texts) => texts.map(code).join(', ');
/** A text that opens with a value, as in "csv: a row each", keeps its small letter. */
const sentence = (text = '') =>
  text.replace(/^(?!\w+:|none )./, (first) => first.toUpperCase()).replace(/(?<=[^.])$/, '.');
const cell = (text = '') => text.replaceAll('|', '\\|');
const row = (cells) => `| ${cells.map(cell).join(' | ')} |`;
const table = (head, rows) => [row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)].join('\n');
const page = (title, ...blocks) =>
  `${[`# ${title}`, '<!-- "npm run docs" writes this page from the code. -->', ...blocks.flat(9)].filter(Boolean).join('\n\n')}\n`;

const STORE_FLAGS = ['--data', '--database-url', '--archive-url', '--project', '--url', '--key'];

function flagRow({ flags, description, defaultValue, defaultValueDescription, argChoices, envVar, mandatory }) {
  const choices = argChoices && `One of ${codes(argChoices)}.`;
  const meaning = [sentence(description), choices, mandatory && 'Required.'].filter(Boolean).join(' ');
  return [code(flags), meaning, String(defaultValueDescription ?? defaultValue ?? ''), envVar ? code(envVar) : ''];
}
const flagTable = (options) =>
  options.length > 0 && table(['Flag', 'Meaning', 'Default', 'Variable'], options.map(flagRow));

function commandSection(command, parents) {
  const name = `${parents} ${command.name()}`;
  if (command.commands.length > 0) return command.commands.map((own) => commandSection(own, name));
  const given = command.registeredArguments;
  const usage = given.map(
    (own) => `${own.required ? own.name().toUpperCase() : `[${own.name().toUpperCase()}]`}${own.variadic ? '...' : ''}`,
  );
  const choosesStore = STORE_FLAGS.every((flag) => command.options.some(({ long }) => long === flag));
  return [
    `## ${name}`,
    [usage.length > 0 && `${code([name, ...usage].join(' '))}:`, sentence(command.description())]
      .filter(Boolean)
      .join(' '),
    flagTable(command.options.filter(({ long, hidden }) => !hidden && !(choosesStore && STORE_FLAGS.includes(long)))),
  ];
}

export function commandsPage() {
  const { options } = program.commands.find((command) => command.name() === 'sessions');
  return page(
    'Commands',
    `\`serve\` is the default command, and in a checkout its flags follow \`npm start --\`. Results go to standard output and
notices to standard error. A failure prints its cause and exits with 1. Put \`--\` before an id that starts with \`-\`.
Text fits the terminal or \`COLUMNS\`, and \`NO_COLOR\` turns colour off.`,
    '## Choosing the store',
    `A command uses the server that runs on the data folder, where it needs no key. If none runs, it opens the store itself.
Every command that does not list flags of these names takes all of them. \`TURNREEL_URL\` and \`TURNREEL_KEY\` are ignored
when a data folder or a database is named, unless you type \`--url\`. Prefer the variable to \`--key\`, which other users
of the machine can see.`,
    flagTable(options.filter(({ long }) => STORE_FLAGS.includes(long))),
    program.commands.map((command) => commandSection(command, 'turnreel')),
  );
}

export function fieldsPage() {
  const takes = ({ kind, words, ranked }) =>
    words ? codes(words) : `${kind === 'text' ? 'Text' : `A ${kind}`}${ranked ? ' or a percentile' : ''}`;
  const rows = Object.entries(FIELDS).map(([name, field]) => [
    code(field.keyed ? `${name}.KEY` : name),
    field.description,
    takes(field),
    code(field.example),
  ]);
  return page(
    'Query fields',
    `[Queries](../queries.md) explains the language. Nested keys of metadata join with dots, and a key may be in quotes. A
score in quotes is compared as text. Any field can also be grouped by.`,
    table(['Field', 'Meaning', 'Takes', 'Example'], rows),
  );
}

function rolesFor(route) {
  const need = needOf(route);
  return need === 'nothing' ? 'No key' : need === 'key' ? 'Any' : rolesWith(need).join(', ');
}

export function apiPage({ paths }) {
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  const routeRow = (route) => [
    code(`${route.method.toUpperCase()} ${route.path}`),
    sentence(route.summary),
    codes((route.parameters ?? []).filter((own) => own.in === 'query').map(({ name }) => name)),
    rolesFor(route),
  ];
  return page(
    'HTTP API',
    `\`GET /api/openapi.json\` describes every parameter and field, as OpenAPI 3.1. \`q\` is a [query](../queries.md). Ids in
paths are percent-encoded once, and a session's trace ids find it too. The key selects the project. \`POST /mcp\` serves
the [MCP tools](mcp.md).`,
    `An error is \`{"error":{"code","message"}}\`, or \`google.rpc.Status\` on OTLP routes. The status is 400 for bad input, 401
for a missing or wrong key, 403 for too small a role or a foreign origin, 404 for a session that this project does not
have, 409 for a conflict, 413 past a [limit](limits.md), 415 for an unknown encoding, and 429 after many wrong keys. After
a 503, send the request again.`,
    [...new Set(routes.map(({ tags }) => tags[0]))].map((tag) => [
      `## ${tag}`,
      table(
        ['Route', 'Purpose', 'Query parameters', 'Roles'],
        routes.filter(({ tags }) => tags[0] === tag).map(routeRow),
      ),
    ]),
  );
}

export function recordsPage({ components: { schemas } }) {
  const resolved = (schema) => (schema.$ref ? schemas[schema.$ref.split('/').at(-1)] : schema);
  /** The object that a field holds, alone or in a list. */
  function objectIn(field) {
    const { properties, items, anyOf, allOf, description } = resolved(field);
    return properties
      ? { properties, description }
      : [items ?? anyOf ?? allOf ?? []].flat().map(objectIn).find(Boolean);
  }
  function rowsOf({ properties }, prefix = '') {
    return Object.entries(properties).flatMap(([key, field]) => {
      const name = `${prefix}${key}${field.type === 'array' ? '[]' : ''}`;
      const inner = objectIn(field);
      const innerRows = inner ? rowsOf(inner, `${name}.`) : [];
      const described = innerRows.filter(([, meaning]) => meaning);
      const meaning = [
        sentence(field.description ?? inner?.description),
        field.enum && `One of ${codes(field.enum)}.`,
        field.default != null && `The default is ${JSON.stringify(field.default)}.`,
        innerRows.length > 0 && `It has ${codes(Object.keys(inner.properties))}.`,
      ];
      return [[code(name), meaning.filter(Boolean).join(' ')], ...described];
    });
  }
  const fields = (name) => table(['Field', 'Meaning'], rowsOf(schemas[name]));
  return page(
    'Records and settings',
    `Records are UTF-8, or UTF-16 with a byte order mark. Keys may also be in camelCase, and numbers may be strings. Python's
\`NaN\` and \`Infinity\`, and integers past 2^53, are stored as strings. [Recording your own loop](../recording.md) has examples.`,
    ['## Turn records', fields('TurnRecord')],
    ['## Feedback', fields('FeedbackRecord')],
    '## Project settings',
    '`GET /api/settings` shows these, and `PATCH /api/settings` replaces the ones that it names. Stored sessions follow a\nchange in the background.',
    fields('Settings'),
  );
}
