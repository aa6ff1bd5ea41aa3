// Leads from a chunk of the diff, or a claim, to its place in the texts.

import * as offsets from "./offsets.js";
import * as source from "./source.js";

const passageOf = (numbers) => (numbers ? [numbers.split(" ").map(Number)] : []);

export function show({ dataset }, line) {
  const [passage] = passageOf(dataset.place);
  source.mark({ cursor: passage ? [passage] : [] });
  if (passage) source.reveal(passage);
  highlight(passageOf(dataset.within).map((within) => rangeIn(line.textElement, within)));
}

/** Marks the chunks of the other text that a sentence's chunks are paired with. */
export function showPairsOf(line) {
  const rows = line.element.querySelectorAll("[data-place]");
  const paired = Array.from(rows).flatMap(({ dataset }) => passageOf(dataset.place));
  source.mark({ paired, cursor: [] });
  if (paired.length) source.reveal(paired[0]);
  highlight([]);
}

// The sentence is the server's markup, which a highlight leaves alone.
function highlight(ranges) {
  CSS.highlights?.set("place", new Highlight(...ranges));
}

function rangeIn(element, [start, end]) {
  const range = new Range();
  range.setStart(...pointAt(element, start));
  range.setEnd(...pointAt(element, end));
  return range;
}

function pointAt(element, offset) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let units = offsets.slice(element.textContent, 0, offset).length;
  while (walker.nextNode() && units > walker.currentNode.length) units -= walker.currentNode.length;
  return [walker.currentNode, units];
}
