// Offers colleagues' addresses while an @mention is typed. Tab or Enter takes the first.

const TYPED = /(?<![\w@./])@([\w.+'@-]*)$/;
const MOST = 5;
let people = [];

export function offer(addresses) {
  people = addresses;
}

export function watch(field, list) {
  const typed = () => field.value.slice(0, field.selectionStart).match(TYPED)?.[1];

  function complete(address) {
    field.setRangeText(`${address} `, field.selectionStart - typed().length, field.selectionStart, "end");
    list.replaceChildren();
    field.focus();
  }

  function suggest() {
    const start = typed()?.toLowerCase();
    const matches = start === undefined ? [] : people.filter((address) => address.startsWith(start));
    const buttons = matches.slice(0, MOST).map((address) => {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: address });
      button.addEventListener("click", () => complete(address));
      return button;
    });
    list.replaceChildren(...buttons);
  }

  for (const type of ["input", "click", "keyup"]) field.addEventListener(type, suggest);
  field.form.addEventListener("reset", () => list.replaceChildren());
  field.addEventListener("keydown", (event) => {
    if (!list.firstChild || event.shiftKey || !["Tab", "Enter"].includes(event.key)) return;
    event.preventDefault();
    complete(list.firstChild.textContent);
  });
}
