import { and, eq, sql } from 'drizzle-orm';
import type { EventBody, EventType, ReportedEvent, StoredEvent } from '../../schema/events.ts';
import { deliveries, events } from '../../schema/tables.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { Db } from './database.ts';
import { LogReader } from './log-reader.ts';
import { prepareProjections } from './projections/index.ts';
import { placeholders } from './projections/projection.ts';

/** The session of events that belong to the project as a whole. */
export const PROJECT = '';

type NewEvent = EventBody & Partial<Pick<ReportedEvent, 'n' | 'cause' | 'background'>> & { at: number };
type Listener = (appended: StoredEvent[]) => void;

/** Returns the transaction that stores a batch, without its repeats, and folds it into the projections. */
function prepareAppend(db: Db, redactor: Redactor) {
  const project = prepareProjections(db);
  const insert = db
    .insert(events)
    .values(placeholders('session', 'document', 'n', 'at', 'type', 'cause', 'background', 'data'))
    .prepare();
  const isDocument = and(
    eq(deliveries.session, sql.placeholder('session')),
    eq(deliveries.document, sql.placeholder('document')),
  );
  const delivered = db.select({ n: deliveries.n }).from(deliveries).where(isDocument).prepare();
  const markDelivered = db
    .insert(deliveries)
    .values(placeholders('session', 'document', 'n', 'seq'))
    .onConflictDoUpdate({ target: [deliveries.session, deliveries.document], set: placeholders('n', 'seq') })
    .prepare();

  return db.$client.transaction((session: string, document: string | undefined, batch: NewEvent[]) => {
    const stored: StoredEvent[] = [];
    let last = document === undefined ? 0 : (delivered.get({ session, document })?.n ?? 0);
    for (const { n, at, type, cause, background, data: raw } of batch) {
      if (n !== undefined && n <= last) continue;
      last = n ?? last;
      const data = redactor.redact(raw);
      const row = {
        session,
        document,
        n,
        at,
        type,
        cause,
        background: background ? 1 : 0,
        data: JSON.stringify(data),
      };
      const event = {
        seq: Number(insert.run(row).lastInsertRowid),
        session,
        at,
        type,
        cause,
        background,
        data,
      } as StoredEvent;
      project(event);
      stored.push(event);
    }
    if (document !== undefined && stored.length > 0)
      markDelivered.run({ session, document, n: last, seq: stored.at(-1)?.seq });
    return stored;
  });
}

/** The only way into the log: secrets are replaced, then a batch and its projections commit together. */
export class EventLog extends LogReader {
  /** Why the latest append failed, if it did. */
  failure: unknown;
  readonly #listeners = new Set<Listener>();
  readonly #transaction: ReturnType<typeof prepareAppend>;

  constructor(db: Db, redactor: Redactor) {
    super(db);
    this.#transaction = prepareAppend(db, redactor);
  }

  /** Appends what a subject has reported. Events that are in the log already are passed over. */
  appendReported(session: string, document: string, batch: ReportedEvent[]): StoredEvent[] {
    return this.#append(session, document, batch);
  }

  /** Appends one of the daemon's own events. */
  record<Type extends EventType>(
    session: string,
    event: EventBody<Type>,
    stamp?: Pick<NewEvent, 'cause' | 'background'>,
  ): StoredEvent<Type> {
    return this.#append(session, undefined, [
      { ...(event as EventBody), ...stamp, at: Date.now() },
    ])[0] as StoredEvent<Type>;
  }

  /** Calls `listener` after each commit. A batch is of one session. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #append(session: string, document: string | undefined, batch: NewEvent[]): StoredEvent[] {
    let stored: StoredEvent[];
    try {
      stored = this.#transaction.immediate(session, document, batch);
    } catch (error) {
      this.failure = error;
      throw error;
    }
    if (stored.length === 0) return stored;
    this.failure = undefined;
    for (const listener of this.#listeners) listener(stored);
    return stored;
  }
}
