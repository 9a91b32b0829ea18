import { existsSync, mkdirSync } from 'node:fs';
import Type from 'typebox';
import { readJson, writeAtomically } from '../../adapters/json-file.ts';
import { statePath } from '../../adapters/project.ts';
import { MaybeBoolean, MaybeCount, MaybeString, MaybeStrings, Strict, Strings } from '../../schema/shapes.ts';
import { UserError } from '../../schema/user-error.ts';
import { validate } from '../../schema/validation.ts';
import type { Session } from '../bridge/session.ts';
import { checkName, jsonNamesIn } from '../flows/flow-files.ts';
import { isRef } from '../flows/targets.ts';
import { lineChanges, type LineChanges } from '../line-changes.ts';
import { PROJECT, type EventLog } from '../store/event-log.ts';
import { REPLY_CHARS, takeFirst } from './budget.ts';
import { defineTool } from './tool.ts';

const BaselineFile = Strict({ route: Type.String(), scope: MaybeString, lines: Strings });

/** Without what differs from one load to the next, or from one machine to another. */
async function outlineOf(session: Session, scope: string | undefined) {
  const { route, lines, truncated } = await session.send('outline', { scope });
  const steady = (text: string) =>
    text.replace(/ \(ref=e\d+\)| \[focused\]/g, '').replace(/\[REDACTED:\w+\]/g, '[REDACTED]');
  return { route: steady(route), lines: lines.map(steady), truncated: truncated || undefined };
}

/** A new wrapper indents all that it holds, so depth counts only when nothing else differs. */
function changesBetween(before: string[], after: string[]): LineChanges {
  const trimmed = (lines: string[]) => lines.map((line) => line.replace(/^ *- /, ''));
  const changes = lineChanges(trimmed(before), trimmed(after));
  if (changes.added.length + changes.removed.length > 0) return changes;
  const moved = trimmed(after.filter((line, index) => line !== before[index]));
  return { added: moved, removed: moved };
}

/** Since the page loaded, or since the baseline was saved if that is later. */
function countErrors(log: EventLog, session: string, name: string): number {
  const savedAt = log.latest(PROJECT, 'baseline.saved', 50).find(({ data }) => data.baseline === name)?.seq ?? 0;
  const since = Math.max(savedAt, log.latest(session, 'page.opened')[0]?.seq ?? 0);
  let count = 0;
  for (const { type, data } of log.read({ session, since, types: ['console.logged', 'error.uncaught'] }))
    if (type === 'error.uncaught' || data.level === 'error') count++;
  return count;
}

export const baseline = defineTool({
  name: 'baseline',
  description: "Save the page's outline under a name, or list the lines that it has gained and lost since.",
  effect: 'write',
  input: Strict({ action: Type.Enum(['save', 'list', 'diff']), name: MaybeString, scope: MaybeString }),
  output: Type.Object({
    baselines: MaybeStrings,
    path: MaybeString,
    lines: MaybeCount,
    added: MaybeStrings,
    removed: MaybeStrings,
    omitted: MaybeCount,
    routeChanged: MaybeBoolean,
    consoleErrors: MaybeCount,
    truncated: MaybeBoolean,
    next: MaybeString,
  }),
  async handler({ action, name = 'default', scope }, { services: { root, log }, session }) {
    const folder = statePath(root, 'baselines');
    const baselines = jsonNamesIn(folder);
    if (action === 'list')
      return { baselines, next: baselines.length === 0 ? 'Save one with action: "save" and a name.' : undefined };
    const [file, path] = [statePath(root, 'baselines', `${checkName(name)}.json`), `.reticle/baselines/${name}.json`];
    if (action === 'save') {
      if (isRef(scope)) throw new UserError("A baseline's scope is a CSS selector: a ref does not outlive its page.");
      const { route, lines, truncated } = await outlineOf(await session(), scope);
      mkdirSync(folder, { recursive: true });
      writeAtomically(file, `${JSON.stringify({ route, scope, lines }, null, 2)}\n`);
      log.record(PROJECT, { type: 'baseline.saved', data: { baseline: name, route, lines } });
      return { path, lines: lines.length, truncated };
    }
    if (!existsSync(file)) throw new UserError('There is no such baseline.', { baselines });
    const before = validate(BaselineFile, readJson(file), path);
    const page = await session();
    const now = await outlineOf(page, before.scope);
    const changes = changesBetween(before.lines, now.lines);
    const fitted = (lines: string[]) => takeFirst(lines, Infinity, REPLY_CHARS / 2);
    const [added, removed] = [fitted(changes.added), fitted(changes.removed)];
    return {
      added: added.taken,
      removed: removed.taken,
      omitted: (added.omitted ?? 0) + (removed.omitted ?? 0) || undefined,
      routeChanged: now.route !== before.route,
      consoleErrors: countErrors(log, page.id, name),
      truncated: now.truncated ?? changes.isRough,
    };
  },
});
