// Runs flows from a known state: after a reset or the flow that they start from, and side by side where that is safe.
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Run } from '../../schema/flows.ts';
import { UserError } from '../../schema/user-error.ts';
import type { StorageState } from '../browser/tabs.ts';
import type { Services } from '../daemon/services.ts';
import { lineOf, runsInBrowser, type SavedFlow } from './flow-files.ts';
import { recordRun, replayFlow, type Replayed, type ReplayOptions } from './replay.ts';
import { Servers } from './servers.ts';

const MOST_PARALLEL = 4;
const ATTEMPTS = 3;

export interface SuiteOptions extends Pick<ReplayOptions, 'env' | 'window' | 'signal'> {
  /** What a flow that starts from no other starts with. */
  storageState?: StorageState;
  url?: string;
  /** Where an open tab shows the app. */
  likelyUrl?: string;
  parallel?: number;
}

/** What sets a heal trial or a fault replay apart. The flows that it starts from are replayed as usual. */
export type Trial = Pick<ReplayOptions, 'purpose' | 'retarget' | 'onOpen' | 'onEnd'>;

// Two callers must not reset the backend under each other, nor drive the one desktop window at once.
const exclusively = pLimit(1);

export class Suite {
  readonly #servers: Servers;
  readonly #limit;
  readonly #runs = new Map<string, Promise<Replayed>>();
  readonly #parents: Set<string | undefined>;

  constructor(
    private readonly services: Services,
    flows: SavedFlow[],
    private readonly options: SuiteOptions,
  ) {
    const {
      url: given,
      likelyUrl: likely,
      env,
      signal,
      parallel = Math.min(availableParallelism(), MOST_PARALLEL),
    } = options;
    const redact = (output: string) => services.redactor.redact(output);
    this.#servers = new Servers(services.root, services.config, { given, likely, env, signal, redact });
    this.#limit = pLimit(parallel);
    this.#parents = new Set(flows.flatMap(lineOf).map(({ flow }) => flow.from));
  }

  /** The flow's run in this suite, which the flows that start from it share. */
  async once(saved: SavedFlow): Promise<Run> {
    return this.#isExclusive(saved) ? this.again(saved) : (await this.#shared(saved)).run;
  }

  /** A run of its own. */
  async again(saved: SavedFlow, trial?: Trial): Promise<Run> {
    const replayed = this.#isExclusive(saved)
      ? exclusively(() => this.#afterReset(saved, trial))
      : this.#afterParent(saved, trial);
    return (await replayed).run;
  }

  async close(): Promise<void> {
    this.#limit.clearQueue();
    await this.#servers.stop();
  }

  #isExclusive({ flow }: SavedFlow): boolean {
    return this.services.config.reset !== undefined || flow.start.desktop === true;
  }

  #shared(saved: SavedFlow): Promise<Replayed> {
    const replayed = this.#runs.get(saved.name) ?? this.#afterParent(saved);
    this.#runs.set(saved.name, replayed);
    return replayed;
  }

  #afterParent(saved: SavedFlow, trial?: Trial): Promise<Replayed> {
    return this.#steadily(async () => {
      const parentRun = saved.parent && this.#shared(saved.parent);
      const parent = await parentRun;
      const replayed = await this.#limit(() => this.#replay(saved, parent, trial));
      // The edit that disturbed it may have outdated the state that it starts from.
      if (replayed.isDisturbed && saved.parent && this.#runs.get(saved.parent.name) === parentRun)
        this.#runs.delete(saved.parent.name);
      return replayed;
    });
  }

  /** A reset may end the backend's sessions too, so the flows that it starts from run again after each. */
  #afterReset(saved: SavedFlow, trial?: Trial): Promise<Replayed> {
    return this.#steadily(async () => {
      this.options.signal?.throwIfAborted();
      try {
        await this.#servers.reset(runsInBrowser(saved.flow) ? await this.#servers.url() : undefined);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return this.#unstarted(saved, error.message, error.details, trial);
      }
      let parent: Replayed | undefined;
      for (const earlier of lineOf(saved).slice(0, -1)) parent = await this.#replay(earlier, parent);
      return parent?.isDisturbed ? parent : this.#replay(saved, parent, trial);
    });
  }

  async #steadily(replay: () => Promise<Replayed>): Promise<Replayed> {
    for (let attempt = 1; ; attempt++) {
      const replayed = await replay();
      if (!replayed.isDisturbed || attempt === ATTEMPTS) return replayed;
    }
  }

  async #replay(saved: SavedFlow, parent: Replayed | undefined, trial?: Trial): Promise<Replayed> {
    if (parent && parent.run.outcome !== 'passed') {
      const { flow, failure } = parent.run;
      return this.#unstarted(
        saved,
        'The flow that it starts from did not pass.',
        { flow, step: failure?.step, because: failure?.because },
        trial,
      );
    }
    const { env, window, signal, storageState } = this.options;
    signal?.throwIfAborted();
    return replayFlow(this.services, saved, {
      env,
      window,
      signal,
      url: this.#servers.url,
      startState: parent?.state ?? { storageState },
      inherited: parent?.covered,
      keepsState: this.#parents.has(saved.name),
      purpose: 'verify',
      ...trial,
    });
  }

  #unstarted(saved: SavedFlow, because: string, evidence: unknown, trial: Trial | undefined): Replayed {
    const ending = { outcome: 'unstarted', failure: { because, evidence } } as const;
    return {
      run: recordRun(this.services, saved, {
        purpose: trial?.purpose ?? 'verify',
        ...ending,
        ms: 0,
        since: this.services.log.head,
      }),
    };
  }
}
