import type { Box } from './layout';

const [minZoom, maxZoom] = [0.1, 2];
/** Text can't be read below this, so a first look at a large graph shows its middle rather than all of it. */
const readableZoom = 0.7;
const margin = 24;

/** Viewport pans content by dragging or scrolling, and zooms it by Ctrl-scrolling or pinching. */
export class Viewport {
  private x = 0;
  private y = 0;
  private zoom = 1;

  constructor(
    private readonly frame: HTMLElement,
    private readonly content: HTMLElement,
  ) {
    frame.onpointerdown = (event) => {
      if (!(event.target as Element).closest('button')) {
        frame.setPointerCapture(event.pointerId);
      }
    };
    frame.onpointermove = (event) =>
      frame.hasPointerCapture(event.pointerId) && this.pan(event.movementX, event.movementY);
    frame.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
  }

  pan(dx: number, dy: number): void {
    this.x += dx;
    this.y += dy;
    this.content.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.zoom})`;
  }

  /** Keeps a point of the content still on screen while the layout moves it. */
  hold(before: Box, after: Box): void {
    this.pan((before.x - after.x) * this.zoom, (before.y - after.y) * this.zoom);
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
    const centre = focus ?? whole;
    this.x = this.offset(width, whole.x, whole.width, centre.x + centre.width / 2);
    this.y = this.offset(height, whole.y, whole.height, centre.y + centre.height / 2);
    this.pan(0, 0);
  }

  /** Centres content that fits along one axis, and otherwise a point of it, without wasting room at either end. */
  private offset(room: number, start: number, length: number, point: number): number {
    if (length * this.zoom <= room) {
      return room / 2 - (start + length / 2) * this.zoom;
    }
    const centred = room / 2 - point * this.zoom;
    return Math.min(margin - start * this.zoom, Math.max(room - margin - (start + length) * this.zoom, centred));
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
