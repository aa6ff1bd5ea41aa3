// The threads under a summary, and the one form that writes to them.

import { explain, request } from "../http.js";
import { announce, localiseTimes, notify } from "../notices.js";
import * as mentions from "./mentions.js";
import * as sheet from "./sheet.js";

const section = document.getElementById("comments");
const form = document.getElementById("comment-form");
let shown = "";
let target = "";
let isSending = false;
let latestRequest = 0;

function show(markup) {
  if (markup === shown) return;
  shown = markup;
  const focused = document.activeElement;
  const holder = form.closest(".thread")?.id;
  if (holder) section.append(form);
  document.getElementById("threads").outerHTML = markup;
  const threads = document.getElementById("threads");
  const thread = document.getElementById(holder);
  if (thread) Object.assign(thread, { open: true }).append(form);
  if (document.activeElement === document.body) document.getElementById(focused.id)?.focus({ preventScroll: true });
  localiseTimes(threads);
  mentions.offer(JSON.parse(threads.dataset.people));
}

/** Gives each sentence a link to its open threads. */
function markLines() {
  for (const { element, serial } of sheet.lines) {
    const own = section.querySelectorAll(`.thread[data-serial="${serial}"]`);
    const link = element.querySelector(".thread-link") ?? document.createElement("a");
    if (!own.length) link.remove();
    else Object.assign(link, { className: "thread-link", href: `#${own[0].id}`, textContent: own.length > 1 ? `${own.length} open threads` : "1 open thread" });
    if (own.length && !link.isConnected) element.querySelector(".line-diff").after(link);
  }
}

/** Resolves to the reason why it failed, if it did. */
async function send(method, url, values) {
  const number = ++latestRequest;
  const reply = await request(method, url, values);
  if (reply.status !== 200) return explain(reply);
  if (number === latestRequest) show(reply.text);
  markLines();
}

function open(place, url, label, serial = "") {
  place.append(form);
  target = url;
  form.hidden = false;
  form.elements.serial.value = serial;
  form.querySelector("label").textContent = label;
  form.elements.text.focus();
  form.scrollIntoView({ block: "nearest" });
}

export function startThread(line) {
  if (!section) return;
  const about = line ? `sentence ${sheet.lines.indexOf(line) + 1}` : "the summary";
  open(section, `${section.dataset.url}new/`, `Comment on ${about}`, line?.serial);
}

async function submit(event) {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  const refusal = await send("POST", target, Object.fromEntries(new FormData(form)));
  isSending = false;
  if (refusal) return (form.querySelector(".refusal").textContent = `Not sent. ${refusal}`);
  form.reset();
  announce("Comment sent.");
}

function close() {
  form.hidden = true;
  form.querySelector(".refusal").textContent = "";
  sheet.focus();
}

async function onClick({ target: clicked }) {
  const button = clicked.closest("button");
  if (!button) return;
  const { commentOn, reply, post, confirm: question } = button.dataset;
  if (commentOn !== undefined) startThread();
  if (reply) open(button.closest(".thread"), reply, "Your reply");
  if (!post || (question && !confirm(question))) return;
  const refusal = await send("POST", post, button.name ? { [button.name]: "" } : {});
  if (refusal) notify("trouble", refusal);
}

function onKey(event) {
  if (event.defaultPrevented || event.isComposing) return;
  if (event.key === "Escape") form.reset();
  else if (event.key === "Enter" && !event.shiftKey && event.target.matches("textarea")) form.requestSubmit();
  else return;
  event.preventDefault();
}

export async function start() {
  if (!section) return;
  mentions.watch(form.elements.text, document.getElementById("mentions"));
  form.addEventListener("submit", submit);
  form.addEventListener("reset", close);
  form.addEventListener("keydown", onKey);
  section.addEventListener("click", onClick);
  addEventListener("beforeunload", (event) => form.elements.text.value && event.preventDefault());
  document.body.addEventListener("sheet-changed", () => send("GET", section.dataset.url));
  const failure = await send("GET", section.dataset.url);
  if (failure) document.getElementById("threads").textContent = `The comments could not be loaded. ${failure}`;
  const wanted = location.hash.startsWith("#thread-") && document.getElementById(location.hash.slice(1));
  if (wanted) Object.assign(wanted, { open: true }).scrollIntoView({ block: "center" });
}
