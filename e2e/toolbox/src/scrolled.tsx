// Pages whose pictures depend on where they are scrolled to. A query string changes what they show.
const isChanged = location.search !== '';

const Total = () => (
  <p data-testid="total" style={{ margin: 0, height: 60 }}>
    Total {isChanged ? 'NaN' : 10}
  </p>
);

export const Shell = () => (
  <main style={{ height: '100vh', overflow: 'auto' }}>
    <section data-testid="invoice" style={{ paddingTop: 1200 }}>
      <Total />
    </section>
    <p data-testid="veiled" style={{ position: 'fixed', top: 0 }}>
      Draft
    </p>
    <aside style={{ position: 'fixed', top: 0, width: 100, height: 100, background: 'gray' }} />
  </main>
);

export const Sticky = () => (
  <main>
    <header style={{ position: 'sticky', top: 0, height: 80, marginBottom: 700, background: 'navy' }} />
    <Total />
    <p style={{ marginTop: 700 }}>Foot</p>
  </main>
);

export const Lazy = () => (
  <img
    loading="lazy"
    src={isChanged ? '/crimson.svg' : '/navy.svg'}
    width={50}
    height={50}
    style={{ marginTop: 4000 }}
  />
);

export const Board = () =>
  ['Todo', 'Done'].map((column) => (
    <ul key={column} aria-label={column}>
      <li>{column === 'Todo' ? 'Read' : 'Eat'}</li>
      {isChanged === (column === 'Done') && <li>Write</li>}
      <li>{column === 'Todo' ? 'Run' : 'Sleep'}</li>
    </ul>
  ));
