"use strict";

// Each heading is a button, so the keyboard sorts too. Undefined values stay last either way.
const collator = new Intl.Collator("en", { numeric: true });
const words = new Map([["yes", 1], ["no", 0], ["∞", Infinity], ["-∞", -Infinity]]);

function byNumber(a, b, direction) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
  return direction * ((a > b) - (a < b));
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const isText = heading.classList.contains("text");
  const keyed = Array.from(body.rows, (row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, key: isText ? text : words.get(text) ?? Number(text) };
  });
  keyed.sort((a, b) =>
    isText ? direction * collator.compare(a.key, b.key) : byNumber(a.key, b.key, direction));
  body.replaceChildren(...keyed.map(({ row }) => row));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}

for (const button of document.querySelectorAll(".sortable th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
