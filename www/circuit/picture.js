// The diagram as an SVG file that needs no style sheet.

import { svg } from "../ui/dom.js";

const PAINT = (
  "fill stroke stroke-width stroke-dasharray stroke-linecap stroke-linejoin opacity " +
  "font-family font-size font-weight text-anchor dominant-baseline"
).split(" ");
const MARGIN = 12;

/** In the colours on show. @param {SVGSVGElement} diagram */
export function standaloneSvg(diagram) {
  const { width, height } = diagram.viewBox.baseVal;
  const copy = /** @type {SVGSVGElement} */ (diagram.cloneNode(true));
  const copies = copy.querySelectorAll("g > *");
  // Mixed colours are computed as color(srgb …), which drawing programs cannot read.
  const asRgb = (/** @type {string} */ value) =>
    value.replace(/color\(srgb ([^)]*)\)/, (_, parts) => {
      return `rgb(${parts.split(" ").map((/** @type {string} */ part) => Math.round(255 * Number(part)))})`;
    });
  diagram.querySelectorAll("g > *").forEach((mark, index) => {
    const style = getComputedStyle(mark);
    for (const name of PAINT) copies[index].setAttribute(name, asRgb(style.getPropertyValue(name)));
  });
  const size = { width: width + 2 * MARGIN, height: height + 2 * MARGIN };
  const picture = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    svg("rect", { ...size, fill: getComputedStyle(diagram).backgroundColor }),
    svg("g", { transform: `translate(${MARGIN} ${MARGIN})` }, [...copy.children]),
  );
  return new XMLSerializer().serializeToString(picture);
}
