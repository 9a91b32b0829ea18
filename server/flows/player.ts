// Plays a flow's steps on an open subject, through the evaluator that judged them live.
import { DEFAULT_TIMEOUT_MS } from '../../schema/constants.ts';
import type { Query } from '../../schema/elements.ts';
import type { ActionStep, FlowStep, RunFailure, RunOutcome } from '../../schema/flows.ts';
import { UserError } from '../../schema/user-error.ts';
import type { Verdict } from '../../schema/verdicts.ts';
import { Refused } from '../bridge/session.ts';
import { applyClock, applyMocks, applyScroll, applyViewport } from '../browser/conditions.ts';
import type { Services } from '../daemon/services.ts';
import type { Ruled } from '../verdicts/live-window.ts';
import { assertClaim, performAndJudge, type Driver, type Step } from '../verdicts/steps.ts';
import { callsIn, valueAt } from './calls.ts';
import { groupsOf, isDeed, isGroupClaim } from './claims.ts';
import { findLateFault } from './late-faults.ts';
import { REPLAY_ARRIVAL_MS, type Subject } from './subjects.ts';
import { fill, type Variables } from './variables.ts';

/** A replay shares its machine with others, and nobody is there to ask again. */
export const REPLAY_TIMEOUT_MS = 2 * DEFAULT_TIMEOUT_MS;

export interface Ending {
  outcome: RunOutcome;
  failure?: RunFailure;
}

export interface Play {
  steps: FlowStep[];
  /** The step that opening the subject has performed, or -1. */
  openingStep: number;
  variables: Variables;
  signal?: AbortSignal;
  /** Gives a step another target, just before it is performed. */
  retarget?(driver: Driver, step: ActionStep, index: number, variables: Variables): Promise<Query | undefined>;
}

function endingOf(step: number, verdict: Verdict): Ending {
  const { verified, because = '', expected, evidence, nearest, source, failedAt, next } = verdict;
  const failure = { step, because, expected, evidence, nearest, source, failedAt };
  // A verdict's usual advice is to look at a tab that has closed by now.
  return {
    outcome: verified === 'no' ? 'failed' : 'unknown',
    failure: { ...failure, next: next?.includes('reticle_') ? undefined : next },
  };
}

export class Player {
  /** The position before the subject's start, and before each action or condition. */
  readonly #marks: number[];
  /** The step of each action, by its id. */
  readonly #actions = new Map<string, number>();
  readonly #groups: Map<number, number>;
  #at = 0;

  constructor(
    private readonly services: Services,
    private readonly subject: Subject,
    private readonly play: Play,
  ) {
    this.#marks = [subject.since];
    this.#groups = groupsOf(play.steps);
    if (play.openingStep >= 0 && subject.loadAction) this.#actions.set(subject.loadAction, play.openingStep);
  }

  async run(): Promise<Ending> {
    try {
      return (await this.#playSteps()) ?? (await this.#awaitLateFaults()) ?? { outcome: 'passed' };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return this.#endingOfError(error);
    }
  }

  #driver(timeoutMs = REPLAY_TIMEOUT_MS): Driver {
    return {
      services: this.services,
      session: this.subject.session,
      timeoutMs,
      arrivalMs: REPLAY_ARRIVAL_MS,
      skipsUnclaimed: true,
      signal: this.play.signal,
    };
  }

