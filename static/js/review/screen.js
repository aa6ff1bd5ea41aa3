// What the desk and a campaign's screen share: sends keys and clicks to commands.

import * as diff from "./diff.js";
import * as judging from "./judging.js";
import { commandOf } from "./keys.js";
import * as picker from "./picker.js";
import * as places from "./places.js";
import * as search from "./search.js";
import * as sheet from "./sheet.js";
import * as source from "./source.js";
import * as sync from "./sync.js";
import * as tools from "./tools.js";

const commands = {
  ...judging.commands,
  next: () => sheet.step(1),
  previous: () => sheet.step(-1),
  search: search.open,
  help: () => document.getElementById("keys-dialog").showModal(),
  submit: (field) => field.form.requestSubmit(),
  cancel() {
    if (!tools.isOpen()) search.clear();
    tools.close();
    sheet.focus();
  },
};
// The commands that would not abandon a form that is open.
const BESIDE_A_FORM = ["submit", "cancel", "split", "deleteSentence", "search", "help", "quote", "guidelines"];
// A viewer's. The server refuses all else, but a judgment would first wait in the outbox.
const READING = ["next", "previous", "search", "help", "cancel", "nextFlag", "nextPoint"];

/**
 * Adds the page's own commands and their keys, and selects the line that the first of `wanted` finds.
 * `keysAt` gives the keys that mean something else at the element that has the focus.
 */
export function start({ commands: own, keys, keysAt = () => ({}), wanted }) {
  Object.assign(commands, own);
  document.addEventListener("keydown", (event) => {
    const name = commandOf(event, { ...keys, ...keysAt(event.target) }, picker.isOpen());
    if (!name) return;
    event.preventDefault();
    run(name, event.target);
  });
  const header = document.getElementById("diff");
  if (header) diff.start(header);
  sheet.paint();
  const tests = [(line) => line.stuck, ...wanted];
  sheet.select(tests.map((test) => sheet.lines.find(test)).find(Boolean) ?? sheet.lines[0]);
  sync.start();
}

function run(name, origin) {
  if (sync.isBusy() || (document.body.matches(".read-only") && !READING.includes(name))) return;
  if (picker.isOpen()) {
    if (name in picker.commands) return picker.commands[name]();
    picker.commands.cancel();
  }
  if (tools.isOpen() && !BESIDE_A_FORM.includes(name)) {
    if (!tools.mayLeave()) return;
    tools.close();
  }
  commands[name](origin);
}

document.addEventListener("click", ({ target }) => {
  const line = sheet.lineOf(target);
  const button = target.closest("[data-command]");
  if (line && line !== sheet.selected && (sync.isBusy() || !sheet.select(line))) return;
  if (button) {
    // A dialog that the command opens gives the focus back to where it finds it.
    if (button.dataset.command !== "more" && !tools.isOpen()) sheet.focus();
    run(button.dataset.command, button);
  }
  if (target.closest("[data-place]")) places.show(target.closest("[data-place]").dataset.place);
  const start = Number(target.closest("blockquote")?.dataset.start);
  if (line && start >= 0 && source.holdsEvidence) source.reveal(line.quotes.find(([at]) => at === start));
});

// A clicked button would keep the focus, so that Space pressed "Copy text" again. `detail` is 0
// when a key pressed it, and then the focus stays where the reader has put it.
document.addEventListener("click", ({ detail }) => {
  const { activeElement } = document;
  if (!detail || !activeElement.matches("button, summary") || activeElement.closest("dialog, .menu[open], #comments")) return;
  if (tools.isOpen()) tools.focusForm();
  else sheet.focus();
});

document.addEventListener("selectionchange", () => {
  const chosen = source.selection();
  if (chosen) sheet.showResting([chosen[0], Math.max(chosen[1], chosen[0] + 1)]);
  else if (!picker.isOpen()) sheet.showResting(search.current());
});

sheet.events.addEventListener("select", () => {
  if (picker.isOpen()) picker.commands.cancel();
  search.clear();
});

addEventListener("resize", sheet.paint);
