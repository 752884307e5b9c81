"use strict";
// Builds the page from the JSON that follows it. Text from the input only ever goes in text nodes.

const BASES = {
  "ir": "stated in the IR",
  "no-undefined-behaviour": "assumes no undefined behaviour",
  "mustprogress": "assumes mustprogress",
  "library": "assumes the standard library",
};
let report;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) element.append(child);
  return element;
}

const byId = (id) => document.getElementById(id);
const placeText = (place) => `${place.file.split("/").pop()}:${place.line}`;
const link = (text, onclick) => make("button", { className: "link", onclick }, text);
const hint = (text) => make("p", { className: "hint" }, text);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

function showView(name) {
  for (const button of document.querySelectorAll("nav button")) {
    button.classList.toggle("current", button.dataset.view === name);
    byId(button.dataset.view).hidden = button.dataset.view !== name;
  }
}

function chooser(labels, current, onchoose) {
  const options = labels.map((label, i) => make("option", { selected: i === current }, label));
  return make("select", { onchange: (event) => onchoose(event.target.selectedIndex) }, options);
}

// Proofs

function proofNode(node, depth) {
  const text = (node.kind === "missing" ? "Not proved: " : "") + node.text +
    (node.kind === "repeated" ? " (see above)" : "");
  if (node.because.length)
    return make("details", { className: node.kind, open: depth < 3 }, make("summary", {}, text),
      node.because.map((premise) => proofNode(premise, depth + 1)));
  const leaf = make("div", { className: `leaf ${node.kind}` }, make("span", {}, text));
  if (BASES[node.basis]) leaf.append(make("span", { className: "basis" }, ` ${BASES[node.basis]}`));
  if (node.instruction)
    leaf.append(make("code", {}, node.instruction, " ", node.source ? placeLink(node.source) : ""));
  if (node.remedy) leaf.append(make("div", {}, `Fix: ${node.remedy}`));
  return leaf;
}

function showProof(fact) {
  byId("proof").replaceChildren(...fact.proofs.flatMap((proof) => [
    make("h2", {}, proof.proved ? "Proved" : "Unknown"),
    make("code", {}, proof.claim),
    proofNode(proof.proof, 0),
    ...(proof.shortened ? [hint("The proof goes on: irfacts why prints all of it.")] : []),
  ]));
}

function chip(fact) {
  const kind = !fact.loop ? "" : fact.loop.max === null ? "unbounded" : "bounded";
  return make("button", { className: `chip ${kind}`, onclick: () => showProof(fact) }, fact.text);
}

// Loops

function placeLink(place) {
  const file = report.sources.findIndex((source) => source.file === place.file);
  return file < 0 ? placeText(place) : link(placeText(place), () => showSource(file, place.line));
}

const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const boundOf = (fact) => (fact.loop.max === null ? Infinity : BigInt(fact.loop.max));
const LOOP_COLUMNS = [
  ["Where", (f) => (f.source ? placeLink(f.source) : f.loop.header),
    (f) => (f.source ? `${f.source.file}\0${String(f.source.line).padStart(9)}` : f.loop.header)],
  ["Function", (f) => link(f.owner.words, () => showFunction(f.owner.index, f.at)),
    (f) => f.owner.words],
  ["Depth", (f) => String(f.loop.depth), (f) => f.loop.depth],
  ["Body", chip, (f) => f.text],
  ["Most backedges", (f) => f.loop.max ?? "none known", boundOf],
  ["Rests on", (f) => f.loop.rests_on, (f) => f.loop.rests_on],
];

function showLoops(sortedBy, direction) {
  const loops = report.facts.filter((fact) => fact.loop);
  if (!loops.length) return byId("loops").replaceChildren(hint("The module has no loops."));
  const keyOf = LOOP_COLUMNS[sortedBy][2];
  loops.sort((a, b) => direction * compare(keyOf(a), keyOf(b)));
  const heads = LOOP_COLUMNS.map(([title], column) => {
    const again = () => showLoops(column, column === sortedBy ? -direction : 1);
    const head = make("th", {}, make("button", { onclick: again }, title));
    if (column === sortedBy) head.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    return head;
  });
  const rows = loops.map((fact) =>
    make("tr", {}, LOOP_COLUMNS.map(([, cellOf]) => make("td", {}, cellOf(fact)))));
  byId("loops").replaceChildren(make("table", {}, make("tr", {}, heads), rows));
}

// Source

function listingRow(className, number, code, facts) {
  return make("tr", { className }, make("td", { className: "number" }, String(number)),
    make("td", { className: "code" }, code), make("td", {}, (facts ?? []).map(chip)));
}

