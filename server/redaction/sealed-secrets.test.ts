import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { scratchPath } from '../store/testing/scratch-log.ts';
import { SealedSecrets } from './sealed-secrets.ts';

const KEY = randomBytes(32);
const DAY_MS = 24 * 60 * 60_000;
afterEach(() => vi.useRealTimers());

it('gives its secrets to the holder of the key, and to nobody else', () => {
  const path = scratchPath();
  new SealedSecrets(path, KEY).keep(['tiger-lily']);
  expect(new SealedSecrets(path, KEY).secrets).toEqual(['tiger-lily']);
  expect(new SealedSecrets(path, randomBytes(32)).secrets).toEqual([]);
  expect(readFileSync(path, 'latin1')).not.toContain('tiger');
});

it('keeps what was typed key by key, but not the short words on the way', () => {
  const path = scratchPath();
  const sealed = new SealedSecrets(path, KEY);
  const keystrokes = ['Sunn', 'Sunny', 'Sunny1', 'Sunny12'];
  for (const count of [1, 2, 4]) sealed.keep(keystrokes.slice(0, count));
  expect(new SealedSecrets(path, KEY).secrets).toEqual(['Sunny1', 'Sunny12']);
});

it('forgets a secret a week after it was last typed', () => {
  const path = scratchPath();
  new SealedSecrets(path, KEY).keep(['typed once', 'typed again']);
  vi.setSystemTime(Date.now() + 5 * DAY_MS);
  new SealedSecrets(path, KEY).keep(['typed again']);
  vi.setSystemTime(Date.now() + 5 * DAY_MS);
  expect(new SealedSecrets(path, KEY).secrets).toEqual(['typed again']);
});
