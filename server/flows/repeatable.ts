// Makes a flow fit to pass twice: what the server made up is not frozen, and what the flow creates gets a name of its own.
import type { ActionStep, FlowStep } from '../../schema/flows.ts';
import { escapeRegExp } from '../../schema/matching.ts';
import type { Predicate } from '../../schema/predicates.ts';
import { fieldsOf, type Call } from './calls.ts';
import { claimOf, isGroupClaim, withClaim } from './claims.ts';
import type { Sliced } from './slice.ts';
import { mapLeaves, mapStrings, patternOf, UNMISTAKABLE_CHARS } from './variables.ts';

const ID_KEY = /(^|[._-])(id|uuid|guid)$|[a-z](Id|ID|Uuid)$/;
const TIME_KEY = /(^|[._-])timestamp$|_at$|[a-z]At$/;
const TEXT_FIELDS = /^(urlContains|bodyContains|contains|\$contains|nameContains|text|url)$/;
const MOST_MADE_UP = 100;

export interface MadeUp {
  value: string | number;
  /** The index of the step whose write it answered, and its place in that answer. */
  step: number;
  path: string;
}

/** Ids and times that first appear in the answer to a write. */
export function findMadeUp(entries: Sliced[], calls: Call[]): MadeUp[] {
  const seen = new Set<string>();
  const found: MadeUp[] = [];
  for (const { cause, isWrite, sent, answer } of calls) {
    const step = entries.findIndex(({ actionId }) => actionId !== undefined && actionId === cause);
    for (const [path, value] of fieldsOf(answer)) {
      const key = path.at(-1) ?? '';
      if ((!ID_KEY.test(key) && !TIME_KEY.test(key)) || value === '' || String(value).includes('[REDACTED')) continue;
      const identity = `${key} ${value}`;
      const isNew = !seen.has(identity) && isWrite && step >= 0 && found.length < MOST_MADE_UP;
      const wasSent = () =>
        patternOf(value).test(sent) || (typeof value === 'string' && sent.includes(JSON.stringify(value)));
      if (isNew && !wasSent()) found.push({ value, step, path: path.join('.') });
      seen.add(identity);
    }
  }
  return found;
}

/** Replaces a value where it stands whole, and where it stands inside a text. */
function replacing<T>(
  shape: T,
  value: string | number,
  whole: string,
  inText: (text: string, key: string) => unknown,
): T {
  return mapLeaves(shape, (leaf, key, { path }) => {
    const name = key === 'equals' ? String(path) : key;
    const isItsPlace =
      ID_KEY.test(name) ||
      TIME_KEY.test(name) ||
      (String(value).length >= UNMISTAKABLE_CHARS && !TEXT_FIELDS.test(key));
    if (isItsPlace && String(leaf) === String(value)) return whole;
    return typeof leaf === 'string' && key !== 'source' && patternOf(value).test(leaf) ? inText(leaf, key) : leaf;
  });
}

/** The claim for any value: `*` where it stood whole, and the longest text around it where it stood in one. */
export function loosen(claim: Predicate, value: string | number): Predicate {
  if (claim.kind === 'not') return { ...claim, predicate: loosen(claim.predicate, value) };
  if ('predicates' in claim) return { ...claim, predicates: claim.predicates.map((part) => loosen(part, value)) };
  const around = (text: string) => text.split(patternOf(value)).reduce((a, b) => (b.length > a.length ? b : a));
  if (claim.kind === 'route' && claim.pathname && patternOf(value).test(claim.pathname))
    return { kind: 'route', contains: around(claim.pathname) };
  if (claim.kind === 'element') {
    const { testid, name, ...rest } = claim.query;
    const prefix = testid?.split(patternOf(value))[0];
    if (prefix && prefix !== testid && !rest.scope && Object.keys(rest).length === 0 && !name)
      return { ...claim, query: { scope: `[data-testid^=${JSON.stringify(prefix)}]` } };
    if (name && !rest.text && patternOf(value).test(name) && around(name))
      return { ...claim, query: { ...rest, testid, text: around(name) } };
  }
  const isPattern = claim.kind !== 'element' && claim.kind !== 'animation';
  return replacing(claim, value, '*', (text, key) =>
    TEXT_FIELDS.test(key)
      ? around(text) || text
      : isPattern && !/^(path|key|name|scope)$/.test(key)
        ? { $contains: around(text) }
        : text,
  );
}

/** The index of the first step that a replay begins with the given step's answer in hand. */
function knownFrom(steps: FlowStep[], index: number): number {
  const end = steps.findIndex((step, at) => at > index && isGroupClaim(step) && at - step.over <= index);
  return Math.max(index, end) + 1;
}

