// The Preact context that every view reads.
import { createContext, useContext } from "./lib.js";

/**
 * One entry of the score registry, as `/api/state` sends it.
 * @typedef {object} Score
 * @property {string} name - The key of the score in a row of works.
 * @property {boolean} per_layer - Whether the score is also computed in each layer.
 * @property {?string} unit - Such as "years", or null for a z-score.
 */

/**
 * @typedef {object} AppContextValue
 * @property {object} state - The response of `/api/state`.
 * @property {Map<string, Score>} scores - The score registry by name, in display order.
 * @property {boolean} hasScores - Whether the analysis is current and has scores.
 * @property {import("./catalogue.js").Catalogue} catalogue
 */

export const AppContext = createContext(null);

/** @returns {AppContextValue} */
export const useAppContext = () => useContext(AppContext);
