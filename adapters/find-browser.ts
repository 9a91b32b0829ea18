import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_APPS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

/** The path of an installed Chrome, Chromium or Edge. `RETICLE_BROWSER` names one outright. */
export function findBrowser(): string | undefined {
  const { RETICLE_BROWSER, PATH = '', PROGRAMFILES, LOCALAPPDATA } = process.env;
  if (RETICLE_BROWSER) return RETICLE_BROWSER;
  const windowsRoots = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA].filter(
    (root) => root !== undefined,
  );
  return [
    ...COMMANDS.flatMap((command) => PATH.split(delimiter).map((folder) => join(folder, command))),
    ...MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...WINDOWS_APPS.flatMap((app) => windowsRoots.map((root) => join(root, app))),
  ].find((path) => existsSync(path));
}

const UNWANTED_FEATURES = [
  // Each new context would load the address bar's popups, which costs more than the app's own page.
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI',
  // The last `--disable-features` wins, so these repeat what Playwright turns off: traffic to other hosts, and what upsets automation.
  'OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled,LensOverlay,MediaRouter,Translate',
  'HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,ThirdPartyStoragePartitioning,DestroyProfileOnBrowserClose',
  'AvoidUnnecessaryBeforeUnloadCheckSync,AvoidCorsURLLoaderRestartOnRedirect,SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin,msForceBrowserSignIn,msEdgeUpdateLaunchServicesPreferredVersion',
];

export const BROWSER_ARGS = [
  '--disable-quic',
  `--disable-features=${UNWANTED_FEATURES.join(',')}`,
  // V8 would parse a function a second time when it first shows in a stack, and the SDK and the driver both take stacks.
  // Most of what an action runs is running for the first time, and the other two make such code a sixth faster.
  '--js-flags=--no-enable-lazy-source-positions,--always-sparkplug,--no-lazy-feedback-allocation',
];
