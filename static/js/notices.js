// Telling the reader things, on the screen and through a screen reader.

export function announce(message) {
  // A new node is read out even when its words are the same as last time.
  const words = Object.assign(document.createElement("p"), { textContent: message });
  document.getElementById("announcer").replaceChildren(words);
}

/** Shows one notice in the region with this id, or clears the region when given no content. */
export function notify(id, ...content) {
  const region = document.getElementById(id);
  const notice = Object.assign(document.createElement("p"), { className: "notice error" });
  notice.append(...content);
  if (region.textContent !== notice.textContent) {
    region.replaceChildren(...(content.length ? [notice] : []));
  }
}

export function saySignedOut() {
  notify("trouble", document.getElementById("signed-out").content.cloneNode(true));
}

/** Puts the server's UTC times into the reader's own zone. */
export function localiseTimes(root) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  for (const time of root.querySelectorAll("time")) {
    time.title ||= time.textContent;
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, style);
  }
}
