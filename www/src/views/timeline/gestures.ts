import { lengthOf, panned, type Range, zoomed } from "./range.ts";

const LEAST_DRAG_PX = 5;
const WHEEL_ZOOM_PX = 200;

/** What the gestures act on. */
export interface Plot {
  range(): Range;
  bounds(): DOMRect;
  show(range: Range): void;
  select(range: Range | undefined): void;
}

/** Ctrl with the wheel, which is also what a pinch sends, zooms; a sideways wheel pans. The rest scrolls the page. */
export function onWheel(plot: Plot, event: WheelEvent): void {
  const { left, width } = plot.bounds();
  const sidewaysPx = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
  if (event.ctrlKey || event.metaKey) {
    plot.show(zoomed(plot.range(), Math.exp(event.deltaY / WHEEL_ZOOM_PX), (event.clientX - left) / width));
  } else if (event.shiftKey || Math.abs(sidewaysPx) > Math.abs(event.deltaY)) {
    plot.show(panned(plot.range(), sidewaysPx / width));
  } else return;
  event.preventDefault();
}

/** Follows a press that pans, or that selects a range to zoom to. One that does not move stays a click. */
export function onPress(plot: Plot, press: PointerEvent, action: "pan" | "select"): void {
  if (press.button !== 0) return;
  const surface = press.currentTarget as HTMLElement;
  const range = plot.range();
  const { left, width } = plot.bounds();
  const timeAt = (x: number) => range.fromMs + Math.min(Math.max((x - left) / width, 0), 1) * lengthOf(range);
  const drag = new AbortController();
  let selection: Range | undefined;

  const move = ({ clientX }: PointerEvent) => {
    if (Math.abs(clientX - press.clientX) >= LEAST_DRAG_PX) surface.setPointerCapture(press.pointerId);
    if (!surface.hasPointerCapture(press.pointerId)) return;
    if (action === "pan") return plot.show(panned(range, (press.clientX - clientX) / width));
    const ends = [timeAt(press.clientX), timeAt(clientX)];
    selection = { fromMs: Math.min(...ends), toMs: Math.max(...ends) };
    plot.select(selection);
  };
  const end = ({ type }: PointerEvent) => {
    drag.abort();
    plot.select(undefined);
    if (selection && type === "pointerup") plot.show(selection);
  };
  addEventListener("pointermove", move, { signal: drag.signal });
  addEventListener("pointerup", end, { signal: drag.signal });
  addEventListener("pointercancel", end, { signal: drag.signal });
}
