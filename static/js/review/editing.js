// Changes to the text, and to the summary's state. These need the server.

import { announce } from "../notices.js";
import * as judging from "./judging.js";
import { PAGE } from "./line.js";
import * as offsets from "./offsets.js";
import * as points from "./points.js";
import * as sheet from "./sheet.js";
import * as sync from "./sync.js";
import * as tools from "./tools.js";
import * as undo from "./undo.js";

const holdDialog = document.getElementById("hold-dialog");
const releaseDialog = document.getElementById("release-dialog");
const fixForm = document.getElementById("fix-form");
const wording = fixForm.elements.text;

// For each revision that an undo made, the one whose text it brought back.
const sameAs = new Map();

function alone(work) {
  return sync.alone(() => {
    wording.readOnly = true;
    return work().finally(() => (wording.readOnly = false));
  });
}

function revise(action, values, then = sheet.focus) {
  return edit(`${sheet.selected.url}${action}/`, values, then);
}

/** Posts a change to the text, which can then be undone. */
export function edit(url, values, then, refuse) {
  return alone(async () => {
    if (!(await sync.change(url, values, refuse))) return;
    const made = sync.revision();
    undo.remember(async function takeBack() {
      if (!(await restoreBefore(made))) undo.remember(takeBack);
    });
    then();
    announce("Saved.");
  });
}

function goToOpenFlag() {
  const { selected } = sheet;
  sheet.select(selected.isOpenFlag ? selected : (sheet.nextWhere((line) => line.isOpenFlag) ?? selected));
}

function restoreBefore(made) {
  return alone(async () => {
    const seen = sameAs.get(sync.revision()) === made ? sync.revision() : made;
    if (!(await sync.change(`${PAGE}revisions/${made - 1}/restore/`, { seen, is_undo: true }))) return false;
    sameAs.set(sync.revision(), sameAs.get(made - 1) ?? made - 1);
    announce("Undone");
    return true;
  });
}

async function leave(action, values, message) {
  if (!(await sync.change(`${PAGE}${action}/`, values))) return false;
  undo.clear();
  const isFirstOfTwo = action === "sign-off" && !document.querySelector("#closing[data-signed-off]");
  announce(isFirstOfTwo ? "Signed. It waits for a second person." : message);
  const { next } = document.getElementById("screen").dataset;
  if (next) await sync.leave(() => location.assign(next));
  return true;
}

async function signOff() {
  const seen = sync.revision();
  const blocking = () => sheet.lines.find((line) => line.blocksSignOff);
  if (sync.isChecking() && !blocking()) {
    tools.refuse("Waiting for the check…");
    await sync.checked();
  }
  if (blocking()) sheet.select(blocking());
  if (blocking()?.needsConfirmation) return tools.refuse("Confirm this judgment or change it, and then sign off.");
  if (!blocking() && points.showOpen()) return points.refuse("Add this point or waive it, and then sign off.");
  const hold = !blocking() && document.getElementById("colleagues-hold");
  if (hold && !(await mayRelease(hold.textContent))) return;
  await leave("sign-off", { seen, release_hold: Boolean(hold) }, "Signed off");
}

function mayRelease(hold) {
  releaseDialog.querySelector(".notice").textContent = hold;
  releaseDialog.returnValue = "";
  releaseDialog.showModal();
  return new Promise((resolve) => {
    releaseDialog.addEventListener("close", () => resolve(releaseDialog.returnValue === "release"), { once: true });
  });
}

fixForm.addEventListener("submit", (event) => {
  event.preventDefault();
  if (wording.value.trim() === sheet.selected.text) tools.close();
  else revise("fix", { text: wording.value });
});

holdDialog.addEventListener("submit", (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  holdDialog.close();
  const { note } = event.target.elements;
  alone(async () => (await leave("hold", { note: note.value }, "Held")) && event.target.reset());
});

export const commands = {
  fix() {
    tools.open(fixForm, { text: sheet.selected.text });
    selectFault();
  },
  acceptFix() {
    const { outcome, data } = sheet.selected;
    if (outcome === "not_backed" && data.suggestedFix) revise("fix", { text: data.suggestedFix });
    else tools.refuse("No fix is suggested for this sentence.");
  },
  deleteSentence: () => revise("fix", { text: "" }, goToOpenFlag),
  merge: () => revise("merge"),
  split() {
    if (wording.value !== sheet.selected.text) return tools.refuse("Save the new wording first.");
    revise("split", { offset: offsets.length(wording.value.slice(0, wording.selectionStart)) });
  },
  toggleClaim() {
    const { outcome, data } = sheet.selected;
    if (outcome === "no_claim" && data.unjudged === "no_claim") revise("claim");
    else judging.commands.toggleClaim();
  },
  keep: () => judging.openNote({ kept: true }),
  recheck: () => alone(() => sync.change(`${PAGE}check/`)),
  signOff: () => alone(signOff),
  hold: () => holdDialog.showModal(),
  release: () => alone(() => sync.change(`${PAGE}release/`)),
};

/** Selects the words at fault, so that typing replaces just those. */
function selectFault() {
  const { textElement, text } = sheet.selected;
  const fault = textElement.querySelector("mark");
  if (!fault || fault.textContent === text || wording.value !== text) return;
  const before = new Range();
  before.selectNodeContents(textElement);
  before.setEndBefore(fault);
  const start = before.toString().length;
  wording.setSelectionRange(start, start + fault.textContent.length);
}