export function freeMadeUp(given: FlowStep[], madeUp: MadeUp[]): FlowStep[] {
  let steps = given;
  for (const { value, step: maker, path } of madeUp) {
    const name = `step${maker}.${path.replace(/[^\w.]/g, '_')}`;
    const variable = `{{${name}}}`;
    const bind = <T>(shape: T) => replacing(shape, value, variable, (text) => text.replace(patternOf(value), variable));
    const from = knownFrom(steps, maker);
    steps = steps.map((step, index) => {
      if (index < maker) return step;
      const claim = index < from ? claimOf(step) : undefined;
      const loose = claim ? withClaim(step, loosen(claim, value)) : step;
      return index === maker ? loose : bind(loose);
    });
    const making = steps[maker] as ActionStep;
    if (JSON.stringify(steps).includes(variable))
      steps[maker] = { ...making, remember: { ...making.remember, [name]: path } };
  }
  return steps;
}

const wordPattern = (text: string) =>
  new RegExp(String.raw`(?<![\p{L}\p{N}])${escapeRegExp(text)}(?![\p{L}\p{N}]|\{\{unique)`, 'gu');

export const typedBy = (step: FlowStep): string | undefined =>
  'action' in step && /^(fill|type)$/.test(step.action) ? String(step.args?.value ?? step.args?.text) : undefined;

/** Names that the flow gives to something that it creates and later finds by that name. A second run would find two. */
export function findReusedNames(steps: FlowStep[], calls: Call[], madeUp: MadeUp[]): string[] {
  return steps.flatMap((step, index) => {
    const text = typedBy(step);
    if (!text || !/\p{L}{2}/u.test(text) || /@|\[REDACTED/.test(text)) return [];
    const isCreated = calls.some(({ isWrite, answer }) => {
      const values = isWrite ? [...fieldsOf(answer)].map(([, value]) => value) : [];
      return values.includes(text) && madeUp.some(({ value, step: maker }) => maker >= index && values.includes(value));
    });
    const isSought = steps
      .slice(index + 1)
      .some((later) => 'target' in later && wordPattern(text).test(JSON.stringify(later.target ?? '')));
    return isCreated && isSought ? [text] : [];
  });
}

const NOT_DATA =
  /^(kind|action|role|method|testid|source|scope|store|path|key|area|state|level|label|placeholder|urlContains)$/;

/** Gives a typed text a suffix that is new on each run, from the step that types it on. */
export function makeUnique(steps: FlowStep[], text: string): FlowStep[] {
  const unique = text.includes('@') ? text.replace('@', '{{unique}}@') : `${text}{{unique}}`;
  const first = steps.findIndex((step) => typedBy(step) === text);
  const mark = <T>(shape: T) =>
    mapLeaves(shape, (leaf, key, { kind }) =>
      typeof leaf !== 'string' || NOT_DATA.test(key) || (key === 'name' && kind === 'signal')
        ? leaf
        : leaf.replace(wordPattern(text), () => unique),
    );
  return steps.map((step, index) => {
    if (index !== first || !('action' in step)) return index < first ? step : mark(step);
    return {
      ...step,
      args: mapStrings(step.args, (typed) => (typed === text ? unique : typed)),
      until: mark(step.until),
    };
  });
}

/** An element with this testid must be there, whatever it says. */
function withoutContent(claim: Predicate, testid: string): Predicate {
  if (claim.kind === 'not') return claim;
  if ('predicates' in claim)
    return { ...claim, predicates: claim.predicates.map((part) => withoutContent(part, testid)) };
  if (claim.kind !== 'element' || claim.query.testid !== testid) return claim;
  const { text: _text, name: _name, value: _value, ...query } = claim.query;
  return { ...claim, query };
}

/** A text that the flow types becomes unique. Any other value may be anything in its claims. */
export function markDynamic(steps: FlowStep[], value: string): FlowStep[] {
  if (steps.some((step) => typedBy(step) === value)) return makeUnique(steps, value);
  return steps.map((step) => {
    const claim = claimOf(step);
    if (!claim) return step;
    const anyValue = mapLeaves(withoutContent(claim, value), (leaf, key, { kind }) =>
      String(leaf) === value &&
      (kind === undefined ? !NOT_DATA.test(key) && key !== 'nth' : key === 'equals') &&
      !TEXT_FIELDS.test(key)
        ? '*'
        : leaf,
    );
    return withClaim(step, loosen(anyValue, value));
  });
}
