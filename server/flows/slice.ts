// A flow is a slice of the log: every action, condition and claim in it becomes a step.
import { DEFAULT_TIMEOUT_MS, LIMITS, TERMINAL_SCHEME } from '../../schema/constants.ts';
import type { EventData, EventType, StoredEvent } from '../../schema/events.ts';
import type { ActionStep, FlowStart, FlowStep } from '../../schema/flows.ts';
import { UserError } from '../../schema/user-error.ts';
import type { LogReader } from '../store/log-reader.ts';
import { both, claimOf, isDeed, withClaim } from './claims.ts';
import { targetOf } from './targets.ts';

const CONDITIONS = ['mocks.set', 'clock.changed', 'viewport.changed', 'list.scrolled'] as const;
const TYPES: EventType[] = [
  'action.started',
  'verdict.reached',
  'verdict.retracted',
  'page.opened',
  'dialog.opened',
  'recording.annotated',
  ...CONDITIONS,
];

export interface SliceRange {
  session: string;
  since: number;
  until?: number;
}

/** A step, and where it came from. */
export interface Sliced {
  step: FlowStep;
  seq: number;
  at: number;
  actionId?: string;
  /** The position of its claim's verdict, and whether that stands as `yes`. */
  verdict?: { seq: number; isProved: boolean };
}

export interface Slice {
  start: FlowStart;
  entries: Sliced[];
  intent?: string;
  dynamic: string[];
}

function pathOf(url: string): string {
  const { pathname, search, hash } = new URL(url);
  return (pathname || '/') + search + hash;
}

function actionStep({ action, to, args, target, locators, toLocators }: EventData<'action.started'>): ActionStep {
  if (action === 'navigate' || action === 'reload') return { action: 'navigate', url: to && pathOf(to) };
  const { toRef: _ref, ...kept } = args ?? {};
  if (toLocators) kept.to = targetOf(undefined, toLocators);
  return {
    action,
    target: targetOf(target, locators),
    args: Object.keys(kept).length > 0 ? kept : undefined,
    locators,
  };
}

function conditionStep(event: StoredEvent): FlowStep | undefined {
  if (event.type === 'mocks.set') return { mocks: event.data.mocks };
  if (event.type === 'clock.changed') return { clock: event.data };
  // A search that took several calls must fit in one.
  if (event.type === 'list.scrolled') return { scrollTo: { ...event.data, maxScrolls: LIMITS.scrolls } };
  return event.type === 'viewport.changed' ? { viewport: event.data } : undefined;
}

/** A claim that took long to prove gets twice that time on replay. */
function timeoutFor(ms: number): number | undefined {
  return ms > DEFAULT_TIMEOUT_MS ? Math.min(Math.ceil(ms / 500) * 1000, LIMITS.timeoutMs) : undefined;
}

/** `load` is the page load, or the program's start, that came before the first step. */
function addClaim(entries: Sliced[], { seq, at, data }: StoredEvent<'verdict.reached'>, load?: StoredEvent): void {
  const { claim, mode, since, patient, actions = [] } = data.question;
  const verdict = { seq, isProved: data.verdict.verified === 'yes' };
  if (!claim) return;
  if (mode !== 'act') {
    const deeds = entries.filter(({ step }) => isDeed(step));
    const spanned = [...(load ? [load] : []), ...deeds].filter((deed) => deed.seq > since);
    const over = Math.min(spanned.length, LIMITS.steps);
    // A claim that was sent with a timeout may have waited for long work, such as a build or an export.
    const waitedFrom = entries.findLast((entry) => entry.at > 0) ?? load;
    const timeoutMs = patient && waitedFrom ? timeoutFor(at - waitedFrom.at) : undefined;
    entries.push({ seq, at, verdict, step: { assert: claim, over: over === 1 ? undefined : over, timeoutMs } });
    return;
  }
  const judged = entries.filter(({ actionId }) => actionId !== undefined && actions.includes(actionId));
  const [first, last] = [judged[0], judged.at(-1)];
  if (!first || !last) return;
  const timeoutMs = timeoutFor(at - last.at);
  if (first === last && !last.verdict) {
    const { locators, ...step } = last.step as ActionStep;
    Object.assign(last, { verdict, step: { ...step, until: claim, timeoutMs, locators } });
    return;
  }
  const end = entries.indexOf(last) + 1;
  entries.splice(end, 0, { seq, at, verdict, step: { until: claim, over: end - entries.indexOf(first), timeoutMs } });
}

