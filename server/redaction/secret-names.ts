import { escapeRegExp } from '../../schema/matching.ts';
import type { RedactionRules } from '../../schema/wire.ts';

/** `all` hides everything under a name; `text` only a string that stands directly under it. */
export type Secrecy = 'all' | 'text' | undefined;

// These are tested against a name's words: `userAPIKey` and `USER_API_KEY` are both "user api key".
const ANY_WORD =
  /(passwords?|passwd|passphrase|passcode|secrets?)\b|\b(pwd|credentials?|apikey|authorization|cvv|cvc|ssn|otp|jwt|mnemonic)\b/;
const LAST_WORDS =
  /(token( value| string)?|\b((api|private|access|secret|signing|license|encryption) ?keys?|card ?number|security code|session ?id|(recovery|backup) codes?|(seed|recovery) phrase|code verifier))$/;
const LAST_WORD_OF_TEXT =
  /(^tokens|\b(pass|pw|pin|auth|bearer|session|sid|cookie|csrf|xsrf|signature|phpsessid|jsessionid|sessid))$/;
/** A session's id or a page's token is left out: either may also be the id of something, in routes and lists. */
const CREDENTIAL = /(^|access|refresh|auth|api|id|bearer|session) ?token$|(secret|password|(api|secret) ?key)$/;

/** Some part of every secret name, for finding candidates in text. */
const HINT =
  'pass|pw|secret|credential|key|auth|bearer|cv[vc]|ssn|otp|jwt|token|card|code|sess|pin|sid|cookie|[cx]srf|sig|mnemonic|phrase';
const MOST_CACHED = 10_000;

const wordsOf = (name: string) =>
  name
    .slice(0, 200)
    .replace(/^5B/, '') // what is left of an encoded "[", as in `user%5Bpassword%5D`
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
    .replace(/[^a-zA-Z]+/g, ' ')
    .trim()
    .toLowerCase();

/** Which names hold secrets, under a project's rules. */
export class SecretNames {
  /** The source of a pattern that every secret name matches, in any case. */
  readonly hint: string;
  readonly #added: Set<string>;
  readonly #allowed: Set<string>;
  readonly #cache = new Map<string, Secrecy>();

  constructor({ keys = [], allow = [] }: RedactionRules) {
    this.#added = new Set(keys.map((key) => key.toLowerCase()));
    this.#allowed = new Set(allow.map((key) => key.toLowerCase()));
    this.hint = [HINT, ...[...this.#added].map(escapeRegExp)].join('|');
  }

  secrecyOf(name: string): Secrecy {
    if (!this.#cache.has(name)) {
      if (this.#cache.size > MOST_CACHED) this.#cache.clear();
      this.#cache.set(name, this.#judge(name));
    }
    return this.#cache.get(name);
  }

  /** A value that was read at `auth.token` is as secret as it was inside its store. */
  secrecyOfPath(path: unknown): Secrecy {
    if (typeof path !== 'string') return undefined;
    const secrecies = path.split(/[.[\]/]/).map((name) => this.secrecyOf(name));
    return secrecies.includes('all') ? 'all' : secrecies.at(-1);
  }

  /** Whether a value under this name is a secret under any other name too. */
  isCredential(name: string): boolean {
    return this.secrecyOf(name) !== undefined && CREDENTIAL.test(wordsOf(name));
  }

  #judge(name: string): Secrecy {
    if (this.#allowed.has(name.toLowerCase())) return undefined;
    const words = wordsOf(name);
    if (this.#added.has(name.toLowerCase()) || ANY_WORD.test(words) || LAST_WORDS.test(words)) return 'all';
    return LAST_WORD_OF_TEXT.test(words) ? 'text' : undefined;
  }
}
