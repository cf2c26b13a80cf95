// Re-exports of the vendored libraries. htm templates set every value as text or as an attribute,
// never as markup.
import { h } from "preact";
import htm from "../vendor/htm/htm.mjs";

export { createContext, render } from "preact";
export * from "../vendor/preact/hooks.mjs";

export const html = htm.bind(h);
export const { d3 } = globalThis;
