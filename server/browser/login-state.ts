// Cookies and storage to start a tab with. A saved state stays in the daemon's memory, and is never written or shown.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readText } from '../../adapters/json-file.ts';
import { isRecord, parseJson } from '../../schema/matching.ts';
import { UserError } from '../../schema/user-error.ts';
import type { Session } from '../bridge/session.ts';
import type { Services } from '../daemon/services.ts';
import { requirePage } from './pages.ts';
import type { StorageState } from './tabs.ts';

const saved = new Map<string, StorageState>();

export async function saveLoginState(services: Services, session: Session, name: string): Promise<void> {
  const page = await requirePage(services, session, 'Saving a login');
  saved.set(name, await page.context().storageState({ indexedDB: true }));
}

/** Takes the name of a saved state, the path of one of Playwright's files, or such a file's content. */
export function loginState({ root }: Services, given: string | object | undefined): StorageState {
  if (given === undefined) return undefined;
  if (typeof given === 'string' && saved.has(given)) return saved.get(given);
  if (typeof given === 'string' && !statSync(resolve(root, given), { throwIfNoEntry: false })?.isFile())
    throw new UserError('storageState is neither a saved name nor a file. Saved states end with the daemon.', {
      saved: [...saved.keys()],
    });
  // A parser's complaint would quote the file, which is full of secrets.
  const state = typeof given === 'string' ? parseJson(readText(resolve(root, given))) : given;
  if (isRecord(state) && (Array.isArray(state.cookies) || Array.isArray(state.origins))) return state as StorageState;
  throw new UserError('A storageState is JSON with "cookies" and "origins", as Playwright writes it.');
}
