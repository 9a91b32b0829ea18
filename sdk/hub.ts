import type { Teardown } from './patch.ts';

/** Anything with `getState` and `subscribe`, or a getter, which is read on demand. */
export type StoreSource = { getState(): unknown; subscribe?(listener: () => void): unknown } | (() => unknown);

export interface Capabilities {
  testids?: string[];
  signals?: string[];
  stores?: string[];
  flows?: string[];
}

export interface ConnectOptions {
  /** The daemon's socket, or a relay's. A path is taken from the page's origin. */
  url?: string;
  /** The project's report key. It lets a page report and nothing else. */
  token?: string;
  allowInProduction?: boolean;
  /** Key names to redact beside the usual ones, and names to leave readable. */
  redact?: { keys?: string[]; allow?: string[] };
  /** Whether to show the panel. By default it shows, except in a frame or an automated browser. */
  present?: boolean;
  /** Set by plugins: the folder that serves the SDK's later files. */
  assets?: string;
  /** Set by plugins whose server puts the prelude before a worker's script. */
  wrapsWorkers?: boolean;
  /** Set by plugins: where their server tells of navigations that it answered with a download or with no content. */
  deadEndsUrl?: string;
  /** Set by the Babel plugin under webpack: the project's folder and `import.meta.webpackHot`. */
  webpack?: { root: string; hot?: { status(): string } };
}

export type BuildStatus = { state: 'updating' | 'ready' } | { state: 'failed'; error: string; source?: string };

export interface Runtime {
  /** The id of this document, by which a driven browser finds a session's tab. */
  document: string;
  signal(name: string, data?: unknown): void;
  storeRegistered(name: string): void;
  capabilitiesDeclared(): void;
  /** Carries the current cause across a module load. Plugins rewrite `import(x)` to go through it. */
  trackImport<T>(loading: Promise<T>): Promise<T>;
  /** Plugins report hot updates, so that no verdict is about the code from before an edit. */
  setBuild(status: BuildStatus): void;
  /** Watches a same-origin frame as part of this page. */
  adopt(frame: typeof globalThis): void;
  /** Takes the redaction rules of a later `connect()`. */
  configure(options: ConnectOptions): void;
  stop: Teardown;
}

interface Hub {
  stores: Map<string, StoreSource>;
  capabilities: Capabilities;
  runtime?: Runtime;
  /** The injected script's way to start, or to take further options once started. */
  start?(options: ConnectOptions): void;
}

declare global {
  var __reticle: Hub | undefined;
  /** Set by a plugin or the daemon just before the injected script runs. */
  var __reticleOptions: ConnectOptions | undefined;
}

/** Where the injected script and every bundled copy of `reticle/sdk` meet, in whichever order they load. */
export const hub: Hub = (globalThis.__reticle ??= { stores: new Map(), capabilities: {} });
