// One panel of a chart: a Plotly plot, or a piece of HTML.

import { Backdrop } from "./backdrop.js";
import { crowdSize } from "./crowd.js";
import { canMove, moveTraces, outline } from "./moving.js";
import { Pointer } from "./pointer.js";
import { isAxis, legend, themedLayout } from "./theme.js";
import { revive, signature } from "./unpack.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: "reset", scrollZoom: false };
const CAN_ZOOM = matchMedia("(pointer: fine)").matches;

const written = new WeakMap();

export function setHtml(element, html) {
  if (written.get(element) === html) return;
  written.set(element, html);
  // Someone on the keyboard keeps their place among the buttons.
  const buttons = () => [...element.querySelectorAll("[data-set]")];
  const focused = buttons().indexOf(document.activeElement);
  element.innerHTML = html;
  if (focused >= 0) buttons()[focused]?.focus({ preventScroll: true });
}

export class Panel {
  /** Signatures of what is on screen, so that nothing is drawn twice. */
  drawn = {};

  constructor(chart) {
    this.chart = chart;
    this.element = document.createElement("figure");
    this.element.innerHTML =
      '<figcaption></figcaption><div class="html"></div><div class="stage"><div class="plot" role="img"></div></div>';
    [this.heading, this.html, this.stage] = this.element.children;
    this.plot = this.stage.firstChild;
    this.backdrop = new Backdrop();
    this.stage.prepend(this.backdrop.element);
    this.pointer = new Pointer(this, chart);
    this.resizing = new ResizeObserver(([{ contentRect }]) => {
      this.width = Math.round(contentRect.width);
      if (this.spec?.traces && this.width) this.draw();
    });
    this.resizing.observe(this.plot);
  }

  /** Take up what is to be shown, all but the plot itself. */
  prepare(packet, index) {
    const spec = packet.parts[index];
    if (spec.width !== this.spec?.width || !spec.traces !== !this.spec?.traces) this.width = null;
    Object.assign(this, { packet, spec });
    this.element.style.setProperty("--share", spec.width);
    this.stage.hidden = !spec.traces;
    this.html.hidden = !!spec.traces;
    this.plot.style.height = `${spec.height ?? 0}px`;
    const traces = spec.traces?.map((trace) => packet.parts[trace]) ?? [];
    setHtml(this.heading, (spec.title ? `<b>${spec.title}</b>` : "") + legend(traces));
    setHtml(this.html, spec.html ?? "");
  }

  hasChanged(what, ...parts) {
    const now = parts.map(signature).join() + this.chart.theme.name;
    return this.drawn[what] !== now && !!(this.drawn[what] = now);
  }

  async draw() {
    const { packet, spec } = this;
    if (!spec.traces) return;
    this.width ||= Math.round(this.plot.getBoundingClientRect().width);
    const fresh = (value) => revive(value, packet, this.chart.theme.color);
    const own = packet.parts[spec.layout];
    const isPlain = [own.xaxis, own.yaxis].every(({ range, type }) => range && type !== "log");
    const isUpright = isPlain && [own.xaxis, own.yaxis].every(({ range }) => range[0] < range[1]);
    const all = spec.traces.map((trace) => packet.parts[trace]);
    const layers = all.filter((trace) => isUpright && trace.meta?.backdrop);
    const marks = all.filter((trace) => !layers.includes(trace));
    const crowd = marks.splice(0, isPlain ? crowdSize(marks.map(fresh)) : 0);
    if (this.hasChanged("backdrop", ...layers)) this.backdrop.paint(layers.map(fresh));
    if (this.hasChanged("crowd", ...crowd)) this.backdrop.gather(crowd.map(fresh));

    const frame = [this.width, spec.height, spec.scrub, marks.map(outline)];
    const isNewFrame = this.hasChanged("frame", own, spec.shapes, spec.annotations, frame);
    const moved = [...marks.keys()].filter((index) => this.hasChanged(index, marks[index]));
    const trace = (index) => this.withHeld(fresh(marks[index]));
    const isFixed = Object.keys(own).every((name) => !isAxis(name) || own[name].range);
    if (isNewFrame || (moved.length && !(isFixed && canMove(marks)))) {
      await this.redraw([...marks.keys()].map(trace), own, fresh);
    } else if (moved.length) {
      await moveTraces(this.plot, new Map(moved.map((index) => [index, trace(index)])));
    }
    if (this.plot._fullLayout) this.backdrop.place(this.plot._fullLayout);
    this.plot.ariaLabel = this.heading.textContent || this.chart.caption.textContent;
  }

  async redraw(traces, own, fresh) {
    const { spec } = this;
    const layout = {
      dragmode: own.scene ? "turntable" : CAN_ZOOM && !spec.scrub && "zoom",
      ...themedLayout(fresh(own), this.chart.theme),
      shapes: fresh(spec.shapes),
      annotations: fresh(spec.annotations),
      width: this.width,
      height: spec.height,
      // A zoom lasts until the axes themselves change.
      uirevision: JSON.stringify([own.xaxis, own.yaxis]),
    };
    const isFirst = !this.plot.data;
    await window.Plotly.react(this.plot, traces, layout, isFirst ? CONFIG : undefined);
    if (isFirst) this.plot.on?.("plotly_afterplot", () => this.backdrop.place(this.plot._fullLayout));
  }

  /** A point that is being dragged stays under the pointer, whatever the server last saw. */
  withHeld(trace) {
    const held = this.pointer.held;
    return held && trace.meta?.drag === held.setting ? { ...trace, ...columns(held.points) } : trace;
  }

  moveHandles() {
    this.moving ??= requestAnimationFrame(() => {
      this.moving = null;
      const held = this.pointer.held;
      const index = this.plot.data.findIndex((trace) => held && trace.meta?.drag === held.setting);
      if (index < 0) return;
      const { x, y } = columns(held.points);
      this.drawn[index] = null;
      if (canMove(this.plot.data)) moveTraces(this.plot, new Map([[index, { x, y }]]));
      else window.Plotly.restyle(this.plot, { x: [x], y: [y] }, index);
    });
  }

  remove() {
    this.resizing.disconnect();
    window.Plotly.purge(this.plot);
    this.element.remove();
  }
}

function columns(points) {
  return { x: points.map(([x]) => x), y: points.map(([, y]) => y) };
}
