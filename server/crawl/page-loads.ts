// What the driven browser sees of a page that never runs the SDK.
import type { Page, Request, Response } from 'playwright-core';
import { pathOf } from '../verdicts/requests.ts';

export interface PageLoad {
  method: string;
  /** Without its query, which may hold a secret. */
  url: string;
  status?: number;
  error?: string;
}

/** Follows the tab's page loads, redirects included, until `stop`. */
export function watchPageLoads(page: Page) {
  let latest: PageLoad | undefined;
  const note = (request: Request, outcome: Pick<PageLoad, 'status' | 'error'>) => {
    if (request.isNavigationRequest() && request.frame() === page.mainFrame())
      latest = { method: request.method(), url: pathOf(request.url()), ...outcome };
  };
  const onResponse = (response: Response) => note(response.request(), { status: response.status() });
  const onFailure = (request: Request) => {
    const error = request.failure()?.errorText;
    // Chromium also fails an error status with no body, and aborts a load that becomes a download.
    if (!/ABORTED|RESPONSE_CODE/.test(error ?? '')) note(request, { error });
  };
  page.on('response', onResponse).on('requestfailed', onFailure);
  return {
    /** The last load since the call before. */
    take(): PageLoad | undefined {
      const load = latest;
      latest = undefined;
      return load;
    },
    stop: () => void page.off('response', onResponse).off('requestfailed', onFailure),
  };
}

export const hasFailed = ({ status = 0, error }: PageLoad): boolean => status >= 400 || error !== undefined;
