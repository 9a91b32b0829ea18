import { stripVTControlCharacters } from 'node:util';
import type { DevEnvironment } from 'vite';
import { pathFrom } from '../../adapters/paths.ts';
import type { CompileFailure } from '../../schema/hot-updates.ts';
import { urlPathOf } from './served-files.ts';

export interface CompileError {
  message: string;
  id?: string;
  loc?: { file?: string; line: number };
}

function describe({ message, id, loc }: CompileError, root: string): CompileFailure {
  const error = stripVTControlCharacters(message).slice(0, 2000);
  const file = (loc?.file ?? id)?.split('?')[0];
  // Oxc gives the position only inside its code frame.
  const line = loc?.line ?? /:(\d+):\d+ *\]/.exec(error)?.[1];
  return { error, source: file && [pathFrom(root, file), line].filter(Boolean).join(':') };
}

/** The modules that a page asked for and that do not compile. */
export class CompileFailures {
  readonly #byUrl = new Map<string, CompileFailure>();
  /** A module that has lost its last importer no longer matters, whereas an entry never had one. */
  readonly #imported = new Set<string>();
  readonly #environment: DevEnvironment;
  readonly #root: string;

  constructor(environment: DevEnvironment, root: string) {
    this.#environment = environment;
    this.#root = root;
  }

  get isEmpty(): boolean {
    return this.#byUrl.size === 0;
  }

  record(url: string, error: CompileError): void {
    this.#byUrl.set(url, { ...describe(error, this.#root), module: urlPathOf(this.#environment.config.base, url) });
  }

  suspect(id: string): void {
    const url = this.#environment.moduleGraph.getModuleById(id)?.url;
    if (url && !this.#byUrl.has(url)) this.record(url, { message: 'The module does not compile.', id });
  }

  /** Each is compiled again, since an edit to any file may have mended it. */
  async current(): Promise<CompileFailure[]> {
    const recheck = async (url: string) => {
      const module = await this.#environment.moduleGraph.getModuleByUrl(url);
      const isOrphan = module?.importers.size === 0 && this.#imported.has(url);
      if (module?.importers.size) this.#imported.add(url);
      if (!isOrphan) await this.#environment.transformRequest(url);
      this.#byUrl.delete(url);
      this.#imported.delete(url);
    };
    await Promise.all([...this.#byUrl.keys()].map((url) => recheck(url).catch((error) => this.record(url, error))));
    return [...this.#byUrl.values()];
  }
}
