import { isLoopbackOrigin } from '../../adapters/admission.ts';
import { readConfig } from '../../adapters/config.ts';
import { runningDaemon } from '../../adapters/daemon-client.ts';
import { DEFAULT_PORT } from '../../schema/constants.ts';
import { UserError } from '../../schema/user-error.ts';
import type { App } from './app.ts';
import { policyProblem } from './content-policy.ts';

const SDK_TAG =
  /<script\b[^>]*\bsrc=["']?([^"'\s>]*(?:@reticle\/page|localhost:\d+\/sdk|127\.0\.0\.1:\d+\/sdk)\.js)[^>]*>/i;
const POLICY_TAG = /<meta\b(?=[^>]*http-equiv=["']?content-security-policy["'\s>])[^>]*\bcontent="([^"]*)"/gi;
const COMMENT = /<!--[^]*?(-->|$)/g;
/** As templates and React write a policy's quotes. */
const ESCAPED_QUOTE = /&(#0*39|#x27|apos);/gi;

async function load(url: URL, timeoutMs: number) {
  const init = { headers: { accept: 'text/html', 'sec-fetch-dest': 'document' }, redirect: 'manual' } as const;
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });
  return { response, html: (await response.text()).replace(COMMENT, '') };
}

/** Each policy, with the place in the page from which it holds. */
function policiesOf({ headers }: Response, html: string): { policy: string; from: number }[] {
  const fromHeaders = headers.get('content-security-policy')?.split(',') ?? [];
  return [
    ...fromHeaders.map((policy) => ({ policy, from: -1 })),
    ...[...html.matchAll(POLICY_TAG)].map((tag) => ({ policy: tag[1]!.replace(ESCAPED_QUOTE, "'"), from: tag.index })),
  ];
}

function missingTag({ bundler }: App, page: URL, html: string, port: number): string | undefined {
  if (bundler === 'webpack') return undefined;
  if (bundler === 'none') {
    return `The page at ${page.href} does not load the SDK. Put <script src="http://localhost:${port}/sdk.js"></script> first in its <head>.`;
  }
  return /@vite\/client|hmr-client|react-refresh|next-devtools|__sveltekit_dev/.test(html)
    ? `The dev server at ${page.origin} does not add the SDK. Restart it. With inject: false, call reticle.connect() yourself.`
    : `The page at ${page.href} is a production build, which holds no SDK. Start the dev server instead.`;
}

/** What keeps the page at this address from connecting, as far as its HTML and headers show. */
export async function pageProblem(root: string, app: App, url: string, timeoutMs: number): Promise<string | undefined> {
  const page = new URL(url);
  const config = readConfig(root);
  const isListed = config.origins?.includes(page.origin);
  if (!isLoopbackOrigin(page.origin) && !isListed) {
    return `${page.origin} is a remote URL. Reticle works in a development build on this machine: open the app on localhost, or add the origin to "origins" in .reticle.json.`;
  }
  const loaded = await load(page, timeoutMs).catch((error: Error & { cause?: { code?: string } }) => error);
  if (loaded instanceof Error) {
    // A page that is still compiling, or has its own certificate, tells nothing.
    return loaded.cause?.code === 'ECONNREFUSED' ? `No app is running at ${page.origin}. Start it.` : undefined;
  }
  const { response, html } = loaded;
  if (!response.ok) return undefined;

  const port = runningDaemon(root)?.port ?? config.port ?? DEFAULT_PORT;
  const tag = SDK_TAG.exec(html);
  const problem = tag ? undefined : missingTag(app, page, html, port);
  if (problem) return problem;
  const script = tag ? new URL(tag[1]!, page) : undefined;
  const isDirect = script?.pathname === '/sdk.js';
  if (isDirect && script.port !== String(port)) {
    return `The page loads the SDK from port ${script.port}, but this project's daemon is on ${port}. Set "port" in .reticle.json and use it in the script tag.`;
  }
  if (isDirect && !isListed) return `The origin ${page.origin} is not admitted. Add it to "origins" in .reticle.json.`;

  const daemon = `ws://${script ? 'localhost' : '127.0.0.1'}:${port}`;
  const socket = new URL(script && !isDirect ? page.origin.replace(/^http/, 'ws') : daemon);
  const lacksNonce = tag && !tag[0].includes('nonce=');
  for (const { policy, from } of policiesOf(response, html)) {
    const blocked = policyProblem(policy, page, lacksNonce && from < tag.index ? script : undefined, socket);
    if (blocked) return blocked;
  }
  return undefined;
}

export function checkedUrl(url: string): string {
  if (/^https?:\/\//.test(url) && URL.canParse(url)) return url;
  throw new UserError(`${url} is not a web address. Give one such as http://localhost:3000.`);
}