  async #playSteps(): Promise<Ending | undefined> {
    const { steps, openingStep, variables } = this.play;
    const { services, subject } = this;
    const opening = steps[openingStep];
    const { verdict, reason } = subject.load;
    if (reason === 'compile-error' || (opening && 'until' in opening && verdict.verified !== 'yes'))
      return endingOf(Math.max(openingStep, 0), verdict);
    for (let index = openingStep + 1; index < steps.length; index++) {
      this.play.signal?.throwIfAborted();
      this.#at = index;
      const step = fill(steps[index]!, variables);
      if ('action' in step) {
        const first = index;
        index = this.#groups.get(first) ?? first;
        const ending = await this.#act(first, index);
        if (ending) return ending;
      } else if ('assert' in step) {
        const { over = 1, timeoutMs } = step;
        const since = over === 0 ? services.log.head : (this.#marks.at(-over) ?? subject.since);
        const ruled = await assertClaim(this.#driver(timeoutMs), step.assert, { mode: 'assert', since, patient: true });
        if (ruled.verdict.verified !== 'yes') return endingOf(index, ruled.verdict);
      } else {
        this.#marks.push(services.log.head);
        if ('mocks' in step) await applyMocks(services, subject.session, step.mocks);
        else if ('clock' in step) await applyClock(services, subject.session, step.clock);
        else if ('viewport' in step) await applyViewport(services, subject.session, step.viewport);
        else if ('scrollTo' in step) await applyScroll(services, subject.session, step.scrollTo);
      }
    }
    return undefined;
  }

  /** One action, or several and the claim at `last` that spans them. */
  async #act(first: number, last: number): Promise<Ending | undefined> {
    const { steps, variables, retarget } = this.play;
    const written = steps.slice(first, last + 1);
    const actions = written.filter((step) => 'action' in step);
    const claim = fill(written.find(isGroupClaim)?.until, variables);
    const timeouts = written.flatMap((step) => ('timeoutMs' in step ? (step.timeoutMs ?? []) : []));
    const toStep = ({ action, url, target, args, until }: ActionStep) =>
      (action === 'navigate' ? { action, url, until } : { action, target, args, until }) satisfies Step;
    const driver = this.#driver(timeouts.length > 0 ? Math.max(...timeouts) : undefined);
    const since = this.services.log.head;

    driver.resolve = async (_step, offset) => {
      this.#remember(actions[offset - 1], since);
      const step = fill(actions[offset]!, variables);
      this.#at = first + offset;
      return toStep({ ...step, target: (await retarget?.(driver, step, this.#at, variables)) ?? step.target });
    };
    const journey = await performAndJudge(driver, fill(actions, variables).map(toStep), claim);
    for (const [offset, done] of journey.performed.entries()) {
      this.#marks.push(done.since);
      this.#actions.set(done.id, first + offset);
    }
    const isClaimed = claim !== undefined || actions[0]?.until !== undefined;
    if (isClaimed ? journey.verdict.verified !== 'yes' : !this.#mayGoOn(journey, first))
      return endingOf(journey.stalledAt === undefined ? last : first + journey.stalledAt, journey.verdict);
    this.#remember(actions.at(-1), since);
    return undefined;
  }

  /** An action with no claim fails on a fault, unless an assert judges it later: that one may expect the failure. */
  #mayGoOn({ reason }: Ruled, index: number): boolean {
    if (reason === 'unclaimed') return true;
    if (reason === 'blocked' || reason === 'gone' || reason === 'compile-error') return false;
    let deeds = 1;
    for (const step of this.play.steps.slice(index + 1)) {
      if ('assert' in step && (step.over ?? 1) >= deeds) return true;
      if (reason === 'pending' && 'until' in step) return true;
      if (isDeed(step)) deeds++;
    }
    return false;
  }

  #remember(step: ActionStep | undefined, since: number): void {
    if (!step?.remember) return;
    const { log } = this.services;
    const session = this.subject.session.id;
    const cause = log.latest(session, 'action.started')[0]?.data.id;
    const writes = callsIn(log, { session, since }).filter((call) => call.isWrite && call.cause === cause);
    for (const [name, path] of Object.entries(step.remember)) {
      const value = writes.map(({ answer }) => valueAt(answer, path)).find((found) => found != null);
      if (value === undefined)
        throw new Refused('forgotten', 'No write of this step was answered with the field that it must remember.', {
          path,
        });
      this.play.variables.set(name, value);
    }
  }

  async #awaitLateFaults(): Promise<Ending | undefined> {
    const late = await findLateFault(this.#driver(), this.subject.since, [...this.#actions.keys()]);
    return late && endingOf(this.#actions.get(late.action ?? '') ?? this.#at, late.verdict);
  }

  #endingOfError(error: UserError): Ending {
    const step = this.play.steps[this.#at];
    const { target, locators } = step && 'action' in step ? step : ({} as Partial<ActionStep>);
    const place = { step: this.#at, target, nearest: error.details, source: locators?.source };
    const code = error instanceof Refused ? error.code : 'gone';
    if (code !== 'not-found' && code !== 'ambiguous')
      return {
        outcome: code === 'gone' ? 'unknown' : 'failed',
        failure: { ...place, because: error.message.replace(/^Step \d+ .*? were\. /, '') },
      };
    const [because, next] =
      code === 'not-found'
        ? ['No element matches the target.', 'If the control has changed on purpose, call reticle_flow_heal.']
        : [
            'Several elements match the target.',
            'If earlier runs left them, mark the typed text with reticle_annotate mark-dynamic, or set "reset" in .reticle.json.',
          ];
    return { outcome: 'drifted', failure: { ...place, because, next } };
  }
}
