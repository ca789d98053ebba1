// Fits a picture into its frame on the page.
import { SMALLEST_ZOOM } from "viewer/panels/sheet.js";

/** @typedef {import("viewer/panels/sheet.js").Sheet} Sheet */

/** A picture grows this far to fill a large screen. */
const LARGEST_ZOOM = 1.6;
const USUAL_WIDTH = 760;

/** Where runs stand in two rows, a picture may shrink further. */
const LOW_HEIGHT = 320;
const LOW_ZOOM = 0.68;

/** @param {HTMLElement} frame */
export function zoomOf(frame) {
  return Math.min(Math.max(Math.min(frame.offsetWidth / USUAL_WIDTH, frame.offsetHeight / 500), 1), LARGEST_ZOOM);
}

/**
 * Puts a picture in a frame, keeps the keyboard's place in it, and scrolls to what matters.
 * @param {HTMLElement} frame
 * @param {Sheet} sheet
 * @param {number} zoom at most
 */
export function showSheet(frame, sheet, zoom) {
  const { svg, width, height, focus } = sheet;
  const focused = frame.contains(document.activeElement) ? document.activeElement?.getAttribute("data-key") : null;
  const fit = Math.min((frame.offsetWidth - 2) / width, (frame.offsetHeight - 2) / height);
  const isLow = frame.offsetHeight < LOW_HEIGHT;
  const scale = fit >= (isLow ? LOW_ZOOM : SMALLEST_ZOOM * zoom) ? Math.min(fit, zoom)
    : Math.max(Math.min((frame.offsetWidth - 16) / width, isLow ? SMALLEST_ZOOM : 0.92 * zoom), SMALLEST_ZOOM * zoom);
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("width", String(width * scale));
  svg.setAttribute("height", String(height * scale));
  frame.replaceChildren(svg);
  if (focused) /** @type {SVGElement | null} */ (svg.querySelector(`[data-key="${CSS.escape(focused)}"]`))?.focus({ preventScroll: true });
  if (focus === null) return;
  const [top, bottom] = [focus.y * scale, (focus.y + focus.height) * scale];
  frame.scrollTop = Math.min(Math.max(frame.scrollTop, bottom + 8 - frame.clientHeight), top - 8);
  if (focus.x !== undefined) frame.scrollLeft = focus.x * scale + 40 - frame.clientWidth;
}
