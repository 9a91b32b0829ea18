import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { pathFrom } from '../../adapters/paths.ts';

/** Thrown by an editor that cannot be sure of its edit. The message completes "the file was left alone because". */
export class UnsafeEdit extends Error {}

/** Two paths may be links to one file. */
export const isSameFile = (one: string, other: string): boolean =>
  existsSync(one) && existsSync(other) && realpathSync(one) === realpathSync(other);

interface Change {
  path: string;
  before: string | undefined;
  after: string;
}

/** What `init` would write, and what it leaves to a person. Nothing touches the disk until `apply`. */
export class Plan {
  readonly changes: Change[] = [];
  readonly manualSteps: string[] = [];
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  /** `editor` sees the text without its BOM, or '' for a new file, and writes line ends as `eol`. */
  edit(path: string, editor: (text: string, eol: string) => string, byHand = ''): void {
    const bytes = existsSync(path) ? readFileSync(path) : undefined;
    const earlier = this.changes.find((it) => isSameFile(it.path, path));
    const before = earlier?.after ?? bytes?.toString();
    const [bom = ''] = /^\uFEFF/.exec(before ?? '') ?? [];
    try {
      if (bytes && !isUtf8(bytes)) throw new UnsafeEdit('it is not UTF-8');
      const after = bom + editor(before?.slice(bom.length) ?? '', before?.includes('\r\n') ? '\r\n' : '\n');
      if (earlier) earlier.after = after;
      else if (after !== before) this.changes.push({ path, before, after });
    } catch (error) {
      if (!(error instanceof UnsafeEdit)) throw error;
      this.manualSteps.push(`${pathFrom(this.#root, path)} was left alone because ${error.message}. Add:\n${byHand}`);
    }
  }

  get paths(): string[] {
    return this.changes.map(({ path }) => pathFrom(this.#root, path));
  }

  get diff(): string {
    const patches = this.changes.map(({ path, before, after }) => {
      const name = pathFrom(this.#root, path);
      const oldName = before === undefined ? '/dev/null' : `a/${name}`;
      const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
      return createTwoFilesPatch(oldName, `b/${name}`, before ?? '', after, undefined, undefined, options);
    });
    return patches.join('').replaceAll('\r', '');
  }

  apply(): void {
    for (const { path, after } of this.changes) {
      mkdirSync(dirname(path), { recursive: true });
      // In place, so that a symbolic link and the file's mode survive.
      writeFileSync(path, after);
    }
  }
}
