import { expect, it } from 'vitest';
import { contains, cut, match } from './matching.ts';

const SECRET = '[REDACTED:0123456789]';

it.each([
  [{ a: 1, b: 2 }, { a: 1 }, true, true],
  [{ a: 1, b: 2 }, { a: 1 }, false, false],
  [{ a: null }, { a: '*' }, false, true],
  [{}, { a: '*' }, true, false],
  [5, { $gt: 1, $lte: 5 }, false, true],
  ['5', { $gt: 1 }, false, false],
  [[{ id: 1, name: 'x' }], { $contains: { id: 1 } }, false, true],
  [[1, 2], { $length: { $gte: 2 } }, false, true],
  [new Map([['a', new Set([1n])]]), { a: [1] }, false, true],
  [[1, '…[cut 9]'], { $length: 10 }, false, true],
  [[1, '…[cut 9]'], { $contains: 2 }, false, undefined],
  [{ '…': '…[cut 3]' }, { a: 1 }, true, undefined],
  ['abc…[cut 3]', 'abcdef', false, undefined],
  [{}, { constructor: '*' }, true, false],
  [{ constructor: 'Ann' }, {}, false, false],
  [SECRET, SECRET, false, true],
  [SECRET, '[REDACTED:9876543210]', false, false],
  [SECRET, 'guess', false, undefined],
  [SECRET, { $length: 21 }, false, undefined],
])('matches %j against %j', (value, pattern, partial, truth) => {
  expect(match(value, pattern, partial)).toBe(truth);
});

it('does not find a needle in the marks themselves', () => {
  expect(contains(`a ${SECRET}`, 'REDACTED')).toBeUndefined();
  expect(contains('abc…[cut 12]', '12')).toBeUndefined();
  expect(contains('abc', '12')).toBe(false);
});

it('counts all that is missing from a text that is cut twice', () => {
  expect([cut(cut('abcdefgh', 5), 5), cut(cut('abcdefgh', 5), 2)]).toEqual(['abcde…[cut 3]', 'ab…[cut 6]']);
});
