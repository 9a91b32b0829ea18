// The pieces of an upload can have one URL and one size, and a later piece must not pass for the retry of one that failed.
const PIECE_HEADER = /(range|offset|(chunk|part|block)[-_]?(number|index|id)?|file[-_]?name)$/i;

export const pieceIn = (headers: Iterable<[string, string]>): string | undefined =>
  [...headers]
    .flatMap(([name, value]) => (PIECE_HEADER.test(name) ? `${name}: ${value}` : []))
    .join('\n')
    .slice(0, 400) || undefined;
