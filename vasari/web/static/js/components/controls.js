// Form fields, download buttons and page sections.
import { downloadTable } from "../api.js";
import { html, useId, useState } from "../lib.js";

/** A labelled form field. `children` is a function of the id that the label refers to. */
export function Field({ label, className = "", children }) {
  const id = useId();
  return html`<div class="field ${className}"><label for=${id}>${label}</label>${children(id)}</div>`;
}

/** A labelled select. Each of `options` is [value, text], or [group label, options]. */
export function Select({ label, value, options, onChange }) {
  const renderOption = ([key, content]) =>
    Array.isArray(content)
      ? html`<optgroup label=${key}>${content.map(renderOption)}</optgroup>`
      : html`<option value=${key} selected=${key === value}>${content}</option>`;
  return html`<${Field} label=${label}>${(id) => html`
    <select id=${id} onChange=${(event) => onChange(event.target.value)}>${options.map(renderOption)}</select>`}
  <//>`;
}

/** Buttons that download `table` from the response to `request`, as CSV or JSON. */
export function DownloadButtons({ request, table, label = "Download" }) {
  const [error, setError] = useState(null);
  const [isDownloading, setIsDownloading] = useState(false);
  function startDownload(format) {
    if (isDownloading) return;
    setIsDownloading(true);
    downloadTable(request, `${table}.${format}`)
      .then(() => setError(null), setError)
      .finally(() => setIsDownloading(false));
  }
  const renderButton = (format) => html`
    <button class="text-button" aria-label=${`Download ${table} as ${format.toUpperCase()}`}
      onClick=${() => startDownload(format)}>
      ${format.toUpperCase()}
    </button>`;
  return html`<span class="download" aria-busy=${isDownloading}>
    ${label} ${renderButton("csv")} ${renderButton("json")} ${error && html`<span role="alert">${error.message}</span>`}
  </span>`;
}

/** A page section, with `actions` beside its `title` and an optional `description` below it. */
export const Section = ({ title, description, actions, children }) => html`
  <section>
    <header><h2>${title}</h2><div class="actions">${actions}</div></header>
    ${description && html`<p class="description">${description}</p>`}
    ${children}
  </section>`;
