// A flow as a Playwright test, with the flows that it starts from before it.
import type { ActionArgs } from '../../schema/actions.ts';
import type { ClockChange } from '../../schema/conditions.ts';
import type { ActionStep, Flow } from '../../schema/flows.ts';
import { UserError } from '../../schema/user-error.ts';
import { claimOf, isDeed } from './claims.ts';
import { lineOf, runsInBrowser, type SavedFlow } from './flow-files.ts';
import { literal, targetOf, translateClaim, Untranslatable } from './playwright-claims.ts';
import { chordOf, keyOf } from './playwright-keys.ts';
import { SUPPORT } from './playwright-support.ts';

const PLAIN: Partial<Record<ActionStep['action'], string>> = {
  check: 'check()',
  uncheck: 'uncheck()',
  clear: 'clear()',
  focus: 'focus()',
  blur: 'blur()',
  scrollIntoView: 'scrollIntoViewIfNeeded()',
  submit: "evaluate((element) => element.closest('form').requestSubmit())",
};

function fileOf({ path, name = 'file', content = '', type = 'text/plain' }: ActionArgs): string {
  if (path !== undefined) return literal(path);
  return `{ name: ${literal(name)}, mimeType: ${literal(type)}, buffer: Buffer.from(${literal(content)}) }`;
}

function callOf({ action, args = {} }: ActionStep): string {
  const { value, text, key, modifiers, button, holdMs, to } = args;
  if (action === 'fill') return `fill(${literal(value ?? text ?? '')})`;
  if (action === 'press') return `press(${literal(chordOf(String(text ?? key ?? value), modifiers))})`;
  if (action === 'select') return `selectOption(${literal(value ?? text ?? '')})`;
  if (action === 'drag') return `dragTo(${targetOf(to ?? {})})`;
  if (action === 'upload') return `setInputFiles(${fileOf(args)})`;
  const options =
    (modifiers ?? button ?? holdMs) ? literal({ modifiers: modifiers?.map(keyOf), button, delay: holdMs }) : '';
  return PLAIN[action] ?? `${action}(${options})`;
}

function actionLines(step: ActionStep): string[] {
  if (step.action === 'navigate')
    return [step.url === undefined ? 'await page.reload();' : `await page.goto(${literal(step.url)});`];
  const { dialog = 'accept', text, value } = step.args ?? {};
  const answer = dialog === 'dismiss' ? 'dismiss()' : `accept(${dialog === 'accept' ? '' : literal(dialog)})`;
  const listening = step.args?.dialog === undefined ? [] : [`page.once('dialog', (dialog) => dialog.${answer});`];
  const target = step.target ? targetOf(step.target) : "page.locator(':focus')";
  const call =
    step.action === 'type' ? `append(${target}, ${literal(text ?? value ?? '')})` : `${target}.${callOf(step)}`;
  return [...listening, `await ${call};`];
}

const clockLines = ({ freeze, advanceMs, reset }: ClockChange) => [
  ...(freeze ? ['await page.clock.pauseAt(Date.now() + 1000);'] : []),
  ...(advanceMs ? [`await page.clock.runFor(${advanceMs});`] : []),
  ...(reset ? ['await page.clock.resume();'] : []),
];

function flowLines({ start, steps }: Flow, name: string, unchecked: string[]): string[] {
  const lines = ['marks = [seen.now()];', `await page.goto(${literal(start.path)});`];
  for (const [index, step] of steps.entries()) {
    lines.push('', ...(isDeed(step) ? ['marks.push(seen.now());'] : []));
    if ('action' in step) {
      lines.push(...actionLines(step));
      for (const [variable, path] of Object.entries(step.remember ?? {}))
        lines.push(`await seen.remember(${literal(variable)}, marks.at(-1), ${literal(path)});`);
    } else if ('mocks' in step) lines.push(`await mock(page, ${literal(step.mocks)});`);
    else if ('viewport' in step) lines.push(`await page.setViewportSize(${literal(step.viewport)});`);
    else if ('clock' in step) lines.push(...clockLines(step.clock));
    else if ('scrollTo' in step) throw new Untranslatable('a search of a virtual list');
    const claim = claimOf(step);
    if (!claim) continue;
    const over = 'over' in step ? (step.over ?? 1) : 1;
    const translated = translateClaim(claim);
    const since = over === 0 ? 'seen.now()' : `marks.at(-${over}) ?? marks[0]`;
    lines.push(`since = ${since};`, 'await seen.settled(since);', ...translated.lines);
    for (const part of translated.unchecked) {
      unchecked.push(`${name}, step ${index}: ${part}`);
      lines.push(`test.info().annotations.push({ type: 'not checked', description: ${JSON.stringify(part)} });`);
    }
  }
  // The flow that starts from this one takes its cookies and storage, and not its mocks.
  return steps.some((step) => 'mocks' in step) ? [...lines, 'await page.unrouteAll();'] : lines;
}

export function playwrightTestOf(saved: SavedFlow, baseUrl: string): { source: string; unchecked: string[] } {
  const line = lineOf(saved);
  if (!line.every(({ flow }) => runsInBrowser(flow)))
    throw new UserError('Only a flow that runs in a browser can be a Playwright test.');
  const unchecked: string[] = [];
  let body: string[];
  try {
    body = line.flatMap(({ flow, name }) => ['', ...flowLines(flow, name, unchecked)]);
  } catch (error) {
    throw error instanceof Untranslatable
      ? new UserError(`Playwright cannot perform a step of this flow: ${error.message}.`)
      : error;
  }
  const hasClock = line.some(({ flow }) => flow.steps.some((step) => 'clock' in step));
  const source = [
    "import { expect, test } from '@playwright/test';",
    '',
    `test.use({ baseURL: async ({ baseURL }, use) => use(process.env.RETICLE_URL ?? baseURL ?? ${JSON.stringify(baseUrl)}) });`,
    '',
    'const variables = {};',
    '',
    `test(${JSON.stringify(saved.name)}, async ({ page }) => {`,
    ...[
      "variables.unique = Array.from({ length: 6 }, () => 'bcdfghjklmnpqrstvwxz'[Math.floor(Math.random() * 20)]).join('');",
      'const seen = watch(page);',
      'let marks, since;',
      ...(hasClock ? ['await page.clock.install();'] : []),
      'await page.addInitScript(noteTimers);',
      ...body,
    ].map((text) => text && `  ${text}`),
    '});',
    SUPPORT,
  ].join('\n');
  return { source, unchecked };
}
