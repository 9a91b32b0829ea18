// Queries and claims as Playwright code. Every value goes through `literal`, so a flow's text never becomes code.
import { WORK_HORIZON_MS } from '../../schema/constants.ts';
import type { Query } from '../../schema/elements.ts';
import { isRecord, OPERATORS } from '../../schema/matching.ts';
import type { Leaf, Predicate } from '../../schema/predicates.ts';
import { partsOf } from '../verdicts/parse-claim.ts';
import { conjunctsOf, LATE_WORK_MS } from './claims.ts';
import { PATTERN_FIELDS } from './variables.ts';

/** Thrown for what Playwright has no way to do. */
export class Untranslatable extends Error {}

function refuse(why: string): never {
  throw new Untranslatable(why);
}

/** In a pattern, a variable keeps the type of its value. Anywhere else it is text. */
export function literal(value: unknown, isPattern = false): string {
  if (Array.isArray(value)) return `[${value.map((item) => literal(item, isPattern)).join(', ')}]`;
  if (isRecord(value)) {
    const fields = Object.entries(value).filter(([, item]) => item !== undefined);
    const keyOf = (key: string) => (/^[a-z]\w*$/i.test(key) ? key : `[${JSON.stringify(key)}]`);
    return `{ ${fields.map(([key, item]) => `${keyOf(key)}: ${literal(item, isPattern || PATTERN_FIELDS.has(key))}`).join(', ')} }`;
  }
  const text = JSON.stringify(value).replace(/[\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);
  return typeof value === 'string' && /\{\{[\w.]+\}\}/.test(value)
    ? `${isPattern ? 'fillPattern' : 'fill'}(${text})`
    : text;
}

/** `isWhole` narrows its texts to those that are all of an element's. */
function locatorOf(query: Query, isWhole = false): string {
  const words = (wanted: unknown) => (isWhole ? `whole(${literal(wanted)})` : literal(wanted));
  const { role, name, testid, text, label, placeholder, alt, source, scope, within, nth } = query;
  if (query.component !== undefined || query.value !== undefined)
    refuse('it cannot find an element by its component or value');
  const isBareText = within && Object.keys(within).join() === 'text';
  const rowHas = (wanted: unknown) =>
    isWhole ? `{ has: page.getByText(${words(wanted)}) }` : `{ hasText: ${words(wanted)} }`;
  const holder = isBareText
    ? `page.locator('li, tr, [role=row], [role=listitem]').filter(${rowHas(within.text)})`
    : within && locatorOf(within, isWhole);
  const from = (holder ?? 'page') + (scope === undefined ? '' : `.locator(${literal(scope)})`);
  const stamp = source && `[data-reticle-source*=${JSON.stringify(`${source}:`)}]`;
  const ways = [
    testid !== undefined && `getByTestId(${literal(testid)})`,
    role !== undefined &&
      `getByRole(${literal(role)}${name === undefined ? '' : `, ${literal({ name, exact: true })}`})`,
    label !== undefined && `getByLabel(${words(label)})`,
    placeholder !== undefined && `getByPlaceholder(${words(placeholder)})`,
    alt !== undefined && `getByAltText(${literal(alt)})`,
    stamp && `locator(${literal(stamp)})`,
  ].filter((way) => typeof way === 'string');
  if (name !== undefined && role === undefined)
    ways.push(`getByLabel(${literal(name)}, { exact: true }).or(${from}.getByText(${literal(name)}, { exact: true }))`);
  const [first = text === undefined ? undefined : `getByText(${words(text)})`, ...others] = ways;
  return [
    first ? `${from}.${first}` : from,
    ...others.map((way) => `and(page.${way})`),
    ...(text !== undefined && ways.length > 0 ? [`filter({ hasText: ${words(text)} })`] : []),
    ...(nth === undefined ? [] : [`nth(${nth})`]),
  ].join('.');
}

/** The one element that an action means. `nth` counts all matches, so it leaves nothing to prefer. */
export function targetOf(query: Query): string {
  const [all, whole] = [locatorOf(query), locatorOf(query, true)];
  return query.nth === undefined ? `(await best(${all === whole ? all : `${all}, ${whole}`}))` : all;
}

const hasOperator = (pattern: unknown): boolean =>
  typeof pattern === 'object' &&
  pattern !== null &&
  Object.entries(pattern).some(([key, part]) => Object.hasOwn(OPERATORS, key) || hasOperator(part));

const STATES = {
  enabled: 'toBeEnabled',
  disabled: 'toBeDisabled',
  checked: 'toBeChecked',
  focused: 'toBeFocused',
  inViewport: 'toBeInViewport',
};

function elementChecks(
  { query, state = 'visible', count, attrs = {}, styles = {} }: Leaf<'element'>,
  isAbsent: boolean,
): string[] {
  const all = locatorOf(query) + (state === 'present' ? '' : `.filter({ visible: ${state !== 'hidden'} })`);
  const details = [
    ...(Object.hasOwn(STATES, state) ? [`${STATES[state as keyof typeof STATES]}()`] : []),
    ...(state === 'expanded' ? ["toHaveAttribute('aria-expanded', 'true')"] : []),
    ...Object.entries(attrs).map(
      ([key, value]) => `toHaveAttribute(${literal(key)}${value === '*' ? '' : `, ${literal(String(value))}`})`,
    ),
    ...Object.entries(styles).map(([key, value]) => `toHaveCSS(${literal(key)}, ${literal(String(value))})`),
  ];
  if (hasOperator([attrs, styles]) || (details.length > 0 && (isAbsent || count !== undefined)))
    refuse('it cannot count elements by their state, attributes or styles');
  if (count !== undefined) return [`await expect(${all})${isAbsent ? '.not' : ''}.toHaveCount(${count});`];
  if (isAbsent) return [`await expect(${all}).toHaveCount(0);`];
  return ['toBeAttached()', ...details].map((check) => `await expect(${all}.first()).${check};`);
}

function tally(counting: string, count: number | undefined, isAbsent: boolean): string[] {
  const check =
    count === undefined ? (isAbsent ? 'toBe(0)' : 'toBeGreaterThan(0)') : `${isAbsent ? 'not.' : ''}toBe(${count})`;
  return [`await expect.poll(() => ${counting}).${check};`];
}

function leafChecks(leaf: Leaf, isNegated: boolean): string[] {
  const isAbsent = isNegated !== ('absent' in leaf && leaf.absent === true);
  const { kind, ...fields } = { ...leaf, count: undefined, absent: undefined };
  const count = 'count' in leaf ? leaf.count : undefined;
  switch (leaf.kind) {
    case 'element':
      return elementChecks(leaf, isAbsent);
    case 'text':
      return elementChecks({ kind: 'element', query: { text: leaf.contains, scope: leaf.scope } }, isAbsent);
    case 'route':
      return [`await expect.poll(() => isAt(page, ${literal(fields)})).toBe(${!isAbsent});`];
    case 'net':
    case 'console':
    case 'download':
      if (hasOperator(fields)) refuse('it has no operators such as $gt');
      return tally(`seen.count(${literal(kind)}, since, ${literal(fields)})`, count, isAbsent);
    case 'settled':
      return ['await seen.settled();'];
    default:
      return refuse(`it does not see this channel (${kind})`);
  }
}

function checksOf(claim: Predicate, isNegated = false): string[] {
  if (claim.kind === 'not') return checksOf(claim.predicate, !isNegated);
  return 'predicates' in claim ? refuse('it has no way to combine checks so') : leafChecks(claim, isNegated);
}

/** An absence or a count may hold at first, and no longer once the action's work is done. */
const isJudgedAtClose = (claim: Predicate): boolean =>
  claim.kind === 'not' ||
  ('absent' in claim && claim.absent === true) ||
  ('count' in claim && claim.count !== undefined);

/** The code that checks a claim, and each part that it cannot check, with why. */
export function translateClaim(claim: Predicate): { lines: string[]; unchecked: string[] } {
  const [early, late, unchecked]: [string[], string[], string[]] = [[], [], []];
  for (const part of conjunctsOf(claim)) {
    try {
      (isJudgedAtClose(part) ? late : early).push(...checksOf(part));
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      unchecked.push(`${JSON.stringify(part)}: ${error.message}`);
    }
  }
  // A late error fails a replay, however its step was judged.
  const isAboutFaults = conjunctsOf(claim).some(
    (part) => isJudgedAtClose(part) && partsOf(part).some(({ kind }) => kind === 'console'),
  );
  const waiting = `await seen.finished(since, ${isAboutFaults ? LATE_WORK_MS : WORK_HORIZON_MS});`;
  return { lines: late.length > 0 ? [...early, waiting, ...late] : early, unchecked };
}
