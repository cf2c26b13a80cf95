// Components that display a score: its meaning, its value, and bars.
import { useAppContext } from "../context.js";
import { formatLabel, formatScore } from "../format.js";
import { d3, html } from "../lib.js";

/** The label and meaning of the score `name`. A layer's "weight" has a meaning too. */
export function ScoreMeaning({ name }) {
  const { meanings } = useAppContext().state;
  return html`<span class="meaning"><b>${formatLabel(name)}:</b> ${meanings[name]}</span>`;
}

/** The label of the score `name` and its `value`, which may be null. */
export function ScoreValue({ name, value }) {
  const score = useAppContext().scores.get(name);
  return value == null
    ? "No score"
    : html`${formatLabel(name)} <b>${formatScore(score, value)}</b>`;
}

/** A diverging bar for `value`, with 0 at its centre and ±`limit` at its ends. */
export function Gauge({ value, limit = 3 }) {
  const widthPercent = 50 * d3.min([Math.abs(value) / limit, 1]);
  const style = { width: `${widthPercent}%`, left: `${value < 0 ? 50 - widthPercent : 50}%` };
  return html`<span class="gauge"><span class=${value < 0 ? "fill" : "fill highlighted"} style=${style}></span></span>`;
}

/** A bar filled to `fraction`, with a tick at `reference`. Both are in [0, 1]. */
export const Bar = ({ fraction, reference, highlighted }) => html`
  <span class="bar">
    <span class=${highlighted ? "fill highlighted" : "fill"} style=${{ width: `${100 * fraction}%` }}></span>
    ${reference != null && html`<i style=${{ left: `${100 * reference}%` }}></i>`}
  </span>`;
