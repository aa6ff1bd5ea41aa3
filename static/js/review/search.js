// Searching the source.

import * as offsets from "./offsets.js";
import * as sheet from "./sheet.js";
import * as source from "./source.js";

const MOST_MATCHES = 5000;
const MARKED_EACH_SIDE = 60;
const MOST_WORDS_SUGGESTED = 3;

const form = document.getElementById("search");
const input = form.elements.words;
let matches = [];
let at = 0;

/** Starts with the words at fault, since the first question is whether the source has them. */
export function open() {
  const fault = sheet.selected.textElement.querySelector("mark")?.textContent ?? "";
  if (!input.value && fault.split(" ").length <= MOST_WORDS_SUGGESTED) {
    input.value = fault;
    run();
  }
  input.focus();
  input.select();
}

export function current() {
  return matches[at];
}

export function clear() {
  input.value = "";
  run();
}

function patternOf(words) {
  const literal = words.normalize().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const forgiving = literal.replace(/\s+/g, "\\s+").replace(/['’]/g, "['’]").replace(/["“”]/g, '["“”]');
  return new RegExp(forgiving, "giu");
}

function* find(pattern) {
  let count = 0;
  for (const { text, start } of source.blocks) {
    for (const found of text.matchAll(pattern)) {
      if (count++ === MOST_MATCHES) return;
      yield offsets.rangeAt(text, found.index, found[0]).map((offset) => start + offset);
    }
  }
}

function run() {
  const words = input.value.trim();
  matches = words ? [...find(patternOf(words))] : [];
  show(0);
}

function show(index) {
  at = matches.length ? (index + matches.length) % matches.length : 0;
  const total = matches.length === MOST_MATCHES ? `${MOST_MATCHES} or more` : matches.length;
  const count = matches.length ? `${at + 1} of ${total}` : input.value.trim() && "No match";
  document.getElementById("search-count").textContent = count;
  source.mark({
    match: matches.slice(Math.max(at - MARKED_EACH_SIDE, 0), at + MARKED_EACH_SIDE),
    cursor: matches.slice(at, at + 1),
  });
  if (current()) source.reveal(current());
  sheet.showResting(current());
}

input.addEventListener("input", run);

input.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) show(at + step);
  else if (event.key === "Escape") (clear(), sheet.focus());
  else return;
  event.preventDefault();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  // A touch keyboard has no arrows, so there Enter goes to the next match.
  if (matchMedia("(pointer: coarse)").matches) show(at + 1);
  else sheet.focus();
});
