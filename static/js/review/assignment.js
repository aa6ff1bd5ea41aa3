// The review screen in a campaign.

import { announce } from "../notices.js";
import * as judging from "./judging.js";
import { PAGE } from "./line.js";
import * as omissions from "./own-omissions.js";
import * as screen from "./screen.js";
import * as sheet from "./sheet.js";
import * as sync from "./sync.js";
import * as tools from "./tools.js";

const skipDialog = document.getElementById("skip-dialog");
const closing = () => document.getElementById("closing").dataset;
const isUnanswered = (line) => line.outcome === "unanswered";
const isFlag = (line) => line.data.flag;
const hasFeedback = (line) => isFlag(line) || line.element.querySelector("[data-missed]");
const hasFlagKey = document.querySelector('[data-command="nextFlag"]') !== null;

async function finish() {
  if (closing().progress !== "open") return (await sync.saved()) && goOn();
  const unanswered = sheet.lines.find(isUnanswered);
  if (unanswered) {
    sheet.select(unanswered);
    return tools.refuse("Answer every sentence before you submit.");
  }
  if (omissions.isAsked && !omissions.requireAnswer()) return;
  if (!(await sync.change(`${PAGE}submit/`))) return;
  announce("Submitted");
  // The page now has more to show, such as the diff, than a fragment brings.
  if ("feedback" in closing()) return sync.leave(() => location.reload());
  await goOn();
}

function goOn() {
  return sync.leave(() => document.getElementById("onward").requestSubmit());
}

skipDialog.addEventListener("submit", (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  skipDialog.close();
  const reason = event.target.elements.reason.value;
  sync.alone(async () => (await sync.change(`${PAGE}skip/`, { reason })) && goOn());
});

if (omissions.isAsked) omissions.start();
screen.start({
  commands: {
    ...omissions.commands,
    finish: () => sync.alone(finish),
    skip: () => closing().progress === "open" && skipDialog.showModal(),
    unsure: () => judging.amend(sheet.selected, { unsure: !sheet.selected.answer.unsure }),
    guidelines: () => document.getElementById("guidelines-dialog").showModal(),
    nextFlag() {
      const line = sheet.nextWhere(isFlag);
      if (line) sheet.select(line);
      else announce("There is no flag.");
    },
  },
  keys: {
    s: "finish", h: "skip", w: "unsure", g: "guidelines",
    ...(omissions.isAsked && omissions.keys),
    ...(hasFlagKey && { " ": "nextFlag" }),
  },
  wanted: [isUnanswered, hasFeedback],
});
