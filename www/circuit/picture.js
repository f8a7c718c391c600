// The diagram as an SVG file that needs no style sheet.

import { svg } from "../ui/dom.js";

const PAINT = (
  "fill stroke stroke-width stroke-dasharray stroke-linecap stroke-linejoin opacity " +
  "font-family font-size font-weight text-anchor dominant-baseline paint-order"
).split(" ");
const MARGIN = 12;
/** Of the small print, in pixels. */
const PRINT = { size: 10, letter: 5.6, line: 13 };

/** In the colours on show. @param {SVGSVGElement} diagram @param {string} source Written at its foot. */
export function standaloneSvg(diagram, source) {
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
  const lines =
    source.match(new RegExp(`.{1,${Math.floor(width / PRINT.letter)}}(?:$|(?<=[ ,]))`, "g")) ?? [];
  const font = {
    fill: getComputedStyle(diagram).color,
    "font-family": "sans-serif",
    "font-size": PRINT.size,
  };
  const print = lines.map((line, row) => svg("text", { ...font, y: height + (row + 1) * PRINT.line }, line));
  const size = { width: width + 2 * MARGIN, height: height + lines.length * PRINT.line + 2 * MARGIN };
  const picture = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    svg("rect", { ...size, fill: getComputedStyle(diagram).backgroundColor }),
    svg("g", { transform: `translate(${MARGIN} ${MARGIN})` }, [...copy.children], print),
  );
  return new XMLSerializer().serializeToString(picture);
}
