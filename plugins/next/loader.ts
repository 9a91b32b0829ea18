import { isDependency } from '../../adapters/paths.ts';
import { stampFile } from '../stamps/stamp-file.ts';

/** The part of webpack's loader context that Turbopack has too. */
interface LoaderContext {
  resourcePath: string;
  getOptions(): { root: string };
  callback(error: null, code: string, map?: object): void;
}

/** Adds stamps and compiles nothing, so SWC keeps its job. */
export default function stampLoader(this: LoaderContext, code: string, map?: object): void {
  const file = this.resourcePath;
  const stamped = isDependency(file) ? undefined : stampFile(code, file, this.getOptions().root);
  this.callback(null, stamped?.code ?? code, stamped?.map ?? map);
}
