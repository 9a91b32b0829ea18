// The log holds a keyed hash for each secret. A flow holds a variable's name instead, which any machine can fill.
import type { Flow } from '../../schema/flows.ts';
import type { Services } from '../daemon/services.ts';
import { PROJECT } from '../store/event-log.ts';
import { flowNames } from './flow-files.ts';
import { mapLeaves, secretNamesIn } from './variables.ts';

const MARK = /\[REDACTED(?::\w+)?\]/g;
const RECENT_SAVES = 500;

function variableName(words: string): string {
  const plain = words
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toUpperCase();
  return (
    plain
      .match(/[A-Z\d]+/g)
      ?.slice(0, 4)
      .join('_') ?? 'VALUE'
  );
}

/** The names that the saved flows have given their secrets, by mark. A flow that is saved afresh gives up its own. */
function namesInUse({ log, root }: Services, saving: string, kept: string[]): Map<string, string> {
  const unread = new Set(flowNames(root));
  const latest = log
    .latest(PROJECT, 'flow.saved', RECENT_SAVES)
    .filter(({ data }) => data.secretMarks && unread.delete(data.flow));
  return new Map(
    latest.flatMap(({ data }) =>
      (data.secretMarks ?? []).filter(([, name]) => data.flow !== saving || kept.includes(name)),
    ),
  );
}

export function nameSecrets(services: Services, name: string, flow: Flow): { flow: Flow; marks: [string, string][] } {
  const kept = secretNamesIn(flow);
  const names = namesInUse(services, name, kept);
  const used = new Map([...names].filter(([, secret]) => kept.includes(secret)));

  function freeName(hint: string): string {
    const taken = new Set(names.values());
    let candidate = variableName(hint);
    for (let count = 2; taken.has(candidate); count++) candidate = `${variableName(hint)}_${count}`;
    return candidate;
  }

  function nameOf(mark: string, hint: string): string {
    const chosen = names.get(mark) ?? freeName(hint);
    names.set(mark, chosen);
    used.set(mark, chosen);
    return chosen;
  }

  // A field's label is the best name, so typed secrets are named before those in claims.
  for (const step of flow.steps) {
    if (!('action' in step)) continue;
    const { label, name: accessible, testid, placeholder } = step.locators ?? {};
    const hint = (label ?? accessible ?? testid ?? placeholder ?? 'password').replace(MARK, '');
    for (const [mark] of String(step.args?.value ?? step.args?.text).matchAll(MARK)) nameOf(mark, hint);
  }
  const named = mapLeaves(flow, (leaf, key, { path, key: storageKey }) => {
    if (typeof leaf !== 'string') return leaf;
    const place = key === 'equals' ? String(path ?? storageKey) : key;
    return leaf.replace(MARK, (mark, offset: number) => {
      const parameter = /([\w-]+)["']?\s*[=:]\s*["']?$/.exec(leaf.slice(Math.max(0, offset - 80), offset))?.[1];
      return `{{secret.${nameOf(mark, parameter ?? place)}}}`;
    });
  });
  return { flow: named, marks: [...used] };
}
