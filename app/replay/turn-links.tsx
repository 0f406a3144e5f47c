import { formatCount } from '../_lib/format.ts';

const MOST_LISTED = 12;

interface TurnLinksProps {
  lead?: string;
  turns: number[];
  goTo: (turn: number) => void;
}

export function TurnLinks({ lead = 'Turn', turns, goTo }: TurnLinksProps) {
  return (
    <span className="flex flex-wrap items-center text-xs">
      {turns.length === 1 ? lead : `${lead}s`}
      {turns.slice(0, MOST_LISTED).map((turn) => (
        <button
          key={turn}
          type="button"
          aria-label={`Go to turn ${turn}`}
          onClick={() => goTo(turn)}
          className="touch-target h-6 min-w-6 px-1 font-medium underline"
        >
          {turn}
        </button>
      ))}
      {turns.length > MOST_LISTED && `and ${formatCount(turns.length - MOST_LISTED)} more`}
    </span>
  );
}