function addAnnotation(slice: Omit<Slice, 'start'>, { seq, at, data }: StoredEvent<'recording.annotated'>): void {
  const { claim, intent, dynamic = [] } = data;
  slice.intent = intent ?? slice.intent;
  slice.dynamic.push(...dynamic);
  if (!claim) return;
  const last = slice.entries.findLast(({ step }) => 'action' in step || claimOf(step));
  if (last) last.step = withClaim(last.step, both(claimOf(last.step), claim));
  else slice.entries.push({ seq, at, step: { assert: claim } });
}

/** A step keeps only its path, so a replay would look for it on the wrong server. */
function checkOrigin(url: string, startUrl: string): void {
  const origins = [startUrl, url].map((each) => new URL(each).origin);
  if (origins[0] !== origins[1])
    throw new UserError('A flow stays on one origin, and these steps go to another. Save from a later since.', {
      origins,
    });
}

function startOf(log: LogReader, session: string, url: string): FlowStart {
  if (url.startsWith(TERMINAL_SCHEME)) return { command: url.slice(TERMINAL_SCHEME.length) };
  return { path: pathOf(url), desktop: log.latest(session, 'session.opened')[0]?.data.kind === 'desktop' || undefined };
}

/** The mocks and the viewport that were already in force. */
function earlierConditions(log: LogReader, { session, since }: SliceRange): Sliced[] {
  return (['viewport.changed', 'mocks.set'] as const).flatMap((type) => {
    const [event] = log.readBack({ session, until: since, types: [type] });
    const step = event && conditionStep(event);
    return step && !('mocks' in step && step.mocks.length === 0) ? [{ step, seq: 0, at: 0 }] : [];
  });
}

export function sliceOf(log: LogReader, range: SliceRange): Slice {
  const { session, since, until = Infinity } = range;
  const entries = earlierConditions(log, range);
  const slice: Omit<Slice, 'start'> = { entries, dynamic: [] };
  let [load] = log.readBack({ session, until: since, types: ['page.opened'] });
  let startUrl: string | undefined;

  for (const event of log.read({ session, since, types: TYPES })) {
    const { seq, at } = event;
    // A recording may be annotated once it has stopped, until the next action.
    if (seq > until && event.type === 'action.started') break;
    if (seq > until && event.type !== 'recording.annotated') continue;
    const condition = conditionStep(event);
    if (condition) entries.push({ step: condition, seq, at });
    else if (event.type === 'action.started') {
      const { id, to, url } = event.data;
      startUrl ??= to ?? url;
      if (to !== undefined) checkOrigin(to, startUrl);
      entries.push({ step: actionStep(event.data), seq, at, actionId: id });
    } else if (event.type === 'dialog.opened') {
      // A person who is being recorded answers by hand.
      const step = entries.findLast(({ actionId }) => actionId === event.cause)?.step;
      if (step && 'target' in step && event.data.kind !== 'alert' && event.data.answer === 'accepted')
        step.args = { dialog: 'accept', ...step.args };
    } else if (event.type === 'page.opened') {
      if (startUrl === undefined) load = event;
      // A person, or the dev server, loaded a page between two steps.
      else if (event.cause?.startsWith('load-'))
        entries.push({ step: { action: 'navigate', url: pathOf(event.data.url) }, seq, at });
    } else if (event.type === 'verdict.reached') {
      const [checkpoint] =
        startUrl || !event.data.question.claim ? [] : log.readBack({ session, until: seq, types: ['page.checked'] });
      startUrl ??= checkpoint?.data.url;
      addClaim(entries, event, load);
    } else if (event.type === 'verdict.retracted') {
      for (const { verdict } of entries) if (verdict?.seq === event.data.of) verdict.isProved = false;
    } else if (event.type === 'recording.annotated') {
      addAnnotation(slice, event);
    }
  }
  if (startUrl === undefined)
    throw new UserError('Nothing was done or claimed in this session after since. Send the since of the first action.');
  const start = startOf(log, session, startUrl);
  const first = entries[0]?.step;
  // The start says as much as a first step that only goes there.
  if (first && 'url' in first && first.url !== undefined && !first.until && entries.length > 1) entries.shift();
  return { ...slice, start };
}
