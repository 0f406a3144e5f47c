import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import type { Arrival } from '../../ingest/batch.ts';
import type { ImportReport } from '../../ingest/import/index.ts';
import { contentOf, type Source, sourcesAt } from '../../ingest/import/sources.ts';
import type { Status } from '../../lib/api/figures.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { countOf } from '../../lib/render/figures.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import { type Config, contentFlag, flag, redactFlag } from '../config.ts';
import { type Connection, type Target, withConnection, withTargetFlags } from './connection.ts';

type Flags = Target & Pick<Config, 'redact' | 'content'> & { experiment?: string };

/** How long a server may answer 503, or its backlog fail to shrink. */
const PATIENCE = 2 * MINUTE;
const LONGEST_PAUSE = 5 * SECOND;
const REJECTIONS_SHOWN = 10;

/** Messages quote files, whose control characters must not reach a terminal. */
const printable = (text: string) => text.replace(/\p{Cc}/gu, ' ');

/** Rewrites the last line of a terminal. */
function showProgress(text: string): void {
  const { isTTY, columns } = process.stderr;
  if (isTTY) process.stderr.write(`\r\x1b[K${printable(text).slice(1 - (columns || 80))}`);
}

function say(text: string, write = console.log): void {
  showProgress('');
  write(printable(text));
}

const warn = (text: string) => say(text, console.error);

/** Sends one piece, and again for as long as the server asks senders to wait. */
export async function sendPatiently(api: Connection, body: string, wait = sleep<void>): Promise<ImportReport> {
  for (let waited = 0, pause = 250; ; waited += pause, pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    try {
      return await api.json<ImportReport>('POST', '/v1/import', { body });
    } catch (error) {
      if (!(error instanceof TurnreelError) || error.code !== 'unavailable' || waited >= PATIENCE) throw error;
      if (waited === 0) warn(`Waiting to send again: ${error.message}`);
      await wait(pause);
    }
  }
}

async function importSource(api: Connection, source: Source, flags: Flags): Promise<ImportReport> {
  const { experiment, redact } = flags;
  const [{ importFile }, { asExport }, { Redactor }, { Withholder }] = await Promise.all([
    import('../../ingest/import/index.ts'),
    import('../../ingest/import/turnreel-files.ts'),
    import('../../lib/redaction/redactor.ts'),
    import('../../ingest/withhold.ts'),
  ]);
  let shown = '';
  const content = contentOf(source, (bytes) => {
    const done = source.size ? `${Math.floor((100 * bytes) / source.size)}%` : `${Math.floor(bytes / 1e6)} MB`;
    if (done !== shown) showProgress(`${source.name}: ${done}`);
    shown = done;
  });
  let refusedByServer = 0;
  const send = async (arrivals: Arrival[]): Promise<void> => {
    try {
      const { rejected, rejectedCount } = await sendPatiently(api, asExport(arrivals));
      refusedByServer += rejectedCount;
      if (rejected[0]) warn(`${source.name}: ${rejected[0].message}`);
    } catch (error) {
      if (!(error instanceof TurnreelError) || error.code !== 'too_large') throw error;
      // Only a piece's last event can have taken it past the limit.
      if (arrivals.length > 1) await send(arrivals.slice(0, -1));
      refusedByServer++;
      warn(`${source.name}: An event of ${arrivals.at(-1)?.address.id} is over 64 MiB, and was left out.`);
    }
  };
  // Redacted here, since a running server's own --redact and --content may ask for less.
  const report = await importFile(content, { experiment }, (arrivals) => {
    const redactor = new Redactor(redact);
    const redacted = arrivals.map((arrival) => ({
      ...arrival,
      event: redactor.event(arrival.event, arrival.address.id),
    }));
    if (flags.content === 'keep') return send(redacted);
    const withholder = new Withholder();
    return send(redacted.map((arrival) => ({ ...arrival, event: withholder.event(arrival.event) })));
  });
  return { ...report, rejectedCount: report.rejectedCount + refusedByServer };
}

/** A server that others keep busy may never show an empty backlog, so this ends when it stops shrinking. */
async function waitUntilVisible(api: Connection): Promise<void> {
  let [least, since] = [Number.POSITIVE_INFINITY, Date.now()];
  while (Date.now() - since < PATIENCE) {
    const { backlog } = await api.json<Status>('GET', '/api/status');
    if (backlog === 0) return;
    if (backlog < least) [least, since] = [backlog, Date.now()];
    showProgress(`Indexing: ${backlog} to go`);
    await sleep(100);
  }
  warn('Everything is stored, but the server is busy and some sessions may not show yet.');
}

/** An ingest key may import, but not watch the backlog. */
function unlessForbidden(error: unknown): void {
  if (!(error instanceof TurnreelError) || error.code !== 'forbidden') throw error;
}

async function* sourcesOf(paths: string[]): AsyncGenerator<Source> {
  for (const path of paths) {
    if (path === '-') yield { name: 'standard input', found: false, open: () => process.stdin };
    else yield* sourcesAt(path);
  }
}

/** True if nothing was refused. */
async function importAll(api: Connection, paths: string[], flags: Flags): Promise<boolean> {
  const { UnknownFormatError } = await import('../../ingest/import/index.ts');
  let [imported, refused] = [0, 0];
  for await (const source of sourcesOf(paths)) {
    try {
      const { format, sessions, rejected, rejectedCount } = await importSource(api, source, flags);
      imported++;
      refused += rejectedCount;
      for (const { line, message } of rejected.slice(0, REJECTIONS_SHOWN)) warn(`${source.name}:${line}: ${message}`);
      const leftOut = rejectedCount > 0 ? `; ${countOf(rejectedCount, 'part')} refused` : '';
      say(`${source.name}: ${countOf(sessions, 'session')} (${format})${leftOut}`);
    } catch (error) {
      // What is wrong with one file says nothing of the next; what is wrong with the server does.
      if (!(error instanceof TurnreelError) || error.code !== 'invalid') throw error;
      const skipped = source.found && error instanceof UnknownFormatError;
      warn(`${source.name}: ${skipped ? 'skipped, as it is in no known format' : error.message}`);
      if (!skipped) refused++;
    }
  }
  if (imported + refused === 0) throw new UnknownFormatError(`No file in ${paths.join(', ')} is in a known format.`);
  if (imported > 0) await waitUntilVisible(api).catch(unlessForbidden);
  return refused === 0;
}

export const importCommand = withTargetFlags(new Command('import'))
  .description('import traces, transcripts, benchmark results and exports; the format is detected')
  .argument('<paths...>', 'files or folders, gzip or not, or - for standard input')
  .addOption(flag('--experiment <name>', 'names a set of trials', (name) => name || undefined))
  .addOption(redactFlag())
  .addOption(contentFlag())
  .action(async (paths: string[], flags: Flags) => {
    try {
      if (!(await withConnection({ ...flags, redact: [], content: 'keep' }, (api) => importAll(api, paths, flags))))
        process.exitCode = 1;
    } finally {
      showProgress('');
    }
  });
