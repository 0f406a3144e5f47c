import { useState } from 'react';

export interface Expansion {
  all: boolean;
  toggleAll: () => void;
  isOpen: (key: string, openAtFirst: boolean) => boolean;
  setOpen: (key: string, open: boolean) => void;
}

/** Which tool calls are open. Kept above the list, since a turn that scrolls out of view is unmounted. */
export function useExpansion(): Expansion {
  const [all, setAll] = useState(false);
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  return {
    all,
    toggleAll: () => {
      setAll(!all);
      setChosen(new Map());
    },
    isOpen: (key, openAtFirst) => chosen.get(key) ?? (all || openAtFirst),
    setOpen: (key, open) => setChosen(new Map(chosen).set(key, open)),
  };
}
