import { html, raw } from "hono/html";
import type { Figure } from "./figures.ts";
import type { ResultSummary } from "./summaries.ts";

const STYLE = `
  body { margin: 0; background: #f5f6f8; color: #1d2330; font: 16px/1.5 system-ui, sans-serif; }
  main { max-width: 1010px; margin: 0 auto; padding: 32px 16px 48px; }
  h1 { margin: 0 0 8px; font-size: 30px; line-height: 1.2; }
  h2 { margin: 0 0 4px; font-size: 19px; }
  p, li { margin: 0 0 8px; overflow-wrap: anywhere; }
  ul { margin: 0; padding-left: 20px; }
  section { margin-top: 20px; padding: 20px 24px; background: #fff; border: 1px solid #e1e4ea; border-radius: 8px; }
  .quiet { color: #5a6272; font-size: 14px; }
  .charts { display: flex; flex-wrap: wrap; align-items: end; row-gap: 20px; margin-top: 12px; }
  .charts > * { flex: none; margin: 0; }
  .charts figure { width: min-content; }
  .charts svg { max-width: none !important; }
  .charts figure > div { font: 12.5px/1.5 system-ui, sans-serif !important; padding-right: 12px; }
  .charts figure > div svg { width: 14px; height: 4px; }
  .scrolls { overflow-x: auto; }
  table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
  th, td { padding: 5px 10px; border-top: 1px solid #eceef2; text-align: right; white-space: nowrap; }
  th { font-weight: normal; }
  tbody tr:hover { background: #f5f6f8; }
  thead th { border: 0; color: #5a6272; font-weight: 600; }
  tr > :first-child { padding-left: 0; text-align: left; }
  @media print { body { background: none; } section { break-inside: avoid; } }
`;

const figureSection = ({ title, caption, charts }: Figure) => html`
  <section>
    <h2>${title}</h2>
    <p class="quiet">${caption}</p>
    <div class="charts scrolls" role="img" aria-label="${title}; the tables below hold the figures">${charts.map((chart) => raw(chart))}</div>
  </section>`;

const tableRow = ([name, ...cells]: string[]) =>
  html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;

const tableSection = ({ title, head, rows }: ResultSummary["tables"][number]) => html`
  <section class="scrolls">
    <h2>${title}</h2>
    <table>
      <thead><tr>${head.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
      <tbody>${rows.map(tableRow)}</tbody>
    </table>
  </section>`;

const notesSection = (notes: string[]) =>
  html`<section><h2>Notes</h2><ul>${notes.map((note) => html`<li>${note}</li>`)}</ul></section>`;

/** One page with no scripts, which loads nothing. `source` says what was evaluated, and how. */
export function reportPage(
  { title, lead, tables, notes }: ResultSummary,
  figures: Figure[],
  source: string,
): string {
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
  <title>${title} · Placewise</title>
  <style>${raw(STYLE)}</style>
</head>
<body>
<main>
  <p class="quiet"><code>${source}</code></p>
  <h1>${title}</h1>
  <p>${lead}</p>
  ${figures.map(figureSection)}
  ${tables.map(tableSection)}
  ${notes.length > 0 ? notesSection(notes) : ""}
</main>
</body>
</html>
`.toString();
}
