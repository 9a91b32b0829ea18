// Runs Vitest's browser mode in a stock Firefox.
import { playwright, PlaywrightBrowserProvider } from '@vitest/browser-playwright';
import type { BrowserProviderOption } from 'vitest/node';
import { launchFirefox } from './launch.ts';

class FirefoxProvider extends PlaywrightBrowserProvider {
  #launched: ReturnType<typeof launchFirefox> | undefined;

  override async openPage(...args: Parameters<PlaywrightBrowserProvider['openPage']>): Promise<void> {
    this.browser = await (this.#launched ??= launchFirefox());
    await super.openPage(...args);
    // Vitest scales the frame that holds the tests, and this driver cannot click inside a transformed frame.
    await this.getPage(args[0]).addStyleTag({ content: '* { transform: none !important }' });
  }
}

export const firefoxProvider: BrowserProviderOption = {
  ...playwright(),
  providerFactory: (project) => new FirefoxProvider(project, {}),
};
