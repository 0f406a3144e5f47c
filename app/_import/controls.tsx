import { FileUp } from 'lucide-react';
import { use, useRef } from 'react';
import { Button } from '../_ui/button.tsx';
import { StartImport } from './importer.tsx';

export function ImportButton({ children }: { children: string }) {
  const start = use(StartImport);
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={FileUp} title="Or drop files anywhere on the page" onClick={() => picker.current?.click()}>
        {children}
      </Button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          start?.([...(target.files ?? [])]);
          // The input is cleared, because the browser reports no change when the same file is chosen again.
          target.value = '';
        }}
      />
    </>
  );
}

export function DropZone() {
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-3 rounded-xl border border-line-strong border-dashed p-4">
      <div className="min-w-60 flex-1">
        <h2 className="font-semibold text-base">Already have recordings? Drop them here</h2>
        <p className="text-muted">
          Claude Code and Codex transcripts, OTLP JSON, message lists, benchmark results or turn records, gzipped or
          not.
        </p>
      </div>
      <ImportButton>Choose files</ImportButton>
    </div>
  );
}
