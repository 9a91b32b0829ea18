import { relative, sep } from 'node:path';

export const withSlashes = (path: string): string => path.replaceAll(sep, '/');

/** A path for people, stamps and configs, with forward slashes on every system. */
export const pathFrom = (folder: string, path: string): string => withSlashes(relative(folder, path)) || '.';

export const isDependency = (file: string): boolean => /[\\/]node_modules[\\/]/.test(file);
