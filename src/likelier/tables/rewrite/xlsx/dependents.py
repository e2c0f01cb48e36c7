"""What in a workbook depends on the spelling of a cell, and so would break if it were fixed.

A criterion counts wherever it stands, whichever cells it is aimed at. A value that only comes to
meet one is still fixed: that a count of "restaurant" rises is the point.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

from likelier.io import xml_parts
from likelier.io.package import Package
from likelier.tables.rewrite.xlsx.cells import Worksheet, column_number, unescaped
from likelier.tables.rewrite.xlsx.criteria import Criteria, fold
from likelier.tables.rewrite.xlsx.formulas import Formulas

FORMULA, FILTER = "a formula matches this text", "a filter matches this text"
VALIDATION, FORMAT = "a drop-down list or validation has this text", "a format matches this text"
NAME, PIVOT = "the workbook uses this text as a name", "a pivot table has this text"
LOOKUP = "a formula or list may match this text with another cell"
DUPLICATE = "a lookup could then find this row in place of another"

# The kinds of part that hold any of the elements below.
PARTS = "table", "pivotTable", "pivotCacheDefinition", "externalLink", "namedSheetView"
# Attributes whose text a cell must equal, and those that may hold wildcards.
NAMES = {
    "sheet": {"name": NAME},
    "definedName": {"name": NAME},
    "table": {"displayName": NAME},
    "tableColumn": {"name": NAME, "totalsRowLabel": NAME},
    "cacheField": {"name": PIVOT},
    "s": {"v": PIVOT},
    "filter": {"val": FILTER},
}
PATTERNS = {"customFilter": "val", "filter": "stringValue1"}
# Elements that hold a formula, and those that apply the formulas inside them to some cells.
FORMULAS = {"f", "formula", "formula1", "formula2", "calculatedColumnFormula", "totalsRowFormula"}
RULES = {"dataValidation": VALIDATION, "conditionalFormatting": FORMAT}


class Dependents:
    """The formulas, names, validations, formats, filters and pivot tables of a workbook."""

    def __init__(
        self, package: Package, main: str, parts: Mapping[str, str], sheets: Mapping[str, Worksheet]
    ) -> None:
        """`parts` and `sheets` give each sheet's part and cells by its title."""
        self._sheets, self._criteria = sheets, Criteria()
        self._strings: dict[str, str] = {}  # in formulas, each with its reason
        trees = list(_trees(package, main, parts, sheets))
        tables = {
            root.get("displayName", ""): home
            for home, root in trees
            if home and root.tag == "table"
        }
        self._formulas = Formulas(sheets, tables)
        for title, sheet in sheets.items():
            for text, spread in dict.fromkeys(sheet.formulas):
                self._add_formula(text, title, FORMULA, spread)
        for home, root in trees:
            self._add_part(root, home)
        for text, reason in self._strings.items():
            self._criteria.add(text, reason, in_part=self._formulas.split)
            for item in text.split(",") if reason == VALIDATION else ():
                self._criteria.add(item, reason)
            for word in re.findall(r"(?<!\\)\w+", text) if self._formulas.use_regex else ():
                self._criteria.add(word, reason, in_part=True)

    def is_read(self, title: str, column: int) -> bool:
        """Whether any formula may refer to a column."""
        return bool(self._formulas.read[title] >> column & 1)

    def obstacles(
        self, title: str, column: int, values: Sequence[str], new: Mapping[int, str]
    ) -> dict[int, str]:
        """Why each of a column's `values` may not take its new value, by index."""
        changes = {values[at]: value for at, value in new.items()}
        reasons = self._criteria.broken_by(changes)
        if self._formulas.compare and self.is_read(title, column):
            cells = self._other_cells(title, column, values)
            reasons = cells.broken_by(changes) | reasons
            if self._formulas.look_up and self._formulas.ranges[title] >> column & 1:
                present = set(map(fold, values))
                for old, value in changes.items():
                    if fold(value) in present and (value in cells or value in self._criteria):
                        reasons.setdefault(old, DUPLICATE)
            # The column may be matched with itself, so values that are equal must stay equal.
            results = defaultdict(set)
            for value in set(values):
                results[fold(value)].add(fold(changes.get(value, value)))
            reasons = {old: LOOKUP for old in changes if len(results[fold(old)]) > 1} | reasons
        return {at: reasons[values[at]] for at in new if values[at] in reasons}

    def _other_cells(self, title: str, column: int, own: Sequence[str]) -> Criteria:
        """The text of the cells that a formula could compare with those of a column."""
        criteria = Criteria()
        # Of its own cells, these look like criteria, as in a summary below the table.
        texts = {text for text in own if text.startswith(("*", "=", "<>")) or text.endswith("*")}
        for other, sheet in self._sheets.items():
            for number, cells in sheet.columns.items():
                if self.is_read(other, number) and (other, number) != (title, column):
                    texts.update(cell.value for cell in cells)
        for text in texts:
            criteria.add(text, LOOKUP, in_part=self._formulas.split)
        return criteria

    def _add_formula(self, text: str, home: str | None, reason: str, spread: int = 0) -> None:
        for string in self._formulas.add(text, home, spread):
            self._strings.setdefault(string, reason)

    def _add_part(self, element: Element, home: str | None) -> None:
        tag, text = element.tag, unescaped(element.text or "")
        if tag in RULES:
            self._add_rule(element, home, RULES[tag])
            return
        for attribute, reason in NAMES.get(tag, {}).items():
            if name := unescaped(element.get(attribute, "")):
                self._criteria.add_name(name, reason)
                self._criteria.add_name(name.replace("_", " "), reason)  # names have no spaces
        if pattern := element.get(PATTERNS.get(tag, "")):
            self._criteria.add(unescaped(pattern), FILTER)
        if tag == "sortCondition":
            for item in element.get("customList", "").split(","):
                self._criteria.add_name(item, FILTER)
        elif tag == "v":  # a cell of another workbook, as last seen
            self._strings.setdefault(text, LOOKUP)
        elif element.get("name") == "_xlnm.Criteria":  # an advanced filter matches cells' starts
            self._formulas.read_everything()
            self._formulas.compare = self._formulas.split = True
        elif tag in FORMULAS or (tag == "definedName" and "_xlnm." not in element.attrib["name"]):
            self._add_formula(text, home, FORMULA)  # _xlnm. names only mark areas, as for printing
        for child in element:
            self._add_part(child, home)

    def _add_rule(self, rule: Element, home: str | None, reason: str) -> None:
        """A validation or a conditional format compares its cells with what its formulas give."""
        area = rule.get("sqref") or rule.findtext("sqref") or ""
        columns = list(map(column_number, re.findall("[A-Za-z]+", area))) or [0]
        for element in rule.iter():
            text = unescaped(element.text or "")
            if element.tag in FORMULAS and text:
                self._add_formula(text, home, reason, max(columns) - min(columns))
            elif element.tag == "list":  # a drop-down list whose items hold commas
                for item in re.findall(r'"((?:[^"]|"")*)"|([^,]+)', text):
                    self._criteria.add_name("".join(item).replace('""', '"'), reason)
            if element.get("type") in ("list", "cellIs"):
                self._formulas.add(f"={area}", home)
            if part := element.get("text"):
                self._criteria.add(unescaped(part), reason, in_part=True)


def _trees(
    package: Package, main: str, parts: Mapping[str, str], sheets: Mapping[str, Worksheet]
) -> Iterator[tuple[str | None, Element]]:
    """The XML that may hold criteria, each with the title of its sheet if it has one."""
    yield None, xml_parts.tree(package.read(main))
    for title, sheet in sheets.items():
        yield title, xml_parts.tree(sheet.without_cells())
    for home, owner in [(None, main), *parts.items()]:
        for part in filter(package.__contains__, package.related(owner, *PARTS)):
            yield home, xml_parts.tree(package.read(part))
