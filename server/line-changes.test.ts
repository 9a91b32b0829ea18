import { expect, test } from 'vitest';
import { lineChanges } from './line-changes.ts';

test('a line that moved is removed and added', () => {
  const changes = lineChanges(['Todo', 'Write', 'Read', 'Done'], ['Todo', 'Read', 'Done', 'Write']);
  expect(changes).toEqual({ added: ['Write'], removed: ['Write'] });
});

test('a change of order is still reported when time runs out', () => {
  const rows = Array.from({ length: 20_000 }, (_, index) => `Row ${index}`);
  const { added, isRough } = lineChanges(rows, rows.toReversed(), 1);
  expect([added.length, isRough]).toEqual([20_000, true]);
});
