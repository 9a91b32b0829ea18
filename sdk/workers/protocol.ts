// Control messages travel on the worker's own channel, so that they stay in order with the app's. Each side swallows them.
import type { Mock } from '../../schema/conditions.ts';
import { isRecord } from '../../schema/matching.ts';
import { rootCause, type Cause, type Chain } from '../cause/cause.ts';
import type { ConnectOptions } from '../hub.ts';
import type { Report } from '../report.ts';

export interface SentCause extends Omit<Cause, 'chain' | 'sharedUntil'> {
  id: string;
  isAction: boolean;
}

export interface Control {
  /** With `event`, its cause; alone, the cause of the app's next message. */
  cause?: SentCause;
  mocks?: Mock[];
  event?: Report;
  like?: string | boolean;
  /** The worker's unfinished work, once it has received that many of the app's messages. */
  status?: {
    received: number;
    work: { what: string; request?: string; cause: SentCause }[];
    isClosing?: boolean;
    /** It has started a worker that runs without the prelude. */
    hasUnseen: boolean;
  };
}

/** What a worker is told in the fragment of its URL. */
export interface Briefing {
  /** Names the link between the worker and its creator. */
  link: string;
  cause: SentCause;
  mocks: Mock[];
  /** For the workers that it starts in turn. */
  options: WorkerWrapping;
}

export type WorkerWrapping = Pick<ConnectOptions, 'assets' | 'wrapsWorkers'>;

export const BRIEFING_FRAGMENT = '#reticle=';

export const wrapControl = (control: Control): unknown => ({ __reticle: control });
export const controlIn = ({ data }: MessageEvent<unknown>): Control | undefined =>
  isRecord(data) ? (data.__reticle as Control | undefined) : undefined;

/** Messages that a worker's creator posts before it has heard from the prelude come with no cause. Both sides know them by number. */
export const earlyChainId = (link: string, index: number): string => `early-${link}-${index}`;

/** Keeps the chains that have crossed, so that one id always means one chain. */
export class CauseBridge {
  readonly #chains = new Map<string, Chain>();
  readonly #aliases = new Map<string, Chain>();

  pack({ chain, delayMs, sharedUntil: _onThisClock, ...rest }: Cause): SentCause {
    this.#keep(chain);
    return { ...rest, id: chain.id, isAction: chain.isAction, delayMs: Math.min(delayMs, 1e9) };
  }

  unpack({ id, isAction, ...rest }: SentCause): Cause {
    return {
      ...rest,
      chain: this.#keep(this.#aliases.get(id) ?? this.#chains.get(id) ?? rootCause(id, isAction).chain),
    };
  }

  alias(id: string, chain: Chain): void {
    this.#aliases.set(id, chain);
  }

  #keep(chain: Chain): Chain {
    this.#chains.delete(chain.id);
    this.#chains.set(chain.id, chain);
    if (this.#chains.size > 100) this.#chains.delete(this.#chains.keys().next().value ?? '');
    return chain;
  }
}
