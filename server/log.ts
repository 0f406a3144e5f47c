import { type DestinationStream, type Logger, pino } from 'pino';
import { messageOf } from '../lib/errors.ts';
import { clip } from '../lib/text.ts';
import type { Config } from './config.ts';
import { counters } from './metrics/counters.ts';

const LONGEST_TEXT = 1000;
const MOST_CAUSES = 3;
const SECRET_VARIABLE = /KEY|SECRET|TOKEN|PASSWORD|WEBHOOK/i;
const SHORTEST_SECRET = 8;

/** Of a URL only scheme and host are left: passwords, queries and a webhook's path are all secret. */
function withoutSecrets(text: string, secrets: string[]): string {
  const masked = secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
  return clip(masked, 8 * LONGEST_TEXT)
    .replace(/:\/\/(?:\S*@)?([^\s/?#]*)\S*/g, '://$1')
    .slice(0, LONGEST_TEXT);
}

/** Parsers and databases quote the input they failed on, and drizzle appends a query's values. */
function withoutInput(message: string): string {
  return message.replace(/\sparams:.*/s, '').replace(/"(?:.*"|.*)/s, '"…"');
}

/** Only these fields: the others of a library's error can hold a whole request or row. */
function describe(error: unknown, secrets: string[], depth = 0): object {
  const message = withoutSecrets(withoutInput(messageOf(error)), secrets);
  if (!(error instanceof Error)) return { message };
  const frames = error.stack?.replace(error.message, '').match(/(?<=^ +at ).*:\d+:\d+\)?$/gm);
  return {
    type: error.name,
    code: 'code' in error ? String(error.code) : undefined,
    message,
    stack: frames ?? undefined,
    cause: error.cause && depth < MOST_CAUSES ? describe(error.cause, secrets, depth + 1) : undefined,
  };
}

/** One JSON object a line. */
export function createLog(
  { logLevel }: Pick<Config, 'logLevel'>,
  destination: DestinationStream = process.stderr,
  environment: NodeJS.ProcessEnv = process.env,
): Logger {
  const secrets = Object.entries(environment).flatMap(([name, value = '']) =>
    SECRET_VARIABLE.test(name) && value.length >= SHORTEST_SECRET ? value : [],
  );
  return pino(
    {
      level: logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: {
        err: (error) => describe(error, secrets),
        msg: (text) => withoutSecrets(String(text), secrets),
      },
    },
    destination,
  );
}

/** For background work. The first word of `doing`, such as "archiving", labels the failure in the metrics. */
export function logFailure(log: Logger, doing: string, err: unknown, project?: string): void {
  const job = /^\w+/.exec(doing)?.[0] ?? 'other';
  counters.jobFailures.inc({ job });
  log.error({ job, project, err }, `Failed at ${doing}`);
}
