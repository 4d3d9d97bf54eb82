"use strict";
// What all parts of the page share. Text from posts enters it through textContent and text nodes only.
const byId = (id) => document.getElementById(id);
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

// Orders numbers or texts. A missing value comes last in either direction.
function compare(a, b, direction) {
  if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
  return direction * (typeof a === "number" ? a - b : a.localeCompare(b));
}

// Turns each heading that has a key into a button, which calls sortBy(key, direction).
function addSorting(table, sortBy) {
  const headings = table.querySelectorAll("th[data-key]");
  for (const heading of headings) {
    const button = set(element("button", "sort", ...heading.childNodes), { type: "button" });
    heading.append(button);
    button.addEventListener("click", () => {
      const order = heading.getAttribute("aria-sort");
      const isDescending = order ? order === "ascending" : heading.classList.contains("num");
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      set(heading, { "aria-sort": isDescending ? "descending" : "ascending" });
      sortBy(heading.dataset.key, isDescending ? -1 : 1);
    });
  }
}

function makeTablesSort(root) {
  for (const table of root.querySelectorAll("table.sortable")) {
    addSorting(table, (key, direction) => {
      const value = (row) => (key === "name" ? row.cells[0].textContent : Number(row.dataset[key]));
      table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => compare(value(a), value(b), direction)));
    });
  }
}

makeTablesSort(document);
// In a notebook's frame, a plain link to a section would load the notebook's own address.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    if (location.href !== "about:srcdoc") return;
    event.preventDefault();
    byId(link.hash.slice(1)).scrollIntoView();
  });
}
