import { expect, test } from 'vitest';
import { openLog } from '../../store/testing/scratch-log.ts';
import { EVALUATOR_VERSION } from '../../verdicts/judge.ts';
import { flow } from './flows.ts';
import { overview } from './overview.ts';
import { verdict } from './verdict.ts';

const CLICK = { type: 'action.started', cause: 'a', data: { id: 'a', action: 'click', url: '/' } };
const CRASH = { type: 'error.uncaught', cause: 'a', data: { text: 'Boom' } };
const ticks = (count) =>
  Array.from({ length: count }, () => ({ type: 'signal.emitted', background: true, data: { name: 'tick' } }));

function startLog() {
  const log = openLog();
  const report = (...events) =>
    log.appendReported(
      's',
      'd',
      events.map((event) => ({ at: 1, ...event })),
    );
  function judged(verified, ...events) {
    const question = {
      window: 'w',
      mode: 'act',
      since: log.head,
      patient: true,
      claim: { kind: 'signal', name: 'saved' },
    };
    report(CLICK, ...events);
    const data = { question, until: log.head, actions: ['a'], evaluator: EVALUATOR_VERSION, verdict: { verified } };
    return log.record('s', { type: 'verdict.reached', data }).seq;
  }
  return { log, report, judged, source: { root: '', logs: [log], paths: [] } };
}

test('a crowded waterfall sheds background, keeps the fault, and says how much it left out', () => {
  const { judged, source } = startLog();
  const { entries, leftOut } = verdict.read({ seq: judged('no', ...ticks(1000), CRASH) }, source);
  expect([entries.length, leftOut]).toEqual([400, 602]);
  expect(entries.at(-1)).toMatchObject({ title: 'Boom', isBad: true, attribution: 'caused' });
});

test('parts are not judged from a window that was read only in part', () => {
  const { judged, source } = startLog();
  const { tree, noParts } = verdict.read({ seq: judged('yes', ...ticks(10_001)) }, source);
  expect([tree, noParts]).toEqual([undefined, expect.stringContaining('more than 10000 events')]);
});

test('a retracted verdict shows as it stands now, with the fault that came after its window', () => {
  const { log, report, judged, source } = startLog();
  const seq = judged('yes');
  report(CRASH);
  log.record('s', { type: 'verdict.retracted', data: { of: seq, verdict: { verified: 'no' } } });
  const shown = verdict.read({ seq }, source);
  expect(shown).toMatchObject({ isRetracted: true, verdict: { verified: 'no' } });
  expect(shown.entries.map(({ title }) => title)).toEqual(['click', 'Boom']);
});

test('only a failure that came before the proof counts as fixed', () => {
  const { judged, source } = startLog();
  for (const verified of ['no', 'yes', 'no']) judged(verified);
  const { verdicts, counts } = overview.read({}, source);
  expect(verdicts.map(({ isFixed }) => isFixed)).toEqual([false, false, true]);
  expect(counts).toEqual({ yes: 1, no: 2, unknown: 0 });
});

test('a failed run links to the verdict that was retracted, and not to its last', () => {
  const { log, judged, source } = startLog();
  const seq = judged('yes');
  judged('yes');
  log.record('s', { type: 'verdict.retracted', data: { of: seq, verdict: { verified: 'no' } } });
  const run = { id: 'r', flow: 'pay', flowHash: 'h', purpose: 'verify', outcome: 'failed', ms: 1, since: 0 };
  log.record('', { type: 'flow.replayed', data: { ...run, sessionId: 's', failure: { because: 'A late fault.' } } });
  expect(flow.read({ name: 'pay' }, source).run.verdict).toEqual({ seq, file: 0 });
});
