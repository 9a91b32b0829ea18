// A terminal's half of a verdict: readings of the screen, the files and the exit, and checkpoints once it is at rest.
import type { WindowSpec } from '../../schema/commands.ts';
import { WINDOW_GRACE_MS } from '../../schema/constants.ts';
import type { EventBody, ReportedType } from '../../schema/events.ts';
import type { Leaf } from '../../schema/predicates.ts';
import type { Reading } from '../../schema/readings.ts';
import { EchoedMatches, type Echo } from './echoes.ts';
import { checkPath, fileReading } from './files.ts';
import type { Program } from './program.ts';
import { occurrences, textReading } from './readings.ts';
import { lastLines, type Mark } from './screen.ts';

/** How often the screen of a busy program is read, so that brief text is seen. */
const GLANCE_MS = 25;
const MOST_ECHOES = 50;

interface Watch {
  part: Leaf;
  before: number;
  echoed: EchoedMatches | undefined;
  last?: Reading;
}

interface OpenWindow {
  id: string;
  from: Mark;
  endsAt: number;
  watches: Watch[];
  summary?: string;
}

export interface Reporter {
  report(event: EventBody<ReportedType>): void;
  flush(): void;
}

export class Windows {
  readonly #open = new Map<string, OpenWindow>();
  readonly #echoes: Echo[] = [];
  /** The top of the screen at the last action. */
  #mark: Mark = { line: 0, marker: undefined };
  #isActing = false;
  #glancedAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly program: Program,
    private readonly root: string,
    private readonly url: string,
    private readonly reporter: Reporter,
  ) {
    program.screen.beforeErasing(() => this.#glance());
  }

  get isOpen(): boolean {
    return this.#open.size > 0;
  }

  get lastEcho(): Echo | undefined {
    return this.#echoes.at(-1);
  }

  validate(specs: WindowSpec[]): void {
    for (const part of specs.flatMap(({ parts }) => parts)) if (part.kind === 'file') checkPath(this.root, part);
  }

  /** Takes the baselines of an action's windows. No checkpoint is taken until `endAction`. */
  beginAction(specs: WindowSpec[]): void {
    this.#isActing = true;
    if (!this.isOpen) this.#mark.marker?.dispose();
    this.#mark = this.program.screen.mark();
    for (const window of this.#open.values()) window.summary = undefined;
    const { text } = this.program.screen.since(this.#mark);
    for (const spec of specs) {
      const window = this.#add(spec, text);
      this.#read(window, 'baseline');
      for (const watch of window.watches) watch.before = watch.last?.count ?? 0;
    }
  }

  endAction(): void {
    this.#isActing = false;
    this.look();
  }

  /** A window with no action of its own, in which earlier typing may still be on the screen. */
  open(spec: WindowSpec): void {
    this.validate([spec]);
    const window = this.#add(spec, '');
    const { text } = this.program.screen.since(window.from);
    for (const echo of this.#echoes) if (occurrences(text, echo.prompt + echo.text) > 0) discount(window, echo);
    this.look();
  }

  willEcho(echo: Echo): void {
    if (this.#echoes.push(echo) > MOST_ECHOES) this.#echoes.shift();
    for (const window of this.#open.values()) {
      const { text } = this.program.screen.since(window.from);
      for (const { echoed } of window.watches) echoed?.follow(echo.text, text);
      discount(window, echo);
    }
  }

  close(id: string, last: boolean): void {
    const window = this.#open.get(id);
    this.#open.delete(id);
    if (window && last) this.#check(window, this.program.work(true), true);
  }

  look(): void {
    clearTimeout(this.#timer);
    const now = performance.now();
    for (const [id, { endsAt }] of this.#open) if (now > endsAt + WINDOW_GRACE_MS) this.#open.delete(id);
    if (!this.isOpen || this.#isActing) return;
    if (this.program.work() === undefined) for (const window of this.#open.values()) this.#check(window);
    else if (this.program.quietMs < now - this.#glancedAt && now - this.#glancedAt > GLANCE_MS) this.#glance();
    this.#timer = setTimeout(() => this.look(), this.program.pollMs);
  }

  #glance(): void {
    for (const window of this.#open.values()) this.#read(window, 'glance');
    this.#glancedAt = performance.now();
  }

  /** `baseline` is the text that the window takes for old. */
  #add({ id, parts, timeoutMs }: WindowSpec, baseline: string): OpenWindow {
    const watches = parts.map((part) => {
      const echoed = part.kind === 'text' ? new EchoedMatches(part.contains) : undefined;
      for (const { text } of this.#echoes) echoed?.follow(text, baseline);
      return { part, before: 0, echoed };
    });
    const window = { id, from: this.#mark, endsAt: performance.now() + timeoutMs, watches };
    this.#open.set(id, window);
    return window;
  }

  #readingOf({ part, before, echoed }: Watch, from: Mark): Reading | undefined {
    const { screen, exit } = this.program;
    if (part.kind === 'text') {
      const shown = screen.since(from);
      return textReading(shown, part.contains, before, echoed?.in(shown.text) ?? 0);
    }
    if (part.kind === 'file') return fileReading(this.root, part);
    if (part.kind === 'exit') return { found: Boolean(exit), value: exit, nearest: lastLines(screen.text, 4, 300) };
    return part.kind === 'settled' ? undefined : { unwatched: 'unsupported' };
  }

  /** Returns whether anything was new. */
  #read({ id, from, watches }: OpenWindow, how: 'baseline' | 'glance' | 'rest'): boolean {
    let isNew = false;
    for (const [index, watch] of watches.entries()) {
      if (how === 'glance' && watch.part.kind !== 'text') continue;
      const reading = this.#readingOf(watch, from);
      if (!reading || JSON.stringify(reading) === JSON.stringify(watch.last)) continue;
      // Text that is gone in the middle of a redraw would seem new when it is back.
      if (how === 'glance' && (reading.count ?? 0) <= (watch.last?.count ?? 0)) continue;
      watch.last = reading;
      isNew = true;
      const data = { window: id, part: index, baseline: how === 'baseline' || undefined, ...reading };
      this.reporter.report({ type: 'reading.taken', data });
    }
    return isNew;
  }

  #check(window: OpenWindow, work?: string, last?: true): void {
    const isNew = this.#read(window, 'rest');
    const quietMs = Math.round(this.program.quietMs);
    const quietEnough = window.watches.map(({ part }) => part.kind === 'settled' && quietMs >= (part.quietMs ?? 0));
    const idle = this.program.exit ? true : undefined;
    const summary = JSON.stringify([idle, quietEnough]);
    if (!isNew && !last && summary === window.summary) return;
    window.summary = summary;
    const pending = work ? [{ what: work }] : [];
    const data = { window: window.id, url: this.url, pending, idle, quietMs, last };
    this.reporter.report({ type: 'page.checked', data });
    this.reporter.flush();
  }
}

function discount({ watches }: OpenWindow, echo: Echo): void {
  for (const { echoed } of watches) echoed?.add(echo);
}
