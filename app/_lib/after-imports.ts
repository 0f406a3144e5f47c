type Leave = () => void;

let postpone: ((leave: Leave) => void) | undefined;

/** Loading another page would drop the files that wait, so `leave` runs once they are imported. */
export function afterImports(leave: Leave): void {
  if (postpone) postpone(leave);
  else leave();
}

/** Hands `take` every wish to leave, until the returned function is called. */
export function postponeLeaving(take: (leave: Leave) => void): () => void {
  postpone = take;
  return () => {
    postpone = undefined;
  };
}
