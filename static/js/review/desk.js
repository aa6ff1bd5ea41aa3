// The editor's review screen.

import { announce } from "../notices.js";
import * as editing from "./editing.js";
import * as screen from "./screen.js";
import * as sheet from "./sheet.js";
import * as tools from "./tools.js";

const isOpenFlag = (line) => line.isOpenFlag;
const blocksSignOff = (line) => line.blocksSignOff;

function nextFlag() {
  const line = sheet.nextWhere(isOpenFlag) ?? sheet.nextWhere(blocksSignOff);
  if (line) sheet.select(line);
  else announce("No flag is left.");
}

screen.start({
  commands: { ...editing.commands, nextFlag, more: () => tools.toggleMore() },
  keys: { " ": "nextFlag", f: "fix", d: "deleteSentence", a: "keep", m: "merge", s: "signOff", h: "hold" },
  wanted: [isOpenFlag, blocksSignOff, (line) => line.outcome !== "no_claim"],
});
