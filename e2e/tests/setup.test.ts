import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, expect, it } from 'vitest';
import { freePort, PACKAGE, Project } from '../testing/project.ts';

const CONFIG =
  "\uFEFFimport react from '@vitejs/plugin-react'\r\n\r\n// Ours.\r\nexport default {\r\n\tplugins: [react()],\r\n}\r\n";
const viteApp = (folder = '.') => ({
  [`${folder}/package.json`]: JSON.stringify({
    type: 'module',
    scripts: { dev: `node "${join(PACKAGE, 'node_modules/vite/bin/vite.js')}"` },
    devDependencies: { vite: '*' },
  }),
  [`${folder}/vite.config.js`]: CONFIG,
  [`${folder}/index.html`]: '<div id="root"></div><script type="module" src="/main.jsx"></script>',
  [`${folder}/main.jsx`]: "import { createRoot } from 'react-dom/client';\ncreateRoot(root).render(<h1>Shop</h1>);",
});

let project;
let server;
const read = (path) => readFileSync(join(project.root, path), 'utf8');
const json = async (...args) => JSON.parse((await project.cli(...args, '--json')).stdout);

async function create(files) {
  project = await Project.create();
  for (const [path, content] of Object.entries(files)) project.write(path, content);
}

async function servePage(pageOf) {
  const port = await freePort();
  server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(pageOf()));
  server.listen(port, '127.0.0.1');
  return `http://127.0.0.1:${port}`;
}

afterEach(async () => {
  server?.close();
  await project.remove();
});

