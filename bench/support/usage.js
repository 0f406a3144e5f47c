// What processes and folders use. Processes are read from /proc, so this needs Linux.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const TICKS_PER_SECOND = 100;

/** Undefined once the process has ended. */
export function processOf(pid) {
  try {
    const [, name, rest] = /\((.*)\) (.*)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    const fields = rest.split(' ').map(Number);
    // User and system time of all its threads, and of its children that have ended.
    const ticks = fields.slice(11, 15).reduce((total, part) => total + part);
    return { pid: Number(pid), name, parent: fields[1], cpuSeconds: ticks / TICKS_PER_SECOND };
  } catch {
    return undefined;
  }
}

export function cpuSecondsWithChildren(pid) {
  return readdirSync('/proc')
    .flatMap((entry) => (/^\d+$/.test(entry) && processOf(entry)) || [])
    .filter((found) => found.pid === pid || found.parent === pid)
    .reduce((total, { cpuSeconds }) => total + cpuSeconds, 0);
}

export function peakMemoryMb(pid) {
  return /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
}

/** All that it has written, to files and to sockets. */
export function writtenMb(pid) {
  return /wchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, 'utf8'))[1] / 1e6;
}

export function folderBytes(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => statSync(join(folder, name)))
    .reduce((total, entry) => total + (entry.isFile() ? Math.min(entry.size, entry.blocks * 512) : 0), 0);
}
