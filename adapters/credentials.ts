import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { readText } from './json-file.ts';

/** Opens the tools and the log. It never reaches a page, source or stdout. */
export function pairingToken(): string {
  const path = join(homedir(), '.reticle', 'pairing-token');
  if (!existsSync(path)) createToken(path);
  const token = readText(path).trim();
  if (!token) throw new Error(`${path} is empty. Delete it, and a new token is made.`);
  return token;
}

export const authorization = (): { authorization: string } => ({ authorization: `Bearer ${pairingToken()}` });

function createToken(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, randomBytes(32).toString('hex'), { mode: 0o600 });
  try {
    // Of several processes that race here one wins, and none reads a half-written file.
    linkSync(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(draft);
  }
}

export const derivedKey = (purpose: string, root: string): string =>
  createHmac('sha256', pairingToken()).update(`${purpose}\0${root}`).digest('hex');

/** Lets a subject report to this project's daemon, and nothing else. */
export const reportKey = (root: string): string => derivedKey('report', root).slice(0, 32);

const digest = (text: string) => createHash('sha256').update(text).digest();
export const isSameSecret = (given: string | undefined, expected: string): boolean =>
  given !== undefined && timingSafeEqual(digest(given), digest(expected));
