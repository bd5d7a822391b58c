// Searching and sorting a table, and fitting it to a printed page.
const SEARCHED_FROM = 12, SCROLLED_FROM = 30, LONG_NAME = 18;
// The width of A4 inside the margins, in CSS pixels.
const PRINTED_WIDTH = 680;
// A table is shrunk this far for printing before its numbers may wrap.
const SMALLEST_FIT = 0.82;

const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
const textOf = element => element.textContent.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, "");
const isHeading = row => row.classList.contains("heading");
const isIndented = row => textOf(row.cells[0]).startsWith("\u2003");
const forSearch = text => text.toLowerCase().replaceAll("−", "-").replace(/[×_:]/g, " ");

// Each row, with the heading and the unindented row that it is under.
function withParents(rows) {
  let heading, parent;
  return rows.map(row => {
    if (isHeading(row)) [heading, parent] = [row, undefined];
    else if (!isIndented(row)) parent = row;
    return [...new Set([row, parent, heading])].filter(Boolean);
  });
}

function searchBox(rows, label, status) {
  const box = made("input", {type: "search", placeholder: "Search this table", ariaLabel: `Search ${label}`});
  const lines = withParents(rows).filter(([row]) => !isHeading(row)).map(family => ({
    family, text: forSearch(family.flatMap(row => [...row.cells].map(textOf)).join(" ")),
  }));
  const search = () => {
    const wanted = forSearch(box.value).split(/\s+/);
    const found = lines.filter(({text}) => wanted.every(word => text.includes(word)));
    const shown = new Set(found.flatMap(({family}) => family));
    for (const row of rows) row.hidden = box.value !== "" && !shown.has(row);
    status.textContent = box.value ? `${found.length} of ${lines.length} rows` : `${lines.length} rows`;
  };
  box.addEventListener("input", search);
  search();
  return box;
}

// A number, or else text; a cell with neither is last in both directions.
function sortKey(cell) {
  const text = cell ? textOf(cell) : "";
  if (text === "" || text === "–") return null;
  const leading = text.replaceAll(",", "").replace("−", "-").match(/^[<>]?(-?\d+\.?\d*(e-?\d+)?)/);
  const value = Number(cell.dataset.value?.replace("inf", "Infinity") ?? leading?.[1]);
  return Number.isNaN(value) ? text : value;
}

const alphabet = new Intl.Collator(undefined, {numeric: true});

function compared(first, second, direction) {
  const rank = key => key === null ? 2 : typeof key === "string" ? 1 : 0;
  if (rank(first) !== rank(second) || first === null) return rank(first) - rank(second);
  return direction * (typeof first === "string" ? alphabet.compare(first, second) : first - second);
}

// Rows move only among those under the same heading. A third click restores their order.
function makeSortable(table, rows) {
  const headings = [...table.tHead.rows[0].cells];
  let group = 0;
  const groups = rows.map(row => isHeading(row) ? (group += 2) - 1 : group);
  headings.forEach((heading, column) => {
    if (!textOf(heading)) return;
    // The words stay outside the button, since a printed table does not repeat buttons on its later pages.
    heading.append(made("button", {type: "button", ariaLabel: "Sort"}));
    heading.addEventListener("click", () => {
      const order = {null: "ascending", ascending: "descending", descending: null}[heading.ariaSort];
      for (const each of headings) each.ariaSort = each === heading ? order : null;
      const direction = order === "ascending" ? 1 : -1;
      const keyed = rows.map((row, index) => ({row, group: groups[index], key: sortKey(row.cells[column])}));
      if (order) keyed.sort((a, b) => a.group - b.group || compared(a.key, b.key, direction));
      table.tBodies[0].append(...keyed.map(({row}) => row));
    });
  });
}

// Numbers stay on one line and to the right. A column of phrases may wrap, and reads from the left.
function wrapWords(table, rows) {
  [...table.tHead.rows[0].cells].forEach((heading, column) => {
    const cells = rows.map(row => row.cells[column]).filter(cell => cell?.colSpan === 1);
    const isPhrase = cell => textOf(cell).length > LONG_NAME && /\p{L}{3}/u.test(textOf(cell));
    if (column > 0 && cells.some(cell => isPhrase(cell) || cell.matches(".text")) && !cells.some(cell => "value" in cell.dataset)) {
      for (const cell of [heading, ...cells]) cell.classList.add("text");
    }
  });
}

function tableTools(exhibit, status) {
  const table = exhibit.querySelector("table"), rows = [...table.tBodies[0].rows];
  exhibit.classList.toggle("long", rows.length >= SCROLLED_FROM);
  exhibit.classList.toggle("tall", rows.length >= SEARCHED_FROM);
  wrapWords(table, rows.filter(row => !isHeading(row)));
  exhibit.classList.toggle("long-names", rows.some(row => !isHeading(row) && textOf(row.cells[0]).length > LONG_NAME));
  // An indented row means nothing away from the row above it.
  if (rows.length > 2 && !rows.some(isIndented)) makeSortable(table, rows);
  return rows.length >= SEARCHED_FROM ? [searchBox(rows, exhibit.dataset.label, status)] : [];
}

function fitTablesToPaper() {
  document.body.classList.add("measuring");
  const tables = [...document.querySelectorAll("figure table")];
  const fit = table => Math.min(1, PRINTED_WIDTH / table.offsetWidth);
  for (const table of tables.filter(each => fit(each) < SMALLEST_FIT)) table.classList.add("wrapped");
  const fits = tables.map(fit);
  document.body.classList.remove("measuring");
  tables.forEach((table, index) => table.style.setProperty("--fit", fits[index]));
}
