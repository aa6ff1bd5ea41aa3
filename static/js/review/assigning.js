// Hands the summary to a colleague.

import { announce } from "../notices.js";
import { PAGE } from "./line.js";
import * as sync from "./sync.js";

const dialog = document.getElementById("assign-dialog");
const refuse = (message) => (dialog.querySelector(".refusal").textContent = message);

export function open(button) {
  // The second member joined after this page was loaded.
  if (!dialog) return location.reload();
  const { assignee, due } = dialog.querySelector("form").elements;
  [assignee.value, due.value] = [button.dataset.assignee, button.dataset.due];
  refuse("");
  dialog.showModal();
}

dialog?.addEventListener("submit", (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  sync.alone(async () => {
    if (!(await sync.change(`${PAGE}assign/`, Object.fromEntries(new FormData(event.target)), refuse))) return;
    dialog.close();
    announce("Assigned.");
  });
});
