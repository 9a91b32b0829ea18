// Archive a todo and verify it, in the packaged Tauri example. It needs Rust and what `.ci/packages` installs.
import assert from 'node:assert/strict';
import { addTodo, click, startDesktopRig } from '../desktop/testing/desktop-rig.ts';
import { tauri } from '../desktop/testing/shells.ts';
import { median, timed, tokensOf, type Benchmark } from './measure.ts';

const RUNS = 15;

const benchmark: Benchmark = async (report) => {
  const rig = await startDesktopRig(tauri);
  try {
    const { call } = await rig.open();
    const [overheads, tokens]: [number[], number[]] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      const title = `Errand ${run}.`;
      await call('act_and_wait', { steps: addTodo(title), until: { kind: 'signal', name: 'todo:added' } });
      const task = { ...click('Archive', title), until: { kind: 'text', contains: `Archived ${title}` } };
      let verdict = { verified: '', evidence: { url: '' }, since: 0 };
      const ms = await timed(async () => (verdict = await call('act_and_wait', task)));
      assert.deepEqual([verdict.verified, verdict.evidence.url], ['no', 'ipc://archive_todo']);
      const { calls } = await call('network', { since: verdict.since });
      overheads.push(ms - calls[0].ms);
      tokens.push(tokensOf(task) + tokensOf(verdict));
    }
    report({ name: 'Archive and verify, beyond the IPC call', value: median(overheads), unit: 'ms', most: 50 });
    report({ name: 'The same, the first time in a window', value: overheads[0] ?? NaN, unit: 'ms' });
    report({ name: 'Archive and verify, call and reply', value: median(tokens), unit: 'tokens', most: 175 });
  } finally {
    await rig.stop();
  }
};

export default benchmark;
