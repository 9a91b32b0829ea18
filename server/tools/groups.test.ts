import { expect, it } from 'vitest';
import { ADVERTISED } from '../mcp/advertised.ts';
import { bareName, toolNamed } from './catalog.ts';
import { GROUPS } from './groups.ts';

it('groups only reads under a tool that is advertised as read-only', () => {
  const readOnly = ADVERTISED.filter(({ annotations }) => annotations.readOnlyHint);
  const members = readOnly.flatMap(({ name }) => GROUPS[bareName(name)] ?? []);
  expect(members).toContain('snapshot');
  expect(members.filter((name) => toolNamed(name).effect !== 'read')).toEqual([]);
});
