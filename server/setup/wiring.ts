import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { readConfig } from '../../adapters/config.ts';
import { CONFIG_FILE, findRoot } from '../../adapters/project.ts';
import { DEFAULT_PORT } from '../../schema/constants.ts';
import { type App, type Bundler, dependsOn, firstFile } from './app.ts';
import { ConfigSource, preambleOf } from './config-source.ts';
import { addToList, setIfMissing } from './json-edits.ts';
import type { Plan } from './plan.ts';

type Wire = (plan: Plan, app: App, url: string | undefined) => void;

const VITE_IMPORT = "import { reticle } from 'reticle/vite';";
const NEXT_IMPORT = "import { withReticle } from 'reticle/next';";
const CONNECT =
  "import { reticle } from 'reticle/sdk';\n\n// Does nothing in a production build.\nreticle.connect();\n";
const ENTRIES = ['index', 'main'].flatMap((name) => ['js', 'jsx', 'ts', 'tsx'].map((it) => `src/${name}.${it}`));
const BABEL_CONFIGS = ['babel.config', '.babelrc'].flatMap((name) =>
  ['', '.json', '.js', '.cjs', '.mjs', '.ts', '.cts', '.mts'].map((it) => name + it),
);

function editSource(plan: Plan, path: string, entry: string, byHand: string, edit: (source: ConfigSource) => void) {
  const editor = (text: string, eol: string) => {
    const source = new ConfigSource(path, text, eol);
    if (!source.mentions(entry)) edit(source);
    return source.toString();
  };
  plan.edit(path, editor, byHand);
}

const wireVite: Wire = (plan, { folder, configFile }) => {
  if (!configFile) {
    return plan.edit(
      join(folder, 'vite.config.mjs'),
      () => `${VITE_IMPORT}\n\nexport default { plugins: [reticle()] };\n`,
    );
  }
  editSource(
    plan,
    configFile,
    'reticle/vite',
    `  ${VITE_IMPORT}\n  plugins: [reticle(), /* the others */]`,
    (source) => {
      source.addImport('reticle', 'reticle/vite');
      source.addPlugin('reticle()', { mayNest: true });
    },
  );
};

const wireNext: Wire = (plan, { folder, configFile }) => {
  if (!configFile)
    return plan.edit(join(folder, 'next.config.mjs'), () => `${NEXT_IMPORT}\n\nexport default withReticle({});\n`);
  editSource(
    plan,
    configFile,
    'reticle/next',
    `  ${NEXT_IMPORT}\n  export default withReticle(nextConfig);`,
    (source) => {
      source.addImport('withReticle', 'reticle/next');
      source.wrapExport('withReticle');
    },
  );
};

/** A page that dials the daemon itself needs a port that stays the same, and that other projects do not take. */
function pinPort(plan: Plan, app: App, origin?: string): number {
  const root = findRoot(app.folder);
  const port =
    readConfig(root).port ?? DEFAULT_PORT + 100 + (createHash('sha256').update(root).digest().readUInt16BE() % 400);
  plan.edit(join(root, CONFIG_FILE), (text, eol) => {
    const pinned = setIfMissing(text, eol, ['port'], port);
    return origin ? addToList(pinned, eol, ['origins'], origin) : pinned;
  });
  return port;
}

function addBabelPlugin(plan: Plan, { folder, manifest }: App): void {
  const byHand = '  "plugins": ["reticle/babel"]';
  const inManifest = manifest?.babel ? join(folder, 'package.json') : undefined;
  const path = firstFile(folder, BABEL_CONFIGS) ?? inManifest ?? join(folder, 'babel.config.json');
  if (/[jt]s$/.test(path)) {
    return editSource(plan, path, 'reticle/babel', byHand, (source) =>
      source.addPlugin(source.quoted('reticle/babel')),
    );
  }
  const list = path === inManifest ? ['babel', 'plugins'] : ['plugins'];
  plan.edit(path, (text, eol) => addToList(text, eol, list, 'reticle/babel'), byHand);
}

const wireWebpack: Wire = (plan, app, url) => {
  if (!dependsOn(app.manifest, 'babel-loader')) return wireScriptTag(plan, app, url);
  pinPort(plan, app);
  addBabelPlugin(plan, app);
  plan.edit(join(app.folder, 'src', 'reticle-dev.js'), (text) => text || CONNECT);
  const line = "import './reticle-dev.js';";
  const entry = firstFile(app.folder, ENTRIES);
  const withImport = (text: string, eol: string) => {
    const preamble = preambleOf(text);
    return text.includes('reticle-dev') ? text : preamble + line + eol + text.slice(preamble.length);
  };
  if (entry) plan.edit(entry, withImport, `  ${line}`);
  else plan.manualSteps.push('Import src/reticle-dev.js in the first line of your entry module.');
};

/** The tag is left to a person, who knows how this app keeps a line out of production. */
const wireScriptTag: Wire = (plan, app, url) => {
  const port = pinPort(plan, app, url && new URL(url).origin);
  if (url) return;
  plan.manualSteps.push(
    [
      'Put this first in the <head> of your layout, in development only:',
      `  <script src="http://localhost:${port}/sdk.js"></script>`,
      'Then start the app and run `reticle init --yes --url <its address>`.',
    ].join('\n'),
  );
};

export const WIRING: Record<Bundler, Wire> = {
  vite: wireVite,
  next: wireNext,
  webpack: wireWebpack,
  none: wireScriptTag,
};
