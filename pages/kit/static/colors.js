/** `top + 1` colors, 4 bytes each, spread evenly over a Plotly color scale of "rgba(…)" stops. */
export function palette(scale, top) {
  const stops = scale.map(([at, color]) => [at, color.match(/[\d.]+/g).map(Number)]);
  const pixels = new Uint8ClampedArray(4 * (top + 1));
  for (let value = 0; value <= top; value++) {
    const next = Math.max(stops.findIndex(([at]) => at >= value / top - 1e-9), 1);
    const [[from, a], [to, b]] = stops.slice(next - 1, next + 1);
    const share = (value / top - from) / (to - from || 1);
    pixels.set(a.map((channel, i) => (channel + share * (b[i] - channel)) * (i === 3 ? 255 : 1)), 4 * value);
  }
  return pixels;
}

/** A CSS color for each number, with the smallest and the largest at the ends of the scale. */
export function shades(values, scale) {
  const [low, high, pixels] = [Math.min(...values), Math.max(...values), palette(scale, 255)];
  return Array.from(values, (value) => {
    const at = 4 * Math.round(255 * (high > low ? (value - low) / (high - low) : 0.5));
    return `rgba(${pixels.subarray(at, at + 3)},${pixels[at + 3] / 255})`;
  });
}
