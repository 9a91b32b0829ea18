import { intercept, type Interception, type MockAnswer } from '../network/mocks.ts';
import { jsonOrText } from '../values.ts';

export const interceptIpc = (channel: string): Interception | undefined => intercept('ipc', `ipc://${channel}`);

/** IPC has no status: a mock's failing one, or `abort`, becomes the call's error. */
export function ipcResultOf({ status, body }: MockAnswer): { failed: boolean; value: unknown } {
  const failed = status === 0 || status >= 400;
  const value = jsonOrText(body);
  return { failed, value: failed && body === '{}' ? 'Mocked failure' : value };
}
