// Secrets that can be told by their look alone.
import type { Hide } from './marks.ts';

const KEY_PREFIX = String.raw`sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|npm_|AIza|GOCSPX-|ya29\.|shp(?:at|ss)_|sb_secret_`;

const SHAPES = new RegExp(
  [
    String.raw`(?<![\w-])eyJ[\w-]{6,}\.[\w-]{6,}(?:\.[\w-]*){0,3}`,
    String.raw`(?<=\b[Bb]earer )[\w.~+/|-]{8,}=*`,
    String.raw`(?<=\bBasic )(?=[A-Za-z]*[a-z][A-Z\d+/])[A-Za-z\d+/]{12,}=*`,
    String.raw`\b(?:${KEY_PREFIX})[\w-]{16,}`,
    String.raw`\b(?:AKIA|ASIA)[A-Z\d]{16}\b`,
    String.raw`-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:-?[^-]+){0,20}`,
    // The password of a URL.
    String.raw`(?<=://[^\s/:@]{0,64}:)[^\s/@[]{1,256}(?=@)`,
  ].join('|'),
  'g',
);
const CARD = /(?<![\w.-])(?:[2-6]\d{3}([ -]?)\d{4}\1\d{4}\1\d{4}|3[47]\d{2}([ -]?)\d{6}\2\d{5})(?![\w-])/g;

/** The source of a quick pattern that any text with one of these shapes matches. */
export const SHAPE_HINT = String.raw`eyJ|Bearer |Basic |${KEY_PREFIX}|A[KS]IA|-----BEGIN|://[^\s/@]{1,330}@|\d{4}[ -]?\d{4}`;

/** Long, with letters and digits: what a machine makes up, and no word of a sentence is. */
export const looksRandom = (text: string): boolean => text.length >= 16 && /\d/.test(text) && /[a-z]/i.test(text);

function passesLuhn(number: string): boolean {
  const digits = (number.match(/\d/g) ?? []).map(Number).reverse();
  const terms = digits.map((digit, index) => (index % 2 === 0 ? digit : digit * 2));
  return terms.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}

export const hideShapes = (text: string, hide: Hide): string =>
  text.replace(SHAPES, hide).replace(CARD, (number) => (passesLuhn(number) ? hide(number) : number));
