import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { watchSource } from './source-watcher.ts';

it('hears of an edit in a folder that has taken the place of another', async () => {
  const root = mkdtempSync(join(tmpdir(), 'reticle-'));
  const folder = join(root, 'app/shop');
  mkdirSync(folder, { recursive: true });
  const onEdit = vi.fn();
  const stop = watchSource(root, onEdit);
  onTestFinished(() => {
    stop();
    rmSync(root, { recursive: true });
  });

  renameSync(join(root, 'app'), join(root, '.old'));
  mkdirSync(folder, { recursive: true });
  const edit = () => {
    writeFileSync(join(folder, 'page.tsx'), '');
    expect(onEdit).toHaveBeenCalled();
  };
  await vi.waitFor(edit, 10_000);
});
