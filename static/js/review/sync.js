// Keeps the page in step with the server.

import { explain, request } from "../http.js";
import { announce, localiseTimes, notify, saySignedOut } from "../notices.js";
import * as outbox from "../outbox.js";
import { PAGE } from "./line.js";
import * as sheet from "./sheet.js";
import * as source from "./source.js";
import * as tools from "./tools.js";

const POLL_MS = 5000;
const POLL_WHILE_CHECKING_MS = 500;
const POLL_WHILE_SEARCHING_MS = 1000;
const LONGEST_WAIT_MS = 20_000;

const versionIn = (root) => Number(root.getElementById("summary-state").dataset.version);
const parse = (text) => new DOMParser().parseFromString(text, "text/html");
const regions = new Map();
// At the desk, a reply lists what is left out of the text that this page shows.
const { against } = document.getElementById("screen").dataset;
const addressOf = (url) => (against ? `${url}?against=${against}` : url);

// The page shows every change up to `complete`, and one of our own judgments from `newest`.
let complete = versionIn(document);
let newest = complete;
let timer = null;
let busy = false;

/** While a change is on its way, further keys would act on a page that is about to differ. */
export function isBusy() {
  return busy;
}

export async function alone(work) {
  if (busy) return;
  busy = true;
  try {
    return await work();
  } finally {
    busy = false;
  }
}

/** Resolves only if the reader comes back, so that the page stays busy until the next is there. */
export function leave(navigate) {
  navigate();
  return new Promise((resolve) => addEventListener("pageshow", resolve, { once: true }));
}

export function revision() {
  return Number(sheet.list.dataset.revision);
}

export function isChecking() {
  return "checking" in sheet.list.dataset;
}

function swapRegions(fresh) {
  for (const { id, outerHTML } of fresh.querySelectorAll("[data-region]")) {
    if (regions.get(id) === outerHTML) continue;
    regions.set(id, outerHTML);
    const old = document.getElementById(id);
    const hadFocus = old.contains(document.activeElement);
    const unfolded = Array.from(old.querySelectorAll("details[open]"), (each) => each.id);
    const focused = document.activeElement.id;
    htmx.swap(old, outerHTML, { swapStyle: "outerHTML", settleDelay: 0 });
    for (const each of unfolded) document.getElementById(each)?.setAttribute("open", "");
    if (hadFocus) document.getElementById(focused)?.focus({ preventScroll: true });
    localiseTimes(document.getElementById(id));
    if (hadFocus && document.activeElement === document.body) sheet.focus();
  }
}

function adoptSheet(text) {
  const fresh = parse(text);
  const list = fresh.getElementById("lines");
  if (!list || versionIn(fresh) < newest) return;
  // A sentence that is being reworded stays until its form is closed.
  if (tools.isOpen() && !fresh.getElementById(sheet.selected.element.id)) return;
  if (list.dataset.source !== source.pane.dataset.source) return location.reload();
  complete = newest = versionIn(fresh);
  if (isChecking() && !("checking" in list.dataset)) announce("The check is done.");
  const isRevised = sheet.list.dataset.revision !== list.dataset.revision;
  sheet.list.dataset.revision = list.dataset.revision;
  sheet.list.toggleAttribute("data-checking", "checking" in list.dataset);
  swapRegions(fresh);
  sheet.adopt(list);
  document.body.dispatchEvent(new Event("sheet-changed"));
  if (isRevised) document.body.dispatchEvent(new Event("revised"));
  document.body.dispatchEvent(new Event("synced"));
}

function adoptJudgment({ entry, reply }) {
  const fresh = parse(reply.text);
  if (entry.page !== PAGE || !fresh.getElementById("summary-state")) return;
  const line = fresh.querySelector(".line");
  if (line) sheet.bySerial(entry.serial)?.update(line);
  newest = Math.max(newest, versionIn(fresh));
  if (newest === complete + 1) complete = newest;
  else pollSoon(0);
  swapRegions(fresh);
  document.body.dispatchEvent(new Event("synced"));
}

export async function poll() {
  const stamp = `${complete} ${document.getElementById("company").dataset.others}`;
  const reply = await request("GET", addressOf(`${PAGE}poll/`), { stamp });
  if (reply.status === 200) adoptSheet(reply.text);
  if (reply.status === 401) saySignedOut();
  else if (reply.status === 404) notify("trouble", explain(reply));
  pollSoon();
}

function pause() {
  if (isChecking()) return POLL_WHILE_CHECKING_MS;
  return document.querySelector('[data-search="waiting"]') ? POLL_WHILE_SEARCHING_MS : POLL_MS;
}

function pollSoon(delay = pause()) {
  clearTimeout(timer);
  timer = setTimeout(poll, delay);
}

/** Resolves when the checker has had its say on the latest fix, or has taken too long. */
export async function checked() {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  while (isChecking() && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** Sends this page's judgments, and says whether the server now has them all. */
export async function saved(refuse = tools.refuse) {
  await outbox.flush();
  const isWaiting = outbox.entries().some(({ page }) => page === PAGE);
  if (isWaiting) refuse("This has to wait until the judgments marked “not saved” are saved.");
  return !isWaiting;
}

/** Posts a change once every judgment before it is saved. Says whether it was made. */
export async function change(url, values, refuse = tools.refuse) {
  if (!(await saved(refuse))) return false;
  const reply = await request("POST", addressOf(url), values);
  if (reply.status !== 200) {
    // Keys are ignored until this is over, so the refusal must not invite them any sooner.
    await poll();
    refuse(reply.status === 422 ? reply.text : `Not saved. ${explain(reply)}`);
    return false;
  }
  tools.close();
  adoptSheet(reply.text);
  document.body.dispatchEvent(new Event("work-queued"));
  pollSoon();
  return true;
}

function showSaveState() {
  const unsaved = outbox.entries().filter(({ page }) => page === PAGE);
  const stuck = unsaved.filter(({ state }) => state !== "sending").length;
  const state = document.getElementById("save-state");
  const message = stuck ? `${stuck} not saved` : unsaved.length ? "Saving…" : "All changes saved";
  if (message !== state.textContent && message !== "Saving…") announce(message);
  state.textContent = message;
  state.classList.toggle("bad", stuck > 0);
}

export function start() {
  outbox.events.addEventListener("reply", ({ detail }) => adoptJudgment(detail));
  outbox.events.addEventListener("change", () => (sheet.paint(), showSaveState()));
  // Another tab has sent something.
  addEventListener("storage", () => pollSoon(0));
  showSaveState();
  pollSoon();
}
