/** Seeded draws: the same seeds give the same load on every machine. */
export class Random {
  constructor(...seeds) {
    this.state = 0;
    for (const seed of seeds) this.state = (this.next() * 2 ** 32) ^ seed;
  }

  /** In [0, 1), by SplitMix32. */
  next() {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }

  chance(share) {
    return this.next() < share;
  }

  between(low, high) {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** A place below `count`, by Zipf's law: the nth comes up about 1/n as often as the first. */
  rank(count) {
    return Math.floor((count + 1) ** this.next()) - 1;
  }

  favour(items) {
    return items[this.rank(items.length)];
  }

  /** A log-normal whole number, as sizes and durations are. */
  around(median, spread) {
    const normal = Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
    return Math.ceil(median * Math.exp(spread * normal));
  }

  bytes(length) {
    return Buffer.from(times(length, () => this.between(0, 255)));
  }

  /** About `length` characters of words, with some numbers and full stops. */
  text(length) {
    let text = this.favour(WORDS);
    while (text.length < length) {
      text += this.chance(0.07) ? '. ' : ' ';
      text += this.chance(0.02) ? this.between(1, 99_999) : this.favour(WORDS);
    }
    return text;
  }
}

export const times = (length, make) => Array.from({ length }, (_, i) => make(i));

function makeWords(count) {
  const random = new Random(count);
  const common = 'the to and of a in for is on that with it you not this was at from but can have will if are an';
  const words = new Set(common.split(' '));
  const syllable = () =>
    random.pick(['', '', 's']) +
    random.pick('bcdfghklmnprtvwz') +
    random.pick(['a', 'e', 'i', 'o', 'u', 'ee', 'oa']) +
    random.pick(['', '', 'l', 'm', 'n', 'r', 'st']);
  while (words.size < count) words.add(times(random.between(1, 3), syllable).join(''));
  return [...words];
}

/** Commonest first. */
export const WORDS = makeWords(20_000);
