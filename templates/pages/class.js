// The table of students. Only some rows are in the page at a time: building thousands takes seconds.
// What is shown lives in the history entry, so Back and Reload bring the same table.
const table = document.querySelector("#students table");
const search = document.getElementById("search");
const more = document.getElementById("more");
const among = document.getElementById("among");
const PAGE = 100;
const LETTERS = JSON.parse(table.dataset.letters);
const source = document.querySelector("#students noscript").textContent;
const students = Array.from(source.matchAll(/<tr data-find="([^"]*)".*?<\/tr>/gs), ([html, text]) => ({ html, text }));
const START = { query: "", label: "", rows: "", column: -1, sign: 1, limit: PAGE };
let view = START;

// As the rows' `data-find` was made: without case, accents or punctuation.
function words(text) {
  const bare = text.replace(/['`´‘’ʻʼʹ′]/g, "").normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  const lower = [...bare.normalize("NFC")].map((c) => c.toUpperCase().toLowerCase()).join("");
  return [...lower].map((c) => LETTERS[c] ?? c).join("").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function chosen() {
  const rows = view.rows ? view.rows.split(" ").map((number) => students[number]) : students;
  // A spreadsheet may have dropped an id's leading zeros.
  const terms = words(view.query).map((term) => [term, ` ${term.replace(/^0+(?=\d)/, "")} `]);
  const found = rows.filter((row) => {
    const text = row?.text;
    return text && terms.every(([term, bare]) => text.includes(term) || text.includes(bare));
  });
  const header = table.tHead.rows[0].cells[view.column];
  const cell = (row) => row.html.split("</td>")[view.column].replace(/<[^>]*>/g, "");
  return header ? sorted(found, cell, header, view.sign) : found;
}

function draw(limit = view.limit) {
  const found = chosen();
  const shown = found.slice(0, limit);
  table.tBodies[0].innerHTML = shown.map((row) => row.html).join("");
  markSorted(table, view.column, view.sign);
  if (search.value !== view.query) search.value = view.query;
  among.hidden = !view.rows;
  among.firstElementChild.textContent = view.label;
  more.hidden = shown.length === found.length;
  const count = found.length === students.length ? "" : `${found.length} of ${students.length}`;
  document.getElementById("shown").value = count;
  more.textContent = `Show more (${found.length - shown.length} left)`;
}

function change(changes) {
  view = { ...view, limit: PAGE, ...changes };
  draw();
  history.replaceState(view, "");
}

// A link within the page makes an entry without a state, and the table then stays as it is.
const restore = () => change(history.state ?? view);

search.addEventListener("input", () => change({ query: search.value }));
more.addEventListener("click", () => change({ limit: view.limit + 5 * PAGE }));
among.querySelector("button").addEventListener("click", () => change({ label: "", rows: "" }));
onSort(table, (header, sign) => change({ column: header.cellIndex, sign }));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-rows]");
  if (!link) return;
  event.preventDefault();
  history.pushState(null, "", "#students");
  change({ query: "", label: link.dataset.label, rows: link.dataset.rows });
  document.getElementById("students").scrollIntoView();
  among.querySelector("button").focus({ preventScroll: true });
});
addEventListener("popstate", restore);
addEventListener("beforeprint", () => draw(students.length));
addEventListener("afterprint", () => draw());
table.hidden = false;
restore();
