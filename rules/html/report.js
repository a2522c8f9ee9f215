// Adds filters, keys and an evidence panel to the heat map. Users' text only ever becomes text nodes.
"use strict";

const data = document.getElementById("report");
const report = JSON.parse(data.textContent);
const backends = report.backends.map((backend) => backend.name);
const table = document.getElementById("matrix");
const rows = [...table.tBodies[0].rows];
const STATUSES = ["supported", "partial", "stub", "rejected", "missing", "unknown"];

const works = (cell) => cell.status === "supported" || cell.status === "partial";
const fold = (text) => text.toLowerCase().replace(/[\s_:.-]/g, "");
const distinct = (values) => [...new Set(values)].sort();
const cellAt = (row, column) => rows[row].cells[column + 1];

const findingsByOp = new Map(report.ops.map((op) => [op.name, []]));
report.findings.forEach((finding) => findingsByOp.get(finding.op)?.push(finding));
const findingsOf = (op, backend) =>
  findingsByOp.get(op.name).filter((finding) => (finding.backend ?? backend) === backend);

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children.flat().filter(Boolean));
  return node;
}

// The evidence panel

const panel = element("aside", { id: "evidence", tabindex: 0, "aria-label": "Evidence", "aria-live": "polite" });

function place({ file, line }) {
  const label = element("code", {}, `${file}:${line}`);
  if (!data.dataset.linkBase) return label;
  const path = file.split("/").map(encodeURIComponent).join("/");
  return element("a", { href: `${data.dataset.linkBase}${path}#L${line}` }, label);
}

const note = (text) => text && element("small", {}, ` ${text}`);
const source = (text) => text && element("pre", {}, text);

function part(title, items, describe = (item) => item) {
  if (items.length === 0) return [];
  return [element("h3", {}, title), element("ul", {}, items.map((item) => element("li", {}, describe(item))))];
}

function gapHelp(op, { elsewhere, composed_of: parts, like, edit }) {
  return [
    ...part("Works in", elsewhere, (other) => [`${other} `, ...op.backends[other]?.evidence.slice(0, 1).map(place) ?? []]),
    ...part("Can be built from", parts.length > 0 ? [parts.join(", ")] : []),
    ...part(`What to edit, going by ${like}`, edit, (spot) => [place(spot), note(spot.role)]),
  ];
}

function describeTest(test) {
  const remarks = [test.symbol, test.status !== "runs" && test.status, test.traits_only && "traits only"];
  return [place(test), note(remarks.filter(Boolean).join(", "))];
}

function showEvidence(op, backend) {
  const cell = op.backends[backend];
  const status = element("span", { class: `status ${cell.status}` }, cell.status);
  panel.replaceChildren(
    element("h2", {}, `${op.name} in ${backend} `, status),
    element("p", {}, cell.reason),
    ...part("Waived", cell.waiver ? [cell.waiver] : []),
    ...part("Findings", findingsOf(op, backend), (found) => [
      element("b", {}, found.id), ` ${found.message} `, found.file && place(found),
    ]),
    ...part("Evidence", cell.evidence, (found) => [
      place(found), note([found.rule, found.note].filter(Boolean).join("; ")), source(found.source ?? found.symbol),
    ]),
    ...part("Conditions", cell.conditions, source),
    ...part("Dtypes", cell.dtypes.length > 0 ? [cell.dtypes.join(", ")] : []),
    ...(cell.help ? gapHelp(op, cell.help) : []),
    ...part("Tests", op.tests, describeTest),
    ...part("Skip entries", cell.skips, (skip) => [place(skip), note(`${skip.pattern} ${skip.platform}`)]),
    ...part("Spellings", op.spellings.length > 0 ? [op.spellings.join(", ")] : []),
  );
}

// The chosen cell. It alone is a tab stop; the arrow keys move it.

let chosen = null;

function choose(row, column) {
  if (chosen) {
    cellAt(chosen.row, chosen.column).removeAttribute("tabindex");
    cellAt(chosen.row, chosen.column).removeAttribute("aria-selected");
  }
  chosen = { row, column };
  const cell = cellAt(row, column);
  cell.tabIndex = 0;
  cell.setAttribute("aria-selected", "true");
  showEvidence(report.ops[row], backends[column]);
  return cell;
}

