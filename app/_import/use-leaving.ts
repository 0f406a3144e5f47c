import { useEffect, useState } from 'react';
import { postponeLeaving } from '../_lib/after-imports.ts';
import { type FileImport, isFinished, wentWrong } from './use-imports.ts';

/**
 * Keeps the page until its files are imported. Returns the change of project that waits, which goes ahead by itself
 * unless a file has a problem to show.
 */
export function useLeaving(imports: FileImport[]) {
  const [waiting, setWaiting] = useState<{ leave: () => void } | null>(null);
  const isBusy = !imports.every(isFinished);
  const isClean = !imports.some(wentWrong);

  useEffect(() => {
    if (!isBusy) return;
    const askFirst = (event: BeforeUnloadEvent) => event.preventDefault();
    window.addEventListener('beforeunload', askFirst);
    const stopPostponing = postponeLeaving((leave) => setWaiting({ leave }));
    return () => {
      window.removeEventListener('beforeunload', askFirst);
      stopPostponing();
    };
  }, [isBusy]);

  useEffect(() => {
    if (waiting && !isBusy && isClean) waiting.leave();
  }, [waiting, isBusy, isClean]);

  return waiting && { isBusy, leave: waiting.leave, stay: () => setWaiting(null) };
}

export type Leaving = NonNullable<ReturnType<typeof useLeaving>>;
