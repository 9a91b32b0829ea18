/** The source of a pattern for what stands in a secret's place. */
export const MARK = String.raw`\[REDACTED(?::\w+)?\]`;

/** A wildcard, a mark or an empty text. */
export const HOLDS_NOTHING = new RegExp(String.raw`^(\*|${MARK}|…\[cut \d+\]|)$`);

/** Gives a secret's mark. */
export type Hide = (secret: string) => string;
