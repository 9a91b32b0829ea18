// A scratch project with the built package installed, as a user would have it.
import { execFile, execFileSync, spawn, type ChildProcess } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';

export const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(PACKAGE, 'dist/cli.js');
export const EXAMPLE_APP = join(PACKAGE, 'e2e/app');

export const freePort = () =>
  new Promise<number>((done) => {
    const probe = createServer().listen(0, '127.0.0.1', () => {
      const { port } = probe.address() as AddressInfo;
      probe.close(() => done(port));
    });
  });

export class Project {
  readonly #children: ChildProcess[] = [];

  private constructor(
    readonly root: string,
    readonly env: Record<string, string>,
  ) {}

  /** A copy of `template`, with a home folder and a daemon port of its own. */
  static async create(template?: string): Promise<Project> {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'reticle-')));
    const [root, home] = [join(scratch, 'project'), join(scratch, 'home')];
    mkdirSync(home);
    const { NODE_ENV: _test, CI: _ci, ...inherited } = process.env;
    const project = new Project(root, {
      ...(inherited as Record<string, string>),
      HOME: home,
      USERPROFILE: home,
      RETICLE_PORT: String(await freePort()),
    });
    project.write('package.json', '{ "private": true, "type": "module" }');
    if (template)
      cpSync(template, root, {
        recursive: true,
        filter: (path) => !/node_modules|\.db(-wal|-shm)?$|daemon\.\w+$/.test(path.slice(template.length)),
      });
    // The project finds its dependencies one folder up, and Vite keeps its cache in the project's own.
    symlinkSync(join(PACKAGE, 'node_modules'), join(scratch, 'node_modules'), 'junction');
    mkdirSync(join(root, 'node_modules'));
    symlinkSync(PACKAGE, join(root, 'node_modules/reticle'), 'junction');
    return project;
  }

  /** The command line of the package that the project has installed. */
  get bin(): string {
    return join(this.root, 'node_modules/reticle/dist/cli.js');
  }

  /** It exists once a daemon has started. */
  get pairingToken(): string {
    return this.read('../home/.reticle/pairing-token');
  }

  read(path: string): string {
    return readFileSync(join(this.root, path), 'utf8');
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  git(...args: string[]): string {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
    return execFileSync('git', [...identity, ...args], {
      cwd: this.root,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  commitAll(): void {
    this.write('.gitignore', 'node_modules\n');
    for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'start']]) this.git(...args);
  }

  cli(...args: string[]): Promise<{ code: number; stdout: string; stderr: string }> {
    return new Promise((done) => {
      execFile(
        process.execPath,
        [this.bin, ...args],
        { cwd: this.root, env: this.env, maxBuffer: 2 ** 28 },
        (error, stdout, stderr) => done({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr }),
      );
    });
  }

  /** What a command prints with `--json`. */
  async json(...args: string[]): Promise<ReturnType<typeof JSON.parse>> {
    return JSON.parse((await this.cli(...args, '--json')).stdout);
  }

  /** Starts Vite's dev server, and returns its origin. */
  async serve(): Promise<string> {
    const port = await freePort();
    const args = [
      join(PACKAGE, 'node_modules/vite/bin/vite.js'),
      '--host',
      '127.0.0.1',
      '--port',
      String(port),
      '--strictPort',
    ];
    const vite = spawn(process.execPath, args, { cwd: this.root, env: this.env });
    this.#children.push(vite);
    let output = '';
    return new Promise((resolve, reject) => {
      function read(chunk: Buffer): void {
        output += chunk.toString();
        if (stripVTControlCharacters(output).includes('Local:')) resolve(`http://127.0.0.1:${port}`);
      }
      vite.stdout.on('data', read);
      vite.stderr.on('data', read);
      vite.on('exit', () => reject(new Error(`Vite exited: ${output}`)));
    });
  }

  stopServing(): void {
    for (const child of this.#children.splice(0)) child.kill('SIGKILL');
  }

  async remove(): Promise<void> {
    this.stopServing();
    await this.cli('stop');
    rmSync(dirname(this.root), { recursive: true, force: true, maxRetries: 5 });
  }
}
