import { expect, test } from 'vitest';
import { isLive, noteActivity } from './liveness.ts';

test('a quiet page is live until it has drawn, however long that takes', async () => {
  noteActivity();
  // No frame can come meanwhile.
  for (const until = performance.now() + 200; performance.now() < until;);
  expect(isLive(1000)).toBe(true);
  await expect.poll(() => isLive(1000), { timeout: 20_000 }).toBe(false);
});

test('a page is live until it has heard of the end of its animation', async () => {
  const animation = document.body.animate({ opacity: [1, 0.5] }, 60_000);
  let hasHeard = false;
  animation.onfinish = () => (hasHeard = true);
  expect(isLive(1000)).toBe(true);
  animation.finish();
  expect([isLive(1000), hasHeard]).toEqual([true, false]);
  await expect.poll(() => isLive(1000), { timeout: 20_000 }).toBe(false);
  expect(hasHeard).toBe(true);
});
