
// Search, filters and keys for the heat map. The address holds the whole view, and the page is drawn from it.

const backends = report.backends.map((backend) => backend.name);
const table = document.getElementById("matrix");
const [body] = table.tBodies;
const rows = [...body.rows];
const STATUSES = ["supported", "partial", "stub", "rejected", "missing", "unknown"];

const fold = (text) => text.toLowerCase().replace(/[\s_:.-]/g, "");
const distinct = (values) => [...new Set(values)].sort();
const cellsOf = (op) => backends.map((backend) => op.backends[backend]);
const cellAt = (row, column) => rows[row].cells[column + 1];
const titleOf = (row) => rows[row].cells[0].textContent;
const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));

// Search

const searchable = report.ops.map((op, row) => ({
  names: [rows[row].cells[0].firstChild.textContent, op.name].map(fold),
  aliases: [...op.spellings, ...(rows[row].dataset.synonyms?.split(" ") ?? [])].map(fold),
  symbols: distinct(cellsOf(op).flatMap((cell) => [
    ...cell.evidence.flatMap((found) => [found.symbol, ...(found.source?.match(/\w+(?=\s*[(<])/g) ?? [])]),
    ...cell.kernels ?? [], ...cell.assumed ?? [],
  ])).map(fold),
}));

// From the best kind of match to the worst. Most symbols share their words, so a part of one counts only
// where nothing else matches.
const MATCHES = [
  ({ names }, text) => names.includes(text),
  ({ aliases }, text) => aliases.includes(text),
  ({ symbols }, text) => symbols.includes(text),
  ({ names }, text) => names.some((name) => name.startsWith(text)),
  ({ names, aliases }, text) => [...names, ...aliases].some((alias) => alias.includes(text)),
  ({ symbols }, text) => symbols.some((symbol) => symbol.includes(text)),
];

// Rows lead with the project's own spelling, so a reader looks them up by it.
const collator = new Intl.Collator("en");
const byTitle = [...rows.keys()].sort((a, b) => collator.compare(titleOf(a), titleOf(b)));

function searchRows(text) {
  if (!text) return byTitle;
  const ranks = searchable.map((words) => MATCHES.findIndex((matches) => matches(words, text)));
  const found = byTitle.filter((row) => ranks[row] >= 0).sort((a, b) => ranks[a] - ranks[b]);
  const byName = found.filter((row) => ranks[row] < MATCHES.length - 1);
  return byName.length > 0 ? byName : found;
}

// The controls

function menu(name, label, values) {
  const options = values.map((value) => element("option", { value }, value));
  return element("label", {}, label, element("select", { name }, element("option", { value: "" }, "any"), options));
}

const allCells = report.ops.flatMap(cellsOf);
const dtypes = distinct(allCells.flatMap((cell) => cell.dtypes));
const search = element("input", { type: "search", name: "search", placeholder: "name or symbol" });
const count = element("output", {});
const clear = element("button", { type: "button" }, "Clear");
const form = element("form", { id: "filters", role: "search" },
  element("label", {}, "search", search),
  menu("status", "status", ["gap", ...STATUSES, ...(allCells.some(isAssumed) ? ["assumed"] : [])]),
  menu("class", "class", distinct(report.ops.map((op) => op.class))),
  menu("has", "has dtype", dtypes),
  menu("lacks", "lacks dtype", distinct([...dtypes, "bf16", "f16", "f32", "f64"])),
  backends.length > 1 && element("label", {}, element("input", { type: "checkbox", name: "differ" }), "backends differ"),
  clear, count);

// Ticking some of the backends hides the others.
const ticks = backends.length < 2 ? [] : [...document.querySelectorAll("#coverage b")].map((name, column) => {
  const tick = element("input", { type: "checkbox", name: "show", value: backends[column], form: "filters" });
  const label = element("label", { title: "Show only the ticked backends" }, tick);
  name.replaceWith(label);
  label.append(name);
  return tick;
});
if (ticks.length > 0) document.getElementById("legend").append(element("span", {}, "Tick backends to compare them."));
const controls = [...form.querySelectorAll("input, select"), ...ticks];

function readControls() {
  const set = controls.filter((control) => (control.type === "checkbox" ? control.checked : control.value));
  return new URLSearchParams(set.map((control) => [control.name, control.value]));
}

function writeControls(view) {
  for (const control of controls) {
    if (control.type === "checkbox") control.checked = view.getAll(control.name).includes(control.value);
    else control.value = view.get(control.name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
}

// Filters

// "match", "unsure" where only dtypes that are not known could tell, or null.
function judge(cell, { status, has, lacks }) {
  const special = { gap: !works(cell), assumed: isAssumed(cell) }[status];
  if (status && !(special ?? cell.status === status)) return null;
  if (!has && !lacks) return "match";
  if (!works(cell)) return cell.status === "unknown" ? "unsure" : null;
  if (cell.dtypes.length === 0) return "unsure";
  return (!has || cell.dtypes.includes(has)) && !cell.dtypes.includes(lacks) ? "match" : null;
}

const unsureTitle = element("th", { scope: "rowgroup" }, "Dtypes not known, so these may match");
const unsureHead = element("tr", {}, unsureTitle);
const unsureBody = element("tbody", { id: "unsure" });
let shown = { filters: null, rows: [], columns: [...backends.keys()], first: null };

function showColumns(columns) {
  if (String(columns) === String(shown.columns)) return;
  for (const row of [table.tHead.rows[0], ...rows])
    backends.forEach((_, column) => { row.cells[column + 1].hidden = !columns.includes(column); });
}

// A row stays if one of its shown cells meets every filter. Those that do are underlined.
function applyFilters() {
  const filters = readControls();
  if (String(filters) === shown.filters) return;
  const wanted = Object.fromEntries(filters);
  const columns = [...backends.keys()].filter((column) => !wanted.show || ticks[column].checked);
  const marks = Boolean(wanted.status || wanted.has || wanted.lacks);
  const groups = { match: [], unsure: [] };
  let unsureCells = 0;
  for (const row of searchRows(fold(wanted.search ?? ""))) {
    const op = report.ops[row];
    const cells = columns.map((column) => op.backends[backends[column]]);
    if (wanted.class && wanted.class !== op.class) continue;
    if (wanted.differ && cells.every((cell) => cell.status === cells[0].status)) continue;
    const verdicts = cells.map((cell) => judge(cell, wanted));
    const best = ["match", "unsure"].find((verdict) => verdicts.includes(verdict));
    if (!best) continue;
    groups[best].push({ row, column: columns[verdicts.indexOf(best)] });
    verdicts.forEach((verdict, index) => {
      cellAt(row, columns[index]).classList.toggle("match", marks && verdict === "match");
      cellAt(row, columns[index]).classList.toggle("unsure", verdict === "unsure");
      unsureCells += verdict === "unsure";
    });
  }
  showColumns(columns);
  const nodes = (group) => group.map(({ row }) => rows[row]);
  body.replaceChildren(...nodes(groups.match));
  unsureTitle.colSpan = columns.length + 3;
  unsureBody.replaceChildren(...(groups.unsure.length > 0 ? [unsureHead, ...nodes(groups.unsure)] : []));
  count.textContent = `${groups.match.length} of ${rows.length} ops` + (unsureCells === 0 ? "" :
    `; dtypes are not known in ${unsureCells} cell${unsureCells === 1 ? "" : "s"}, so ${groups.unsure.length} more may match`);
  const all = [...groups.match, ...groups.unsure];
  shown = { filters: String(filters), rows: all.map(({ row }) => row), columns, first: all[0] };
  document.getElementById("map").scrollTop = 0;
}

// The chosen cell. It alone is a tab stop; the arrow keys move it.

let chosen = null;

// Where the wanted cell is not shown, the first that matches stands in for it.
function choose(wanted) {
  for (const name of ["tabindex", "aria-selected"]) chosen?.node.removeAttribute(name);
  const isShown = wanted && shown.rows.includes(wanted.row) && shown.columns.includes(wanted.column);
  const { row, column } = (isShown ? wanted : shown.first) ?? {};
  chosen = row === undefined ? null : { row, column, node: cellAt(row, column), isOpen: Boolean(isShown) };
  panel.hidden = !chosen;
  panel.classList.toggle("open", Boolean(isShown));
  if (!chosen) return;
  chosen.node.tabIndex = 0;
  chosen.node.setAttribute("aria-selected", "true");
  showEvidence(report.ops[row], backends[column], titleOf(row));
}

function reveal() {
  chosen.node.focus({ preventScroll: true });
  if (panel.getBoundingClientRect().top < 0) panel.scrollIntoView({ block: "nearest" });
  chosen.node.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// The address, as in report.html#status=gap&op=silu&backend=npu

let lastGesture = null;

// A run of typing, or of arrow keys, is one step for Back.
function record(gesture) {
  const view = readControls();
  if (chosen?.isOpen) {
    view.set("op", report.ops[chosen.row].name);
    view.set("backend", backends[chosen.column]);
  }
  if (String(view) === location.hash.slice(1)) return;
  history[gesture && gesture === lastGesture ? "replaceState" : "pushState"](null, "", `#${view}`);
  lastGesture = gesture;
}

function restore() {
  const view = new URLSearchParams(location.hash.slice(1));
  lastGesture = null;
  writeControls(view);
  applyFilters();
  const row = report.ops.findIndex((op) => op.name === view.get("op"));
  const column = backends.indexOf(view.get("backend"));
  choose({ row, column: column < 0 ? shown.columns[0] : column });
  if (!chosen?.isOpen) return;
  // After the browser's own scrolling for the new address.
  requestAnimationFrame(() => chosen?.isOpen && document.activeElement === chosen.node && reveal());
  reveal();
}

function open(cell, gesture) {
  choose(cell);
  record(gesture);
  reveal();
}

function onFilter({ target }) {
  if (String(readControls()) === shown.filters) return;
  applyFilters();
  choose(target !== search && chosen?.isOpen ? chosen : null);
  record(target === search ? "typing" : null);
}

function closePanel() {
  const { node } = chosen;
  chosen.isOpen = false;
  panel.classList.remove("open");
  record();
  node.focus();
}

// Events

const MOVES = {
  ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
  PageUp: [-20, 0], PageDown: [20, 0], Home: [0, -Infinity], End: [0, Infinity],
};
const step = (list, from, by) => list[clamp(list.indexOf(from) + by, list.length)];

table.addEventListener("keydown", (event) => {
  if (event.altKey || event.metaKey) return;
  if (Object.hasOwn(MOVES, event.key)) {
    const [down, right] = MOVES[event.key];
    open({ row: step(shown.rows, chosen.row, down), column: step(shown.columns, chosen.column, right) }, "keys");
  } else if (event.key === "Enter" || event.key === " ") {
    open(chosen, "keys");
    panel.focus();
  } else {
    return;
  }
  event.preventDefault();
});

table.addEventListener("click", ({ target }) => {
  const cell = target.closest("td, th");
  const row = rows.indexOf(cell?.parentNode);
  if (row < 0) return;
  open({ row, column: shown.columns.includes(cell.cellIndex - 1) ? cell.cellIndex - 1 : shown.columns[0] });
});

for (const kind of ["input", "change"]) document.addEventListener(kind, onFilter);
form.addEventListener("submit", (event) => event.preventDefault());
clear.addEventListener("click", (event) => {
  writeControls(new URLSearchParams());
  onFilter(event);
});
closeButton.addEventListener("click", closePanel);
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && chosen) open(chosen);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && chosen && event.target.closest("main")) closePanel();
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.select();
  search.focus();
});
window.addEventListener("popstate", restore);

// A link to a section must not take the view out of the address.
for (const link of document.querySelectorAll("header a")) {
  link.addEventListener("click", (event) => {
    const section = document.querySelector(link.hash);
    event.preventDefault();
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  });
}

report.ops.forEach((op, row) => {
  // A finding that names no backend is about the op's tests.
  for (const { backend } of findingsByOp.get(op.name))
    cellAt(row, backend ? backends.indexOf(backend) : backends.length).classList.add("flagged");
});
table.setAttribute("role", "grid");
table.append(unsureBody);
document.querySelector("main").before(form);
document.querySelector("main").append(panel);
restore();
