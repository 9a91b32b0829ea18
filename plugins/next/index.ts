import { createRequire } from 'node:module';
import { distFile } from '../../adapters/package-files.ts';
import { findRoot } from '../../adapters/project.ts';
import { attach } from './dev-server.ts';

export interface ReticleOptions {
  /** The port for a daemon that the plugin starts. `RETICLE_PORT` comes first. */
  port?: number;
  /** Whether to stamp elements with their file and line. Default: true. */
  sourceMapping?: boolean;
}

interface WebpackConfig {
  module: { rules: object[] };
}

/** The parts of Next's config that are read or extended here. */
interface NextConfig {
  basePath?: string;
  turbopack?: { rules?: Record<string, unknown> };
  webpack?: ((config: WebpackConfig, context: { dev: boolean }) => WebpackConfig) | null;
}

const DEV_PHASE = 'phase-development-server';

/** Next tells its phase only to a function. These mark the process of `next dev`, whatever the user's `NODE_ENV` is. */
const isDevServer = () => Boolean(process.env.__NEXT_DEV_SERVER ?? process.env.NEXT_PRIVATE_WORKER);

function withStamps(config: NextConfig, root: string): NextConfig {
  const loader = { loader: distFile('next-loader.js'), options: { root } };
  const { version } = createRequire(process.argv[1] ?? import.meta.url)('next/package.json');
  // Before Next 16 a rule has no condition, and the loader passes over dependencies itself.
  const rule = {
    loaders: [loader],
    ...(parseInt(version) >= 16 && { condition: { all: ['development', { not: 'foreign' }] } }),
  };
  return {
    ...config,
    turbopack: { ...config.turbopack, rules: { '*.{js,jsx,tsx}': rule, ...config.turbopack?.rules } },
    webpack(webpackConfig, context) {
      if (context.dev)
        webpackConfig.module.rules.push({
          test: /\.(js|jsx|tsx)$/,
          exclude: /node_modules/,
          enforce: 'pre',
          use: [loader],
        });
      return config.webpack ? config.webpack(webpackConfig, context) : webpackConfig;
    },
  };
}

function extend(config: NextConfig, { port, sourceMapping = true }: ReticleOptions): NextConfig {
  const root = findRoot();
  attach(root, config.basePath ?? '', port);
  return sourceMapping ? withStamps(config, root) : config;
}

/** Wraps a Next config in any of its forms: an object, a promise or a function. Only `next dev` is affected. */
export function withReticle<Config extends object>(
  config: Config = {} as Config,
  options: ReticleOptions = {},
): Config {
  if (typeof config === 'function') {
    return (async (phase: string, context: unknown) => {
      const made: NextConfig = await Reflect.apply(config, undefined, [phase, context]);
      return phase === DEV_PHASE ? extend(made, options) : made;
    }) as Config;
  }
  // An object stays an object, so that other wrappers can go around this one.
  if (!isDevServer()) return config;
  return (config instanceof Promise ? config.then((made) => extend(made, options)) : extend(config, options)) as Config;
}
