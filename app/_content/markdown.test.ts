import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Markdown } from './markdown.tsx';

const html = (text) => renderToStaticMarkup(createElement(Markdown, { text }));
const asParagraph = (text) => renderToStaticMarkup(createElement('p', null, text));

test.each([
  '2~3 days, 4~5 at most, 2*3*4, 2**3**4, src/__init__.py and _private_',
  'Delete src/*/old/*.py, *.log*, then call f(*args, **kwargs)',
  'Use List<String> in <b>bold</b> <!-- not this -->',
  '<thinking>\nfirst\n</thinking>',
  'C:\\Users\\_me\\*.txt, \\\\server\\share and ^\\d+\\.\\d+$',
  'Write &lt; as &amp;lt; or &#60; &copy;',
  'handlers[i](event)',
  '[1]: see-the-appendix',
  '[^1]: A footnote that nothing refers to',
  'Total\n=====',
  '> 5 items',
  '>>> print(1)',
  '# of items: 5',
  '***',
  '42.',
  'if ready:\n    go()',
  '| a |\n|---|\n| 1 | 2 |',
])('%j stays as it was written', (text) => {
  expect(html(text)).toContain(asParagraph(text));
});

test('list items keep their own numbers and signs, and their line breaks', () => {
  const markers = (text) => [...html(text).matchAll(/list-style-type:&quot;(\S+) /g)].map(([, marker]) => marker);
  expect(markers('3. three\n7. seven\n7. again')).toEqual(['3.', '7.', '7.']);
  expect(markers('- old\n+ new')).toEqual(['-', '+']);
  expect(html('- one\n  two')).toContain('<p>one\ntwo</p>');
});

test.each([
  ['It is **not** done, *yet*.', '<strong>not</strong> done, <em>yet</em>.'],
  ['- **Price:** $5', '<strong>Price:</strong> $5'],
  ['***Both***', '<em><strong>Both</strong></em>'],
  ['这是**重点**内容', '<strong>重点</strong>'],
  ['Run `a*b*c`', '<code>a*b*c</code>'],
  ['~~$20~~ $15', '<del>$20</del>'],
  ['## Next steps', 'font-semibold">Next steps'],
  ['See https://docs.invalid/a_b_c', 'href="https://docs.invalid/a_b_c"'],
  ['| a |\n|---|\n| 1 |', '<td>1</td>'],
  ['```py\nx = 1\n```', 'x = 1\n</code></pre>'],
])('%j is rendered', (text, rendered) => {
  expect(html(text)).toContain(rendered);
});
