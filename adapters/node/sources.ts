// From a stack trace in this process to `path:line` in the project.
import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { AnyMap, originalPositionFor, type SectionedSourceMapInput, type TraceMap } from '@jridgewell/trace-mapping';
import { distFile } from '../package-files.ts';
import { pathFrom } from '../paths.ts';

export interface Frame {
  file: string;
  line: number;
  column: number;
}

/** Gives a compiled frame's place in its source, or nothing for a frame that it does not know. */
export type Remap = (frame: Frame) => Frame | undefined;

const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?$/gm;
const NOT_THE_APP = /^\.\.|(^|\/)(node_modules|\.next)\//;
const CALLER_FRAMES = 30;

export const pathOf = (file: string): string => (file.startsWith('file:') ? fileURLToPath(file) : file);

export const framesOf = (stack: string): Frame[] =>
  [...stack.matchAll(FRAME)].map(([, file = '', line, column]) => ({
    file,
    line: Number(line),
    column: Number(column),
  }));

export const parseMap = (map: SectionedSourceMapInput, file: string): TraceMap =>
  new AnyMap(map, isAbsolute(file) ? pathToFileURL(file).href : file);

export function traceFrame(map: TraceMap, { line, column }: Frame): Frame | undefined {
  const found = originalPositionFor(map, { line, column: Math.max(0, column - 1) });
  return found.source === null ? undefined : { file: found.source, line: found.line, column: found.column + 1 };
}

export class Sources {
  remap: Remap | undefined;
  readonly #maps = new Map<string, TraceMap | undefined>();
  readonly #ownFiles = distFile('');

  constructor(private readonly root: string) {}

  /** The first frame that is the app's own code. */
  ofStack(stack: string): string | undefined {
    for (const compiled of framesOf(stack)) {
      const { file, line } = this.remap?.(compiled) ?? this.#fromMapFile(compiled) ?? compiled;
      const path = pathOf(file);
      if (!isAbsolute(path) || path.startsWith(this.#ownFiles)) continue;
      const inProject = pathFrom(this.root, path);
      if (!NOT_THE_APP.test(inProject) && !isAbsolute(inProject)) return `${inProject}:${line}`;
    }
    return undefined;
  }

  /** The app's code that is running now, which may lie below many frames of its framework. */
  ofCaller(): string | undefined {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = CALLER_FRAMES;
    const site = new Error();
    Error.stackTraceLimit = stackTraceLimit;
    return this.ofStack(site.stack ?? '');
  }

  /** As `tsc` leaves them. With `--enable-source-maps` a stack names the source, which has no such file. */
  #fromMapFile(frame: Frame): Frame | undefined {
    const path = pathOf(frame.file);
    if (!isAbsolute(path) || path.includes('node_modules')) return undefined;
    if (!this.#maps.has(path)) {
      // Set first, so that a damaged map is not read again.
      this.#maps.set(path, undefined);
      if (existsSync(`${path}.map`)) this.#maps.set(path, parseMap(readFileSync(`${path}.map`, 'utf8'), path));
    }
    const map = this.#maps.get(path);
    return map && traceFrame(map, frame);
  }
}
