import { and, desc, eq, gt, inArray, isNotNull, lte, min, notExists, notInArray, sql, type SQL } from 'drizzle-orm';
import type { EventType } from '../../schema/events.ts';
import { coveredSets, deliveries, events, runs } from '../../schema/tables.ts';
import type { Db } from './database.ts';
import { PROJECT, type EventLog } from './event-log.ts';
import { projections } from './projections/index.ts';

const RUN_TYPES: EventType[] = ['flow.replayed', 'files.covered'];
/** Events that stand alone, and outlive the range around them. */
const KEPT_TYPES: EventType[] = [
  ...RUN_TYPES,
  'feedback.given',
  'flow.saved',
  'flow.deleted',
  'mark.added',
  'mark.resolved',
  'baseline.saved',
];

const MOST_EVENTS_A_STEP = 5000;
/** Trimming starts below the cap, to leave room for the write-ahead log and the next batches. */
const START_AT = 0.85;
/** The file keeps its free pages for new events up to this share of the cap. */
const SHRINK_AT = 0.89;
/** The share of the cap that runs may take. Each can list every file of a repository. */
const SHARE_OF_RUNS = 0.25;
/** More than the gate needs to call a flaky flow proved. */
const LATEST_RUNS_KEPT = 5;
/** How far behind the trimmed range a document's last event number is still remembered. */
const DELIVERIES_KEPT = 50_000;

/** The position through which events have been dropped. */
export const trimmedThrough = (log: Pick<EventLog, 'latest'>): number =>
  log.latest(PROJECT, 'log.trimmed')[0]?.data.through ?? 0;

/** Drops the oldest ranges, with their projection rows, until the log is well under its cap. */
export function trimLog(log: EventLog, maxBytes: number): void {
  const { db } = log;
  const pragma = (name: string) => Number(db.$client.pragma(name, { simple: true }));
  const isOver = () => (pragma('page_count') - pragma('freelist_count')) * pragma('page_size') > maxBytes * START_AT;
  if (!isOver()) return;

  db.$client.transaction(() => {
    while (bytesOfRuns(db) > maxBytes * SHARE_OF_RUNS) if (!dropOlderRuns(db)) break;
    const { head } = log;
    let through = trimmedThrough(log);
    while (through < head && isOver()) through = dropRangeAfter(db, through, head);
    db.delete(deliveries)
      .where(lte(deliveries.seq, through - DELIVERIES_KEPT))
      .run();
    log.record(PROJECT, { type: 'log.trimmed', data: { through } });
  })();
  if (pragma('page_count') * pragma('page_size') > maxBytes * SHRINK_AT) db.$client.pragma('incremental_vacuum');
}

/** Drops at most an eighth of the events after `since`, and returns the position through which it went. */
function dropRangeAfter(db: Db, since: number, head: number): number {
  const next = db
    .select({ seq: min(events.seq) })
    .from(events)
    .where(gt(events.seq, since));
  const first = next.get()?.seq ?? head;
  const through = first + Math.min(MOST_EVENTS_A_STEP, Math.floor((head - first) / 8));
  const isInRange = (table: (typeof projections)[number]['table']) =>
    and(gt(table.seq, since), lte(table.seq, through));
  // The plus sign keeps SQLite on the range of positions, and off the index of types.
  db.delete(events)
    .where(and(isInRange(events), notInArray(sql`+${events.type}`, KEPT_TYPES)))
    .run();
  for (const { table } of projections) {
    const itsEvent = db.select({ seq: events.seq }).from(events).where(eq(events.seq, table.seq));
    db.delete(table)
      .where(and(isInRange(table), notExists(itsEvent)))
      .run();
  }
  return through;
}

function bytesOfRuns(db: Db): number {
  const bytes = sql<number>`total(octet_length(${events.data}))`;
  return db.select({ bytes }).from(events).where(inArray(events.type, RUN_TYPES)).get()?.bytes ?? 0;
}

/** Drops the older half of the runs, but for each flow's latest. Returns whether there was any to drop. */
function dropOlderRuns(db: Db): boolean {
  const age = sql<number>`row_number() over (partition by ${runs.flow}, ${runs.purpose} order by ${desc(runs.seq)})`;
  const all = db.select({ seq: runs.seq, age }).from(runs).orderBy(runs.seq).all();
  const spare = all.filter((run) => run.age > LATEST_RUNS_KEPT);
  const older = JSON.stringify(spare.slice(0, Math.ceil(spare.length / 2)).map(({ seq }) => seq));
  dropRows(db, runs, sql`${runs.seq} in (select value from json_each(${older}))`);
  const inUse = db.select({ id: runs.covered }).from(runs).where(isNotNull(runs.covered));
  dropRows(db, coveredSets, notInArray(coveredSets.id, inUse));
  return spare.length > 0;
}

/** Drops rows of a projection together with their events. */
function dropRows(db: Db, table: typeof runs | typeof coveredSets, which: SQL): void {
  db.delete(events)
    .where(inArray(events.seq, db.select({ seq: table.seq }).from(table).where(which)))
    .run();
  db.delete(table).where(which).run();
}
