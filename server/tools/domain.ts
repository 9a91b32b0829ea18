// What the app offers to be tested, and how much of it is.
import Type from 'typebox';
import { Capabilities, type Flow } from '../../schema/flows.ts';
import type { Leaf } from '../../schema/predicates.ts';
import { MaybeCount, MaybeString, MaybeValue, Strict } from '../../schema/shapes.ts';
import { claimsOf, gradeOf } from '../flows/claims.ts';
import { loadFlows } from '../flows/flow-files.ts';
import { some } from '../lists.ts';
import { mapStrings } from '../flows/variables.ts';
import type { LogReader } from '../store/log-reader.ts';
import { wantedParts } from '../verdicts/claims.ts';
import { partsOf } from '../verdicts/parse-claim.ts';
import { takeFirst } from './budget.ts';
import { defineTool } from './tool.ts';

const RECENT_DECLARATIONS = 20;
const MOST_NAMES = 100;
const UNDECLARED =
  'The app declares nothing. Call registerCapabilities({ testids, signals, stores }) from reticle/sdk.';

/** The latest that a page has declared. A lazy route adds to it, so the pages of the same minute are joined. */
function declared(log: LogReader, session?: string): Required<Capabilities> {
  const found: Required<Capabilities> = { testids: [], signals: [], stores: [], flows: [] };
  let [left, newestAt] = [RECENT_DECLARATIONS, 0];
  for (const { at, data } of log.readBack({ session, types: ['capabilities.declared'] })) {
    newestAt ||= at;
    if (left-- === 0 || at < newestAt - 60_000) break;
    for (const kind of ['testids', 'signals', 'stores', 'flows'] as const)
      found[kind] = [...new Set([...found[kind], ...(data[kind] ?? [])])];
    if (session !== undefined) break;
  }
  return found;
}

export const capabilities = defineTool({
  name: 'capabilities',
  description: 'The testids, signals, stores and flows that the app declares.',
  effect: 'read',
  input: Strict({}),
  output: Type.Object({ ...Capabilities.properties, omitted: MaybeCount, next: MaybeString }),
  async handler(_args, { services: { log }, session }) {
    const page = await session();
    // A read's answer follows whatever the page had yet to send.
    await page.send('state', { depth: 0 }).catch(() => {});
    const lists = Object.entries(declared(log, page.id)).filter(([, names]) => names.length > 0);
    const omitted = lists.reduce((sum, [, names]) => sum + Math.max(0, names.length - MOST_NAMES), 0) || undefined;
    return {
      ...Object.fromEntries(lists.map(([kind, names]) => [kind, names.slice(0, MOST_NAMES)])),
      omitted,
      next: lists.length === 0 ? UNDECLARED : undefined,
    };
  },
});

function testidsIn(flow: Flow): string[] {
  const testids: string[] = [];
  mapStrings(flow.steps, (text, key) => key === 'testid' && testids.push(text));
  return testids;
}

function wordsFor(part: Leaf): string {
  const { kind, ...fields } = part;
  const telling = Object.entries(fields).filter(([key]) =>
    /^(name|method|urlContains|path|pathname|contains|key|query)$/.test(key),
  );
  return [kind, ...telling.map(([, value]) => (typeof value === 'string' ? value : JSON.stringify(value)))].join(' ');
}

export const domain = defineTool({
  name: 'domain',
  description:
    'The saved flows, what each asserts, and the declared signals and testids that none checks. It needs no page.',
  effect: 'read',
  input: Strict({ limit: Type.Optional(Type.Integer({ minimum: 1 })) }),
  output: Type.Object({
    flows: MaybeValue,
    omitted: MaybeCount,
    broken: MaybeValue,
    gaps: MaybeValue,
    next: MaybeString,
  }),
  handler({ limit = 30 }, { services: { root, log } }) {
    const { flows, broken } = loadFlows(root);
    const offered = declared(log);
    const wanted = flows.flatMap(({ flow }) => claimsOf(flow).flatMap((claim) => wantedParts(claim)));
    const missing = (names: string[], checked: (string | undefined)[]) =>
      some(names.filter((name) => !checked.includes(name)).slice(0, MOST_NAMES));
    const rows = flows.map(({ name, flow }) => ({
      name,
      intent: flow.intent,
      grade: gradeOf(flow),
      asserts: [...new Set(claimsOf(flow).flatMap(partsOf).map(wordsFor))],
    }));
    const { taken, omitted } = takeFirst(rows, limit);
    const gaps = {
      signals: missing(
        offered.signals,
        wanted.map((part) => (part.kind === 'signal' ? part.name : undefined)),
      ),
      testids: missing(
        offered.testids,
        flows.flatMap(({ flow }) => testidsIn(flow)),
      ),
      flows: missing(
        offered.flows,
        flows.map(({ name }) => name),
      ),
    };
    const isUndeclared = Object.values(offered).flat().length === 0;
    return {
      flows: taken,
      omitted,
      broken: some(broken),
      gaps,
      next: isUndeclared ? `No gaps can be told until a page has loaded. ${UNDECLARED}` : undefined,
    };
  },
});
