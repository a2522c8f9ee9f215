// Opens the reason of a node in a strip, by pointer or by keys. Users' text only ever becomes text nodes.
"use strict";

const data = document.getElementById("report");
const { nodes, rulings } = JSON.parse(data.textContent);
const strips = [...document.querySelectorAll(".strip")];

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children.flat().filter(Boolean));
  return node;
}

const panel = element("aside", { id: "evidence", tabindex: 0, "aria-label": "Reason", "aria-live": "polite" },
  element("p", {}, "Choose a node to see why it runs or not. The arrow keys move along and between the strips."));
document.querySelector("main").append(panel);

// On a narrow screen the panel is a sheet over the page.
const closer = element("button", {}, "Close");
closer.addEventListener("click", () => {
  panel.classList.remove("open");
  document.querySelector("[aria-current]").focus();
});

function part(title, items) {
  if (items.length === 0) return [];
  return [element("h3", {}, title), element("ul", {}, items.map((item) => element("li", {}, item)))];
}

function place({ file, line, source }) {
  const label = element("code", {}, `${file}:${line}`);
  const path = file.split("/").map(encodeURIComponent).join("/");
  const link = data.dataset.linkBase && element("a", { href: `${data.dataset.linkBase}${path}#L${line}` }, label);
  return [link || label, source && element("pre", {}, source)];
}

function operand(tensor, index) {
  if (tensor === null) return `${index}: not given`;
  const shape = tensor.shape && `[${tensor.shape.map((size) => size ?? "?").join(", ")}]`;
  const scales = tensor.quantization?.channels > 1 && "a scale for each channel";
  return `${index}: ${[tensor.dtype ?? "unknown type", shape, tensor.constant && "constant", scales].filter(Boolean).join(" ")}`;
}

function show(mark) {
  const node = nodes[mark.dataset.node];
  const ruling = rulings[mark.dataset.ruling];
  const look = mark.classList[0];
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  mark.parentNode.querySelector("[tabindex='0']").tabIndex = -1;
  mark.tabIndex = 0;
  mark.setAttribute("aria-current", "true");
  mark.focus();
  const identity = [`node ${mark.dataset.node.split(".")[1]}`, node.name, node.domain, node.opset && `opset ${node.opset}`];
  const title = `${node.spelling} on ${mark.parentNode.getAttribute("aria-label")} `;
  panel.classList.add("open");
  panel.replaceChildren(
    element("div", { class: "top" }, element("h2", {}, title, element("span", { class: `status ${look}` }, look)), closer),
    element("p", {}, element("small", {}, identity.filter(Boolean).join(", "))),
    element("p", { id: "reason" }, ruling.reason, ruling.waiver && `; waived: ${ruling.waiver}`),
    ...part("Evidence", ruling.evidence.map(place)),
    ...part("Inputs", node.inputs.map(operand)),
    ...part("Outputs", node.outputs.map(operand)),
    ...part("Attributes", Object.entries(node.attributes).map(([name, value]) => `${name}: ${value ?? "not read"}`)),
  );
}

function neighbour(mark, key) {
  const marks = mark.parentNode.children;
  const across = (step) => {
    const others = strips[strips.indexOf(mark.parentNode) + step]?.children;
    return others?.[Math.min([...marks].indexOf(mark), others.length - 1)];
  };
  return {
    ArrowLeft: mark.previousElementSibling, ArrowRight: mark.nextElementSibling, ArrowUp: across(-1), ArrowDown: across(1),
    Home: marks[0], End: marks[marks.length - 1],
  }[key];
}

strips.forEach((strip) => {
  strip.addEventListener("click", ({ target }) => target !== strip && show(target));
  strip.addEventListener("keydown", (event) => {
    const next = neighbour(event.target, event.key);
    if (!next) return;
    event.preventDefault();
    show(next);
  });
});
