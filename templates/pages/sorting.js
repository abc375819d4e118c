const collator = new Intl.Collator(undefined, { numeric: true });

function sorted(rows, cell, header, sign) {
  const numeric = header.classList.contains("number");
  const entries = rows.map((row) => {
    const text = cell(row).trim();
    const key = numeric ? parseFloat(text) : text;
    return { row, key, blank: numeric ? Number.isNaN(key) : !key };
  });
  // Blanks go last in either direction: a missing score is not a low one.
  const compare = numeric ? (a, b) => a - b : collator.compare;
  entries.sort((a, b) => (a.blank || b.blank ? a.blank - b.blank : sign * compare(a.key, b.key)));
  return entries.map(({ row }) => row);
}

function markSorted(table, column, sign) {
  for (const header of table.tHead.rows[0].cells) {
    header.ariaSort = header.cellIndex !== column ? null : sign > 0 ? "ascending" : "descending";
  }
}

function onSort(table, sort) {
  for (const button of table.querySelectorAll("th button")) {
    const header = button.parentElement;
    button.addEventListener("click", () => sort(header, header.ariaSort === "ascending" ? -1 : 1));
  }
}

for (const table of document.querySelectorAll("table.sortable")) {
  onSort(table, (header, sign) => {
    markSorted(table, header.cellIndex, sign);
    const cell = (row) => row.cells[header.cellIndex].textContent;
    table.tBodies[0].append(...sorted([...table.tBodies[0].rows], cell, header, sign));
  });
}
