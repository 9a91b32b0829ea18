import { EventEmitter, once } from 'node:events';
import { isNull } from 'drizzle-orm';
import { LIMITS } from '../../schema/constants.ts';
import { sessions as sessionRows } from '../../schema/tables.ts';
import { UserError } from '../../schema/user-error.ts';
import type { Hello, SessionKind } from '../../schema/wire.ts';
import type { EventLog } from '../store/event-log.ts';
import { openerOf, sessionIdOf } from './session-id.ts';
import { Session, type Peer } from './session.ts';

/** How long a session that lost its socket is kept, and how long a call waits for one to appear. */
const KEEP_MS = 15_000;
const APPEAR_MS = 3000;

export const summaryOf = ({ id, kind, status: { url, title, throttled } }: Session) => ({
  sessionId: id,
  url,
  title,
  kind: kind === 'page' ? undefined : kind,
  throttled: throttled || undefined,
});

export class Sessions extends EventEmitter<{ change: []; agentLeft: [agent: string] }> {
  readonly #all = new Map<string, Session>();
  readonly #absences = new Map<Session, { timer: NodeJS.Timeout; expectedUntil: number }>();
  readonly #owners = new Map<string, string>();
  /** The driven tab that each popup was opened from. */
  readonly #openers = new WeakMap<Session, string>();

  constructor(private readonly log: EventLog) {
    super();
    this.setMaxListeners(0);
    // These were open when the last daemon died, and their pages are dialling again.
    for (const { id, kind, url, title } of log.db
      .select()
      .from(sessionRows)
      .where(isNull(sessionRows.closedAt))
      .all()) {
      const session = new Session(id, kind as SessionKind, { url, title, throttled: false, focused: false });
      this.#all.set(id, session);
      this.#markAbsent(session, 1500);
    }
  }

  get(id: string): Session | undefined {
    return this.#all.get(id);
  }

  /** Tabs and programs. A backend is evidence and no subject, so it is never picked and keeps no daemon awake. */
  get connected(): Session[] {
    return [...this.#all.values()].filter(({ isConnected, kind }) => isConnected && kind !== 'backend');
  }

  get backends(): Session[] {
    return [...this.#all.values()].filter(({ isConnected, kind }) => isConnected && kind === 'backend');
  }

  /** Keeps a session, which need not have connected yet, from calls that name none. Only its owner's go to it. */
  reserve(id: string, owner: string | undefined): void {
    if (owner === undefined) this.#owners.delete(id);
    else this.#owners.set(id, owner);
  }

  ownerOf(id: string): string | undefined {
    return this.#owners.get(id);
  }

  attach(peer: Peer, hello: Hello): Session {
    const id = sessionIdOf(hello.key);
    if (!this.#all.has(id) && this.connected.length + this.backends.length >= LIMITS.sessions)
      throw new UserError(`At most ${LIMITS.sessions} sessions may be connected.`);
    const session = this.#all.get(id) ?? new Session(id, hello.kind, hello.status);
    this.log.record(id, {
      type: 'session.opened',
      data: { kind: hello.kind, url: hello.status.url, title: hello.status.title },
    });
    this.#all.set(id, session);
    const opener = openerOf(hello.key);
    if (opener) this.#openers.set(session, opener);
    clearTimeout(this.#absences.get(session)?.timer);
    this.#absences.delete(session);
    session.attach(peer, hello);
    this.emit('change');
    return session;
  }

  /** `expectedMs` is how long calls should wait for it: a page that is navigating will be back, and a closed tab will not. */
  detach(session: Session, peer: Peer, expectedMs: number): void {
    if (session.detach(peer)) this.#markAbsent(session, expectedMs);
  }

  /** Forgets a session that is known to be gone for good. */
  end(session: Session): void {
    clearTimeout(this.#absences.get(session)?.timer);
    this.#absences.delete(session);
    if (!this.#all.delete(session.id)) return;
    session.end();
    if (this.log.db.$client.open) this.log.record(session.id, { type: 'session.closed', data: {} });
    this.emit('change');
  }

  /** Forgets a driven tab that has closed, and its popups. */
  endTab(id: string): void {
    for (const session of this.#all.values())
      if (session.id === id || this.#openers.get(session) === id) this.end(session);
  }

  #markAbsent(session: Session, expectedMs: number): void {
    const timer = setTimeout(() => this.end(session), KEEP_MS).unref();
    this.#absences.set(session, { timer, expectedUntil: Date.now() + expectedMs });
    this.emit('change');
  }

  /** Waits until `find` gives something, or the time is up. */
  async waitFor<T>(find: () => T | undefined, waitMs: number): Promise<T | undefined> {
    const deadline = Date.now() + waitMs;
    let found = find();
    while (found === undefined && Date.now() < deadline) {
      await once(this, 'change', { signal: AbortSignal.timeout(Math.min(100, waitMs)) }).catch(() => {});
      found = find();
    }
    return found;
  }

  /** The agent if it holds a lease, connected or not: its calls must not fall to a shared tab then. */
  holderOf(agent: string | undefined): string | undefined {
    return [...this.#owners.values()].find((owner) => owner === agent);
  }

  /** The sessions that an agent can drive, once those on their way back have arrived: its own, or else the shared ones. */
  async subjects(waitMs = 0, agent?: string): Promise<Session[]> {
    const owner = this.holderOf(agent);
    const isLeasedPopup = (session: Session) => this.#owners.has(this.#openers.get(session) ?? '');
    const isSubject = (session: Session) =>
      session.kind !== 'backend' && this.ownerOf(session.id) === owner && !isLeasedPopup(session);
    const drivable = () => this.connected.filter(isSubject);
    const isAnyExpected = () =>
      [...this.#absences].some(([session, { expectedUntil }]) => isSubject(session) && expectedUntil > Date.now());
    await this.waitFor(() => !isAnyExpected() || undefined, APPEAR_MS);
    await this.waitFor(() => drivable()[0], waitMs);
    return drivable();
  }

  /** The named session, or the only one. With neither, the error says what to send instead. */
  async require(id: string | undefined, whyNone: () => Promise<string>, agent?: string): Promise<Session> {
    if (id !== undefined) {
      const named = await this.waitFor(
        () => (this.get(id)?.isConnected ? this.get(id) : undefined),
        this.#all.has(id) ? APPEAR_MS * 2 : 0,
      );
      if (named) return named;
      throw new UserError('That session is not connected. Send the sessionId of one that is.', {
        sessions: this.connected.map(summaryOf),
      });
    }
    const subjects = await this.subjects(APPEAR_MS, agent);
    const [only] = subjects;
    if (subjects.length > 1)
      throw new UserError('Several sessions are connected. Send the sessionId of one.', {
        sessions: subjects.map(summaryOf),
      });
    if (!only) throw new UserError(await whyNone());
    return only;
  }
}
