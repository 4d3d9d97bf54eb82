// The table of terms.
const PAGE_ROWS = 100;
const NO_MATCH = "No term in this table matches. For any other, run this in the report’s folder: kg-sentiment explain --lexicon . --term TERM";
const terms = JSON.parse(byId("term-rows").textContent);
const body = byId("term-table").tBodies[0];
const HAS_CIRCLES = terms.some((term) => term.circle);
let matches = terms;
let chosen = null;
let order = null;

const signed = (number) => (number > 0 ? "+" : number < 0 ? "−" : "") + Math.abs(number).toFixed(2);
const side = (number) => (number > 0 ? "positive" : number < 0 ? "negative" : "");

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
      element("td", "change wide", term.rule ?? "unchanged"),
      element("td", "num", "support" in term ? count(term.support) : "–"),
      element("td", "change wide hint", term.context_words ?? ""),
    );
    row.term = term;
    body.append(row);
  }
  [...body.rows].forEach(markChosen);
  byId("more").hidden = body.rows.length === matches.length;
}

function termsMatching(query) {
  const found = terms.filter((term) => term.term.toLowerCase().includes(query));
  return found.sort((a, b) => (b.term.toLowerCase() === query) - (a.term.toLowerCase() === query));
}

function goToTerm(term) {
  byId("search").value = term.term;
  byId("rule").value = "";
  byId("search").dispatchEvent(new Event("input"));
  choose(term);
  body.querySelector(".chosen button")?.focus({ preventScroll: true });
  byId("terms").scrollIntoView();
}

function search() {
  const rule = byId("rule").value;
  matches = termsMatching(byId("search").value.trim().toLowerCase());
  matches = matches.filter((term) => !rule || (term.rule ?? "unchanged") === rule);
  if (order) matches.sort(order);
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
  else if (HAS_CIRCLES) parts.push(element("p", "hint", "Its SentiCircle is empty: no scored term shares a post with it."));
  const quotes = term.examples.map(([before, match, after, label]) =>
    element("li", label, set(element("span", "", before, element("mark", "", match), after), { dir: "auto" }), " ", element("small", "", `scored ${label}`)),
  );
  if (quotes.length) parts.push(element("ul", "examples", ...quotes));
  return parts;
}

function choose(term) {
  chosen = term;
  byId("detail").replaceChildren(...(term ? describe(term) : [element("p", "hint", NO_MATCH)]));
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
  const term = terms[button.dataset.row];
  if (term) button.addEventListener("click", () => goToTerm(term));
}
addSorting(byId("term-table"), (key, direction) => {
  order = (a, b) => compare(a[key], b[key], direction);
  search();
});
if (terms.length < byId("left-out").dataset.all) {
  byId("left-out").textContent = `This table holds ${count(terms.length)} of ${count(+byId("left-out").dataset.all)}; lexicon.tsv has them all.`;
}
search();
choose(terms[document.querySelector("button[data-row]")?.dataset.row] ?? terms[0]);
// After Back, a browser may restore what was typed, once this script has run.
addEventListener("pageshow", () => setTimeout(() => (byId("search").value || byId("rule").value) && search()));
