// One sentence of the summary: what the server last said of it, under what is not saved yet.

import * as outbox from "../outbox.js";
import * as clock from "./clock.js";

export const PAGE = document.getElementById("screen").dataset.url;
export const BLANK = { value: "cleared", error_type: "", spans: [], quotes: [], note: "", kept: false, unsure: false };

const USER = document.body.dataset.user;
const clone = (id, selector) => document.getElementById(id).content.querySelector(selector).cloneNode(true);

export function labelOf(outcome) {
  return clone("outcomes", `[data-outcome="${outcome}"]`);
}

export class Line {
  /** The outbox's entries for this sentence, oldest first. */
  unsaved = [];

  constructor(element) {
    this.element = element;
    this.serial = Number(element.dataset.serial);
    this.#read();
  }

  #read() {
    this.body = this.element.querySelector(".line-body");
    this.markup = this.body.outerHTML;
    this.data = JSON.parse(this.body.dataset.line);
  }

  /** Swaps the body alone, so that focus and any open form stay where they are. */
  update(fresh) {
    const { outerHTML } = fresh.querySelector(".line-body");
    if (outerHTML === this.markup) return;
    htmx.swap(this.body, outerHTML, { swapStyle: "outerHTML", settleDelay: 0 });
    this.#read();
  }

  get textElement() {
    return this.body.querySelector(".line-text");
  }

  get text() {
    return this.textElement.textContent;
  }

  get url() {
    return `${PAGE}sentences/${this.serial}/`;
  }

  get stuck() {
    return this.unsaved.find(outbox.needsPerson);
  }

  get answer() {
    return this.unsaved.at(-1)?.answer ?? this.data.judgment?.answer ?? BLANK;
  }

  get isMine() {
    return this.unsaved.length > 0 || this.data.judgment?.user === USER;
  }

  get outcome() {
    return this.answer.value === "cleared" ? this.data.unjudged : this.answer.value;
  }

  get isOpenFlag() {
    return this.outcome === "not_backed" && this.answer.value === "cleared";
  }

  /** Whether judging moves on from it, and to it: an open flag, or in a campaign any open line. */
  get awaitsJudgment() {
    return this.isOpenFlag || this.outcome === "unanswered";
  }

  get blocksSignOff() {
    return (this.outcome === "not_backed" && !this.answer.kept) || Boolean(this.stuck);
  }

  get quotes() {
    return [...this.answer.quotes, ...this.data.quotes];
  }

  /** The judgment as it stands, to build the next one on or to come back to. */
  get standing() {
    // Whoever judges in the face of a conflict has seen the other judgment, and replaces it.
    const waiting = this.stuck ? undefined : this.unsaved.at(-1);
    const { key, answer = BLANK, user = USER } = waiting ?? this.data.judgment ?? {};
    return { key, answer, restores: waiting?.restores ?? (user === USER ? undefined : key) };
  }

  judge({ answer, restores }, { key: replaces } = this.standing) {
    if (this.stuck) outbox.discard(this.unsaved);
    outbox.add({ page: PAGE, serial: this.serial, replaces, restores, answer, activeMs: clock.take() });
  }

  paint() {
    this.element.dataset.outcome = this.outcome;
    const entry = this.unsaved.at(-1);
    const look = JSON.stringify([entry, this.data.judgment?.key]);
    if (look === this.look) return;
    this.look = look;
    const old = this.element.querySelector(".line-unsaved");
    if (old?.contains(document.activeElement)) this.element.focus();
    old?.remove();
    if (entry) this.body.after(this.#describe(entry));
  }

  #describe({ answer, state, cause }) {
    const view = clone("unsaved-line", ".line-unsaved");
    const delivery = view.querySelector(".delivery");
    view.querySelector(".outcome").replaceWith(labelOf(this.outcome));
    view.querySelector(".line-note").textContent = answer.note;
    delivery.textContent = state === "sending" ? "saving…" : "not saved";
    delivery.classList.toggle("bad", state !== "sending");
    const [message, drop, resend] = view.querySelector(".conflict").children;
    if (state === "conflict") message.textContent = this.#theirs();
    else if (state === "refused") {
      message.textContent = cause;
      drop.lastElementChild.textContent = "Discard mine";
      resend.remove();
    } else message.parentElement.remove();
    return view;
  }

  #theirs() {
    const { email, answer } = this.data.judgment ?? { email: "Someone", answer: BLANK };
    const cleared = answer.value === "cleared";
    const deed = cleared ? "left it open" : `judged it “${labelOf(answer.value).textContent}”`;
    return `${email} ${deed} first${answer.note ? `, noting: ${answer.note}` : "."}`;
  }
}
