// What lies under a plot, on canvases: the colored plane, then a crowd of marks. Changing them needs no Plotly.

import { palette } from "./colors.js";
import { paintCrowd } from "./crowd.js";

export class Backdrop {
  layers = [];
  crowd = [];

  constructor() {
    this.element = document.createElement("div");
    this.element.className = "backdrop";
    this.element.innerHTML = '<div></div><canvas class="crowd" hidden></canvas>';
    [this.plane, this.canvas] = this.element.children;
  }

  paint(layers) {
    this.layers = layers;
    while (this.plane.children.length > layers.length) this.plane.lastChild.remove();
    layers.forEach(({ z, zmax, colorscale }, index) => {
      const canvas = this.plane.children[index] ?? this.plane.appendChild(document.createElement("canvas"));
      const [width, height] = [z[0].length, z.length];
      const image = new ImageData(width, height);
      const [pixels, colors] = [image.data, palette(colorscale, zmax)].map(({ buffer }) => new Uint32Array(buffer));
      for (let row = 0; row < height; row++) {
        const start = (height - 1 - row) * width;
        for (let column = 0; column < width; column++) pixels[start + column] = colors[z[row][column]];
      }
      Object.assign(canvas, { width, height }).getContext("2d").putImageData(image, 0, 0);
    });
  }

  /** They are painted by `place`, once the axes are known. */
  gather(traces) {
    this.crowd = this.canvas.traces = traces;
    this.canvas.hidden = !traces.length;
    this.paintedFor = null;
  }

  /** Follow the axes, which move with the window and with a zoom. */
  place(layout) {
    const { xaxis, yaxis } = layout;
    if (!this.layers.length && !this.crowd.length) return;
    setBox(this.plane, xaxis._offset, yaxis._offset, xaxis._length, yaxis._length);
    this.layers.forEach(({ z, x0, dx, y0, dy }, index) => {
      const [left, right] = [-0.5, z[0].length - 0.5].map((cell) => xaxis.c2p(x0 + cell * dx));
      const [bottom, top] = [-0.5, z.length - 0.5].map((cell) => yaxis.c2p(y0 + cell * dy));
      setBox(this.plane.children[index], left, top, right - left, bottom - top);
    });
    const view = [xaxis, yaxis].map((axis) => [axis.range, axis._offset, axis._length, devicePixelRatio]).join();
    if (this.crowd.length && view !== this.paintedFor) paintCrowd(this.canvas, this.crowd, layout);
    this.paintedFor = view;
  }
}

function setBox(element, left, top, width, height) {
  element.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
}
