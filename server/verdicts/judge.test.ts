import { describe, expect, it } from 'vitest';
import { judgeRows } from './judge.ts';
import { reconsider } from './late-faults.ts';
import {
  BACKGROUND,
  checkpoint,
  click,
  domChange,
  judgeClick,
  logged,
  numbered,
  OLD_CHAIN,
  questionFor,
  reading,
  request,
  row,
  signal,
} from './testing/rows.ts';

const SAVED = { signal: 'saved' };
const POSTED = { net: { urlContains: '/save', status: 200 } };
const NO_ERRORS = { console: { level: 'error', absent: true } };
const save = (end, stamp?, body?) => request('POST', '/save', end, stamp, body);
const [OK, FAILED] = [{ status: 200 }, { status: 500 }];

describe('faults', () => {
  it.each([
    ['a failed write', save(FAILED), 'no'],
    ['a network error on a write', save({ ok: false, error: 'Failed to fetch' }), 'no'],
    ['an error payload in a 200', save({ status: 200, ok: false, error: '["denied"]' }), 'no'],
    ['an uncaught error', [row('error.uncaught', { text: 'Error: boom' })], 'no'],
    [
      'a logged TypeError',
      [row('console.logged', { level: 'warn', text: 'TypeError: x', programmingError: true })],
      'no',
    ],
    ['a rejection that zone.js logs', [logged('error', 'Unhandled Promise rejection: bad ; Zone: <root>')], 'no'],
    ['a success with another body', [...save(FAILED, {}, 'a'), ...save(OK, {}, 'b')], 'no'],
    ['a success before the failure', [...save(OK), ...save(FAILED)], 'no'],
    ['a failed GraphQL mutation', save(FAILED, {}, '{"query":"mutation { save }"}'), 'no'],
    ['an unattributed failed write', save(FAILED, OLD_CHAIN), 'unknown'],
    ['a write with no answer', save(undefined), 'unknown'],
    ['a failed read', request('GET', '/save', FAILED), 'yes'],
    ['a successful retry', [...save(FAILED, {}, 'a'), ...save(OK, {}, 'a')], 'yes'],
    ['a cancelled write', save({ cancelled: true, ok: undefined }), 'yes'],
    ['a failed GraphQL query', save(FAILED, {}, '{"query":"query { items }"}'), 'yes'],
    ['failed analytics', request('POST', 'https://www.google-analytics.com/g/collect', FAILED), 'yes'],
    ['a failing background write', save(FAILED, BACKGROUND), 'yes'],
    ['a plain console error', [logged('error', 'deprecated')], 'yes'],
  ])('beside a true claim, %s', (_name, rows, verified) => {
    expect(judgeClick(SAVED, [signal('saved'), ...rows]).verdict.verified).toBe(verified);
  });

  it.each([
    ['the next turn of a poll', 'offset: 0', 'yes'],
    ['the next piece of an upload', 'offset: 1', 'unknown'],
  ])('after a success, a pending write that is %s', (_name, piece, verified) => {
    const [[first, answer], [next]] = [save(OK), save(undefined)];
    first.data.piece = 'offset: 0';
    next.data.piece = piece;
    expect(judgeClick(SAVED, [signal('saved'), first, answer, next]).verdict.verified).toBe(verified);
  });

  it('excuses a failure that the claim names, and only that one', () => {
    const claim = { net: { urlContains: '/save', status: 422 } };
    expect(judgeClick(claim, save({ status: 422 })).verdict.verified).toBe('yes');
    expect(judgeClick(claim, [...save({ status: 422 }), ...request('POST', '/audit', FAILED)]).verdict.verified).toBe(
      'no',
    );
    expect(judgeClick({ net: { urlContains: '/save' } }, save({ status: 422 })).verdict.verified).toBe('no');
  });

  it('excuses what the project ignores', () => {
    expect(
      judgeClick(SAVED, [signal('saved'), ...save(FAILED)], checkpoint(), { ignore: ['/save'] }).verdict.verified,
    ).toBe('yes');
  });

  it('names the control and the request', () => {
    expect(judgeClick(SAVED, save({ status: 500, body: 'disk full' })).verdict).toMatchObject({
      source: 'src/button.tsx:3',
      evidence: { method: 'POST', url: '/save', status: 500, body: 'disk full' },
    });
  });
});

