import { useQueryClient } from '@tanstack/react-query';
import { useCallback, useRef, useState } from 'react';
import { hasStatus, upload } from '../_api/client.ts';
import { showChanges } from '../_api/use-action.ts';

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const NOT_ALLOWED = 'Your key cannot import. Sign in with an admin key of this project, and drop the file again.';
const TOO_LARGE = 'It holds over 64 MiB. Run "turnreel import FILE" in a terminal instead.';
const UNREADABLE = 'It is a folder, or cannot be read. For a folder, run "turnreel import FOLDER" in a terminal.';

export interface Receipt {
  format: string;
  sessions: number;
  query: string | null;
  experiment: string | null;
  notices: string[];
  /** The first rejections only. The rest are counted. */
  rejected: { line: number; message: string }[];
  rejectedCount: number;
}

type Progress =
  | { stage: 'waiting' }
  | { stage: 'sending'; share: number }
  | { stage: 'done'; receipt: Receipt }
  | { stage: 'failed'; message: string };

export type FileImport = { key: number; name: string; progress: Progress };

export const isFinished = ({ progress }: FileImport) => progress.stage === 'done' || progress.stage === 'failed';

export const wentWrong = ({ progress }: FileImport) =>
  progress.stage === 'failed' || (progress.stage === 'done' && progress.receipt.rejectedCount > 0);

/** A dropped folder looks like a file until it is read. */
const isReadable = (file: File) =>
  (file.size > 0 ? file.slice(0, 1) : file).arrayBuffer().then(
    () => true,
    () => false,
  );

async function importFile(file: File, onProgress: (share: number) => void): Promise<Progress> {
  if (file.size > MAX_FILE_BYTES) return { stage: 'failed', message: TOO_LARGE };
  if (!(await isReadable(file))) return { stage: 'failed', message: UNREADABLE };
  return upload<Receipt>('/v1/import?from=viewer', file, onProgress).then(
    (receipt) => ({ stage: 'done', receipt }),
    (error: Error) => ({ stage: 'failed', message: hasStatus(error, 413) ? TOO_LARGE : error.message }),
  );
}

/** Imports files one at a time, in the order given. */
export function useImports(maySend: boolean) {
  const client = useQueryClient();
  const [imports, setImports] = useState<FileImport[]>([]);
  const line = useRef({ lastKey: 0, end: Promise.resolve() }).current;

  const start = useCallback(
    (files: File[]) => {
      for (const file of files) {
        const key = ++line.lastKey;
        const show = (progress: Progress) =>
          setImports((all) => all.map((each) => (each.key === key ? { ...each, progress } : each)));
        setImports((all) => [...all, { key, name: file.name, progress: { stage: 'waiting' } }]);
        line.end = line.end.then(async () => {
          const onProgress = (share: number) => show({ stage: 'sending', share });
          show(maySend ? await importFile(file, onProgress) : { stage: 'failed', message: NOT_ALLOWED });
        });
      }
      void line.end.then(() => showChanges(client, { changesLists: true }));
    },
    [client, line, maySend],
  );

  return { imports, start, clearFinished: () => setImports((all) => all.filter((each) => !isFinished(each))) };
}
