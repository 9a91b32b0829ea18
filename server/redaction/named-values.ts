// Finds secrets in free text by the name that stands before them.
import { parseJson } from '../../schema/matching.ts';
import { MARK } from './marks.ts';
import type { SecretNames } from './secret-names.ts';
import { looksRandom } from './secret-shapes.ts';

const VALUE = String.raw`${MARK}|\\"(?:[^\\"]|\\[^"])*|"(?:[^"\\]|\\.)*|'[^']*|[^\s&,;#"'\\{}()[\]<>]+`;
const CUT_MARK = /…(\[cut \d+\])?$/;
const NOT_A_VALUE = /^(\*|true|false|null|undefined|Bearer|Basic|)$|^\[REDACTED|^…\[cut/i;
/** Names that are secret only as long values of a URL's parameters. */
const URL_ONLY = /^(key|code|sig)$/i;
/** How many pairs may nest, as in `next=/cb?token=…`. */
const MOST_NESTED = 4;

/** A JSON field, a map's entry, an XML element, an HTML field and a multipart one.
 * In each, a name is captured and then its value, with which the match ends. */
const LABELLED = [
  /"(?:name|key)":\s*"([\w .-]{1,64})",\s*"value":\s*"((?:[^"\\]|\\.)+)/g,
  /(?<=\[|\],)\["([\w.-]{1,64})","((?:[^"\\]|\\.)+)(?="\])/g,
  /<(?:\w+:)?([\w-]{1,64})>([^<]+)(?=<\/)/g,
  /\bname=\\?["']([\w[\].-]{1,64})\\?["'][^<>]{0,200}?\s(?:value|content)=\\?["']([^"'\\]+)/g,
  /\bname="([\w[\].-]{1,64})"\r\n\r\n([^\r\n]+)/g,
];

const fromJson = (text: string) => (parseJson(`"${text}"`) as string | undefined) ?? text;
const fromForm = (text: string) => new URLSearchParams(`s=${text}`).get('s') ?? text;

export class NamedValues {
  /** `name=value`, `name: value` and `"name":"value"` */
  readonly #pairs: RegExp;
  /** `name value`, as `console.log('token', token)` prints it. */
  readonly #spaced: RegExp;

  constructor(
    private readonly names: SecretNames,
    private readonly hideNamed: (name: string, secret: string) => string,
  ) {
    const firstOfTwoWords = '(?:api|access|private|secret|license) (?=key)';
    const name = String.raw`(?<![\w-])((?:${firstOfTwoWords})?(?=[\w-]{0,40}?(?:${names.hint}))[\w-]{1,64})`;
    this.#pairs = new RegExp(String.raw`${name}((?:\]|%5D)?\\?["']?\s{0,4}(?:=>|[:=])\s{0,4})(${VALUE})`, 'gi');
    this.#spaced = new RegExp(String.raw`${name} (?:is )?(\w[\w.~+/-]{15,}=*)`, 'gi');
  }

  hideIn(text: string): string {
    let rest = text.replace(this.#spaced, (whole, name: string, value: string) =>
      this.names.isCredential(name) && looksRandom(value) ? this.#hideEnd(whole, name, value) : whole,
    );
    for (const pattern of LABELLED) {
      rest = rest.replace(pattern, (whole, name: string, value: string) =>
        this.names.secrecyOf(name) && !NOT_A_VALUE.test(value.trim()) ? this.#hideEnd(whole, name, value) : whole,
      );
    }
    return this.#hidePairs(rest, 0);
  }

  #hideEnd(whole: string, name: string, value: string, decode = fromJson): string {
    // The mark of a cut says that more of the text is missing, and stays.
    const [cut = ''] = CUT_MARK.exec(value) ?? [];
    const secret = value.slice(0, value.length - cut.length);
    return whole.slice(0, -value.length) + this.hideNamed(name, decode(secret)) + cut;
  }

  #hidePairs(text: string, depth: number): string {
    return text.replace(this.#pairs, (whole, name: string, separator: string, quoted: string) => {
      const value = quoted.replace(/^\\?["']/, '');
      const isBare = value === quoted;
      const isParameter = isBare && separator.endsWith('=');
      const isSecret = this.names.secrecyOf(name) || (isParameter && URL_ONLY.test(name) && value.length >= 16);
      if (!isSecret) return depth < MOST_NESTED ? name + separator + this.#hidePairs(quoted, depth + 1) : whole;
      // "Password: must be longer" is a sentence.
      const isProse = isBare && /^:\s/.test(separator) && value.length < 6;
      if (isProse || NOT_A_VALUE.test(value)) return whole;
      return this.#hideEnd(whole, name, value, isParameter ? fromForm : fromJson);
    });
  }
}
