// Values that the page shares with the daemon. No TypeBox here: the page imports this file.
import { version } from '../package.json';

export const VERSION: string = version;
export const SECRET_PREFIX = 'RETICLE_SECRET_';
export const DEFAULT_PORT = 4400;
export const CALLS_PATH = '/calls';
export const SOCKET_PATH = '/reticle';
/** A command-line session's URL is this and its command. */
export const TERMINAL_SCHEME = 'terminal:';
/** The response header in which a backend tags its work. A tag that ends in the mark has events to wait for. */
export const BACKEND_HEADER = 'x-reticle-backend';
export const AWAITED_MARK = '!';
export const SOURCE_ATTRIBUTE = 'data-reticle-source';
/** Marks Reticle's own elements, which queries, snapshots and observers pass over. */
export const OWN_ATTRIBUTE = 'data-reticle-ui';
/** The query parameter that asks a plugin to load a worker behind the prelude; its value is the worker's type. */
export const WORKER_PARAMETER = 'reticle-worker';
/** In the socket's URL: the page is served by webpack, whose edits the daemon must watch for itself. */
export const WEBPACK_PARAMETER = 'webpack';
/** In the socket's URL: the page has only the script tag, so no edit reaches it. */
export const TAG_PARAMETER = 'tag';

/** A cause stops being work once the delays that led to it add up to more than this. */
export const WORK_HORIZON_MS = 1000;
export const DEFAULT_TIMEOUT_MS = 4000;
/** How long a window outlives its timeout when the daemon has gone away. */
export const WINDOW_GRACE_MS = 10_000;

export const LIMITS = {
  messageBytes: 32 * 1024 * 1024,
  bufferedEvents: 120_000,
  eventsPerSecond: 100_000,
  bodyChars: 256 * 1024,
  backgroundBodyChars: 4096,
  valueChars: 64 * 1024,
  textChars: 8192,
  noteChars: 2000,
  predicateDepth: 16,
  predicateParts: 200,
  steps: 200,
  flowSteps: 1000,
  scrolls: 2000,
  sessions: 256,
  timeoutMs: 600_000,
  logBytes: 512 * 1024 * 1024,
} as const;

/** WebSocket close code for a peer that must not dial again until it is reloaded. */
export const CLOSE_REFUSED = 4403;
export const CLOSE_MALFORMED = 1008;

/** The SDK's files that a page or a worker loads after the first script, from the same folder. */
export const SDK_ASSETS = ['extras.js', 'worker.js', 'panel.js', 'clock.js'];

/** Requests and sockets that belong to a dev server and not to the app. */
export const DEV_SERVER_URL =
  /\/(@vite|@fs|@id|@reticle|@react-refresh|__vite|__nextjs|__webpack_hmr|_next\/(static|webpack-hmr|hmr)|node_modules\/\.vite)|\.hot-update\./;

/** The Vite plugin's messages on Vite's own socket. */
export const HOT_EVENT = {
  /** The error that Vite is about to show was thrown by server code, and says nothing of the page's own. */
  thrown: 'reticle:thrown',
  /** To the page: a served file has changed. */
  edited: 'reticle:edited',
  /** To the server: the page holds its commands now. */
  holding: 'reticle:holding',
  /** To the page: Vite has sent all that it will send about the edits so far. */
  handled: 'reticle:handled',
  /** To the server, which answers under the same name. */
  status: 'reticle:status',
  /** To the server: Vite has shown an error in this file, for which no request may have failed. */
  suspect: 'reticle:suspect',
  /** To the page: a file has changed, and hot updates are turned off. */
  stale: 'reticle:stale',
} as const;
