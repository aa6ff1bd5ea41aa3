// Files that are dropped on an area go to the input that its `data-drop` names.

function over(event) {
  if (!event.dataTransfer.types.includes("Files")) return null;
  // Otherwise a file that misses its area opens in place of the page.
  event.preventDefault();
  const area = event.target.closest?.("[data-drop]");
  for (const each of document.querySelectorAll("[data-drop]")) {
    each.classList.toggle("dropping", each === area && event.type === "dragover");
  }
  return area;
}

document.addEventListener("dragover", over);
document.addEventListener("dragleave", over);

document.addEventListener("drop", (event) => {
  const input = document.getElementById(over(event)?.dataset.drop);
  if (!input) return;
  input.files = event.dataTransfer.files;
  if (input.form.hasAttribute("data-send-files")) input.form.querySelector("button").click();
});
