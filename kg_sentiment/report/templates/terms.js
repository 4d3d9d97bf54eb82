"use strict";
// The table of terms. Text from posts enters the page through textContent and text nodes only.
const PAGE_ROWS = 100;
const byId = (id) => document.getElementById(id);
const terms = JSON.parse(byId("term-rows").textContent);
const body = byId("term-table").tBodies[0];
let matches = terms;
let chosen = null;

const signed = (number) => (number > 0 ? "+" : number < 0 ? "−" : "") + Math.abs(number).toFixed(2);
const side = (number) => (number > 0 ? "positive" : number < 0 ? "negative" : "");
const count = (number) => number.toLocaleString("en");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function markChosen(row) {
  const isChosen = row.term === chosen;
  row.classList.toggle("chosen", isChosen);
  // One stop for the Tab key; the arrow keys move between rows.
  const isStop = isChosen || (row.term === matches[0] && matches.indexOf(chosen) >= body.rows.length);
  set(row.querySelector("button"), { "aria-pressed": isChosen, tabindex: isStop ? 0 : -1 });
}

function showMore() {
  for (const term of matches.slice(body.rows.length, body.rows.length + PAGE_ROWS)) {
    const row = element(
      "tr", "",
      set(element("th", "", element("button", "", element("bdi", "", term.term))), { scope: "row" }),
      element("td", "num change", "old_score" in term ? signed(term.old_score) : "–"),
      element("td", "num", element("b", side(term.new_score), signed(term.new_score))),
      element("td", "change wide", term.rule ?? ""),
      element("td", "num", "support" in term ? count(term.support) : "–"),
      element("td", "change wide hint", term.context_words ?? ""),
    );
    row.term = term;
    body.append(row);
  }
  [...body.rows].forEach(markChosen);
  byId("more").hidden = body.rows.length === matches.length;
}

function search() {
  const query = byId("search").value.trim().toLowerCase();
  const rule = byId("rule").value;
  matches = terms.filter((term) => term.term.toLowerCase().includes(query) && (!rule || term.rule === rule));
  matches.sort((a, b) => (b.term.toLowerCase() === query) - (a.term.toLowerCase() === query));
  byId("found").textContent = `${count(matches.length)} of ${count(terms.length)}`;
  body.replaceChildren();
  body.closest(".scroll").scrollTop = 0;
  showMore();
  choose(matches[0]);
}

function circle([points, labels, [pointerX, pointerY]]) {
  const figure = byId("blank-circle").content.cloneNode(true);
  const fill = (selector, marks, draw) => {
    const group = figure.querySelector(selector);
    const blank = group.firstElementChild;
    group.replaceChildren(...marks.map((mark) => draw(blank.cloneNode(true), ...mark)));
  };
  fill(".points", points, (dot, cx, cy) => set(dot, { cx, cy }));
  fill(".labels", labels, (group, x, y, height, name) => {
    const [line, dot, text] = group.children;
    set(line, { x1: x, y1: y, y2: height });
    set(dot, { cx: x, cy: y });
    set(text, { y: height }).textContent = name;
    return set(group, { class: y > 0 ? "negative" : "positive" });
  });
  set(figure.querySelector(".pointer"), { x2: pointerX, y2: pointerY });
  set(figure.querySelector("svg"), { "aria-label": `SentiCircle with ${labels.map((mark) => mark[3]).join(", ")}` });
  return figure;
}

function describe(term) {
  const old = !term.rule ? "" : "old_score" in term ? `${signed(term.old_score)} → ` : "new → ";
  const score = element("span", "score", old, element("b", side(term.new_score), signed(term.new_score)));
  const parts = [element("h3", "", element("bdi", "", term.term), " ", score)];
  if (term.reason) parts.push(element("p", "", term.reason));
  const facts = [];
  if (term.context_words) facts.push(`It comes with ${term.context_words}.`);
  if (term.standard_error) facts.push(`The new score’s standard error is ${term.standard_error.toFixed(2)}.`);
  if (facts.length) parts.push(element("p", "hint", facts.join(" ")));
  if (term.circle) parts.push(circle(term.circle));
  else if (term.rule && !("circle" in term)) parts.push(element("p", "hint", "Only the first terms have a SentiCircle here."));
  const quotes = term.examples.map(([before, match, after, label]) =>
    element("li", label, set(element("span", "", before, element("mark", "", match), after), { dir: "auto" }), " ", element("small", "", `scored ${label}`)),
  );
  if (quotes.length) parts.push(element("ul", "examples", ...quotes));
  return parts;
}

function choose(term) {
  chosen = term;
  byId("detail").replaceChildren(...(term ? describe(term) : [element("p", "hint", "No term in this table matches. For any other, run kg-sentiment explain --term.")]));
  [...body.rows].forEach(markChosen);
}

byId("search").addEventListener("input", search);
byId("rule").addEventListener("change", search);
byId("more").addEventListener("click", () => {
  const next = body.rows.length;
  showMore();
  body.rows[next].querySelector("button").focus();
});
body.addEventListener("click", (event) => choose(event.target.closest("tr").term));
body.addEventListener("keydown", (event) => {
  const row = event.target.closest("tr");
  const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  choose(next.term);
  next.querySelector("button").focus();
});
for (const button of document.querySelectorAll("button[data-row]")) {
  button.addEventListener("click", () => {
    const term = terms[button.dataset.row];
    byId("search").value = term.term;
    byId("rule").value = "";
    search();
    choose(term);
    body.querySelector(".chosen button").focus({ preventScroll: true });
    byId("terms").scrollIntoView();
  });
}
// In a notebook's frame, a plain link to a section would load the notebook's own address.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    if (location.href !== "about:srcdoc") return;
    event.preventDefault();
    byId(link.hash.slice(1)).scrollIntoView();
  });
}
search();
const opening = document.querySelector("button[data-row]");
if (opening) choose(terms[opening.dataset.row]);
