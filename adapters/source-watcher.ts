import { readdirSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';

const SOURCE_FILE = /(?<!\.(d|test|spec))\.([cm]?[jt]sx?|css|s[ac]ss|mdx)$/;
const isSourceFolder = (name: string) =>
  !name.startsWith('.') && !/^(node_modules|public|out|dist|coverage)$/.test(name);

/** Folder by folder, because a recursive watch would take in `node_modules`. */
export function watchSource(folder: string, onEdit: () => void, watched = new Set<string>()): void {
  if (watched.has(folder)) return;
  watched.add(folder);
  const enter = (name: string) => {
    const path = join(folder, name);
    try {
      if (isSourceFolder(name) && statSync(path).isDirectory()) watchSource(path, onEdit, watched);
    } catch {
      // It is gone, or the system has no watches left. Next's own messages still tell the page of an edit.
      watched.delete(path);
    }
  };
  watch(folder, { persistent: false }, (_event, name) => {
    if (name) (SOURCE_FILE.test(name) ? onEdit : enter)(name);
  }).on('error', () => watched.delete(folder));
  for (const entry of readdirSync(folder, { withFileTypes: true })) if (entry.isDirectory()) enter(entry.name);
}
