// Components that select or describe a layer. The layers and their meanings come from /api/state.
import { useAppContext } from "../context.js";
import { formatLabel } from "../format.js";
import { d3, html } from "../lib.js";
import { updateRoute } from "../router.js";
import { Select } from "./controls.js";

const LAYER_KIND_LABELS = {
  aggregate: "Together",
  compression: "Complexity",
  region: "Regions",
  relation: "Relations between regions",
  vision: "Pretrained model",
};

/** Return the heading for layers of this `kind`. Every other kind is a custom layer. */
export const getLayerKindLabel = (kind) => LAYER_KIND_LABELS[kind] ?? "Your own";

/** Return a map from each layer's name to its meaning. */
export const useLayerMeanings = () =>
  new Map(useAppContext().state.layers.map((layer) => [layer.name, layer.meaning]));

/** A select that sets the route's `layer`. `emptyLabel` adds an option that clears it. */
export function LayerSelect({ value, emptyLabel }) {
  const layers = d3.sort(useAppContext().state.layers, (layer) => layer.kind);
  const groups = d3.rollups(
    layers,
    (group) => group.map(({ name }) => [name, formatLabel(name)]),
    (layer) => getLayerKindLabel(layer.kind),
  );
  return html`<${Select} label="Layer" value=${value ?? ""} onChange=${(layer) => updateRoute({ layer })}
    options=${emptyLabel ? [["", emptyLabel], ...groups] : groups} />`;
}

/** The label and meaning of the layer `name`, if it exists. */
export function LayerMeaning({ name }) {
  const meaning = useLayerMeanings().get(name);
  return meaning && html`<span class="meaning"><b>${formatLabel(name)}:</b> ${meaning}.</span>`;
}
