import type { StorageArgs, StorageResult } from '../../schema/page-reads.ts';
import { toData } from '../values.ts';
import { READ_CHARS, TRUNCATION } from './read-state.ts';
import { storageContents, type Contents } from './storage-contents.ts';

const everything = () =>
  Object.fromEntries(
    (['local', 'session', 'cookies'] as const).map((area) => [area, storageContents(area, undefined)]),
  );

export async function readStorage({ area, key }: StorageArgs): Promise<StorageResult> {
  const contents: Contents = area === undefined && key === undefined ? everything() : await storageContents(area, key);
  if (key !== undefined && contents[key] === undefined) {
    return {
      found: false,
      availableKeys: Object.keys(contents)
        .filter((name) => name !== key)
        .slice(0, 60),
    };
  }
  const { data, isCut } = toData(key === undefined ? contents : contents[key], { chars: READ_CHARS });
  return { path: key, value: data, truncation: isCut ? TRUNCATION : undefined };
}
