"""The package's imports follow the table in docs/architecture.md, also those within functions."""

import ast
import re
from pathlib import Path

import networkx

ROOT = Path(__file__).parents[1]
PACKAGE = "kg_sentiment"
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / PACKAGE).rglob("*.py")
}


def imports_of(module):
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in named)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


# The package's own __init__ holds only the version, and names that it loads on first use.
IMPORTS = [
    (module, imported)
    for module in MODULES.keys() - {PACKAGE}
    for imported in imports_of(module)
    if imported.startswith(f"{PACKAGE}.")
]


def test_a_layer_imports_only_from_those_above_it():
    rows = re.findall(r"^\| (`.+?) \|", (ROOT / "docs" / "architecture.md").read_text("utf-8"), re.MULTILINE)
    layers = {name: place for place, row in enumerate(rows) for name in re.findall(r"`(\w+)`", row)}
    assert set(layers) == {module.split(".")[1] for module in MODULES.keys() - {PACKAGE, f"{PACKAGE}.__main__"}}
    layers["__main__"] = len(rows)
    assert len(IMPORTS) > len(MODULES)
    assert [pair for pair in IMPORTS if layers[pair[1].split(".")[1]] > layers[pair[0].split(".")[1]]] == []


def test_no_modules_import_each_other():
    circles = networkx.strongly_connected_components(networkx.DiGraph(IMPORTS))
    assert [sorted(modules) for modules in circles if len(modules) > 1] == []


def test_no_packages_import_each_other():
    def package_of(module):
        return MODULES[module].parent.relative_to(ROOT)

    between = networkx.DiGraph((package_of(a), package_of(b)) for a, b in IMPORTS if a.count(".") > 1)
    siblings = [(a, b) for a, b in between.edges if a != b and len(a.parts) == len(b.parts) == 2]
    assert list(networkx.simple_cycles(networkx.DiGraph(siblings))) == []
