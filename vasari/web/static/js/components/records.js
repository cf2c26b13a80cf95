// Links to museums' and authorities' records.
import { html } from "../lib.js";
import { DownloadButtons, Section } from "./controls.js";

const isHttpUrl = (text) => /^https?:\/\//i.test(text);

/** Any `value` as text, or as a link if it is an HTTP URL. */
export function PropertyValue({ value }) {
  const text = Array.isArray(value) ? value.join(", ") : String(value);
  return isHttpUrl(text)
    ? html`<a href=${text} target="_blank" rel="noreferrer">${text}</a>`
    : text;
}

/** The external `records` that are linked to a work or an artist, if there are any. */
export function RecordsSection({ request, records }) {
  if (!records.length) return null;
  return html`
    <${Section} title="Elsewhere" actions=${html`<${DownloadButtons} request=${request} table="records" />`}>
      <dl class="properties">
        ${records.map(
          (record) => html`
          <div>
            <dt>${record.institution ?? record.source}</dt>
            <dd>
              ${record.name} ${record.uri && html`<div><${PropertyValue} value=${record.uri} /></div>`}
              <small>Matched by ${record.method}</small>
            </dd>
          </div>`,
        )}
      </dl>
    <//>`;
}