const visibleRows = () => rows.flatMap((row, index) => (row.hidden ? [] : [index]));
const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));
const MOVES = {
  ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
  PageUp: [-20, 0], PageDown: [20, 0], Home: [0, -Infinity], End: [0, Infinity],
};

table.addEventListener("keydown", (event) => {
  if (!Object.hasOwn(MOVES, event.key) || event.altKey) return;
  event.preventDefault();
  const [down, right] = MOVES[event.key];
  const visible = visibleRows();
  const row = visible[clamp(visible.indexOf(chosen.row) + down, visible.length)];
  choose(row, clamp(chosen.column + right, backends.length)).focus();
});

table.tBodies[0].addEventListener("click", ({ target }) => {
  if (target.cellIndex === undefined) return;
  const column = clamp(target.cellIndex - 1, backends.length);
  choose(target.parentNode.sectionRowIndex, column).focus();
});

// Filters

function menu(name, values) {
  const options = values.map((value) => element("option", { value }, value));
  return element("label", {}, `${name} `, element("select", { name }, element("option", { value: "" }, "any"), options));
}

const search = element("input", { type: "search", name: "search", placeholder: "op or synonym  /" });
const count = element("output", {});
const form = element("form", { role: "search" },
  element("label", {}, "search ", search),
  menu("backend", backends),
  menu("status", ["gap", ...STATUSES]),
  menu("class", distinct(report.ops.map((op) => op.class))),
  menu("dtype", distinct(report.ops.flatMap((op) => backends.flatMap((name) => op.backends[name].dtypes)))),
  count);
const searchable = report.ops.map((op) => [op.name, ...op.spellings].map(fold));

// A row stays if one cell meets every filter; its other cells fade.
function filter() {
  const wanted = Object.fromEntries(new FormData(form));
  const text = fold(wanted.search);
  const matches = (cell, backend) =>
    (!wanted.backend || wanted.backend === backend) &&
    (!wanted.status || wanted.status === cell.status || (wanted.status === "gap" && !works(cell))) &&
    (!wanted.dtype || cell.dtypes.includes(wanted.dtype));
  let first = null;
  report.ops.forEach((op, row) => {
    const hits = backends.map((backend) => matches(op.backends[backend], backend));
    const named = (!wanted.class || wanted.class === op.class) && searchable[row].some((name) => name.includes(text));
    rows[row].hidden = !named || !hits.includes(true);
    if (rows[row].hidden) return;
    hits.forEach((hit, column) => cellAt(row, column).classList.toggle("faded", !hit));
    first ??= [row, hits.indexOf(true)];
  });
  count.textContent = `${visibleRows().length} of ${rows.length} ops`;
  panel.hidden = !first;
  const lost = !chosen || rows[chosen.row].hidden || cellAt(chosen.row, chosen.column).classList.contains("faded");
  if (first && lost) choose(...first);
}

form.addEventListener("input", filter);
form.addEventListener("change", filter);
form.addEventListener("submit", (event) => event.preventDefault());
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !panel.hidden) cellAt(chosen.row, chosen.column).focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});

// The address can name a cell, as in report.html#op=silu&backend=npu.
function chooseFromAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const row = report.ops.findIndex((op) => op.name === wanted.get("op"));
  if (row < 0) return;
  form.reset();
  filter();
  choose(row, Math.max(0, backends.indexOf(wanted.get("backend")))).focus();
}

const flag = (row, column) => cellAt(row, column).classList.add("flagged");
report.ops.forEach((op, row) => {
  backends.forEach((backend, column) => {
    if (findingsByOp.get(op.name).some((found) => found.backend === backend)) flag(row, column);
  });
  // A finding that names no backend is about the op's tests.
  if (findingsByOp.get(op.name).some((found) => !found.backend)) flag(row, backends.length);
});
table.setAttribute("role", "grid");
document.querySelector("main").before(form);
document.querySelector("main").append(panel);
filter();
chooseFromAddress();
window.addEventListener("hashchange", chooseFromAddress);
