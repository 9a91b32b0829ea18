import { desc, eq } from 'drizzle-orm';
import { sessions } from '../../schema/tables.ts';
import { UserError } from '../../schema/user-error.ts';
import type { Services } from '../daemon/services.ts';
import { devServerUrl } from '../setup/diagnosis.ts';

/** Where the app is served: as `.reticle.json` says, else as its running dev server does, else where its last tab was. */
function appBase({ config, root, log }: Services): string | undefined {
  const lastOrigin = () => {
    const last = log.db.select().from(sessions).where(eq(sessions.kind, 'page')).orderBy(desc(sessions.seq)).get();
    return last && URL.canParse(last.url) ? new URL(last.url).origin : undefined;
  };
  return config.url ?? devServerUrl(root) ?? lastOrigin();
}

/** Completes a path with the app's origin. No path at all means the app's first page. */
export function appUrl(services: Services, given = ''): string {
  if (URL.canParse(given)) return given;
  const base = appBase(services);
  if (base && URL.canParse(given, base)) return new URL(given, base).href;
  throw new UserError('The address of the app is not known. Send a full URL, or set "url" in .reticle.json.');
}
