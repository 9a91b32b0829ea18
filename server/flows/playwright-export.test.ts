import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { parseSync } from 'oxc-parser';
import { expect, it } from 'vitest';
import { literal } from './playwright-claims.ts';
import { chordOf } from './playwright-keys.ts';
import { SUPPORT } from './playwright-support.ts';
import { playwrightTestOf } from './playwright-test.ts';

const evaluate = (code, variables = {}) =>
  JSON.parse(runInNewContext(`${SUPPORT}JSON.stringify(${code})`, { variables }));

it('writes any value as code that gives that value', () => {
  const property = fc.property(fc.json({ stringUnit: 'binary' }), (json) => {
    expect(JSON.stringify(evaluate(literal(JSON.parse(json))))).toBe(JSON.stringify(JSON.parse(json)));
  });
  fc.assert(property, { seed: 3, numRuns: 100, examples: [['{"__proto__":{"a":"`${1}`"}}']] });
});

it('fills a remembered number as text, except in a pattern', () => {
  const code = literal({ urlContains: '{{step0.id}}', responseMatches: { ids: ['{{step0.id}}'] } });
  expect(evaluate(code, { 'step0.id': 7 })).toEqual({ urlContains: '7', responseMatches: { ids: [7] } });
});

it("gives the same code, but for its strings, whatever the app's text is", () => {
  function shapeWith(text) {
    const query = { role: text, name: text, source: text, scope: text, within: { text } };
    const steps = [
      { action: 'fill', target: query, args: { value: text, dialog: text }, remember: { [text]: text } },
      { action: 'upload', target: { testid: text }, args: { name: text, content: text, type: text } },
      { action: 'navigate', url: text, until: { kind: 'element', query, attrs: { [text]: text } } },
      { mocks: [{ urlContains: text, body: { [text]: text } }] },
      { assert: { kind: 'signal', name: text } },
    ];
    const { source } = playwrightTestOf({ name: text, flow: { start: { path: text }, steps } }, text);
    const { program, errors } = parseSync('flow.spec.js', source);
    expect(errors).toEqual([]);
    return JSON.stringify(program).match(/"type":"\w+"/g);
  }
  expect(shapeWith('\\"\'`); run(); ${run()} */ //\n\u2028')).toEqual(shapeWith('plain text'));
});

it.each([
  ['Mod+a', [], 'ControlOrMeta+a'],
  ['A', ['cmd'], 'Meta+a'],
  ['ctrl+shift+z', [], 'Control+Shift+Z'],
  ['Control++', [], 'Control++'],
  ['esc', [], 'Escape'],
  ['f2', [], 'F2'],
  ['A', [], 'A'],
  [' ', [], ' '],
])('spells the key %j with %j as Playwright does', (key, modifiers, chord) => {
  expect(chordOf(key, modifiers)).toBe(chord);
});
