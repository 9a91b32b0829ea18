// Finds a step's element again by its other locators. Only a target changes, never a claim.
import Type, { type Static } from 'typebox';
import { Query, type ElementInfo, type Locators } from '../../schema/elements.ts';
import type { ActionStep, FlowStep } from '../../schema/flows.ts';
import { Count, MaybeString } from '../../schema/shapes.ts';
import type { Session } from '../bridge/session.ts';
import { assertClaim, type Driver } from '../verdicts/steps.ts';
import { queryOf } from './targets.ts';
import { unfill, type Variables } from './variables.ts';

const MOST_CANDIDATES = 100;
const APPEAR_MS = 2000;
const LEAST_LIKENESS = 0.5;
const TIE_MARGIN = 0.15;

export const Proposal = Type.Object({
  step: Count,
  from: Type.Optional(Query),
  to: Type.Optional(Query),
  /** What singled the element out. */
  by: MaybeString,
  /** Elements that fit equally well. */
  tie: Type.Optional(Type.Array(Type.Unknown())),
});
export type Proposal = Static<typeof Proposal>;

const pairsOf = (text: string) => {
  const letters = text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return new Set(Array.from({ length: letters.length - 1 }, (_, index) => letters.slice(index, index + 2)));
};

/** The Dice coefficient of two texts' pairs of letters. */
function likeness(a = '', b = ''): number {
  const [ours, theirs] = [pairsOf(a), pairsOf(b)];
  return (2 * [...ours].filter((pair) => theirs.has(pair)).length) / (ours.size + theirs.size || 1);
}

const fileOf = (source: string | undefined) => source?.replace(/:\d+$/, '');
const placeholderOf = ({ attrs }: ElementInfo) => attrs?.placeholder ?? undefined;

async function find(session: Session, query: Query): Promise<ElementInfo[]> {
  const { elements = [] } = await session.send('query', { ...query, attrs: ['placeholder'], limit: MOST_CANDIDATES });
  const shown = elements.filter(({ states }) => !states?.includes('hidden'));
  return shown.length > 0 ? shown : elements;
}

/** The best fits, by the strongest kind of evidence that gives any. */
function bestFits(known: Locators, candidates: ElementInfo[], isField: boolean): { by: string; fits: ElementInfo[] } {
  const same = (was: string | undefined, is: string | undefined) => Number(Boolean(was) && was === is);
  const alike = ({ testid, name }: ElementInfo) => Math.max(likeness(known.testid, testid), likeness(known.name, name));
  const scores: Record<string, (element: ElementInfo) => number> = {
    'the same testid, name or placeholder': (element) => {
      const matches =
        2 * same(known.testid, element.testid) +
        same(known.name, element.name) +
        same(known.placeholder, placeholderOf(element));
      // Lines move with every edit, so only the file may break a tie.
      return matches && matches + same(fileOf(known.source), fileOf(element.source)) / 2;
    },
    'a like testid or name': (element) => (alike(element) >= LEAST_LIKENESS ? alike(element) : 0),
    'the same line of source': ({ source }) => same(known.source, source),
    // A trial may type into the wrong field at no cost, but must not click a button on so little.
    'the only such field of its file': ({ source }) => (isField ? same(fileOf(known.source), fileOf(source)) : 0),
  };
  for (const [by, score] of Object.entries(scores)) {
    const best = Math.max(...candidates.map(score));
    if (best > 0) return { by, fits: candidates.filter((element) => score(element) > best - TIE_MARGIN) };
  }
  return { by: '', fits: [] };
}

async function candidatesFor(session: Session, { role, testid, source }: Locators, within: Query | undefined) {
  const queries = [
    ...(role ? [{ role }] : []),
    ...(testid ? [{ testid }] : []),
    ...(!role && source ? [{ source: fileOf(source) }] : []),
  ];
  const found = await Promise.all(queries.map((query) => find(session, { ...query, within })));
  return [...new Map(found.flat().map((element) => [element.ref, element])).values()];
}

export class Healer {
  readonly #found = new Map<number, Proposal & { locators?: Locators }>();

  get proposals(): Proposal[] {
    return [...this.#found.values()].map(({ locators: _locators, ...proposal }) => proposal);
  }

  apply(steps: FlowStep[]): FlowStep[] {
    return steps.map((step, index) => {
      const { to, locators } = this.#found.get(index) ?? {};
      return to ? { ...step, target: to, locators } : step;
    });
  }

  readonly retarget = async (
    driver: Driver,
    { action, target, locators }: ActionStep,
    step: number,
    variables: Variables,
  ): Promise<Query | undefined> => {
    const { session } = driver;
    if (!target) return undefined;
    const present = { kind: 'element', query: target, state: 'present' } as const;
    await assertClaim({ ...driver, timeoutMs: APPEAR_MS }, present, { mode: 'wait', patient: true });
    const current = await find(session, target);
    const known = { ...target, ...locators };
    const isByPlace = target.nth !== undefined || target.within?.nth !== undefined || target.source !== undefined;
    if (current.length === 1 && !isByPlace) return undefined;

    // A row is known by its text. Without that, the control of another row would do as well.
    let within = known.within;
    let candidates = await candidatesFor(session, known, within);
    if (candidates.length === 0 && within && !within.text) {
      within = undefined;
      candidates = await candidatesFor(session, known, within);
    }
    const { by, fits } = bestFits(known, candidates, /^(fill|type|select|clear)$/.test(action));
    const [fit] = fits;
    // Where the target still matches, the page's own preferences may single one out.
    if (!fit || fits.some(({ ref }) => current.length === 1 && ref === current[0]?.ref)) return undefined;
    if (current.length > 1 && (await session.send('inspect', { target }).then(Boolean, () => false))) return undefined;
    if (fits.length > 1) {
      const tie = fits.slice(0, 6).map(({ role, name, testid, source }) => ({ role, name, testid, source }));
      this.#found.set(step, { step, from: target, tie });
      return undefined;
    }
    const { role, name, testid, source } = fit;
    const healed = { role, name, testid, label: known.label && name, placeholder: placeholderOf(fit), within, source };
    for (const to of [queryOf(healed), queryOf({ ...healed, testid: undefined }), { role, source, within }]) {
      const matches = await find(session, to);
      if (matches.length !== 1 || matches[0]?.ref !== fit.ref) continue;
      this.#found.set(step, { step, by, ...unfill({ from: target, to, locators: healed }, variables) });
      return to;
    }
    return undefined;
  };
}
