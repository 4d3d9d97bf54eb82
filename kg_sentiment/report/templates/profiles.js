// An entity or theme opens its profile in a dialog. The box at the top finds them, and terms.
const FOUND_OF_A_KIND = 6;
const profiles = new Map([...document.querySelectorAll("template[data-iri]")].map((one) => [one.dataset.iri, one]));
const dialog = byId("profile");

function opener(iri, ...children) {
  const button = set(element("button", "opener", ...children), { type: "button", "aria-haspopup": "dialog" });
  button.addEventListener("click", () => openProfile(iri));
  return button;
}

function addOpeners(root) {
  for (const name of root.querySelectorAll("bdi[data-iri]")) {
    if (profiles.has(name.dataset.iri)) name.replaceWith(opener(name.dataset.iri, name.cloneNode(true)));
  }
}

function openProfile(iri) {
  const content = dialog.lastElementChild;
  content.replaceChildren(profiles.get(iri).content.cloneNode(true));
  addOpeners(content);
  makeTablesSort(content);
  if (!dialog.open) dialog.showModal();
  byId("close").focus();
  dialog.scrollTop = 0;
}

function profilesMatching(query) {
  const found = [...profiles.values()].map((one) => one.dataset);
  return found
    .filter(({ label, names }) => query && `${label}\n${names}`.toLowerCase().includes(query))
    .slice(0, FOUND_OF_A_KIND)
    .map(({ iri, label }) =>
      element("li", "", opener(iri, element("bdi", "", label)), " ", element("small", "", iri.startsWith("topic:") ? "theme" : "entity")),
    );
}

function find() {
  const query = byId("find").value.trim().toLowerCase();
  const found = profilesMatching(query);
  for (const term of query ? termsMatching(query).slice(0, FOUND_OF_A_KIND) : []) {
    const button = set(element("button", "opener", element("bdi", "", term.term)), { type: "button" });
    button.addEventListener("click", () => goToTerm(term));
    found.push(element("li", "", button, " ", element("small", "", "term")));
  }
  byId("findings").replaceChildren(...(query && !found.length ? [element("li", "hint", "Nothing in this report matches.")] : found));
}

function findBesideTerms() {
  byId("also-found").replaceChildren(...profilesMatching(byId("search").value.trim().toLowerCase()));
}

addOpeners(document);
byId("find").addEventListener("input", find);
byId("find").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault(); // or the key would go on to press the dialog's Close button
  byId("findings").querySelector("button")?.click();
});
byId("search").addEventListener("input", findBesideTerms);
addEventListener("pageshow", () => setTimeout(() => [find(), findBesideTerms()]));
byId("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("click", (event) => {
  if (event.target === dialog) dialog.close(); // the backdrop
  if (!event.target.matches(".copy")) return;
  // Unlike the clipboard API, this works in a notebook's frame.
  document.addEventListener("copy", (copy) => {
    copy.clipboardData.setData("text/plain", `${event.target.previousElementSibling.textContent}\n`);
    copy.preventDefault();
    event.target.textContent = "Copied";
  }, { once: true });
  document.execCommand("copy");
});
