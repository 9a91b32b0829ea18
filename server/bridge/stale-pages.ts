// Nothing updates a page that has only the script tag, so after an edit it runs old code until it is reloaded.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { watchSource, type SourceNames } from '../../adapters/source-watcher.ts';
import { UserError } from '../../schema/user-error.ts';
import { gitBytes } from '../gate/git.ts';
import type { Session } from './session.ts';

const PAGE_SOURCE: SourceNames = {
  file: /(?<!\.(d|test|spec))\.([cm]?[jt]sx?|vue|svelte|css|s[ac]ss|html?|erb|haml|slim|jinja2?|j2|twig|php|ejs|hbs|njk|pug|liquid)$/,
  otherFolder: /^(node_modules|vendor|venv|site-packages|__pycache__|coverage|tmp|log|storage|target)$/,
};
const MOST_NAMED = 5;

export class StalePages {
  readonly #editedAt = new Map<string, number>();
  readonly #loads = new WeakMap<Session, { document: string; at: number }>();
  #stop: (() => void) | undefined;

  constructor(private readonly root: string) {}

  /** Call when a page with the script tag connects. The source is watched from the first on. */
  noteConnection(session: Session): void {
    this.#stop ??= watchSource(this.root, (file) => this.#editedAt.set(file, performance.now()), PAGE_SOURCE);
    const { document } = session;
    if (this.#loads.get(session)?.document !== document) this.#loads.set(session, { document, at: performance.now() });
  }

  async refuseIfStale(session: Session): Promise<void> {
    const load = this.#loads.get(session);
    if (load?.document !== session.document) return;
    // A file event that is already due comes first.
    await nextTurn();
    const edited = await this.#sourceEditedSince(load.at);
    if (edited.length > 0)
      throw new UserError(
        'The page was loaded before an edit and runs old code, so nothing was done. Call reticle_navigate with reload.',
        { edited: edited.slice(0, MOST_NAMED) },
      );
  }

  close(): void {
    this.#stop?.();
  }

  /** What git ignores is taken to be written by the running app. */
  async #sourceEditedSince(since: number): Promise<string[]> {
    const files = [...this.#editedAt].flatMap(([file, at]) => (at > since ? file : []));
    if (files.length === 0) return [];
    const ignored = await gitBytes(this.root, ['check-ignore', '-z', '--stdin'], files.join('\0'));
    for (const file of ignored?.toString().split('\0') ?? []) this.#editedAt.delete(file);
    return files.filter((file) => this.#editedAt.has(file));
  }
}
