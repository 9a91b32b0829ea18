import type { Progress } from '../../schema/calls.ts';
import { UserError } from '../../schema/user-error.ts';
import { Refused } from '../bridge/session.ts';
import { performAndSettle, type Driver } from '../verdicts/steps.ts';
import { anomalyAt, clickAndWatch, type Anomaly } from './click.ts';
import { ATTRIBUTES, hasOwnEffect, isClickWorthy, keyed, leavesApp, looksDangerous, nextOf } from './controls.ts';
import type { Control } from './controls.ts';

export interface CrawlOptions {
  maxSteps: number;
  scope?: string;
  confirmDangerous: boolean;
  progress(progress: Progress): void;
}

const MOST_CONTROLS = 500;
const CONFINE_MS = 30_000;

/** Clicks each control once, on the page that it starts from and on those that its clicks lead to. */
export class Crawl {
  readonly anomalies = new Map<string, Anomaly>();
  readonly skipped = new Map<string, { name?: string; source?: string; why: string }>();
  readonly clicked = new Set<string>();
  /** By URL, the controls that were still to be clicked when the crawl was last there. */
  readonly #left = new Map<string, string[]>();
  readonly #unreachable = new Set<string>();
  readonly #revisits = new Set<string>();

  constructor(
    private readonly driver: Driver,
    private readonly options: CrawlOptions,
  ) {}

  get remaining(): number {
    return new Set([...this.#left.values()].flat().filter((key) => !this.clicked.has(key))).size;
  }

  /** Returns why it stopped early, if it did. What it has found stays either way. */
  async run(): Promise<string | undefined> {
    const { session } = this.driver;
    const controls = await this.#list();
    try {
      return await this.#walk(controls);
    } catch (error) {
      if (error instanceof UserError) return error.message;
      throw error;
    } finally {
      if (session.isConnected) await session.send('confine', { forMs: 0 }).catch(() => {});
    }
  }

  async #walk(first: Control[]): Promise<string | undefined> {
    const { session, services, signal } = this.driver;
    const { maxSteps, confirmDangerous, progress } = this.options;
    let controls = first;
    let listedBefore = new Set<string>();
    for (let tries = 0; ; tries++) {
      signal?.throwIfAborted();
      services.people.refuseWhileHeld(session.id);
      const control = nextOf(this.#candidates(controls), listedBefore);
      if (this.clicked.size >= maxSteps || tries >= maxSteps * 4)
        return this.remaining > 0 ? 'It reached maxSteps with controls left.' : undefined;
      if (!control) {
        if (!(await this.#goBack())) return undefined;
        controls = await this.#list().catch(noneIfRefused);
        continue;
      }
      await session.send('confine', { forMs: CONFINE_MS });
      const outcome = await clickAndWatch(this.driver, control, confirmDangerous).catch(nothingIfRefused);
      if (!outcome || outcome.isBlocked) this.#unreachable.add(control.key);
      else {
        this.clicked.add(control.key);
        this.#unreachable.clear();
        progress({ done: this.clicked.size, total: maxSteps });
        outcome.anomalies.forEach((anomaly) => this.#note(anomaly));
        if (outcome.isGone) return 'A click led to a page that did not connect.';
      }
      listedBefore = new Set(controls.map(({ key }) => key));
      controls = await this.#list().catch(noneIfRefused);
      if (outcome?.isIgnored && !hasOwnEffect(control, controls)) this.#note(anomalyAt(control, 'dead-control'));
    }
  }

  async #list(): Promise<Control[]> {
    const args = { scope: this.options.scope, limit: MOST_CONTROLS, attrs: ATTRIBUTES };
    return keyed((await this.driver.session.send('explore', args)).controls);
  }

  #candidates(controls: Control[]): Control[] {
    const { url } = this.driver.session.status;
    const open = controls.filter((control) => {
      if (this.clicked.has(control.key) || !isClickWorthy(control)) return false;
      const isDangerous = !this.options.confirmDangerous && looksDangerous(control);
      const why = leavesApp(control, url) ? 'leaves the app' : isDangerous ? 'looks dangerous' : undefined;
      const { name = control.text, source, key, isRepeat } = control;
      if (why && !isRepeat) this.skipped.set(key, { name, source, why });
      return why === undefined;
    });
    this.#left.set(
      url,
      open.map(({ key }) => key),
    );
    return open.filter(({ key }) => !this.#unreachable.has(key));
  }

  /** Loads a page on which controls were left, unless that has been tried since the last click. */
  async #goBack(): Promise<boolean> {
    const visitOf = (url: string) => `${this.clicked.size} ${url}`;
    const url = [...this.#left].find(
      ([at, keys]) => !this.#revisits.has(visitOf(at)) && keys.some((key) => !this.clicked.has(key)),
    )?.[0];
    if (url === undefined) return false;
    this.#revisits.add(visitOf(url));
    this.#unreachable.clear();
    await performAndSettle(this.driver, { action: 'navigate', url });
    return true;
  }

  /** The rows of a list share one control in the source, and its faults. */
  #note(anomaly: Anomaly): void {
    const { kind, name, source, evidence } = anomaly;
    const likeness = JSON.stringify([kind, name, source]) + JSON.stringify(evidence ?? '').replace(/\d+/g, '#');
    if (!this.anomalies.has(likeness)) this.anomalies.set(likeness, anomaly);
  }
}

/** A control or a scope that has gone is no reason to stop. A session that has is. */
function nothingIfRefused(error: unknown): undefined {
  if (!(error instanceof Refused) || error.code === 'gone') throw error;
}

const noneIfRefused = (error: unknown): Control[] => nothingIfRefused(error) ?? [];
