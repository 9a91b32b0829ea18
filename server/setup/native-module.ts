import { packageFile } from '../../adapters/package-files.ts';

const YARN_PERMISSION = '"dependenciesMeta": { "better-sqlite3": { "built": true } }';

/** The cause and the fix, if the error is SQLite's native module failing to load. */
export function nativeModuleProblem(message: string): string | undefined {
  const manager = /[\\/]\.?(pnpm|yarn)[\\/]/.exec(packageFile())?.[1] ?? 'npm';
  const rebuild = `${manager} rebuild better-sqlite3`;
  if (/NODE_MODULE_VERSION|did not self-register/.test(message)) {
    return `better-sqlite3 was built for another version of Node than this one (${process.version}). Run \`${rebuild}\`.`;
  }
  if (/invalid ELF header|incompatible architecture|not a valid (Win32 application|mach-o)/.test(message)) {
    return `better-sqlite3 was built for another system. Run \`${rebuild}\`.`;
  }
  if (!message.includes('Could not locate the bindings file')) return undefined;
  if (manager === 'pnpm')
    return "pnpm blocked better-sqlite3's build script. Run `pnpm approve-builds` and choose better-sqlite3.";
  if (manager === 'yarn')
    return `Yarn blocked better-sqlite3's build script. Add ${YARN_PERMISSION} to package.json, and run \`yarn\`.`;
  return `better-sqlite3's build script did not run. Allow install scripts for it, then run \`${rebuild}\`.`;
}
