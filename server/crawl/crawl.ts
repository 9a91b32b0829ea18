import type { Progress } from '../../schema/calls.ts';
import { UserError } from '../../schema/user-error.ts';
import { Refused } from '../bridge/session.ts';
import { drivenTabOf } from '../browser/tabs.ts';
import { performAndSettle, type Driver } from '../verdicts/steps.ts';
import { anomalyAt, clickAndWatch, type Anomaly } from './click.ts';
import { ATTRIBUTES, hasOwnEffect, isClickWorthy, keyed, leavesApp, nextOf } from './controls.ts';
import type { Control } from './controls.ts';
import { looksDangerous } from './danger.ts';
import { hasFailed, watchPageLoads, type PageLoad } from './page-loads.ts';

export interface CrawlOptions {
  maxSteps: number;
  scope?: string;
  confirmDangerous: boolean;
  progress(progress: Progress): void;
}

interface Listing {
  controls: Control[];
  route?: string;
  silentChanges?: number;
}

const MOST_CONTROLS = 500;
const CONFINE_MS = 30_000;
/** Edit may become Save, which is another control. A label that never stops changing is not. */
const MOST_CLICKS_PER_ELEMENT = 3;
const NOT_CONNECTED = 'A click led to a page that did not connect: it failed to load, or does not run the SDK.';

/** Clicks each control once, on the page that it starts from and on those that its clicks lead to. */
export class Crawl {
  readonly anomalies = new Map<string, Anomaly>();
  readonly skipped = new Map<string, { name?: string; source?: string; why: string }>();
  readonly clicked = new Set<string>();
  /** The control whose click ended the crawl. */
  stoppedAt: { name?: string; source?: string; href?: string } | undefined;
  readonly #clicksByElement = new Map<string, number>();
  /** By URL, the controls that were still to be clicked when the crawl was last there. */
  readonly #left = new Map<string, string[]>();
  readonly #unreachable = new Set<string>();
  readonly #revisits = new Set<string>();

  constructor(
    private driver: Driver,
    private readonly options: CrawlOptions,
  ) {}

  get remaining(): number {
    return new Set([...this.#left.values()].flat().filter((key) => !this.clicked.has(key))).size;
  }

  /** Returns why it stopped early, if it did. What it has found stays either way. */
  async run(): Promise<string | undefined> {
    const first = await this.#list();
    const tab = drivenTabOf(this.driver.session);
    const loads = tab && watchPageLoads(tab.page);
    try {
      return await this.#walk(first, () => loads?.take());
    } catch (error) {
      if (error instanceof UserError) return error.message;
      throw error;
    } finally {
      loads?.stop();
      const { session } = this.driver;
      if (session.isConnected) await session.send('confine', { forMs: 0 }).catch(() => {});
    }
  }

  async #walk(first: Listing, takeLoad: () => PageLoad | undefined): Promise<string | undefined> {
    const { services, signal } = this.driver;
    const { maxSteps, confirmDangerous, progress } = this.options;
    let listing = first;
    let listedBefore = new Set<string>();
    for (let tries = 0; ; tries++) {
      const { session } = this.driver;
      signal?.throwIfAborted();
      services.people.refuseWhileHeld(session.id);
      const control = nextOf(this.#candidates(listing), listedBefore);
      if (this.clicked.size >= maxSteps || tries >= maxSteps * 4)
        return this.remaining > 0 ? 'It reached maxSteps with controls left.' : undefined;
      if (!control) {
        if (!(await this.#goBack())) return undefined;
        listing = await this.#list().catch(noneIfRefused);
        continue;
      }
      await session.send('confine', { forMs: CONFINE_MS });
      const [from, element] = [session.status.url, this.#elementOf(control, listing)];
      takeLoad();
      const outcome = await clickAndWatch(this.driver, control, confirmDangerous).catch(nothingIfRefused);
      if (!outcome || outcome.isBlocked) this.#unreachable.add(control.key);
      else {
        this.clicked.add(control.key);
        this.#clicksByElement.set(element, (this.#clicksByElement.get(element) ?? 0) + 1);
        this.#unreachable.clear();
        progress({ done: this.clicked.size, total: maxSteps });
        outcome.anomalies.forEach((anomaly) => this.#note(anomaly));
        if (outcome.isGone && !(await this.#recover(control, from, takeLoad()))) return NOT_CONNECTED;
      }
      const before = listing;
      listedBefore = new Set(before.controls.map(({ key }) => key));
      listing = await this.#list().catch(noneIfRefused);
      const isIgnored = outcome?.isIgnored && listing.silentChanges === before.silentChanges;
      if (isIgnored && !hasOwnEffect(control, before.controls, listing.controls))
        this.#note(anomalyAt(control, 'dead-control'));
    }
  }

  async #list(): Promise<Listing> {
    const args = { scope: this.options.scope, limit: MOST_CONTROLS, attrs: ATTRIBUTES, around: true };
    const found = await this.driver.session.send('explore', args);
    return { ...found, controls: keyed(found.controls, found.route) };
  }

  #elementOf({ ref }: Control, { route }: Listing): string {
    return `${this.driver.session.document} ${route} ${ref}`;
  }

  #candidates(listing: Listing): Control[] {
    const { url } = this.driver.session.status;
    const open = listing.controls.filter((control) => {
      const clicks = this.#clicksByElement.get(this.#elementOf(control, listing)) ?? 0;
      if (this.clicked.has(control.key) || clicks >= MOST_CLICKS_PER_ELEMENT || !isClickWorthy(control)) return false;
      const isDangerous = !this.options.confirmDangerous && looksDangerous(control);
      const why = leavesApp(control, url) ? 'leaves the app' : isDangerous ? 'looks dangerous' : undefined;
      if (why && !control.isRepeat) this.#skip(control, why);
      return why === undefined;
    });
    // A modal dialog that the crawl may not answer hides the rest of its page, which is still to be clicked.
    const isModal = listing.controls.length > 0 && listing.controls.every(({ around }) => around?.dialog);
    const behind = isModal ? (this.#left.get(url) ?? []) : [];
    this.#left.set(url, [...new Set([...behind, ...open.map(({ key }) => key)])]);
    return open.filter(({ key }) => !this.#unreachable.has(key));
  }

  #skip({ key, name, text, source }: Control, why: string): void {
    this.skipped.set(key, { name: name ?? text, source, why });
  }

  /** After a click that led to a page without the SDK. Only a driven tab can be brought back from there. */
  async #recover(control: Control, url: string, load: PageLoad | undefined): Promise<boolean> {
    const { session, signal } = this.driver;
    if (load && hasFailed(load)) this.#note({ ...anomalyAt(control, 'failed-request'), evidence: load });
    const { name = control.text, source, attrs } = control;
    this.stoppedAt = { name, source, href: attrs?.href ?? undefined };
    const tab = drivenTabOf(session);
    // With no load, the page has frozen or closed.
    if (!tab || !load) return false;
    if (!hasFailed(load)) this.#skip(control, 'leads to a page that did not connect');
    await tab.visit({ url, skipsUnclaimed: true, signal });
    this.driver = { ...this.driver, session: tab.session };
    this.stoppedAt = undefined;
    return true;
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

const noneIfRefused = (error: unknown): Listing => nothingIfRefused(error) ?? { controls: [] };
