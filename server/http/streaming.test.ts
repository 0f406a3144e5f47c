import { expect, test } from 'vitest';
import { downloadResponse } from './streaming.ts';

const dispositionOf = (name: string) => downloadResponse([], 'text/plain', name).headers.get('content-disposition');

test.each([
  ['order-4417.md', 'attachment; filename="order-4417.md"'],
  ['../a/"b"\r\nX: y.md', 'attachment; filename="__a_b_X_y.md"'],
  ['evil\u202e\ud800.md', 'attachment; filename="evil_.md"'],
  ['東京.md', `attachment; filename="_.md"; filename*=UTF-8''%E6%9D%B1%E4%BA%AC.md`],
  [`${'a'.repeat(300)}.md`, `attachment; filename="${'a'.repeat(117)}.md"`],
])('the download %j gets a name that is safe to save', (name, header) => {
  expect(dispositionOf(name)).toBe(header);
});
