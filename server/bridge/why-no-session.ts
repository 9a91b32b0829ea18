import { sessions } from '../../schema/tables.ts';
import { messageOf } from '../../schema/user-error.ts';
import { strandedTab } from '../browser/tabs.ts';
import type { Services } from '../daemon/services.ts';
import { diagnose, relayRefusal } from '../setup/diagnosis.ts';

/** An agent is waiting, and a page that is slow to compile says nothing about the wiring. */
const PAGE_LIMIT_MS = 1500;

export async function whyNoSession(services: Services, agent?: string): Promise<string> {
  const { refusals, root, log } = services;
  if (strandedTab(services, undefined, agent))
    return 'The driven tab shows a page that did not load or does not run the SDK. Call reticle_navigate with a URL of the app.';
  try {
    const refusal = refusals.recent ?? relayRefusal(root);
    const { problem, url } = refusal ? { problem: refusal } : await diagnose(root, { timeoutMs: PAGE_LIMIT_MS });
    if (problem) return problem;
    const hadTab = log.db.select({ id: sessions.id }).from(sessions).limit(1).get() !== undefined;
    const state = hadTab ? 'its tab has closed' : 'no page has dialled yet';
    return `The app is at ${url}, but ${state}. Call reticle_navigate with that URL to open a tab.`;
  } catch (error) {
    return `No tab is connected, and the project cannot be read: ${messageOf(error)}`;
  }
}