describe('attribution', () => {
  it.each([
    ['caused', POSTED, save(OK), 'yes'],
    ['background', POSTED, [domChange(), ...save(OK, BACKGROUND)], 'no'],
    ['unattributed, after a change', POSTED, [domChange(), ...save(OK, OLD_CHAIN)], 'yes'],
    ['unattributed, after none', POSTED, save(OK, OLD_CHAIN), 'unknown'],
    [
      'unattributed, against an absence',
      { allOf: [SAVED, NO_ERRORS] },
      [signal('saved'), logged('error', 'x', OLD_CHAIN)],
      'unknown',
    ],
    [
      'unattributed, against a count',
      { net: { urlContains: '/save', count: 1 } },
      [...save(OK), ...save(OK, OLD_CHAIN)],
      'unknown',
    ],
  ])('%s', (_name, claim, rows, verified) => {
    expect(judgeClick(claim, rows).verdict.verified).toBe(verified);
  });

  it("does not take another agent's action in the same tab for its own", () => {
    const other = [
      row('action.started', { id: 'act-2', action: 'click', url: '' }, { cause: 'act-2' }),
      signal('saved', undefined, { cause: 'act-2' }),
    ];
    expect(judgeClick(SAVED, other, checkpoint(), { actions: ['act-1'] }).verdict.verified).toBe('unknown');
  });
});

describe('change', () => {
  const counts = (first, ...later) => [
    reading(0, { count: first, baseline: true }),
    ...later.map((count) => reading(0, { count })),
  ];
  it.each([
    ['text that appears', { text: 'Saved' }, counts(0, 1), 'yes'],
    ['text that appears briefly', { text: 'Saved' }, counts(0, 1, 0), 'yes'],
    ['text that was there', { text: 'Saved' }, counts(1), 'unknown'],
    ['text that was there and went', { text: 'Saved' }, counts(1, 0), 'no'],
    ['an absence that comes about', { text: 'Milk', absent: true }, counts(1, 0), 'yes'],
    ['an absence that was so', { text: 'Milk', absent: true }, counts(0), 'unknown'],
    ['an absence that is undone', { text: 'Milk', absent: true }, counts(1, 0, 1), 'no'],
    ['a tick that is rolled back', { element: { role: 'checkbox', state: 'checked' } }, counts(0, 1, 0), 'no'],
    ['an absent error alone', NO_ERRORS, [domChange()], 'unknown'],
    ['settling alone', { settled: true }, [domChange()], 'unknown'],
  ])('%s', (_name, claim, rows, verified) => {
    expect(judgeClick(claim, rows).verdict.verified).toBe(verified);
  });
});

describe('missing evidence', () => {
  const once = { signal: { name: 'saved', count: 1 } };

  it('gives unknown for a count over a gap', () => {
    expect(
      judgeClick(once, [signal('saved'), row('events.dropped', { count: 5, types: ['signal.emitted'] })]).reason,
    ).toBe('gap');
    expect(
      judgeClick(once, [signal('saved'), row('events.dropped', { count: 5, types: ['console.logged'] })]).verdict
        .verified,
    ).toBe('yes');
  });

  it('gives unknown for an absence in a window that retention has cut', () => {
    expect(
      judgeRows(questionFor(NO_ERRORS, { mode: 'assert', isTrimmed: true }), numbered([checkpoint()])).reason,
    ).toBe('gap');
  });

  it('gives unknown when a cut body could decide', () => {
    const claim = { net: { urlContains: '/save', bodyContains: 'done' } };
    expect(judgeClick(claim, save({ status: 200, body: '{"rows":["a","b…[cut 900]' })).verdict.verified).toBe(
      'unknown',
    );
  });

  it('is never yes on a page that does not compile', () => {
    const { verdict } = judgeClick(
      SAVED,
      [signal('saved')],
      checkpoint({ build: { state: 'failed', error: 'Unexpected token', source: 'src/a.ts:2' } }),
    );
    expect(verdict).toMatchObject({
      verified: 'unknown',
      failedAt: 'src/a.ts:2',
      evidence: { error: 'Unexpected token' },
    });
  });
});

describe('closing', () => {
  it('waits for a false claim only while something is live', () => {
    expect(judgeClick(SAVED, [], checkpoint({ idle: undefined })).isConclusive).toBe(false);
    expect(judgeClick(SAVED, []).isConclusive).toBe(true);
  });

  it("waits for the action's work though the claim is true", () => {
    expect(judgeClick(SAVED, [signal('saved')], checkpoint({ pending: [{ what: 'a timer' }] })).isConclusive).toBe(
      false,
    );
  });
});

describe('late faults', () => {
  const after = (...late) =>
    reconsider(
      questionFor(SAVED, { actions: ['act-1'] }),
      3,
      numbered([click(), signal('saved'), checkpoint(), ...late]),
    )?.verdict.verified;
  const nextAction = row('action.started', { id: 'act-2', action: 'click', url: '' }, { cause: 'act-2' });

  it("retracts on the action's own, however late", () => expect(after(nextAction, save(FAILED))).toBe('no'));
  it('lowers on an unattributed one before the next action', () =>
    expect(after(save(FAILED, OLD_CHAIN))).toBe('unknown'));
  it('stands on an unattributed one after it', () =>
    expect(after(nextAction, save(FAILED, OLD_CHAIN))).toBeUndefined());
  it('stands on a failure that was retried', () => expect(after(save(FAILED), save(OK))).toBeUndefined());
});
