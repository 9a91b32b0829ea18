import { readFileSync, statSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { EVALUATOR_VERSION, judgeRows } from '../verdicts/judge.ts';
import { checkpoint, click, questionFor, request } from '../verdicts/testing/rows.ts';
import { audit } from './audit.ts';
import { openDatabase, readDatabase } from './database.ts';
import { markDamaged, openOrReplace } from './recovery.ts';
import { trimLog, trimmedThrough } from './retention.ts';
import { openLog, scratchPath, ticks } from './testing/scratch-log.ts';

const column = (log, sql) => log.db.$client.prepare(sql).pluck().all();

function proveSave(log, document = 'd') {
  const question = questionFor({ net: { status: 200 } }, { since: log.head });
  const rows = [click(), ...request('POST', '/save', { status: 200, body: 'done' }), checkpoint()].map(
    (row, index) => ({ ...row, n: index + 1, at: 1 }),
  );
  const { verdict } = judgeRows(question, log.appendReported('s', document, rows));
  return log.record('s', {
    type: 'verdict.reached',
    data: { question, until: log.head, actions: [], evaluator: EVALUATOR_VERSION, verdict },
  }).seq;
}

it('takes each event of a document once, also after a restart', () => {
  const path = scratchPath();
  openLog(path).appendReported('s', 'd', ticks(1, 3));
  const log = openLog(path);
  log.appendReported('s', 'd', ticks(2, 5));
  log.appendReported('other', 'd', ticks(1, 1));
  expect(column(log, "select data ->> '$' from signals order by seq")).toEqual(['1', '2', '3', '4', '5', '1']);
});

it('rolls back the whole batch when a projection throws', () => {
  const log = openLog();
  const broken = { n: 2, at: 1, type: 'request.started', data: { id: 'r' } };
  expect(() => log.appendReported('s', 'd', [...ticks(1, 1), broken])).toThrow(/NOT NULL/);
  expect(log.head).toBe(0);
  expect(log.appendReported('s', 'd', ticks(1, 1))).toHaveLength(1);
});

it('loses nothing to a full disk: the batch is refused whole and taken later', () => {
  const log = openLog();
  log.db.$client.pragma(`max_page_count = ${Number(log.db.$client.pragma('page_count', { simple: true }))}`);
  expect(() => log.appendReported('s', 'd', ticks(1, 2000))).toThrow(/disk is full/);
  log.db.$client.pragma('max_page_count = 100000');
  expect(log.appendReported('s', 'd', ticks(1, 2000))).toHaveLength(2000);
});

it('reads across pages in both directions', () => {
  const log = openLog();
  log.appendReported('s', 'd', ticks(1, 4500));
  expect([...log.read({ session: 's', since: 100 })].map(({ seq }) => seq)).toEqual(ticks(101, 4500).map(({ n }) => n));
  expect([...log.readBack({ types: ['signal.emitted'], until: 500 })].map(({ seq }) => seq)).toEqual(
    ticks(1, 500)
      .map(({ n }) => n)
      .reverse(),
  );
});

it('audits clean, and names a verdict or a table that was altered', () => {
  const log = openLog();
  const seq = proveSave(log);
  expect(column(log, 'select response_body from requests')).toEqual(['done']);
  expect(audit(log.db)).toMatchObject({ verdicts: 1, differing: [], differingProjections: [] });
  log.db.$client.exec("update events set data = json_set(data, '$.status', 404) where type = 'request.ended'");
  expect(audit(log.db)).toMatchObject({
    differing: [{ seq, recorded: 'yes', recomputed: 'no' }],
    differingProjections: ['request_rows'],
  });
});

it('stays under its cap, drops the oldest first, and still audits clean', () => {
  const path = scratchPath();
  const log = openLog(path);
  const cap = 2 ** 21;
  proveSave(log, 'old');
  for (let round = 0; round < 60; round++) {
    log.appendReported('s', 'd', ticks(round * 500 + 1, round * 500 + 500, '.'.repeat(200)));
    trimLog(log, cap);
  }
  const latest = proveSave(log, 'new');
  log.db.$client.pragma('wal_checkpoint(truncate)');
  expect(statSync(path).size).toBeLessThan(cap);
  expect(trimmedThrough(log)).toBeGreaterThan(20_000);
  expect(column(log, 'select seq from verdicts')).toEqual([latest]);
  expect(audit(log.db)).toMatchObject({ differing: [], differingProjections: [] });
});

it("stays under its cap when replays alone would fill it, and keeps each flow's latest", () => {
  const path = scratchPath();
  const log = openLog(path);
  const cap = 2 ** 21;
  function replay(flow, covered) {
    const fileHashes = Array.from({ length: 300 }, (_, index) => [`src/file-${index}.ts`, covered.padEnd(40, '0')]);
    log.record('', { type: 'files.covered', data: { id: covered, fileHashes, localHashes: [], globs: [] } });
    const run = { id: covered, flow, flowHash: 'h', purpose: 'verify', outcome: 'passed', ms: 1, since: 0, covered };
    log.record('', { type: 'flow.replayed', data: run });
  }
  replay('seldom', 'once');
  for (let edit = 1; edit <= 300; edit++) {
    replay('often', `edit-${edit}`);
    trimLog(log, cap);
  }
  const latest = proveSave(log);
  trimLog(log, cap);
  log.db.$client.pragma('wal_checkpoint(truncate)');
  expect(statSync(path).size).toBeLessThan(cap);
  expect(column(log, 'select seq from verdicts')).toEqual([latest]);
  expect(column(log, 'select distinct run from run_files')).toEqual(
    expect.arrayContaining(['once', 'edit-296', 'edit-300']),
  );
  expect(audit(log.db)).toMatchObject({ differing: [], differingProjections: [] });
});

it.each([
  ['is not a database', (path) => writeFileSync(path, 'not a database, '.repeat(100))],
  ['showed damage in use', (path) => (openDatabase(path).$client.close(), markDamaged(path))],
])('sets aside a log that %s', (_name, spoil) => {
  const path = scratchPath();
  spoil(path);
  const spoiled = readFileSync(path);
  const { opened, notice } = openOrReplace(path, (db) =>
    db.$client.prepare('select count(*) from events').pluck().get(),
  );
  expect(opened).toBe(0);
  expect(readFileSync(/kept as (.*)\.$/.exec(notice)[1]).equals(spoiled)).toBe(true);
});

it('refuses a log from a newer version by name, and leaves it alone', () => {
  const path = scratchPath();
  openDatabase(path).$client.exec("insert into __drizzle_migrations (hash, created_at) values ('', 9e15)").close();
  const before = readFileSync(path);
  for (const open of [() => openOrReplace(path, () => {}), () => readDatabase(path)])
    expect(open).toThrow(`${path} was written by a newer version`);
  expect(readFileSync(path).equals(before)).toBe(true);
});

it("refuses to read another program's database", () => {
  const path = scratchPath();
  new Sqlite(path).exec('create table events (id)').close();
  expect(() => readDatabase(path)).toThrow(`${path} is not a Reticle log`);
});
