import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { openLog } from '../store/testing/scratch-log.ts';
import { EVALUATOR_VERSION } from './judge.ts';
import { Retractions } from './retractions.ts';

it('ends a review only once an earlier one has logged its retraction', async () => {
  const log = openLog();
  const retractions = new Retractions(log, () => nextTurn({}));
  const report = (type, data) => log.appendReported('s', 'd', [{ at: 1, cause: 'a', type, data }]);
  report('action.started', { id: 'a', action: 'click', url: '/' });
  const question = { window: 'w', mode: 'act', since: 0, patient: true, claim: { kind: 'signal', name: 'saved' } };
  const data = { question, until: log.head, actions: ['a'], evaluator: EVALUATOR_VERSION };
  log.record('s', { type: 'verdict.reached', data: { ...data, verdict: { verified: 'yes' } } });
  report('error.uncaught', { text: 'Boom' });

  void retractions.review();
  await retractions.review();
  expect(log.latest('s', 'verdict.retracted')).toHaveLength(1);
});
