import { decodeJson } from '../../json/parse.ts';
import { asNumber, asObject, type Json } from '../../json/values.ts';
import { describeFailure } from '../../model/tool-errors.ts';

/** The lines that Codex writes above a command's output. */
const HEADER = /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines)\b.*\n)+Output:\n?/;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m;
/** What Codex tells the model in place of a result. */
const REFUSAL =
  /^(?:(?:exec command|patch) rejected|aborted by user|aborted$|unsupported (?:custom tool )?call|failed to parse function arguments|apply_patch verification failed|failed in sandbox|execution error)/;

function unwrap(output: Json): { result: Json; exitCode?: number } {
  const envelope = asObject(decodeJson(output));
  const exitCode = asNumber(asObject(envelope?.metadata)?.exit_code);
  if (envelope?.output !== undefined && exitCode !== undefined) return { result: envelope.output, exitCode };
  if (typeof output !== 'string') return { result: output };
  const [header = ''] = HEADER.exec(output) ?? [];
  const stated = asNumber(EXIT_CODE.exec(header)?.[1]);
  // With no exit code the command still runs, and the header has the id by which the model polls it.
  return stated === undefined ? { result: output } : { result: output.slice(header.length), exitCode: stated };
}

/** A tool's output without Codex's envelope, and the failure that it shows. */
export function readCodexOutput(output: Json): { result: Json; error?: string } {
  const { result, exitCode } = unwrap(output);
  if (exitCode) return { result, error: describeFailure(`Exit code ${exitCode}\n${result}`.trim()) };
  const refused = exitCode === undefined && typeof result === 'string' && REFUSAL.test(result);
  return { result, error: refused ? describeFailure(result) : undefined };
}
