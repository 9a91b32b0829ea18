import { and, desc, eq } from 'drizzle-orm';
import type { EventType, StoredEvent } from '../../schema/events.ts';
import { verdicts } from '../../schema/tables.ts';
import type { Verdict } from '../../schema/verdicts.ts';
import type { Failure } from '../bridge/source-locator.ts';
import type { EventLog } from '../store/event-log.ts';
import { reconsider } from './late-faults.ts';

/** A failed write gets this long to be retried before anyone is told. */
const RETRY_GRACE_MS = 1500;
const RECENT_VERDICTS = 50;
const RELEVANT: EventType[] = [
  'action.started',
  'request.started',
  'request.ended',
  'error.uncaught',
  'console.logged',
  'storage.failed',
  'storage.changed',
  'process.exited',
  'backend.joined',
  'build.changed',
  'page.opened',
  'verdict.reached',
];

const mayBeFault = ({ type, data, background }: StoredEvent) =>
  !background &&
  (type === 'error.uncaught' ||
    type === 'storage.failed' ||
    type === 'process.exited' ||
    (type === 'backend.joined' && data.kind !== 'request') ||
    (type === 'request.ended' && data.ok === false) ||
    (type === 'console.logged' && data.programmingError));

/** Watches the log for faults that come after a `yes`, and withdraws it. */
export class Retractions {
  /** For each session, the causes of the faults that have not been weighed. */
  readonly #suspects = new Map<string, Set<string | undefined>>();
  readonly #untold = new Map<string, Verdict[]>();
  #timer: NodeJS.Timeout | undefined;
  #lastReview = Promise.resolve();

  constructor(
    private readonly log: EventLog,
    private readonly locate: (session: string, stack: string | undefined) => Promise<Failure>,
  ) {
    log.subscribe((appended) => {
      for (const { session, cause } of appended.filter(mayBeFault)) {
        this.#suspects.set(session, (this.#suspects.get(session) ?? new Set()).add(cause));
        this.#timer ??= setTimeout(() => void this.review().catch(() => {}), RETRY_GRACE_MS).unref();
      }
    });
  }

  /** Weighs every fault seen so far, those that an earlier review is still weighing included. */
  review(): Promise<void> {
    const weigh = () => this.#weighSuspects();
    this.#lastReview = this.#lastReview.then(weigh, weigh);
    return this.#lastReview;
  }

  async #weighSuspects(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const suspects = [...this.#suspects];
    this.#suspects.clear();
    for (const [session, causes] of suspects) {
      for (const reached of this.#standing(session, causes)) await this.#reconsider(reached);
    }
  }

  /** Retractions that no reply has mentioned yet, of the sessions that `isWanted` picks. */
  takeNews(isWanted: (session: string) => boolean): Verdict[] {
    return [...this.#untold]
      .filter(([session]) => isWanted(session))
      .flatMap(([session, news]) => (this.#untold.delete(session), news));
  }

  /** The passing verdicts that these causes could touch: their own, and the latest action's. */
  #standing(session: string, causes: Set<string | undefined>): StoredEvent<'verdict.reached'>[] {
    const recent = this.log.latest(session, 'verdict.reached', RECENT_VERDICTS);
    const passing = this.log.db
      .select({ seq: verdicts.seq })
      .from(verdicts)
      .where(and(eq(verdicts.session, session), eq(verdicts.verified, 'yes')))
      .orderBy(desc(verdicts.seq))
      .limit(RECENT_VERDICTS)
      .all();
    const newestFirst = recent.flatMap(({ data }) => data.actions.toReversed());
    const isTouched = (id: string) => causes.has(id) || newestFirst.indexOf(id) < 2;
    return recent.filter(({ seq, data }) => passing.some((row) => row.seq === seq) && data.actions.some(isTouched));
  }

  async #reconsider({ seq, session, data }: StoredEvent<'verdict.reached'>): Promise<void> {
    const rows = [...this.log.read({ session, since: data.question.since, types: RELEVANT })];
    const lowered = reconsider({ ...data.question, actions: data.actions }, data.until, rows);
    if (!lowered) return;
    const failure = lowered.verdict.failedAt ? {} : await this.locate(session, lowered.stack);
    const verdict = { ...lowered.verdict, ...failure };
    this.log.record(session, { type: 'verdict.retracted', data: { of: seq, verdict } });
    this.#untold.set(session, [...(this.#untold.get(session) ?? []), verdict].slice(-5));
  }
}
