// The editor's review screen.

import { announce } from "../notices.js";
import * as assigning from "./assigning.js";
import * as comments from "./comments.js";
import * as editing from "./editing.js";
import * as omissions from "./omissions.js";
import * as points from "./points.js";
import * as screen from "./screen.js";
import * as sheet from "./sheet.js";
import * as tools from "./tools.js";

const awaitsJudgment = (line) => line.awaitsJudgment;
const blocksSignOff = (line) => line.blocksSignOff;
// On a point, D must not delete a sentence that may be out of sight.
const OFF_ON_A_POINT = Object.fromEntries(Array.from("bnxqcfrdamy", (key) => [key, null]));

function nextFlag() {
  const line = sheet.nextWhere(awaitsJudgment) ?? sheet.nextWhere(blocksSignOff);
  if (line) sheet.select(line);
  else if (!points.showOpen()) announce("No flag is left.");
}

screen.start({
  commands: {
    ...editing.commands,
    ...omissions.commands,
    nextFlag,
    more: () => tools.toggleMore(),
    assign: assigning.open,
    comment: () => comments.startThread(sheet.selected),
  },
  keys: {
    " ": "nextFlag", f: "fix", r: "acceptFix", d: "deleteSentence", a: "keep", m: "merge", s: "signOff", h: "hold",
    y: "confirmVerdict", o: "nextPoint", i: "addSentence", l: "markPoint", w: "leaveOut", t: "comment",
  },
  keysAt: (element) => (points.at(element) ? OFF_ON_A_POINT : {}),
  wanted: [awaitsJudgment, blocksSignOff, (line) => line.outcome !== "no_claim"],
});
comments.start();
