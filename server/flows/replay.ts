// One run of one flow: open its subject, play its steps, and log the outcome with the files that it covered.
import { randomInt, randomUUID } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { SECRET_PREFIX } from '../../schema/constants.ts';
import type { Covered, Run } from '../../schema/flows.ts';
import { coveredSets } from '../../schema/tables.ts';
import { UserError } from '../../schema/user-error.ts';
import type { Session } from '../bridge/session.ts';
import type { Services } from '../daemon/services.ts';
import { git } from '../gate/git.ts';
import { PROJECT } from '../store/event-log.ts';
import { claimOf } from './claims.ts';
import { watchFiles } from './covering.ts';
import { runsInBrowser, type SavedFlow } from './flow-files.ts';
import { Player, REPLAY_TIMEOUT_MS, type Ending, type Play } from './player.ts';
import { openingStepOf, openSubject, type BrowserState, type Subject } from './subjects.ts';
import { fill, secretNamesIn, type Variables } from './variables.ts';

export interface ReplayOptions extends Pick<Play, 'retarget' | 'signal'> {
  purpose: Run['purpose'];
  url(): Promise<string>;
  /** The caller's environment, whose secrets the redactor has learned. */
  env: NodeJS.ProcessEnv;
  window?: Session;
  startState?: BrowserState;
  /** What the run that made `startState` has covered. */
  inherited?: Covered;
  /** Whether a flow starts from this one's cookies and storage. */
  keepsState?: boolean;
  /** Runs once the subject is open, before the first step. */
  onOpen?(subject: Subject): Promise<unknown>;
  /** Runs after the last step that was played, while the subject is still open. */
  onEnd?(subject: Subject): Promise<unknown>;
}

export interface Replayed {
  run: Run;
  /** It stays in memory. */
  state?: BrowserState;
  covered?: Covered;
  /** The code changed under it, so that it says nothing and may be run again. */
  isDisturbed?: boolean;
}

function variablesFor({ flow }: SavedFlow, env: NodeJS.ProcessEnv): Variables {
  const names = secretNamesIn(flow);
  const missing = names.filter((name) => !env[SECRET_PREFIX + name]).map((name) => SECRET_PREFIX + name);
  if (missing.length > 0) throw new UserError(`Set ${missing.join(' and ')} in the environment.`);
  const secrets = names.map((name) => [`secret.${name}`, env[SECRET_PREFIX + name] ?? ''] as const);
  // Letters only, so that it suits a name, a slug or an address.
  const unique = Array.from({ length: 6 }, () => 'bcdfghjklmnpqrstvwxz'[randomInt(20)]).join('');
  return new Map<string, unknown>([['unique', unique], ...secrets]);
}

/** A hot update voids any run. A load that no step caused, such as Vite's once it has bundled a dependency, voids a failure. */
function wasReloaded({ log }: Services, { session, since }: Subject, { failure }: Ending): boolean {
  const events = [...log.read({ session: session.id, since, types: ['build.changed', 'page.opened'] })];
  return events.some(({ type, data, cause }) =>
    type === 'build.changed'
      ? data.state === 'updating'
      : failure && session.kind !== 'terminal' && cause?.startsWith('load-'),
  );
}

/** A flow that was edited by hand, or pulled, enters the log before its run does. */
function importFlow({ log }: Services, { name, hash, flow }: SavedFlow): void {
  const latest = log.db.$client
    .prepare(
      "select data ->> 'flowHash' from events where type in ('flow.saved', 'flow.deleted') and data ->> 'flow' = ? order by seq desc",
    )
    .pluck()
    .get(name);
  if (latest !== hash)
    log.record(PROJECT, { type: 'flow.saved', data: { flow: name, flowHash: hash, definition: flow, imported: true } });
}

export function recordRun(
  services: Services,
  saved: SavedFlow,
  run: Omit<Run, 'id' | 'flow' | 'flowHash' | 'covered'>,
  covered?: Covered,
): Run {
  const { log } = services;
  if (run.purpose === 'verify') importFlow(services, saved);
  if (covered && !log.db.select().from(coveredSets).where(eq(coveredSets.id, covered.id)).get())
    log.record(PROJECT, { type: 'files.covered', data: covered });
  const data = { id: randomUUID(), flow: saved.name, flowHash: saved.hash, ...run, covered: covered?.id };
  return log.record(PROJECT, { type: 'flow.replayed', data }).data;
}

export async function replayFlow(services: Services, saved: SavedFlow, options: ReplayOptions): Promise<Replayed> {
  const { root, log, retractions } = services;
  const { purpose, url, window, startState, signal, retarget } = options;
  const { start, steps } = saved.flow;
  const startedAt = performance.now();
  const since = log.head;
  const commit = git(root, 'rev-parse', '--verify', '--quiet', 'HEAD');
  let subject: Subject | undefined;
  const record = async (ending: Ending, covered?: Covered) => {
    const ms = Math.round(performance.now() - startedAt);
    return recordRun(
      services,
      saved,
      { purpose, ...ending, ms, commit: await commit, sessionId: subject?.session.id, since },
      covered,
    );
  };

  try {
    const variables = variablesFor(saved, options.env);
    if (runsInBrowser(saved.flow)) {
      services.browsers.warmUp();
      // A server that starts may write files, so it starts before they are looked at.
      await url();
    }
    const finish = purpose === 'verify' ? await watchFiles(root, saved.flow, options.inherited) : undefined;
    const openingStep = openingStepOf(start, steps);
    const opening = fill(steps.slice(0, openingStep + 1), variables);
    const last = opening.at(-1);
    subject = await openSubject(services, {
      start: fill(start, variables),
      url,
      window,
      env: options.env,
      state: startState,
      signal,
      claim: last && claimOf(last),
      mocks: opening.findLast((step) => 'mocks' in step)?.mocks,
      viewport: opening.findLast((step) => 'viewport' in step)?.viewport,
      timeoutMs: (last && 'timeoutMs' in last && last.timeoutMs) || REPLAY_TIMEOUT_MS,
    });
    await options.onOpen?.(subject);
    const ending = await new Player(services, subject, { steps, openingStep, variables, signal, retarget }).run();
    await options.onEnd?.(subject);
    const state = options.keepsState && ending.outcome === 'passed' ? await subject.state?.() : undefined;
    const { covered, unsteady = [] } = (await finish?.(subject.requested)) ?? {};
    if (unsteady.length === 0 && !wasReloaded(services, subject, ending))
      return { run: await record(ending, covered), state, covered };
    const failure = {
      because:
        unsteady.length > 0
          ? 'Files changed while it ran, or the dev server still runs an older version of them.'
          : 'The page was reloaded or updated while it ran.',
      evidence: unsteady.length > 0 ? unsteady.slice(0, 10) : ending.failure?.evidence,
      next: 'Restart the dev server, and have git ignore any file that the app itself writes.',
    };
    return { run: await record({ outcome: 'unknown', failure }), isDisturbed: true };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return {
      run: await record({ outcome: 'unstarted', failure: { because: error.message, evidence: error.details } }),
    };
  } finally {
    await subject?.close();
    retractions.takeNews((id) => id === subject?.session.id);
  }
}
