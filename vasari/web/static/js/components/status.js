// Loading, empty and error states.
import { useAppContext } from "../context.js";
import { html } from "../lib.js";

/** A message from the server. Text between backticks is rendered as code. */
export const ServerMessage = ({ text }) =>
  text.split("`").map((part, i) => (i % 2 ? html`<code>${part}</code>` : part));

/** The placeholder for content that is being fetched. */
export const LoadingState = ({ text = "Loading…" }) =>
  html`<div class="state loading" role="status"><p>${text}</p></div>`;

/** The placeholder for content that does not exist. `children` explain why. */
export const EmptyState = ({ title, children }) =>
  html`<div class="state" role="status"><h2>${title}</h2><p>${children}</p></div>`;

/** The message of `error`, with a button that calls `retry` if that is set. */
export const ErrorState = ({ error, retry }) => html`
  <div class="state error" role="alert">
    <h2>This could not be shown</h2>
    <p><${ServerMessage} text=${error.message} /></p>
    ${retry && html`<button onClick=${retry}>Try again</button>`}
  </div>`;

/**
 * Render the `result` of `useRequest`. `children` is a function of the data. The previous content
 * is dimmed while the next request is loading.
 */
export function RequestResult({ result: { data, error, loading, retry }, loadingText, children }) {
  if (error) return html`<${ErrorState} error=${error} retry=${retry} />`;
  if (!data) return html`<${LoadingState} text=${loadingText} />`;
  return html`<div class="request-result" aria-busy=${loading}>${children(data)}</div>`;
}

const TITLES_BY_ANALYSIS_STATUS = {
  missing: "Not analysed yet",
  incomplete: "The analysis is not finished",
  outdated: "The analysis is out of date",
  unscored: "This collection has no scores",
};

/** The placeholder for content that needs scores, with the reason that there are none. */
export function NoScoresState() {
  const { analysis, problem } = useAppContext().state;
  return html`<${EmptyState} title=${TITLES_BY_ANALYSIS_STATUS[analysis]}><${ServerMessage} text=${problem} /><//>`;
}
