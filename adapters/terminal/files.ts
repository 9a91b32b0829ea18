import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { match, parseJson } from '../../schema/matching.ts';
import type { Leaf } from '../../schema/predicates.ts';
import type { Reading } from '../../schema/readings.ts';
import { Refusal } from '../../sdk/refusal.ts';
import { readText } from '../json-file.ts';
import { lastLines } from './screen.ts';

const MOST_BYTES = 16 * 1024 * 1024;
const SHOWN_CHARS = 300;

const withPlainLineEnds = (text: string) => text.replaceAll('\r\n', '\n');

function isInside(root: string, path: string): boolean {
  const inside = relative(root, existsSync(path) ? realpathSync(path) : path);
  return !/^\.\.([\\/]|$)/.test(inside) && !isAbsolute(inside);
}

export function checkPath(root: string, { path }: Leaf<'file'>): void {
  if (!isInside(root, resolve(root, path)))
    throw new Refusal('bad-argument', "A file predicate's path must lie inside the project.");
}

function read(root: string, { path, contains, matches }: Leaf<'file'>): Reading {
  const file = resolve(root, path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return { found: false, holds: false };
  // This process started just before the program. A rename or `cp -p` keeps the modification time, but not this one.
  const writtenAt = stats.ctimeMs >= performance.timeOrigin ? stats.ctimeMs : undefined;
  if (contains === undefined && matches === undefined) return { found: true, holds: true, writtenAt };
  if (!stats.isFile() || stats.size > MOST_BYTES || !isInside(root, file)) return { unwatched: 'file' };

  const text = withPlainLineEnds(readText(file));
  const holds =
    text.includes(withPlainLineEnds(contains ?? '')) &&
    (matches === undefined || match(parseJson(text), matches, true) === true);
  const isShown = !holds && writtenAt !== undefined;
  return { found: true, holds, writtenAt, nearest: isShown ? lastLines(text, 20, SHOWN_CHARS) : undefined };
}

export function fileReading(root: string, part: Leaf<'file'>): Reading {
  try {
    return read(root, part);
  } catch {
    return { unwatched: 'file' };
  }
}
