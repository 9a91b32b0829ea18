/** The source of a pattern for what stands in a secret's place. */
export const MARK = String.raw`\[REDACTED(?::\w+)?\]`;

/** Gives a secret's mark. */
export type Hide = (secret: string) => string;
