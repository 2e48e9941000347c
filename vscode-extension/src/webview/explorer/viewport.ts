import type { Box, Point } from './layout';

const [minZoom, maxZoom] = [0.04, 2];
/** Text can't be read below this, so a first look at a large graph shows a part rather than all of it. */
const readableZoom = 0.75;
const margin = 28;
/** A pointer that moves less than this is clicking. */
const dragDistance = 4;
const keySteps: Record<string, Point> = {
  ArrowLeft: { x: 80, y: 0 },
  ArrowRight: { x: -80, y: 0 },
  ArrowUp: { x: 0, y: 80 },
  ArrowDown: { x: 0, y: -80 },
};
const keyZooms: Record<string, number> = { '+': 1.25, '=': 1.25, '-': 0.8 };

/** Viewport pans content by dragging, scrolling or the arrow keys, and zooms it by Ctrl-scrolling, pinching, + and -. */
export class Viewport {
  /** Whether the user has moved it since it was last fitted. */
  touched = false;
  private x = 0;
  private y = 0;
  private zoom = 1;
  private readonly pointers = new Map<number, Point>();

  constructor(
    private readonly frame: HTMLElement,
    private readonly content: HTMLElement,
    private readonly moved: () => void,
  ) {
    frame.onpointerdown = (event) => this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    frame.onpointerup = frame.onpointercancel = frame.onpointerleave = (event) => this.pointers.delete(event.pointerId);
    frame.onpointermove = (event) => this.drag(event);
    frame.onkeydown = (event) => this.key(event);
    frame.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
  }

  /** The part of the content that is in sight. */
  get visible(): Box {
    const { clientWidth, clientHeight } = this.frame;
    const { x, y, zoom } = this;
    return { x: -x / zoom, y: -y / zoom, width: clientWidth / zoom, height: clientHeight / zoom };
  }

  /** Keeps a point of the content still on screen while the layout moves it. */
  hold(before: Box, after: Box): void {
    this.moveTo(this.x + (before.x - after.x) * this.zoom, this.y + (before.y - after.y) * this.zoom);
  }

  zoomBy(factor: number, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2): void {
    const change = Math.min(maxZoom, Math.max(minZoom, this.zoom * factor)) / this.zoom;
    this.zoom *= change;
    this.pan((x - this.x) * (1 - change), (y - this.y) * (1 - change));
  }

  /** Shows the whole, or if that is too small to read and there is a focus, what lies around the focus. */
  fit(whole: Box, focus?: Box): void {
    const { clientWidth: width, clientHeight: height } = this.frame;
    const fitting = Math.min(1, (width - 2 * margin) / whole.width, (height - margin) / whole.height);
    this.zoom = Math.max(fitting, focus ? readableZoom : minZoom);
    this.touched = false;
    const centre = focus ?? whole;
    this.moveTo(
      this.offset(width, whole.x, whole.width, centre.x + centre.width / 2),
      this.offset(height, whole.y, whole.height, centre.y + centre.height / 2),
    );
  }

  /** Centres content that fits along one axis, and otherwise a point of it, without wasting room at either end. */
  private offset(room: number, start: number, length: number, point: number): number {
    if (length * this.zoom <= room) {
      return room / 2 - (start + length / 2) * this.zoom;
    }
    const centred = room / 2 - point * this.zoom;
    return Math.min(margin - start * this.zoom, Math.max(room - margin - (start + length) * this.zoom, centred));
  }

  private pan(dx: number, dy: number): void {
    this.touched = true;
    this.moveTo(this.x + dx, this.y + dy);
  }

  private moveTo(x: number, y: number): void {
    [this.x, this.y] = [x, y];
    this.content.style.transform = `translate(${x}px, ${y}px) scale(${this.zoom})`;
    this.content.style.setProperty('--zoom', String(this.zoom));
    this.moved();
  }

  private drag({ pointerId, clientX: x, clientY: y }: PointerEvent): void {
    const last = this.pointers.get(pointerId);
    if (!last || (!this.frame.hasPointerCapture(pointerId) && distance(last, { x, y }) < dragDistance)) {
      return;
    }
    // With the pointer captured, letting go clicks no card.
    this.frame.setPointerCapture(pointerId);
    this.pointers.set(pointerId, { x, y });
    const other = [...this.pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) {
      const { left, top } = this.frame.getBoundingClientRect();
      this.zoomBy(distance(other, { x, y }) / Math.max(1, distance(other, last)), other.x - left, other.y - top);
    } else {
      this.pan(x - last.x, y - last.y);
    }
  }

  private key(event: KeyboardEvent): void {
    const [step, factor] = [keySteps[event.key], keyZooms[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || factor)) {
      return;
    }
    event.preventDefault();
    step ? this.pan(step.x, step.y) : this.zoomBy(factor ?? 1);
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) {
      const { left, top } = this.frame.getBoundingClientRect();
      this.zoomBy(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
    } else {
      this.pan(-event.deltaX, -event.deltaY);
    }
  }
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
