import { readdirSync, statSync, watch, type FSWatcher } from 'node:fs';
import { join, relative, sep } from 'node:path';

export interface SourceNames {
  file: RegExp;
  /** Folders that hold no source, beside those whose name starts with a dot. */
  otherFolder: RegExp;
}

const BUNDLED: SourceNames = {
  file: /(?<!\.(d|test|spec))\.([cm]?[jt]sx?|css|s[ac]ss|mdx)$/,
  otherFolder: /^(node_modules|public|out|dist|coverage)$/,
};

/** Folder by folder, because a recursive watch would take in `node_modules`. Returns the way to stop. */
export function watchSource(root: string, onEdit: (file: string) => void, names = BUNDLED): () => void {
  const isSourceFolder = (name: string) => !name.startsWith('.') && !names.otherFolder.test(name);
  const watchers = new Map<string, FSWatcher>();

  function leave(folder: string): void {
    for (const [path, watcher] of watchers) {
      if (path !== folder && !path.startsWith(folder + sep)) continue;
      watcher.close();
      watchers.delete(path);
    }
  }

  function enter(folder: string): void {
    try {
      if (!statSync(folder).isDirectory()) return;
      const watcher = watch(folder, { persistent: false }, (event, name) => {
        if (name && names.file.test(name)) return onEdit(relative(root, join(folder, name)));
        if (!name || event !== 'rename' || !isSourceFolder(name)) return;
        // A watch ends in silence with its folder, even if another takes the name, as on a change of branch.
        if (watchers.has(join(folder, name))) leave(join(folder, name));
        enter(join(folder, name));
      });
      watchers.set(folder, watcher);
      watcher.on('error', () => leave(folder));
      for (const entry of readdirSync(folder, { withFileTypes: true }))
        if (entry.isDirectory() && isSourceFolder(entry.name)) enter(join(folder, entry.name));
    } catch {
      // It is gone, or the system has no watches left. The bundler's own messages still tell the page of an edit.
    }
  }

  enter(root);
  return () => leave(root);
}
