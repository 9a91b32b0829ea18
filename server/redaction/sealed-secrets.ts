// An app may keep a typed secret for longer than the daemon lives, so the next daemon must know it too.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeAtomically } from '../../adapters/json-file.ts';

const DAY_MS = 24 * 60 * 60_000;
const KEPT_MS = 7 * DAY_MS;
const MOST_KEPT = 500;
const SHORT_WORD = /^[A-Za-z]{1,7}$/;
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Typed secrets in an encrypted file. Its key derives from the pairing token, which lies outside the project. */
export class SealedSecrets {
  /** When each was last typed, oldest first. */
  readonly #typedAt: Map<string, number>;
  #isSaved = true;

  constructor(
    private readonly path: string,
    private readonly key: Buffer,
  ) {
    const stored = this.#read();
    this.#typedAt = new Map(stored.filter(([, at]) => Date.now() - at < KEPT_MS));
    if (this.#typedAt.size < stored.length) this.#save();
  }

  get secrets(): string[] {
    return [...this.#typedAt.keys()];
  }

  keep(secrets: string[]): void {
    // Each keystroke gives a value, and "test" on the way to "test1234" is a word of the app too.
    // Any other beginning is kept, for it may be the secret itself before a slip of the finger.
    const beginnings = [...secrets, ...this.secrets].map((secret) => secret.slice(0, -1));
    const unfinished = new Set(beginnings.filter((text) => SHORT_WORD.test(text)));
    const isDue = (secret: string) => Date.now() - (this.#typedAt.get(secret) ?? 0) > DAY_MS;
    const due = secrets.filter((secret) => !unfinished.has(secret) && isDue(secret));
    if (due.length === 0 && this.#isSaved) return;
    for (const secret of [...unfinished, ...due]) this.#typedAt.delete(secret);
    for (const secret of due) this.#typedAt.set(secret, Date.now());
    for (const oldest of this.secrets.slice(0, -MOST_KEPT)) this.#typedAt.delete(oldest);
    this.#save();
  }

  #read(): [string, number][] {
    try {
      const file = readFileSync(this.path);
      const decipher = createDecipheriv(CIPHER, this.key, file.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAuthTag(file.subarray(-TAG_BYTES));
      const plain = Buffer.concat([decipher.update(file.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      return JSON.parse(plain.toString()) as [string, number][];
    } catch {
      // There is no file yet, or the token has been replaced.
      return [];
    }
  }

  #save(): void {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.key, nonce, { authTagLength: TAG_BYTES });
    const sealed = Buffer.concat([cipher.update(JSON.stringify([...this.#typedAt])), cipher.final()]);
    try {
      writeAtomically(this.path, Buffer.concat([nonce, sealed, cipher.getAuthTag()]), 0o600);
      this.#isSaved = true;
    } catch {
      // The log's own writes report a full disk. This one is tried again with the next secret or connection.
      this.#isSaved = false;
    }
  }
}
