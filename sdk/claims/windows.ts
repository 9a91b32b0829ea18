// The page's half of a verdict: it takes readings as things change, and checkpoints at which the daemon may decide.
import type { WindowSpec } from '../../schema/commands.ts';
import { WINDOW_GRACE_MS } from '../../schema/constants.ts';
import type { Leaf, LeafKind } from '../../schema/predicates.ts';
import type { Reading } from '../../schema/readings.ts';
import { currentCause, type Cause, type Chain } from '../cause/cause.ts';
import { layoutCause } from '../cause/layout.ts';
import {
  isAwaitingLull,
  lull,
  onLull,
  recentActionCause,
  requestLull,
  unfinishedWork,
  workDone,
} from '../cause/work.ts';
import { frameSupport, joinedFrames } from '../frames/frames.ts';
import { native } from '../native.ts';
import type { Patches } from '../patch.ts';
import { report } from '../report.ts';
import { carry } from '../transport/handoff.ts';
import { doubtRest, noteActivity, quietMs } from './liveness.ts';
import { pageState, pendingWork } from './page-state.ts';
import { takeReading } from './readings.ts';

const POLL_MS = 40;
/** A load's work is waited for only this long, because it may include a long poll. */
const LOADING_MS = 3000;

interface OpenWindow {
  spec: WindowSpec;
  endsAt: number;
  readings: (string | undefined)[];
  checkedAt: number;
  wasSettled: boolean;
  summary?: string;
  isAskingFrames?: boolean;
}

export type Baseline = (Reading | undefined)[];
export async function takeBaseline(spec: WindowSpec): Promise<Baseline> {
  await frameSupport()?.checkFrames(spec);
  return Promise.all(spec.parts.map(async (part) => takeReading(part)));
}

export class Windows {
  readonly #open = new Map<string, OpenWindow>();
  #news = 0;
  #isPolling = false;
  #load: Chain | undefined;
  readonly #openedAt = native.now();

  constructor(private readonly flush: () => void) {}

