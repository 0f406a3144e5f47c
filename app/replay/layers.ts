import { parseAsArrayOf, parseAsStringLiteral, useQueryState } from 'nuqs';

export const LAYERS = ['reasoning', 'execution', 'state', 'feedback'] as const;
export type Layer = (typeof LAYERS)[number];

const HIDDEN = parseAsArrayOf(parseAsStringLiteral(LAYERS)).withDefault([]);

/** Which layers the transcript shows, kept in the URL. The conversation itself always shows. */
export function useLayers() {
  const [hidden, setHidden] = useQueryState('hide', HIDDEN);
  return {
    shows: (layer: Layer) => !hidden.includes(layer),
    setShown: (layer: Layer, shown: boolean) =>
      void setHidden((now) => LAYERS.filter((other) => (other === layer ? !shown : now.includes(other)))),
  };
}
