import { expect, it } from 'vitest';
import { openLog } from '../store/testing/scratch-log.ts';
import { sliceOf } from './slice.ts';

const HOME = 'http://localhost:5173/';
const DONE = { kind: 'signal', name: 'done' };

function startSession() {
  const log = openLog();
  const act = (data, agoMs = 0) =>
    log.appendReported('s', 'd', [
      { at: Date.now() - agoMs, type: 'action.started', data: { id: `a${log.head}`, url: HOME, ...data } },
    ]);
  const steps = () => sliceOf(log, { session: 's', since: 0 }).entries.map(({ step }) => step);
  return { log, act, steps };
}

it.each([
  [true, expect.toSatisfy((ms) => ms >= 40_000)],
  [false, undefined],
])('gives an assert the time that it took, if it was sent with a timeout: %s', (patient, timeoutMs) => {
  const { log, act, steps } = startSession();
  act({ action: 'click' }, 20_000);
  const question = { window: 'w', mode: 'assert', since: 0, patient, claim: DONE };
  const data = { question, until: log.head, actions: [], evaluator: 1, verdict: { verified: 'yes' } };
  log.record('s', { type: 'verdict.reached', data });
  expect(steps()[1]).toEqual({ assert: DONE, timeoutMs });
});

it('keeps a claim that was annotated before the first action', () => {
  const { log, act, steps } = startSession();
  log.record('s', { type: 'recording.annotated', data: { claim: DONE } });
  act({ action: 'click' });
  expect(steps()).toEqual([{ assert: DONE }, { action: 'click' }]);
});

it('refuses steps that go to another origin', () => {
  const { act, steps } = startSession();
  act({ action: 'click' });
  act({ action: 'navigate', to: 'http://localhost:5174/admin' });
  expect(steps).toThrow('A flow stays on one origin');
});
