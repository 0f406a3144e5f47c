const BACKSLASH = 92;

/** The position after the string whose opening quote is at `start`. */
function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text.charCodeAt(at - slashes - 1) === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** The brackets, strings, numbers and words of JSON text, as they are written. Nothing is checked. */
export function* tokensOf(text: string): Generator<{ token: string; start: number }, undefined> {
  const next = /["[\]{}]|[-+.\w]+/g;
  for (let match = next.exec(text); match; match = next.exec(text)) {
    if (match[0] === '"') next.lastIndex = endOfString(text, match.index);
    yield { token: text.slice(match.index, next.lastIndex), start: match.index };
  }
}
