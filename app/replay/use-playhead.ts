import { parseAsInteger, useQueryStates } from 'nuqs';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { isRun, type Stop } from './stops.ts';

const STEP_MS = 1200;
const PLACE = { turn: parseAsInteger, run: parseAsInteger };

export interface Playhead {
  /** Undefined only while the session has no stop. */
  stop: Stop | undefined;
  /** Of the stop, from 0. */
  position: number;
  /** The current turn. At a run without turns, the nearest one before it. */
  turn: number;
  /** The latest request to show the current stop; a new object each time, so that asking again scrolls again. */
  reveal: { byReader: boolean };
  playing: boolean;
  /** It stands at the last stop, and moves on to each one that arrives. */
  following: boolean;
  goTo: (turn: number) => void;
  goToStop: (stop: Stop | undefined) => void;
  step: (by: number) => void;
  /** Makes a stop that is already in view the current one, without scrolling. */
  mark: (stop: Stop, options?: { follow: boolean }) => void;
  hold: () => void;
  togglePlay: () => void;
  toggleFollow: () => void;
}

interface PlayheadOptions {
  opening: Stop | undefined;
  /** More turns are expected, so playing waits at the end. */
  running: boolean;
  onMove: () => void;
}

const placeOf = (stop: Stop | undefined) =>
  stop && isRun(stop) ? { turn: stop.afterTurn || null, run: stop.number } : { turn: stop?.index ?? null, run: null };

/** A turn past the end stands for the last one. */
function positionOf(stops: Stop[], { turn, run }: ReturnType<typeof placeOf>): number {
  const ofRun = stops.findIndex((stop) => isRun(stop) && stop.number === run);
  if (ofRun !== -1) return ofRun;
  const ofTurn = stops.findLastIndex((stop) => !isRun(stop) && stop.index <= Math.max(1, turn ?? 1));
  return Math.max(0, ofTurn);
}

const isSameStop = (a: Stop, b: Stop) => a.id === b.id && isRun(a) === isRun(b);

/** The current stop, kept in the URL. Steps replace the history entry, so Back leaves the session. */
export function usePlayhead(stops: Stop[], { opening, running, onMove }: PlayheadOptions): Playhead {
  const [openingPlace] = useState(placeOf(opening ?? stops[0]));
  const [asked, setAsked] = useQueryStates(PLACE);
  const position = positionOf(stops, asked.turn === null && asked.run === null ? openingPlace : asked);
  const stop = stops[position];
  const last = stops.at(-1);
  const atEnd = stop === last;
  const [reveal, setReveal] = useState({ byReader: false });
  const [playing, setPlaying] = useState(false);
  const [following, setFollowing] = useState(atEnd);

  const standAt = (target: Stop | undefined) => {
    if (target !== stop) onMove();
    void setAsked(placeOf(target));
  };
  const move = (target: Stop | undefined, byReader: boolean) => {
    standAt(target);
    setReveal({ byReader });
    setFollowing(target === last);
  };
  const goToStop = (target: Stop | undefined) => {
    if (!target) return;
    // Asking for the current turn again also puts its own events back in the inspector.
    onMove();
    setPlaying(false);
    move(target, true);
  };
  const hold = () => {
    setPlaying(false);
    setFollowing(false);
  };

  const advance = useEffectEvent(() => {
    if (!atEnd) move(stops[position + 1], false);
    if (position + 2 >= stops.length && !running) setPlaying(false);
  });
  useEffect(() => {
    if (!playing) return;
    const timer = setInterval(advance, STEP_MS);
    return () => clearInterval(timer);
  }, [playing]);

  // A late turn renumbers those after it. The playhead stays with the turn that was being read.
  const earlier = useRef({ stops, stop, asked });
  const onStopsChanged = useEffectEvent((before: Stop | undefined) => {
    const target = following && !playing ? last : before && stops.find((other) => isSameStop(other, before));
    if (!target || target === stop) return;
    standAt(target);
    setReveal({ byReader: false });
  });
  useEffect(() => {
    const before = earlier.current;
    earlier.current = { stops, stop, asked };
    const stayed = before.asked.turn === asked.turn && before.asked.run === asked.run;
    if (stayed && before.stops !== stops) onStopsChanged(before.stop);
  }, [stops, stop, asked]);

  return {
    stop,
    position,
    turn: placeOf(stop).turn ?? 1,
    reveal,
    playing,
    following,
    goTo: (turn) => goToStop(stops[positionOf(stops, { turn, run: null })]),
    goToStop,
    step: (by) => goToStop(stops[position + by] ?? stop),
    mark: (target, options) => {
      hold();
      if (options?.follow) setFollowing(target === last);
      if (target !== stop) standAt(target);
    },
    hold,
    togglePlay: () => {
      if (playing) return hold();
      move(atEnd && !running ? stops[0] : stop, true);
      setPlaying(true);
    },
    toggleFollow: () => (following ? hold() : goToStop(last)),
  };
}