  start(patches: Patches, load: Chain): void {
    this.#load = load;
    patches.onStop(onLull(() => this.#open.forEach((window) => this.#onLull(window))));
    patches.onStop(() => this.#open.clear());
    const remaining = ({ spec, endsAt }: OpenWindow) => ({ ...spec, timeoutMs: Math.max(0, endsAt - native.now()) });
    for (const spec of carry('windows', () => [...this.#open.values()].map(remaining)) ?? []) this.open(spec);
  }

  get isOpen(): boolean {
    return this.#open.size > 0;
  }

  get isLoading(): boolean {
    if (document.readyState !== 'complete') return true;
    return native.now() - this.#openedAt < LOADING_MS && unfinishedWork((chain) => chain === this.#load).length > 0;
  }

  open(spec: WindowSpec, baseline: Baseline = []): void {
    const window = {
      spec,
      endsAt: native.now() + spec.timeoutMs,
      readings: [],
      checkedAt: -Infinity,
      wasSettled: false,
    };
    this.#open.set(spec.id, window);
    doubtRest();
    baseline.forEach((reading, part) => this.#record(window, part, reading, { baseline: true }));
    requestLull();
    this.#poll();
  }

  async close(id: string, last: boolean): Promise<void> {
    const window = this.#open.get(id);
    this.#open.delete(id);
    if (window && last) await this.#check(window, true);
    for (const frame of joinedFrames()) frame.tell('closeWindow', { id });
  }

  /** In a joined frame, which reports a checkpoint whenever its embedder is about to. */
  async checkForEmbedder(spec: WindowSpec, awaitsLoad: boolean): Promise<void> {
    if (awaitsLoad && this.#load) spec.actions.push(this.#load.id);
    if (!this.#open.has(spec.id)) this.open(spec);
    const window = this.#open.get(spec.id);
    await lull();
    if (window) await this.#check(Object.assign(window, { spec }), true);
  }

  /** A window that spans several steps waits for the work of each. */
  addAction(id: string): void {
    for (const window of this.#open.values()) {
      window.spec.actions.push(id);
      window.wasSettled = false;
    }
  }

  noteEvent(background: boolean): void {
    this.#news++;
    if (!background) noteActivity();
    if (this.isOpen) requestLull();
  }

  /** Reads the parts that a change could have touched, while its cause is still the current one. */
  reread(kinds: LeafKind[], background: boolean, cause?: Cause): void {
    if (!background) noteActivity();
    for (const window of this.#open.values()) {
      window.spec.parts.forEach((part, index) => {
        if (kinds.includes(part.kind) && !isAsynchronous(part))
          this.#record(window, index, takeReading(part) as Reading, { background, cause });
      });
    }
  }

  #record(
    window: OpenWindow,
    part: number,
    own: Reading | undefined,
    how: { baseline?: true; background?: boolean; cause?: Cause },
  ): void {
    const leaf = window.spec.parts[part];
    const reading = own && leaf && (frameSupport()?.withFrameReadings(window.spec.id, part, leaf, own) ?? own);
    const text = JSON.stringify(reading);
    if (!reading || text === window.readings[part]) return;
    window.readings[part] = text;
    const data = { window: window.spec.id, part, baseline: how.baseline, ...reading };
    report({ type: 'reading.taken', data }, how.background, how.cause ?? currentCause());
  }

  #poll(): void {
    if (this.#isPolling || !this.isOpen) return;
    this.#isPolling = true;
    native.setTimeout(() => {
      this.#isPolling = false;
      for (const [id, { endsAt }] of this.#open) if (native.now() > endsAt + WINDOW_GRACE_MS) this.#open.delete(id);
      requestLull();
      this.#poll();
    }, POLL_MS);
  }

  /** Settling is reported at once. Otherwise checkpoints are spaced, so that a busy page pays little for them. */
  #onLull(window: OpenWindow): void {
    const pending = pendingWork(window.spec);
    const hasJustSettled = pending.length === 0 && !window.wasSettled;
    window.wasSettled = pending.length === 0;
    // The daemon does not wait for every request: some are analytics.
    const mayDecide = pending.every(({ request }) => request !== undefined);
    const gapMs = window.wasSettled ? POLL_MS / 4 : POLL_MS;
    if (!window.wasSettled && window.checkedAt === -Infinity) window.checkedAt = native.now();
    if (hasJustSettled || (mayDecide && native.now() - window.checkedAt >= gapMs)) void this.#check(window, false);
  }

  /** Nothing, while an earlier check is still waiting for them. */
  async #checkFrames(window: OpenWindow, last: boolean) {
    if (window.isAskingFrames && !last) return undefined;
    window.isAskingFrames = true;
    return frameSupport()
      ?.checkFrames(window.spec)
      .finally(() => (window.isAskingFrames = false));
  }

  async #check(window: OpenWindow, last: boolean): Promise<void> {
    const { spec } = window;
    const cause = recentActionCause() ?? (window.summary === undefined ? currentCause() : layoutCause());
    const workBefore = workDone();
    const frames = joinedFrames().length > 0 ? await this.#checkFrames(window, last) : [];
    // Work that ran meanwhile may have sent a frame more to do.
    if (!frames || (!last && workDone() !== workBefore)) return;
    for (const [index, part] of spec.parts.entries()) {
      const reading = takeReading(part);
      const isAwaited = reading instanceof Promise;
      this.#record(window, index, isAwaited ? await reading : reading, { cause });
      // The app has had a turn meanwhile, and the lull after it has yet to come.
      if (isAwaited && !last && recentActionCause() && isAwaitingLull()) return;
    }
    window.checkedAt = native.now();
    const quietForMs = Math.round(quietMs());
    const state = pageState(window, frames, this.isLoading);
    const quietEnough = spec.parts.map((part) => part.kind === 'settled' && quietForMs >= (part.quietMs ?? 0));
    const summary = JSON.stringify([state, quietEnough, this.#news]);
    if (summary === window.summary && !last) return;
    window.summary = summary;
    report({ type: 'page.checked', data: { window: spec.id, ...state, quietMs: quietForMs, last: last || undefined } });
    this.flush();
  }
}

const isAsynchronous = (part: Leaf) => part.kind === 'storage' && part.area === 'indexeddb';
