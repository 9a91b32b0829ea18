import { GitBranch, RotateCw } from 'lucide-react';
import type { SubmitEvent } from 'react';
import { Link, useSearchParams } from 'wouter';
import { useView, type Result } from '../api.ts';
import { plural } from '../format.ts';
import { Card, Empty, Page, Pending } from '../parts/page.tsx';
import { Mark, Tag } from '../parts/result.tsx';
import { flowPath } from '../parts/runs.tsx';
import { SourceLink } from '../parts/source.tsx';

type Gate = Result<'gate'>;
type Standing = Gate['flows'][number];

const TONES = { proved: 'yes', failing: 'no', flaky: 'unknown', outdated: 'unknown', unproved: 'unknown' } as const;
const MOST_NAMED = 6;

function whyUnproved({ state, passesNeeded, changed = [] }: Standing): string {
  const more = changed.length > 3 ? ` and ${changed.length - 3} more` : '';
  if (state === 'outdated') return `Changed since its last pass: ${changed.slice(0, 3).join(', ')}${more}`;
  if (state === 'unproved') return 'It has not passed as it reads today.';
  if (state === 'failing') return "It fails on today's files.";
  return `It has both passed and failed on today's files. Passes still needed in a row: ${passesNeeded}.`;
}

function openItems({ flows, broken, weakened }: Gate) {
  return [
    ...broken.map(({ name, error }) => ({ name, state: 'broken', tone: 'no' as const, why: error })),
    ...weakened.map(({ name, how }) => ({
      name,
      state: 'weakened',
      tone: 'no' as const,
      why: `${how.join('; ')}. If that is meant, pass its name to reticle gate --accept.`,
    })),
    ...flows
      .filter(({ state }) => state !== 'proved')
      .map((flow) => ({ name: flow.name, state: flow.state, tone: TONES[flow.state], why: whyUnproved(flow) })),
  ];
}

function Ruling({ pass, flows, uncovered }: Gate) {
  const proved = flows.filter(({ state }) => state === 'proved').length;
  return (
    <div className={`ruling ${pass ? 'yes' : 'no'}`}>
      <p>
        <strong>{pass ? 'The gate passes.' : 'The gate refuses.'}</strong>{' '}
        {flows.length === 0
          ? 'There is no flow.'
          : `Proved on today's files: ${proved} of ${plural(flows.length, 'flow')}.`}
      </p>
      {flows.length === 0 && (
        <p>
          Save one with <code>reticle_flow_save</code>, then run <code>reticle verify</code>.
        </p>
      )}
      {proved < flows.length && (
        <p>
          Replay the rest with <code>reticle verify --changed</code>.
        </p>
      )}
      {uncovered.length > 0 && (
        <p>
          No flow covers {plural(uncovered.length, 'changed source file')}, which <code>--strict</code> refuses.
        </p>
      )}
    </div>
  );
}

function Files({ files, fileCount }: Gate) {
  const count = files.length < fileCount ? `${files.length} of ${fileCount}` : fileCount;
  return (
    <Card title="Changed files, and the flows that cover them" aside={<span className="quiet">{count}</span>}>
      {files.length === 0 && <p className="pad quiet">Nothing has changed since the base.</p>}
      <ul className="rows">
        {files.map(({ path, flows, isUncovered }) => (
          <li key={path} className="row slim covering">
            <span>
              <SourceLink source={path} />
            </span>
            <span className="chips">
              {isUncovered && <Tag tone="no">no flow proves it</Tag>}
              {!isUncovered && flows.length === 0 && <span className="small quiet">needs no flow</span>}
              {flows.slice(0, MOST_NAMED).map(({ name, state }) => (
                <Link key={name} className="chip" href={flowPath(name)}>
                  <Mark result={TONES[state]} label={state} size={14} /> {name}
                </Link>
              ))}
              {flows.length > MOST_NAMED && <span className="small quiet">and {flows.length - MOST_NAMED} more</span>}
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function GatePage() {
  const [query, setQuery] = useSearchParams();
  const since = query.get('since') ?? undefined;
  // It hashes the project's files, so it runs when asked and not on a timer.
  const { data, error, mutate, isValidating } = useView('gate', { since });
  // An earlier answer may be a pass that no longer holds.
  if (isValidating) return <Pending title="Gate" error={undefined} />;

  function check(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const base = (new FormData(event.currentTarget).get('since') as string).trim();
    if (base === (since ?? '')) void mutate();
    else setQuery(base ? { since: base } : {});
  }
  const form = (
    <form className="cluster" onSubmit={check}>
      <input name="since" className="field" aria-label="Base" placeholder="Base, such as main" defaultValue={since} />
      <button className="button">
        <RotateCw size={14} /> Check
      </button>
    </form>
  );
  if (error || !data)
    return (
      <Page title="Gate" after={form}>
        <Empty Icon={GitBranch} title="The gate cannot run here">
          {error?.message}
        </Empty>
      </Page>
    );

  const items = openItems(data);
  const lead = data.base ? (
    <span>
      The work tree against <code>{data.base.slice(0, 7)}</code>
    </span>
  ) : (
    'The repository has no commit yet'
  );
  return (
    <Page title="Gate" lead={lead} before={<Mark result={data.pass ? 'yes' : 'no'} size={36} />} after={form}>
      <Ruling {...data} />
      {items.length > 0 && (
        <Card title="Still unproved" aside={<span className="quiet">{items.length}</span>}>
          <ul className="rows">
            {items.map(({ name, state, tone, why }) => (
              <li key={`${name} ${state}`} className="row">
                <Mark result={tone} label={state} />
                <div className="grow">
                  <Link className="stretch" href={flowPath(name)}>
                    {name}
                  </Link>
                  <p className="why">{why}</p>
                </div>
                <Tag tone={tone}>{state}</Tag>
              </li>
            ))}
          </ul>
        </Card>
      )}
      <Files {...data} />
    </Page>
  );
}
