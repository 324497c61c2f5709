// Many plain points and lines, painted on a canvas. Plotly styles an SVG element for each, ten times as slowly.

import { shades } from "./colors.js";

const SMALLEST_CROWD = 40;

/** Corners evenly around the origin, clockwise from the top, at each of the radii in turn. */
const corners = (count, radii, turn = 0) =>
  Array.from({ length: count }, (_, i) => {
    const [angle, radius] = [2 * Math.PI * (i / count + turn), radii[i % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });

// Sized as Plotly's symbols of radius 1 are. A circle has no corners.
const SYMBOLS = {
  circle: [],
  diamond: corners(4, [1.3]),
  square: corners(4, [Math.SQRT2], 1 / 8),
  "triangle-up": [[0, -1], [1.155, 0.5], [-1.155, 0.5]],
  "triangle-down": [[0, 1], [1.155, -0.5], [-1.155, -0.5]],
  cross: plus(0),
  x: plus(1 / 8),
  star: corners(10, [1.4, 0.535]),
  pentagon: corners(5, [1]),
};
const DASHES = { solid: [], dot: [1, 1], dash: [3, 3] };

function plus(turn) {
  const arm = [[-0.4, -1.2], [0.4, -1.2], [0.4, -0.4]];
  return corners(4, [1], turn).flatMap(([sin, up]) => arm.map(([x, y]) => [-up * x - sin * y, sin * x - up * y]));
}

const hasOnly = (object, ...keys) => Object.keys(object).every((key) => keys.includes(key));
const isSymbol = (symbol) => typeof symbol === "string" && symbol.replace("-open", "") in SYMBOLS;

/** Whatever answers the pointer, or has an attribute that is not painted here, stays with Plotly. */
function isPlain({ type, name, x, y, hoverinfo, mode, marker, line, fill, fillcolor, ...others }) {
  if (type !== "scatter" || hoverinfo !== "skip" || !hasOnly(others)) return false;
  if (mode === "lines") {
    return line.dash in DASHES && (line.shape ?? "linear") === "linear" && (fill ?? "toself") === "toself";
  }
  const known = ["color", "colorscale", "size", "symbol", "line", "opacity"];
  return mode === "markers" && hasOnly(marker, ...known) && marker.opacity === 1 && isSymbol(marker.symbol);
}

/** How many of the lowest traces to paint. Only the lowest can be, as the canvas lies under the plot. */
export function crowdSize(traces) {
  const plain = [...traces, {}].findIndex((trace) => !isPlain(trace));
  const pieces = ({ mode, x }) => (mode === "markers" ? x.length : x.filter((at) => !Number.isFinite(at)).length);
  return traces.slice(0, plain).reduce((sum, trace) => sum + pieces(trace), 0) >= SMALLEST_CROWD ? plain : 0;
}

function paintPoints(pen, places, { color, colorscale, size, symbol, line }) {
  const [shape, isOpen] = [SYMBOLS[symbol.replace("-open", "")], symbol.endsWith("-open")];
  const colors = colorscale ? shades(color, colorscale) : color;
  Object.assign(pen, { lineWidth: line.width, strokeStyle: line.color });
  let current;
  places.forEach((place, i) => {
    if (!place) return;
    const [[x, y], radius, own] = [place, (size[i] ?? size) / 2, Array.isArray(colors) ? colors[i] : colors];
    if (own !== current) pen[isOpen ? "strokeStyle" : "fillStyle"] = current = own;
    pen.beginPath();
    for (const [across, down] of shape) pen.lineTo(x + radius * across, y + radius * down);
    if (!shape.length) pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.closePath();
    if (!isOpen) pen.fill();
    if (line.width) pen.stroke();
  });
}

/** Each piece is stroked by itself, so that see-through lines darken where they cross. */
function paintLines(pen, places, { line, fill, fillcolor }) {
  Object.assign(pen, { lineWidth: line.width, strokeStyle: line.color, fillStyle: fillcolor });
  pen.setLineDash(DASHES[line.dash].map((length) => length * Math.max(line.width, 3)));
  pen.beginPath();
  for (const place of [...places, null]) {
    if (place) {
      pen.lineTo(...place);
      continue;
    }
    if (fill) pen.fill();
    if (line.width) pen.stroke();
    pen.beginPath();
  }
  pen.setLineDash([]);
}

/** The canvas covers the whole plot: the axes may begin between two pixels, and a canvas cannot. */
export function paintCrowd(canvas, traces, { width, height, xaxis, yaxis }) {
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  canvas.style.cssText = `width:${width}px;height:${height}px`;
  const pen = canvas.getContext("2d");
  pen.scale(canvas.width / width, canvas.height / height);
  pen.translate(xaxis._offset, yaxis._offset);
  pen.rect(0, 0, xaxis._length, yaxis._length);
  pen.clip();
  pen.miterLimit = 2;
  for (const trace of traces) {
    const places = Array.from(trace.x, (x, i) =>
      Number.isFinite(x) && Number.isFinite(trace.y[i]) ? [xaxis.c2p(x), yaxis.c2p(trace.y[i])] : null);
    if (trace.mode === "markers") paintPoints(pen, places, trace.marker);
    else paintLines(pen, places, trace);
  }
}
