import { afterEach, expect, test } from 'vitest';
import { matchesIn, occursIn } from './searches.ts';

afterEach(() => document.body.replaceChildren());

test('a search is repeated only after the tree has changed', async () => {
  document.body.innerHTML = '<p></p>';
  const first = matchesIn(document, 'p');
  expect(matchesIn(document, 'p')).toBe(first);
  expect(occursIn(document.body, '[title]')).toBe(false);

  document.body.firstElementChild.title = 'set in the same task';
  expect(occursIn(document.body, '[title]')).toBe(true);

  document.body.append(document.createElement('p'));
  await Promise.resolve();
  expect(matchesIn(document, 'p')).toHaveLength(2);
});

test('an observer that is called before its own sees the change too', async () => {
  const seen = Promise.withResolvers();
  const earlier = new MutationObserver(() => seen.resolve(occursIn(document, 'aside')));
  earlier.observe(document.body, { childList: true });
  expect(occursIn(document, 'aside')).toBe(false);
  document.body.append(document.createElement('aside'));
  expect(await seen.promise).toBe(true);
  earlier.disconnect();
});

test('a state that changes with no mutation is searched anew', () => {
  document.body.innerHTML = '<input type="checkbox">';
  expect(occursIn(document, ':checked')).toBe(false);
  document.querySelector('input').checked = true;
  expect(occursIn(document, ':checked')).toBe(true);
});
