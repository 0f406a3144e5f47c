/** The first Ctrl-C aborts the signal and leaves the command time to clean up. A second one ends it. */
export function catchInterrupt(): AbortSignal {
  const interrupted = new AbortController();
  const abort = () => interrupted.abort();
  process.once('SIGINT', abort).once('SIGTERM', abort);
  return interrupted.signal;
}
