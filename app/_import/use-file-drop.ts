import { useEffect, useState } from 'react';

/** Takes files dropped anywhere in the window. Returns whether some are being held over it. */
export function useFileDrop(onFiles: (files: File[]) => void): boolean {
  // Each element crossed is entered before the last one is left.
  const [entered, setEntered] = useState(0);
  useEffect(() => {
    const listeners = new AbortController();
    const on = (type: 'dragenter' | 'dragover' | 'dragleave' | 'drop', handle?: (files: FileList) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        // Without this, the browser would leave the page to show the dropped file.
        event.preventDefault();
        handle?.(event.dataTransfer.files);
      };
      window.addEventListener(type, listener, { signal: listeners.signal });
    };
    on('dragenter', () => setEntered((count) => count + 1));
    on('dragover');
    on('dragleave', () => setEntered((count) => Math.max(0, count - 1)));
    on('drop', (files) => {
      setEntered(0);
      onFiles([...files]);
    });
    return () => listeners.abort();
  }, [onFiles]);
  return entered > 0;
}
