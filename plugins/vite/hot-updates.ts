import { basename, dirname, join } from 'node:path';
import type { NormalizedHotChannelClient, ViteDevServer } from 'vite';
import { pathFrom, withSlashes } from '../../adapters/paths.ts';
import { HOT_EVENT } from '../../schema/constants.ts';
import type { HotStatus } from '../../schema/hot-updates.ts';
import type { Relay } from '../host/relay.ts';
import { CompileFailures } from './compile-failures.ts';
import { hashOnDisk, type ServedFiles } from './served-files.ts';

/** Vite's watcher drops a change that comes within 50 ms of the one before. */
const WATCHER_THROTTLE_MS = 80;
/** A frozen tab never answers, and must not hold up the others for long. */
const ANSWER_LIMIT_MS = 1000;
/** Past this, a plugin has swallowed the change. */
const HANDLING_LIMIT_MS = 10_000;

interface Edit {
  timer?: NodeJS.Timeout;
  isWithVite: boolean;
}

interface Page {
  client: NormalizedHotChannelClient;
  /** Ends the hold that waits for this page to learn of an edit. */
  release?(): void;
}

/** Tells pages of an edit before any later command reaches them, and again when Vite has dealt with it. */
export class HotUpdates {
  readonly failures: CompileFailures;
  readonly #server: ViteDevServer;
  readonly #served: ServedFiles;
  readonly #relay: Relay;
  readonly #root: string;
  /** How long after a write the watcher's event may come. */
  readonly #eventDelayMs: number;
  readonly #edits = new Map<string, Edit>();
  /** What each file held when the watcher last reported it to Vite. */
  readonly #reported = new Map<string, string | undefined>();
  /** By the id that each gives itself, since Vite 6 makes a new client object for every message. */
  readonly #pages = new Map<unknown, Page>();

  constructor(server: ViteDevServer, served: ServedFiles, relay: Relay, root: string) {
    this.#server = server;
    this.#served = served;
    this.#relay = relay;
    this.#root = root;
    this.failures = new CompileFailures(server.environments.client, root);

    const { usePolling, interval = 0 } = server.watcher.options;
    this.#eventDelayMs = WATCHER_THROTTLE_MS + (usePolling ? 2 * interval : 0);
    // With no event from the system, a command could overtake an edit.
    if (usePolling || server.config.server.watch === null)
      relay.beforeCommands = () => served.takeSuspects().forEach((file) => this.#touched(file));

    server.watcher.on('raw', (_event, path, details: { watchedPath?: string } | undefined) => {
      const watched = details?.watchedPath;
      if (!path) return;
      // The event comes from a watch on the file's folder, or on the file itself.
      const candidates = watched ? [join(watched, path), join(dirname(watched), basename(path))] : [path];
      for (const file of candidates) this.#touched(withSlashes(file));
    });
    for (const event of ['change', 'add', 'unlink']) {
      server.watcher.prependListener(event, (file: string) => this.#changed(withSlashes(file)));
    }
    const { hot } = server.environments.client;
    hot.on(HOT_EVENT.holding, (data) => this.#pages.get(data?.page)?.release?.());
    hot.on(HOT_EVENT.status, (data, client) => {
      if (!this.#pages.has(data?.page)) this.#pages.set(data?.page, { client });
      void this.#answer(Number(data?.question), client);
    });
    hot.on(HOT_EVENT.suspect, (data) => this.failures.suspect(String(data?.id)));
    hot.on('vite:client:disconnect', (_data, client) => {
      for (const [id, page] of this.#pages) if (page.client === client) this.#forget(id);
    });
  }

  /** Vite has sent the updates for the changes that it was given. */
  handled(): void {
    for (const [file, edit] of this.#edits) if (edit.isWithVite) this.#review(file);
  }

  close(): void {
    for (const { timer } of this.#edits.values()) clearTimeout(timer);
  }

  #isUnreported(file: string): boolean {
    const hash = hashOnDisk(file);
    return hash !== (this.#reported.has(file) ? this.#reported.get(file) : this.#served.hashOf(file));
  }

  #touched(file: string): void {
    if (this.#edits.has(file) || !this.#served.hashOf(file) || !this.#isUnreported(file)) return;
    this.#begin(file, false);
  }

  #changed(file: string): void {
    if (!this.#served.hashOf(file) && this.failures.isEmpty) return;
    const hash = hashOnDisk(file);
    this.#reported.set(file, hash);
    if (hash !== this.#served.hashOf(file))
      this.#markStale(file, this.#served.publicCodePathsOf(file), 'Vite does not update public files');
    if (this.#server.config.server.hmr !== false) return this.#begin(file, true);
    this.#markStale(file, this.#served.urlPathsOf(file, this.#server), 'hot updates are off');
    this.#end(file);
  }

  #markStale(file: string, modules: string[], why: string): void {
    const error = `${pathFrom(this.#root, file)} has changed and ${why}, so the page must be reloaded.`;
    for (const module of modules) this.#send(HOT_EVENT.stale, { error, module });
  }

  #begin(file: string, isWithVite: boolean): void {
    if (this.#edits.size === 0) this.#announce();
    clearTimeout(this.#edits.get(file)?.timer);
    const overdue = () => {
      if (isWithVite || !this.#isUnreported(file)) this.#end(file);
      else this.#server.watcher.emit(hashOnDisk(file) ? 'change' : 'unlink', file);
    };
    const timer = setTimeout(overdue, isWithVite ? HANDLING_LIMIT_MS : this.#eventDelayMs).unref();
    this.#edits.set(file, { isWithVite, timer });
  }

  #review(file: string): void {
    if (this.#isUnreported(file)) this.#begin(file, false);
    else this.#end(file);
  }

  #end(file: string): void {
    clearTimeout(this.#edits.get(file)?.timer);
    if (this.#edits.delete(file) && this.#edits.size === 0) this.#send(HOT_EVENT.handled);
  }

  #announce(): void {
    for (const [id, page] of this.#pages) {
      if (page.release) continue;
      const releaseRelay = this.#relay.hold();
      // Vite 6 does not tell of a tab that has closed. One that was only slow is known again at its next question.
      const timer = setTimeout(() => this.#forget(id), ANSWER_LIMIT_MS).unref();
      page.release = () => {
        page.release = undefined;
        clearTimeout(timer);
        releaseRelay();
      };
    }
    this.#send(HOT_EVENT.edited);
  }

  #forget(id: unknown): void {
    this.#pages.get(id)?.release?.();
    this.#pages.delete(id);
  }

  async #answer(question: number, client: NormalizedHotChannelClient): Promise<void> {
    const failures = await this.failures.current();
    client.send(HOT_EVENT.status, { question, editing: this.#edits.size > 0, failures } satisfies HotStatus);
  }

  #send(event: string, data: object = {}): void {
    this.#server.environments.client.hot.send(event, data);
  }
}
