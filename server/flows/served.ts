// The project's files that a page was served, as the dev server's plugin read them.
import { unescape } from 'node:querystring';
import Type, { type Static } from 'typebox';
import { conforms } from '../../schema/validation.ts';
import type { WorkTree } from '../gate/work-tree.ts';

const Hashes = Type.Record(Type.String(), Type.String());
const Report = Type.Object({ root: Type.String(), modules: Type.Record(Type.String(), Hashes), always: Hashes });
const SDK_SCRIPT = '@reticle/page.js';
const ANSWER_WAIT_MS = 10_000;

interface Served {
  report: Static<typeof Report>;
  /** The path under which the app is served, and those that the page asked it for. */
  base: string;
  pathnames: string[];
}

/** Nothing, where the page's server has no plugin that can tell. */
export async function askDevServer(requested: Set<string>): Promise<Served | undefined> {
  const urls = [...requested].map((url) => new URL(url));
  const own = urls.filter(({ origin }) => origin === urls[0]?.origin);
  const script = own.find(({ pathname }) => pathname.endsWith(SDK_SCRIPT));
  if (!script) return undefined;
  const report: unknown = await fetch(new URL('served', script), { signal: AbortSignal.timeout(ANSWER_WAIT_MS) })
    .then((response) => response.json())
    .catch(() => undefined);
  if (!conforms(Report, report)) return undefined;
  return { report, base: script.pathname.slice(0, -SDK_SCRIPT.length), pathnames: own.map((url) => url.pathname) };
}

/** Each file's hash. Nothing, for a page that loaded none of the project's modules. */
export function servedFiles({ report, base, pathnames }: Served, tree: WorkTree): Map<string, string> | undefined {
  const files = new Map(Object.entries(report.always));
  let hasModule = false;
  for (const pathname of pathnames) {
    const modules = Object.entries(report.modules[pathname] ?? {});
    for (const [path, hash] of modules) files.set(path, hash);
    hasModule ||= modules.length > 0;
    // An image or a data file is served as it is, past the plugin.
    const path = unescape(pathname.slice(base.length));
    const hash = modules.length === 0 && tree.paths.has(path) ? tree.hashOf(path) : undefined;
    if (hash && !files.has(path)) files.set(path, hash);
  }
  if (!hasModule) return undefined;
  return report.root === tree.root ? files : new Map([...files].filter(([path]) => tree.paths.has(path)));
}
