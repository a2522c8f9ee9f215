// The panel that shows one cell. Users' text only ever becomes text nodes. report.js follows this file.
"use strict";

const data = document.getElementById("report");
const report = JSON.parse(data.textContent);

const works = (cell) => cell.status === "supported" || cell.status === "partial";
const isAssumed = (cell) => works(cell) && cell.basis === "assumed";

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

function place({ file, line }) {
  const label = element("code", {}, `${file}:${line}`);
  if (!file) return null;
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

const listed = (names = []) => (names.length > 0 ? [names.join(", ")] : []);

function describeFinding(found) {
  return [element("b", {}, found.id), ` ${found.message} `, place(found), note(found.waiver && `waived: ${found.waiver}`)];
}

function describeEvidence(found) {
  return [place(found), note([found.rule, found.note].filter(Boolean).join("; ")), source(found.source ?? found.symbol)];
}

function describeLimit(limit) {
  return [place(limit), note(limit.crashes && "with no fallback"), source(limit.source)];
}

const heading = element("h2", { "aria-live": "polite" });
const closeButton = element("button", { type: "button" }, "Close");
const details = element("div", {});
const panel = element("aside", { id: "evidence", tabindex: 0, "aria-label": "Evidence" },
  element("div", { class: "top" }, heading, closeButton), details);

// What a reader came for stands first: the status, and under which conditions.
function showEvidence(op, backend, title) {
  const cell = op.backends[backend];
  heading.replaceChildren(`${title} in ${backend} `, element("span", { class: `status ${cell.status}` }, cell.status));
  details.replaceChildren(
    ...(cell.reason ? [element("p", {}, cell.reason)] : []),
    ...part("Conditions", cell.conditions),
    ...part("Dtypes", cell.dtypes.length > 0 || !works(cell) ? listed(cell.dtypes) : ["not known"]),
    ...part("Assumed to work: not found, or not followed", listed(cell.assumed)),
    ...part("Waived", cell.waiver ? [cell.waiver] : []),
    ...part("Findings", findingsOf(op, backend), describeFinding),
    ...part("Evidence", cell.evidence, describeEvidence),
    ...part("Code that turns nodes away", cell.limits ?? [], describeLimit),
    ...(cell.help ? gapHelp(op, cell.help) : []),
    ...part("Tests", op.tests, describeTest),
    ...part("Skip entries", cell.skips, (skip) => [place(skip), note(`${skip.pattern} ${skip.platform}`)]),
    ...part("Spellings", listed(op.spellings)),
  );
  panel.scrollTop = 0;
}
