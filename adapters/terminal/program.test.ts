import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Program } from './program.ts';

const PATIENT = { timeout: 20_000, interval: 5 };

async function start(command) {
  const root = mkdtempSync(join(tmpdir(), 'reticle-program-'));
  const program = await Program.start({ root, command });
  onTestFinished(() => {
    program.kill();
    rmSync(root, { recursive: true });
  });
  return { program, isDone: () => existsSync(join(root, 'done')) };
}

/** Keeps the event loop from turning, as a busy machine does. */
function stallUntil(condition) {
  const deadline = Date.now() + PATIENT.timeout;
  while (!condition()) if (Date.now() > deadline) throw new Error('The program did not get there.');
}

describe.runIf(process.platform === 'linux')('a program on a busy machine', () => {
  test('keeps all that it printed before it exited, with characters that a read splits', async () => {
    const { program, isDone } = await start('yes 日本語 | head -n 700; echo The end; exec >&- 2>&- <&-; touch done');
    stallUntil(isDone);
    await once(program, 'exit');
    expect(program.screen.history).toBe(`${'日本語\n'.repeat(700)}The end`);
  });

  test('is not at rest while its answer is unread', async () => {
    const { program, isDone } = await start('printf "> "; read -r line; echo Failed; : > done; read -r line');
    await expect.poll(() => program.screen.prompt === '> ' && program.work() === undefined, PATIENT).toBe(true);
    program.write('go\r');
    stallUntil(() => isDone() && program.quietMs > 250);
    expect(program.work()).toBeDefined();
    await expect.poll(() => program.work(), PATIENT).toBeUndefined();
    expect(program.screen.text).toContain('Failed');
  });

  test('is not at rest while it is paused', async () => {
    const { program } = await start('printf "> "; kill -STOP $$');
    await expect.poll(() => program.screen.prompt === '> ' && program.quietMs > 250, PATIENT).toBe(true);
    expect(program.work()).toBe('the program is running');
  });

  test('is at rest beside a job that it has suspended', async () => {
    const { program } = await start(`set -m; sh -c 'kill -STOP $$'; printf "> "; read -r line`);
    await expect.poll(() => program.screen.prompt === '> ' && program.work() === undefined, PATIENT).toBe(true);
  });
});
