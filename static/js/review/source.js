// The source pane. A passage is `[start, end]` in code points of the whole source.

import * as offsets from "./offsets.js";

export const pane = document.getElementById("source");
// The diff may show the reference, into which no quote points.
export const holdsEvidence = !("unquotable" in pane.dataset);
const strip = document.getElementById("strip");

export const blocks = Array.from(pane.querySelectorAll("p"), (element) => {
  const text = element.textContent;
  const start = Number(element.dataset.start);
  return { element, text, start, end: start + offsets.length(text), painted: "[]" };
});
const layers = new Map();

export function blocksIn(passage) {
  return blocks.filter(({ start, end }) => offsets.overlap([start, end], passage));
}

export function textOf(passage) {
  const within = (block) =>
    offsets.slice(block.text, Math.max(passage[0] - block.start, 0), passage[1] - block.start);
  return blocksIn(passage).map(within).join(" ");
}

/** Cuts a passage at the edges of the source's parts, which no quote may cross. */
export function withinParts([start, end]) {
  const parts = new Map();
  for (const block of blocksIn([start, end])) {
    const { part } = block.element.dataset;
    parts.set(part, [parts.get(part)?.[0] ?? Math.max(start, block.start), Math.min(end, block.end)]);
  }
  return [...parts.values()];
}

/** The passage that the reader has selected, which is empty after a plain click. */
export function selection() {
  const chosen = getSelection();
  if (!chosen.rangeCount || !pane.contains(chosen.anchorNode)) return null;
  const range = chosen.getRangeAt(0);
  const pieces = blocks
    .filter(({ element }) => range.intersectsNode(element))
    .map(({ element, start }) => offsets.covered(element, range).map((offset) => start + offset))
    .filter(([start, end]) => range.collapsed || start < end);
  return pieces.length ? [pieces[0][0], pieces.at(-1)[1]] : null;
}

/** Sets the passages of one or more layers, whose names are the classes of their marks. */
export function mark(changes) {
  for (const [name, passages] of Object.entries(changes)) layers.set(name, passages);
  const marks = [...layers].flatMap(([name, passages]) => passages.map((at) => ({ name, at })));
  for (const block of blocks) {
    const own = marks.filter(({ at }) => offsets.overlap(at, [block.start, block.end]));
    // Leaving a block alone keeps a long source quick, and the reader's selection in place.
    if (JSON.stringify(own) !== block.painted) paint(block, own);
  }
}

function paint(block, marks) {
  const inside = marks.flatMap(({ at }) => at).filter((at) => block.start < at && at < block.end);
  const edges = [...new Set([block.start, ...inside, block.end])].sort((a, b) => a - b);
  const pieces = edges.slice(1).map((end, index) => {
    const text = offsets.slice(block.text, edges[index] - block.start, end - block.start);
    const names = marks.filter(({ at }) => offsets.overlap(at, [edges[index], end]));
    if (!names.length) return text;
    const className = names.map(({ name }) => name).join(" ");
    return Object.assign(document.createElement("mark"), { className, textContent: text });
  });
  block.element.replaceChildren(...pieces);
  block.painted = JSON.stringify(marks);
}

/** Roughly how far down the pane an offset lies, in pixels. */
function depthOf(offset) {
  const { element, start, end } = blocks.findLast((block) => block.start <= offset) ?? blocks[0];
  return element.offsetTop + element.offsetHeight * Math.min((offset - start) / (end - start), 1);
}

export function reveal([start, end]) {
  const margin = 40;
  const [top, bottom] = [depthOf(start) - margin, depthOf(end) + margin];
  if (top < pane.scrollTop || bottom > pane.scrollTop + pane.clientHeight) {
    pane.scrollTop = top - Math.max(pane.clientHeight - (bottom - top), 0) / 3;
  }
}

/** Draws where the evidence lies: one tick for each `{passage, outcome, selected, onClick}`. */
export function drawStrip(ticks) {
  const share = (pixels) => `${(100 * pixels) / pane.scrollHeight}%`;
  const elements = ticks.map(({ passage: [start, end], outcome, selected, onClick }) => {
    const tick = document.createElement("span");
    tick.dataset.outcome = outcome;
    tick.classList.toggle("selected", selected);
    Object.assign(tick.style, {
      top: share(depthOf(start)),
      height: share(depthOf(end) - depthOf(start)),
    });
    tick.addEventListener("click", onClick);
    return tick;
  });
  strip.replaceChildren(...elements);
}
