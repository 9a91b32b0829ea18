import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { eventually } from '../testing/rig.ts';
import { commonCases, diagnose, shows } from './testing/common-cases.ts';
import { click, startDesktopRig, type App, type DesktopRig } from './testing/desktop-rig.ts';
import { bundlePreload, electron, electronDouble, hasElectron } from './testing/shells.ts';

describe.for([
  { name: 'the double of Electron', shell: electronDouble, isThere: true },
  { name: 'Electron, where `npx install-electron` has fetched it', shell: electron, isThere: hasElectron },
])('in $name', ({ shell, isThere }) => {
  describe.skipIf(!isThere)('runs the example', () => {
    let rig: DesktopRig;
    let app: App;
    beforeAll(async () => {
      rig = await startDesktopRig(shell);
      app = await rig.open();
    });
    afterAll(() => rig?.stop());

    commonCases(
      () => ({ rig, app }),
      (verb) => `ipc://todos:${verb}`,
    );

    test('passes a cyclic argument through', async () => {
      expect((await diagnose(app, 'Echo a cycle', shows('Cycle intact'))).verified).toBe('yes');
    });

    test('gives sendSync a status and its answer', async () => {
      const verdict = await diagnose(app, 'Count at once', {
        allOf: [{ kind: 'net', urlContains: 'ipc://todos:count', status: 200, bodyContains: '4' }, shows('4 todos')],
      });
      expect(verdict.verified).toBe('yes');
    });

    test('gives send no status, so that its outcome cannot be claimed', async () => {
      const sent = { kind: 'net', urlContains: 'ipc://note' };
      const verdict = await diagnose(app, 'Send a note', sent);
      expect([verdict.verified, verdict.evidence]).toEqual(['yes', { method: 'ipc', url: 'ipc://note', oneWay: true }]);
      expect((await app.call('assert', { predicate: { ...sent, status: 200 } })).verified).toBe('unknown');
      await eventually(() => app.output().includes('note: hello'));
    });

    test('refuses a full page, and saves no baseline', async () => {
      const refusal = { ok: false, reason: 'full-page-unsupported' };
      expect(await app.call('screenshot', { name: 'tall', fullPage: true })).toMatchObject(refusal);
      expect(existsSync(join(rig.project.root, '.reticle/visual/tall.png'))).toBe(false);
    });

    const preload = () => rig.project.read('electron/preload.cjs');

    test('declares a missing preload, and names the line', async () => {
      rig.project.write('electron/bare.cjs', preload().replace("require('reticle/electron/preload');", ''));
      await bundlePreload(rig.project, 'electron/bare.cjs');
      const bare = await rig.open();
      const until = { kind: 'net', urlContains: 'ipc://todos:archive', count: 0 };
      expect(await bare.call('act_and_wait', { ...click('Archive', 'Water'), until })).toMatchObject({
        verified: 'unknown',
        coverage: { status: 'partial', unseen: [expect.stringContaining("require('reticle/electron/preload')")] },
      });
      await bare.quit();
    });

    test('says in the terminal that a sandboxed preload must be bundled', async () => {
      rig.project.write('dist/preload.cjs', preload());
      const unbundled = rig.launch();
      await expect.poll(unbundled.output, { timeout: 30_000 }).toContain('Bundle your preload');
      await unbundled.quit();
    });
  });
});