it('wires a project and its agents, proves it, and changes nothing the second time', async () => {
  await create({
    ...viteApp(),
    '.vscode/mcp.json': '{\n\t// Ours.\n\t"servers": { "other": { "command": "x" } },\n}',
    '.cursor/rules': '',
    '.codex/config.toml': 'model = "x"',
    'CLAUDE.md': '# Notes\n',
  });
  expect((await json('doctor')).problem).toContain('reticle init');
  await project.cli('stop');

  expect(await json('init', '--yes')).toMatchObject({ ok: true, verdict: { verified: 'yes', source: 'main.jsx:2' } });
  expect(read('vite.config.js')).toBe(
    CONFIG.replace('\r\n', "\r\nimport { reticle } from 'reticle/vite'\r\n").replace('[', '[reticle(), '),
  );
  expect(JSON.parse(read('.mcp.json')).mcpServers.reticle).toEqual({
    type: 'stdio',
    command: 'node',
    args: ['node_modules/reticle/dist/cli.js', 'mcp'],
  });
  expect(read('.vscode/mcp.json')).toMatch(/\t\/\/ Ours\..*"other".*"reticle".*\$\{workspaceFolder\}/s);
  expect(read('.cursor/mcp.json')).toMatch(/"mcpServers".*"reticle"/s);
  expect(read('.codex/config.toml')).toMatch(/^model = "x"\n\n\[mcp_servers.reticle\]\ncommand = "node"/);
  expect(read('CLAUDE.md')).toMatch(/^# Notes\n.*reticle_act_and_wait/s);

  expect(await json('init', '--dry-run')).toMatchObject({ changed: [], manual: [] });
  expect((await json('doctor')).problem).toContain('No dev server is running');
  const origin = await project.serve();
  expect(await json('doctor')).toMatchObject({ ok: true });
  expect((await json('call', 'reticle_sessions')).why).toContain(origin);
}, 180_000);

it('shows the diff and writes nothing on a dry run, or when nobody can be asked', async () => {
  await create(viteApp());
  const before = readdirSync(project.root);
  expect((await project.cli('init', '--dry-run')).stdout).toContain('+\tplugins: [reticle(), react()],');
  expect(await project.cli('init')).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect(readdirSync(project.root)).toEqual(before);
  expect(read('vite.config.js')).toBe(CONFIG);
});

it('leaves alone what it cannot edit safely, and gives the lines to add', async () => {
  const files = { 'vite.config.js': 'export default preset()', '.mcp.json': '{ "mcpServers": ' };
  await create({ ...viteApp(), ...files });
  const { code, stdout } = await project.cli('init', '--yes');
  expect(code).toBe(1);
  expect(stdout).toMatch(/vite.config.js was left alone.*reticle\/vite.*\.mcp\.json was left alone.*"mcpServers"/s);
  for (const [path, content] of Object.entries(files)) expect(read(path)).toBe(content);
});

it("edits Babel's config in TypeScript, and keeps the first lines of webpack's entry first", async () => {
  await create({
    'package.json': JSON.stringify({ devDependencies: { webpack: '*', 'babel-loader': '*' } }),
    'babel.config.cts': 'module.exports = { plugins: [] as string[] };',
    'src/index.ts': '/// <reference types="webpack/module" />\nstart();',
  });
  const { changed, diff } = await json('init', '--dry-run');
  expect(changed.filter((path) => path.startsWith('babel'))).toEqual(['babel.config.cts']);
  expect(diff).toContain("/>\n+import './reticle-dev.js';\n start();");
});

it('finds the apps of a workspace, and takes a path with Windows separators', async () => {
  await create({
    'package.json': '{ "workspaces": ["apps/*"] }',
    'yarn.lock': '',
    ...viteApp('apps/my shop'),
    ...viteApp('apps/admin'),
  });
  expect((await project.cli('init', '--yes')).stderr).toContain('--app apps/admin, --app apps/my shop');
  const { stdout } = await project.cli('init', '--dry-run', '--app', 'apps\\my shop');
  expect(stdout).toMatch(/Found Vite in apps\/my shop, with yarn.*"--root",\s*\+\s*"apps\/my shop"/s);
  expect(existsSync(join(project.root, '.mcp.json'))).toBe(false);
});

it('leads an app with no bundler to a yes, one missing thing at a time', async () => {
  await create({ '.reticle.json': '{}' });
  delete project.env.RETICLE_PORT;
  project.write('.reticle.json', `{ "port": ${await freePort()} }`);
  const [tag] = /<script.*<\/script>/.exec((await project.cli('init', '--yes')).stdout);
  let head = '';
  const url = await servePage(() => `<!doctype html>${head}<h1>Shop</h1>`);
  expect((await json('doctor', url)).problem).toContain(tag);
  head = tag;
  expect((await json('doctor', url)).problem).toContain('"origins"');
  head = `${tag}<meta http-equiv="Content-Security-Policy" content="connect-src 'self'">`;
  expect((await json('init', '--yes', '--url', url)).problem).toMatch(/add ws:\/\/localhost:\d+ to connect-src/);
  const policy = (text) => `<meta http-equiv="Content-Security-Policy" content="${text}">`;
  head = `<!-- ${policy("default-src 'none'")} -->${tag}${policy('connect-src &#x27;self&#x27; ws://localhost:*')}`;
  expect(await json('init', '--yes', '--url', url)).toMatchObject({ verdict: { verified: 'yes' } });
}, 180_000);

it('names a production build, a remote URL and a broken config', async () => {
  await create(viteApp());
  const url = await servePage(() => '<script src="/assets/index-1a2b.js"></script>');
  expect((await json('doctor', url)).problem).toContain('production build');
  expect((await json('doctor', 'https://shop.test')).problem).toContain('remote URL');
  project.write('.reticle.json', '{ "prot": 1 }');
  expect((await json('doctor')).problem).toContain('prot');
});

it('refuses a Vite that is too old, and changes nothing', async () => {
  await create({ ...viteApp(), 'node_modules/vite/package.json': '{"version":"5.4.21"}' });
  expect((await project.cli('init', '--yes')).stderr).toContain('Vite 6 or later, and this app has 5.4.21');
  expect(read('vite.config.js')).toBe(CONFIG);
  expect((await json('doctor')).problem).toContain('Vite 6 or later');
});

it("keeps each agent's entry in a file that several of them link to", async () => {
  await create({ 'package.json': '{}', '.mcp.json': '{}', '.cursor/rules': '', '.vscode/settings.json': '{}' });
  for (const folder of ['.cursor', '.vscode']) symlinkSync('../.mcp.json', join(project.root, folder, 'mcp.json'));
  await project.cli('init', '--yes');
  const { mcpServers, servers } = JSON.parse(read('.mcp.json'));
  expect(mcpServers.reticle.args[0]).toBe('node_modules/reticle/dist/cli.js');
  expect(servers.reticle.args[0]).toContain('workspaceFolder');
});
