import type { Mock } from '../../schema/conditions.ts';
import type { Session } from '../bridge/session.ts';
import { locateFailure, type Failure } from '../bridge/source-locator.ts';
import { applyMocks } from '../browser/conditions.ts';
import type { Services } from '../daemon/services.ts';
import type { Trial } from '../flows/suite.ts';
import type { Evidence } from '../verdicts/evidence.ts';
import { gather } from '../verdicts/judge.ts';
import { changeOf, type Change } from './appearance.ts';
import { isInjected } from './writes.ts';

interface Look {
  /** The action step that came next. The last look has none. */
  step?: number;
  seq: number;
  lines: string[];
}

/** Looks at the page before each action of a replay and at its end, and can make one step's write fail. */
export class Witness {
  session: Session | undefined;
  /** The code that sent the failed write. Only an open page can give its source maps. */
  failure: Failure = {};
  #looks: Look[] = [];
  #unique = '';

  constructor(
    private readonly services: Services,
    private readonly fault?: { step: number; mock: Mock },
  ) {}

  readonly trial: Trial = {
    purpose: 'fault',
    onOpen: async ({ session }) => {
      this.session = session;
      this.#looks = [];
    },
    retarget: async ({ session }, _action, step, variables) => {
      this.#unique = String(variables.get('unique'));
      await this.#look(session, step);
      if (step === this.fault?.step) await applyMocks(this.services, session, [this.fault.mock, ...session.mocks]);
      return undefined;
    },
    onEnd: async ({ session }) => {
      await this.#look(session);
      const exchanges = this.fault && this.during(this.fault.step)?.evidence.exchanges.values();
      this.failure = await locateFailure(
        this.services.root,
        session,
        [...(exchanges ?? [])].find(isInjected)?.end?.stack,
      );
    },
  };

  get steps(): number[] {
    return this.#looks.flatMap(({ step }) => step ?? []);
  }

  /** What happened from a step's action until the next one. */
  during(step: number): { since: number; change: Change; evidence: Evidence } | undefined {
    const at = this.#looks.findIndex((look) => look.step === step);
    const [before, after] = [this.#looks[at], this.#looks[at + 1]];
    if (!before || !after) return undefined;
    const since = before.seq;
    const rows = this.services.log.read({ session: this.session?.id, since, until: after.seq });
    const evidence = gather({ mode: 'assert', window: '', since, patient: false }, rows);
    return { since, evidence, change: changeOf(before.lines, after.lines) };
  }

  async #look(session: Session, step?: number): Promise<void> {
    const { route, lines } = await session.send('outline', {});
    const plain = (line: string) =>
      line.replace(/^ *- | \(ref=\w+\)| \[focused\]|focused, |, focused/g, '').replaceAll(this.#unique, '{{unique}}');
    this.#looks.push({ step, seq: this.services.log.head, lines: [`route ${route}`, ...lines].map(plain) });
  }
}
