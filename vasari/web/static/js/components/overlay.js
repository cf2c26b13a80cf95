// Shapes drawn over a work's image. Coordinates are fractions of the image's width and height.
import { formatWorkName } from "../format.js";
import { html } from "../lib.js";
import { Thumbnail } from "./cards.js";

/** The image of `work`, with `children` positioned over it. */
export const ImageOverlay = ({ work, children }) => html`
  <div class="image-overlay" style=${{ "--aspect-ratio": `${work.width / work.height}` }}>
    <${Thumbnail} work=${work} side=${640} alt=${formatWorkName(work)} />
    ${children}
  </div>`;

/** An SVG whose unit square covers the image. */
export const OverlaySvg = ({ children }) =>
  html`<svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">${children}</svg>`;

/** A light line over a dark halo, visible on any colour. `points` is [x0, y0, x1, y1, ...]. */
export function Polyline({ points, className, closed, colour }) {
  if (!points?.length) return null;
  const pathData = `M${points.join(" ")}${closed ? "Z" : ""}`;
  return html`<g class=${className}><path class="halo" d=${pathData} /><path d=${pathData} style=${{ stroke: colour }} /></g>`;
}

/** A dot at the centre of `region`. `children` is an optional number to show in it. */
export const RegionMarker = ({ region, colour, children }) => html`
  <span class="marker ${children ? "numbered" : ""}" aria-hidden="true"
    style=${{ left: `${100 * region.centre_x}%`, top: `${100 * region.centre_y}%`, background: colour }}>
    ${children}
  </span>`;
