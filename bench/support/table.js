/** Three significant digits, or the whole number. */
export const shown = (number) =>
  Number(number >= 100 ? Math.round(number) : number.toPrecision(3)).toLocaleString('en');

export const sumOf = (items, amountOf) => items.reduce((total, item) => total + amountOf(item), 0);

const resultOf = (met) => (met ? 'met' : 'missed');

/** Rows of the table of targets. */
export const atMost = (measure, limit, figure, unit = '') => [
  measure,
  `at most ${limit}${unit}`,
  shown(figure) + unit,
  resultOf(figure <= limit),
];
export const atLeast = (measure, limit, figure, unit = '') => [
  measure,
  `at least ${limit}${unit}`,
  shown(figure) + unit,
  resultOf(figure >= limit),
];

/** As Markdown, with the columns lined up. */
export function printTable(head, rows) {
  const cells = [head, ...rows].map((row) => row.map((cell) => (typeof cell === 'number' ? shown(cell) : cell)));
  const widths = head.map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  cells.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  const lines = cells.map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
  console.log(`\n${lines.join('\n')}\n`);
}
