// For a course's own copy of the class page from version 0.1. Ours uses sorting.js and class.js.
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const numeric = header.classList.contains("number");
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const entries = [...body.rows].map((row) => {
    const text = row.cells[header.cellIndex].textContent.trim();
    const key = numeric ? parseFloat(text) : text;
    return { row, key, blank: numeric ? Number.isNaN(key) : !key };
  });
  // Blanks go last in either direction: a missing score is not a low one.
  const compare = numeric ? (a, b) => a - b : collator.compare;
  entries.sort((a, b) => (a.blank || b.blank ? a.blank - b.blank : sign * compare(a.key, b.key)));
  body.replaceChildren();
  for (const { row } of entries) body.append(row);
}

for (const button of document.querySelectorAll(".sortable th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...document.querySelectorAll("#students tbody tr")].map((row) => {
  const cells = [...row.cells].filter((cell) => !cell.className);
  return { row, text: fold(cells.map((cell) => cell.textContent).join(" ")) };
});

document.getElementById("search").addEventListener("input", (event) => {
  const terms = fold(event.target.value).split(/\s+/);
  for (const { row, text } of students) row.hidden = !terms.every((term) => text.includes(term));
  const shown = students.filter(({ row }) => !row.hidden).length;
  document.getElementById("shown").value = `${shown} of ${students.length}`;
});
