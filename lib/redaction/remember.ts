import { LRUCache } from 'lru-cache';
import { detach } from '../text.ts';

const MAX_ANSWERS = 5000;
const MAX_NAME_LENGTH = 200;

/** Keeps the answers of a pure function of names, which come again and again. */
export function remembering<T>(judge: (name: string) => T): (name: string) => T {
  const answers = new LRUCache<string, { answer: T }>({ max: MAX_ANSWERS });
  return (sent) => {
    if (sent.length > MAX_NAME_LENGTH) return judge(sent);
    let known = answers.get(sent);
    if (!known) {
      // A slice would keep the whole text that it was cut from.
      const name = detach(sent);
      known = { answer: judge(name) };
      answers.set(name, known);
    }
    return known.answer;
  };
}
