import { createHash } from 'node:crypto';

export const sessionIdOf = (key: string): string =>
  `s${BigInt(`0x${createHash('sha256').update(key).digest('hex')}`)
    .toString(36)
    .slice(-9)}`;

/** The key of a driven tab's popup begins with that tab's session id. */
export const openerOf = (key: string): string | undefined => /^(s\w{9})\./.exec(key)?.[1];
