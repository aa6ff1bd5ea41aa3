// The time spent at work on this page. It stands still while the page is hidden or left alone.

const IDLE_MS = 60_000;

let spent = 0;
let lastSign = performance.now();

function note() {
  const now = performance.now();
  if (lastSign !== null) spent += Math.min(now - lastSign, IDLE_MS);
  lastSign = document.hidden ? null : now;
}

/** The milliseconds since the last call, or since the page opened. */
export function take() {
  note();
  const taken = Math.round(spent);
  spent = 0;
  return taken;
}

for (const type of ["keydown", "pointerdown", "pointermove", "wheel", "visibilitychange"]) {
  document.addEventListener(type, note, { capture: true, passive: true });
}
