// Formatting of numbers, names and scores for display.

/** Replace the underscores of `identifier` with spaces. */
export const replaceUnderscores = (identifier) => identifier.replaceAll("_", " ");

/** Format `identifier` as a label: spaces for underscores, and an initial capital. */
export const formatLabel = (identifier) =>
  identifier === "multirank"
    ? "MultiRank"
    : replaceUnderscores(identifier).replace(/^./, (initial) => initial.toUpperCase());

/** Format `count` with `noun` in the singular or plural, as in "1,200 works". */
export const formatCount = (count, noun) =>
  `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

/** Format `value` with `digits` decimals and a sign, unless it rounds to zero. */
export function formatSigned(value, digits = 2) {
  const magnitude = Math.abs(value).toFixed(digits);
  return Number(magnitude) === 0 ? magnitude : `${value < 0 ? "−" : "+"}${magnitude}`;
}

/**
 * Format `value` in the unit of `score`, as in "+1.25" or "12 years ahead".
 * @param {import("./context.js").Score} score
 * @param {number} value
 */
export function formatScore(score, value) {
  if (!score.unit) return formatSigned(value);
  if (score.unit !== "years") return `${formatSigned(value)} ${score.unit}`;
  const years = Math.round(Math.abs(value));
  return years ? `${formatCount(years, "year")} ${value > 0 ? "ahead" : "behind"}` : "0 years";
}

/** Format `fraction` as a whole percentage, rounded down. */
export const formatPercent = (fraction) => `${Math.floor(fraction * 100 + 1e-6)}%`;

/** Format a range of years, or one year if `first` equals `last`. */
export const formatYearRange = (first, last) => (first === last ? `${first}` : `${first}–${last}`);

/** Format an artist's `birth` and `death`, either of which may be null. */
export function formatLifeDates({ birth, death }) {
  if (birth != null && death != null) return formatYearRange(birth, death);
  return birth != null ? `born ${birth}` : death != null ? `died ${death}` : "";
}

/** Return the title of `work`, or its file name if it has none. */
export const getTitle = (work) => work.title ?? work.file.split("/").at(-1);

/** Return the artist of `work`, or a placeholder if it has none. */
export const getArtistName = (work) => work.artist ?? "Unknown artist";

/** Format `work` as "artist, title, year". */
export const formatWorkName = (work) =>
  [getArtistName(work), getTitle(work), work.year].filter((part) => part != null).join(", ");

// Letters that Unicode normalisation does not decompose.
const TRANSLITERATIONS = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

/** Convert `text` to lower-case words without accents or punctuation. */
export const normalizeSearchText = (text) =>
  text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[øłđıßæœ]/g, (letter) => TRANSLITERATIONS[letter])
    .replace(/[^\p{L}\p{N}]+/gu, " ");
