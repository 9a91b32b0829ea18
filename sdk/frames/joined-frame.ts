// The embedder's side of one frame's document: to the frame's link it plays the daemon.
import type { EventData, ReportedEvent } from '../../schema/events.ts';
import type { Reading } from '../../schema/readings.ts';
import type { Answer, Inbound, Outbound, RedactionRules } from '../../schema/wire.ts';
import { randomId, rootCause, type Cause } from '../cause/cause.ts';
import { latestAction } from '../cause/likeness.ts';
import { native } from '../native.ts';
import { Refusal } from '../refusal.ts';
import { report, type Report } from '../report.ts';
import { noteSecret } from '../secrets.ts';
import { wrapEnvelope, type FrameArgs, type FrameCommand, type FrameResult } from './protocol.ts';

export interface Host {
  onReading(background: boolean, cause: Cause): void;
  onRules(rules: RedactionRules): void;
  /** `action` is the one that led it to another document. A frame may have no storage to hand that on in. */
  onLeft(frame: JoinedFrame, action: string | undefined): void;
}

const ANSWER_WAIT_MS = 4000;
const MOST_WINDOWS = 50;
/** They would be taken for the top page's. */
const KEPT_BACK = /^(page\.opened|route\.changed)$/;

/** The last event taken from each document. A frame's next document sends again what was not acknowledged. */
const taken = new Map<string, number>();

export class JoinedFrame {
  /** What the frame last said of each window. */
  readonly windows = new Map<string, { readings: Reading[]; checkpoint?: EventData<'page.checked'> }>();
  onActionStarted: ((started: EventData<'action.started'>) => void) | undefined;
  readonly #waiting = new Map<string, (reply: Answer) => void>();

  constructor(
    readonly id: string,
    readonly element: HTMLIFrameElement,
    readonly origin: string,
    /** The action that added the frame or sent it to this document, whose load is then that action's. */
    readonly loadedBy: string | undefined,
    private readonly host: Host,
  ) {}

  send(message: Outbound | { type: 'command'; id: string; name: FrameCommand; args: unknown }): void {
    this.element.contentWindow?.postMessage(
      wrapEnvelope({ frame: this.id, text: JSON.stringify(message) }),
      this.origin,
    );
  }

  /** Sends a command whose answer does not matter. */
  tell<Name extends FrameCommand>(name: Name, args: FrameArgs<Name>, id = randomId(10)): void {
    this.send({ type: 'command', id, name, args });
  }

  ask<Name extends FrameCommand>(
    name: Name,
    args: FrameArgs<Name>,
    waitMs = ANSWER_WAIT_MS,
  ): Promise<FrameResult<Name>> {
    const id = randomId(10);
    return new Promise((resolve, reject) => {
      const settle = ({ result, error }: Answer) => {
        native.clearTimeout(timer);
        this.#waiting.delete(id);
        if (error) reject(new Refusal(error.code as Refusal['code'], error.message, error.details));
        else resolve(result as FrameResult<Name>);
      };
      const message = 'A cross-origin frame did not answer: it may be frozen.';
      const timer = native.setTimeout(() => settle({ error: { code: 'unsupported', message } }), waitMs);
      this.#waiting.set(id, settle);
      this.tell(name, args, id);
    });
  }

  end(): void {
    for (const settle of this.#waiting.values())
      settle({ error: { code: 'not-found', message: 'The frame has left.' } });
  }

  receive(message: Inbound): void {
    if (message.type === 'reply') this.#waiting.get(message.id)?.(message);
    else if (message.type === 'secrets') {
      message.values.forEach(noteSecret);
      if (message.rules) this.host.onRules(message.rules);
    } else if (message.type === 'events') {
      const { document, events } = message;
      for (const event of events) if (event.n > (taken.get(document) ?? 0)) this.#take(event);
      const n = Math.max(events.at(-1)?.n ?? 0, taken.get(document) ?? 0);
      taken.set(document, n);
      this.send({ type: 'ack', document, n });
    }
  }

  #windowOf(id: string) {
    const window = this.windows.get(id) ?? { readings: [] };
    this.windows.set(id, window);
    if (this.windows.size > MOST_WINDOWS) this.windows.delete(this.windows.keys().next().value ?? '');
    return window;
  }

  #take(event: ReportedEvent): void {
    const { type, data, background = false } = event;
    const cause = rootCause((event.cause?.startsWith('load-') ? this.loadedBy : undefined) ?? event.cause ?? 'frame');
    if (type === 'reading.taken') {
      const { window, part, baseline: _baseline, ...reading } = data;
      this.#windowOf(window).readings[part] = reading;
      this.host.onReading(background, cause);
    } else if (type === 'page.checked') this.#windowOf(data.window).checkpoint = data;
    else if (type === 'page.left')
      this.host.onLeft(this, data.navigating && event.cause === latestAction()?.id ? event.cause : undefined);
    else if (type === 'action.started') this.onActionStarted?.(data);
    else if (!KEPT_BACK.test(type)) report({ type, data } as Report, background, cause);
  }
}
