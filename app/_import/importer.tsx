import { FileUp } from 'lucide-react';
import { createContext, type ReactNode } from 'react';
import { useMay } from '../_access/use-access.tsx';
import { ImportResults } from './results.tsx';
import { useFileDrop } from './use-file-drop.ts';
import { useImports } from './use-imports.ts';
import { useLeaving } from './use-leaving.ts';

export const StartImport = createContext<((files: File[]) => void) | null>(null);

/** Lives in the shell, so that an import and its results outlast the page that started it. */
export function Importer({ children }: { children: ReactNode }) {
  const maySend = useMay('send');
  const { imports, start, clearFinished } = useImports(maySend);
  const leaving = useLeaving(imports);
  const hovering = useFileDrop(start);
  return (
    <StartImport value={start}>
      {children}
      {imports.length > 0 && <ImportResults imports={imports} leaving={leaving} onClear={clearFinished} />}
      {hovering && (
        <div className="pointer-events-none fixed inset-0 z-50 grid place-items-center bg-scrim">
          <p className="flex items-center gap-2 rounded-xl border-2 border-accent border-dashed bg-surface px-10 py-8 font-semibold text-base">
            <FileUp size={18} className="text-accent" />
            {maySend ? 'Drop to import' : 'Your key cannot import files'}
          </p>
        </div>
      )}
    </StartImport>
  );
}
