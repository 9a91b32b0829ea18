import type { WindowSpec } from '../../schema/commands.ts';
import type { Question, StoredEvent } from '../../schema/events.ts';
import type { Predicate } from '../../schema/predicates.ts';
import { newId, type Session } from '../bridge/session.ts';
import { locateFailure } from '../bridge/source-locator.ts';
import type { Services } from '../daemon/services.ts';
import { trimmedThrough } from '../store/retention.ts';
import { Evidence } from './evidence.ts';
import { EVALUATOR_VERSION, judge, type Judgement } from './judge.ts';
import { partsOf } from './parse-claim.ts';

/** How long a page has to take its last checkpoint. */
const LAST_CHECK_WAIT_MS = 2000;

export interface Ruled extends Judgement {
  /** The position of its `verdict.reached` event, if it was recorded. */
  seq?: number;
}

export type Asked = Omit<Question, 'window' | 'claim' | 'ignore'> & {
  timeoutMs: number;
  isRecorded: boolean;
  /** No verdict is recorded for an action that has neither a claim nor a fault. */
  skipsUnclaimed?: boolean;
  signal?: AbortSignal;
};

/** A claim that a page is watching. The daemon judges it at each of the page's checkpoints, until one decides it. */
export class LiveWindow {
  #isClosed = false;

  constructor(
    private readonly services: Services,
    private readonly session: Session,
    private readonly claim: Predicate | undefined,
    readonly id = newId(),
  ) {}

  spec(timeoutMs: number, actions: string[] = []): WindowSpec {
    return { id: this.id, parts: partsOf(this.claim), actions, timeoutMs };
  }

  /** Tells the page to stop watching. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.session.tell('closeWindow', { id: this.id });
  }

  async decide({ timeoutMs, isRecorded, skipsUnclaimed, signal, ...asked }: Asked): Promise<Ruled> {
    const { log, redactor, config, root } = this.services;
    const question: Question = redactor.redact({
      ...asked,
      window: this.id,
      claim: this.claim,
      ignore: config.ignore,
      isTrimmed: asked.since < trimmedThrough(log) || undefined,
    });
    const evidence = new Evidence(question);
    const inPage = await this.#await(evidence, timeoutMs, signal).finally(() => this.close());
    const judgement = (await this.#awaitBackends(evidence)) ?? inPage;
    signal?.throwIfAborted();
    const { verified, failedAt } = judgement.verdict;
    const failure = verified === 'yes' || failedAt ? {} : await locateFailure(root, this.session, judgement.stack);
    const { next, since, ...rest } = judgement.verdict;
    const verdict = { ...rest, ...failure, next, since };
    if (!isRecorded || (skipsUnclaimed && judgement.reason === 'unclaimed')) return { ...judgement, verdict };
    const actions = evidence.actions.map(({ data }) => data.id);
    const data = { question, until: evidence.head, actions, evaluator: EVALUATOR_VERSION, verdict };
    return { ...judgement, verdict, seq: log.record(this.session.id, { type: 'verdict.reached', data }).seq };
  }

  /** Judges again if a backend's account of a request comes after the page's. */
  async #awaitBackends(evidence: Evidence): Promise<Judgement | undefined> {
    const { backends, log } = this.services;
    const until = await backends.settle(this.session.id);
    if (until <= evidence.head) return undefined;
    for (const event of log.read({ session: this.session.id, since: evidence.head, until })) evidence.add(event);
    return judge(evidence);
  }

  async #await(evidence: Evidence, timeoutMs: number, signal: AbortSignal | undefined): Promise<Judgement> {
    const { log } = this.services;
    const { session, id } = this;
    let appended: StoredEvent[] = [];
    let wake = () => {};
    let isTimeUp = false;

    const unsubscribe = log.subscribe((events) => {
      if (events[0]?.session !== session.id) return;
      appended = appended.concat(events);
      wake();
    });
    const endWait = () => ((isTimeUp = true), wake());
    const takeLastCheck = () =>
      session
        .send('closeWindow', { id, last: true }, LAST_CHECK_WAIT_MS)
        // An earlier checkpoint says nothing of a page that has stopped answering.
        .catch(() => log.record(session.id, { type: 'session.silent', data: {} }))
        .then(endWait, endWait);
    const timer = setTimeout(() => void takeLastCheck(), timeoutMs);
    signal?.addEventListener('abort', endWait);

    try {
      for (
        let events: Iterable<StoredEvent> = log.read({ session: session.id, since: evidence.question.since });
        ;
        events = appended.splice(0)
      ) {
        for (const event of events) {
          evidence.add(event);
          const isLast = event.type === 'session.closed' && !session.isConnected;
          if (event !== evidence.checkpoint && event.type !== 'action.blocked' && !isLast) continue;
          if (evidence.actions.length < (evidence.question.actions?.length ?? 0) && !isLast) continue;
          const judgement = judge(evidence);
          if (judgement.isConclusive || isLast || evidence.checkpoint?.data.last) return judgement;
        }
        if (isTimeUp && appended.length === 0) return judge(evidence);
        if (appended.length === 0) await new Promise<void>((done) => (wake = done));
      }
    } finally {
      clearTimeout(timer);
      unsubscribe();
      signal?.removeEventListener('abort', endWait);
    }
  }
}