function showSource(index, line) {
  const source = report.sources[index];
  const facts = groupBy(report.facts.filter((fact) => fact.source?.file === source.file),
    (fact) => fact.source.line);
  const rows = source.text.replace(/^\uFEFF/, "").split(/\r?\n/).map((code, i) =>
    listingRow(i + 1 === line ? "here" : "", i + 1, code, facts.get(i + 1)));
  byId("source").replaceChildren(chooser(report.sources.map((s) => s.file), index, showSource),
    make("table", { className: "listing" }, rows));
  showView("source");
  rows[line - 1]?.scrollIntoView({ block: "center" });
}

// Functions

// Backward, the context is the way up the dominator tree. Forward, each instruction names the next.
function contextOf(fn, start) {
  const marks = new Map();
  for (let block = fn.instructions[start].block, end = start; block !== null;) {
    for (let i = fn.blocks[block].first; i < end; i++) marks.set(i, "before");
    block = fn.blocks[block].idom;
    end = fn.blocks[block]?.end;
  }
  for (let i = fn.instructions[start].next; i !== null; i = fn.instructions[i].next)
    if (!marks.has(i)) marks.set(i, "after");
  return marks.set(start, "here");
}

function showContext(fn, rows, start) {
  for (const marked of byId("functions").querySelectorAll("tr, .node"))
    marked.classList.remove("before", "after", "here");
  for (const [index, mark] of contextOf(fn, start)) {
    rows[index].classList.add(mark);
    for (const node of byId("functions").querySelectorAll(`.node.b${fn.instructions[index].block}`))
      node.classList.add(mark);
  }
}

function picture(fn, title, svg, onchoose) {
  const frame = make("div", { className: "frame", innerHTML: svg }); // it holds no input text
  fn.blocks.forEach((block, index) => {
    const node = frame.querySelector(`.node.b${index}`);
    if (!node) return;
    const label = node.querySelector("text");
    label.textContent = block.name.slice(0, label.textContent.length);
    node.querySelector("title").textContent = block.name;
    node.onclick = () => onchoose(block.first);
  });
  return make("div", {}, make("h2", {}, title), frame);
}

function pictures(fn, onchoose) {
  if (fn.flow)
    return make("div", { className: "pictures" }, picture(fn, "Control flow", fn.flow, onchoose),
      picture(fn, "Dominators", fn.dominators, onchoose));
  return hint(report.has_graphviz
    ? "This function is not drawn: it is too large, or there are too many. --function picks one."
    : "Install Graphviz, and make the page again, to get pictures.");
}

function showFunction(index, at) {
  const fn = report.functions[index];
  const facts = groupBy(fn.facts, (fact) => fact.at);
  const choose = (instruction) => showContext(fn, rows, instruction);
  const rows = fn.instructions.map((instruction, i) => {
    const row = listingRow("instruction", instruction.line || "", instruction.text, facts.get(i));
    row.cells[1].onclick = () => choose(i);
    return row;
  });
  const blocks = fn.blocks.map((block) =>
    [listingRow("label", "", `${block.name}:`), ...rows.slice(block.first, block.end)]);
  const key = [["here", "chosen"], ["before", "has run"], ["after", "must still run"]]
    .map(([className, text]) => make("span", { className }, text));
  byId("functions").replaceChildren(
    chooser(report.functions.map((f) => f.words), index, showFunction),
    make("div", {}, (facts.get(null) ?? []).map(chip)), pictures(fn, choose),
    make("p", { className: "key" }, "Click an instruction or a block for its context: ", key),
    make("table", { className: "listing" }, blocks.flat()));
  showView("functions");
  if (at !== undefined) choose(at);
}

function start() {
  report = JSON.parse(byId("facts").textContent);
  report.functions.forEach((fn, index) => {
    fn.index = index;
    fn.blocks.forEach((block, b) => {
      for (let i = block.first; i < block.end; i++) fn.instructions[i].block = b;
    });
    for (const fact of fn.facts) fact.owner = fn;
  });
  report.facts = report.functions.flatMap((fn) => fn.facts);
  const loops = report.facts.filter((fact) => fact.loop);
  document.title = byId("title").textContent = `irfacts: ${report.file}`;
  byId("summary").textContent = `Functions: ${report.functions.length}. Loops: ${loops.length}, ` +
    `of which ${loops.filter((fact) => fact.loop.max !== null).length} have a bound. ` +
    `New attributes: ${report.facts.length - loops.length}.`;
  for (const button of document.querySelectorAll("nav button"))
    button.onclick = () => showView(button.dataset.view);
  if (report.functions.length) showFunction(0);
  if (report.sources.length) showSource(0);
  else byId("source").append(hint("No source was found. Compile with -g, and make the page where " +
    "the source files are. The Functions view has the facts beside the IR."));
  showLoops(0, 1);
  showView(loops.length ? "loops" : report.sources.length ? "source" : "functions");
}

document.addEventListener("DOMContentLoaded", start);
