/** What is nested deeper is hidden unread. */
export const MOST_DEPTH = 200;

/** Maps a list or record, and returns the same one when nothing changed. */
export function mapChildren(value: object, map: (child: unknown, key: string) => unknown): object {
  let copy: Record<string, unknown> | undefined;
  for (const [key, child] of Object.entries(value)) {
    const mapped = map(child, key);
    if (mapped === child) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>;
    copy[key] = mapped;
  }
  return copy ?? value;
}
