"""A value that something in the workbook matches is left and reported. Others are fixed."""

import json
from pathlib import Path

import openpyxl
import pytest
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.pivot.cache import CacheDefinition, CacheField, CacheSource, SharedItems
from openpyxl.pivot.fields import Text
from openpyxl.pivot.table import Location, TableDefinition
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.filters import CustomFilter, CustomFilters, FilterColumn
from openpyxl.worksheet.table import Table


def formula(text, other=None):
    """A formula on the sheet of data, and a text in B2 of another."""

    def add(book):
        book["Data"]["E1"], book["Shop's list"]["B2"] = text, other

    return add


def validation(source, cells="B2:B9", sheet="Data", other=None):
    def add(book):
        book[sheet].add_data_validation(DataValidation("list", formula1=source, sqref=cells))
        book["Shop's list"]["B2"] = other

    return add


def named(name, text, then=lambda book: None):
    def add(book):
        book.defined_names[name] = DefinedName(name, attr_text=text)
        then(book)

    return add


def filtered(book):
    book["Data"].auto_filter.ref = "A1:B3"
    book["Data"].auto_filter.add_filter_column(1, ["resturant"])


def filtered_by_pattern(book):
    book["Data"].auto_filter.ref = "A1:B3"
    custom = CustomFilters(customFilter=[CustomFilter("equal", "*stur*")])
    book["Data"].auto_filter.filterColumn.append(FilterColumn(1, customFilters=custom))


def table_header(book):
    book["Data"].add_table(Table(displayName="Lower", ref="B2:B3"))


def table_lookup(book):
    other = book["Shop's list"]
    other["B1"], other["B2"] = "kind", "resturant"
    other.add_table(Table(displayName="Kinds", ref="B1:B2"))
    book["Data"]["E1"] = "=MATCH(B2,Kinds[kind],0)"


def pivot(book):
    field = CacheField(name="review", sharedItems=SharedItems([Text(v="resturant")]))
    location = Location("A1:A2", 1, 1, 0)
    table = TableDefinition(name="P", cacheId=1, dataCaption="Values", location=location)
    table.cache = CacheDefinition(cacheSource=CacheSource("worksheet"), cacheFields=[field])
    book["Shop's list"].add_pivot(table)


def formatted(rule, other=None):
    def add(book):
        book["Data"].conditional_formatting.add("A2:B9", rule)
        book["Shop's list"]["B2"] = other

    return add


def duplicate_key(book):
    book["Data"]["B4"], book["Data"]["E1"] = "restaurant", '=MATCH("restaurant",B:B,0)'


LIST = "'Shop''s list'!"
BROKEN = {
    "count": formula('=COUNTIF(B:B,"RESTURANT")'),
    "not equal": formula('=SUMIF(B2:B9,"<>resturant",A2:A9)'),
    "order": formula('=COUNTIF(B:B,">=restb")'),
    "wildcards": formula('=COUNTIF(B:B,"=r?stu*")'),
    "comparison": formula('=IF(B2="Resturant",1,0)'),
    "array": formula('=SUM(COUNTIF(B:B,{"cafe","resturant"}))'),
    "search": formula('=ISNUMBER(SEARCH("stur",B2))'),
    "prefix": formula('=LEFT(B2,5)="restu"'),
    "joined": formula('=COUNTIF(B:B,"*"&"turant")'),
    "expression": formula('=_xlfn.REGEXTEST(B2,"^(cafe|restur.*)$")'),
    "key of a lookup": formula(f"=VLOOKUP(B2,{LIST}$B:$C,2,0)", "Resturant"),
    "lookup by a key": formula(f"=MATCH({LIST}B2,A:C,0)", "resturant"),
    "criterion in a cell": formula(f"=COUNTIF(B:B,{LIST}B2)", "<>restu*"),
    "search for a cell": formula(f"=SEARCH({LIST}B2,B2)", "stur"),
    "joined key": formula(f"=MATCH(A2&B2,{LIST}B:B,0)", "1resturant"),
    "equal cells": formula(f"=b2={LIST}b2", "resturant"),
    "whole rows": formula(f"=MATCH(B2,{LIST}2:2,0)", "resturant"),
    "computed reference": formula('=COUNTIF(INDIRECT("B"&1),OFFSET(A1,1,1))', "resturant"),
    "table": table_lookup,
    "duplicate key": duplicate_key,
    "named constant": named("kind", '"resturant"'),
    "named range": named("kinds", f"{LIST}$B$2", formula("=COUNTIF(B:B,kinds)", "resturant")),
    "name": named("resturant", "Data!$A$2"),
    "sheet's name": lambda book: book.create_sheet("Resturant"),
    "list": validation('"cafe, resturant"'),
    "list from cells": validation(f"{LIST}$B$1:$B$5", other="resturant"),
    "source of a list": validation("Data!$B$2:$B$3", "B2", "Shop's list", "resturant"),
    "format": formatted(CellIsRule("equal", ['"resturant"'])),
    "format that spreads": formatted(FormulaRule([f"A2={LIST}$B$2"]), "resturant"),
    "filter": filtered,
    "custom filter": filtered_by_pattern,
    "table's column": table_header,
    "pivot": pivot,
}
UNHARMED = {
    "right spelling": formula('=COUNTIF(B:B,"restaurant")'),
    "pattern that still matches": formula('=COUNTIF(B:B,"rest*")'),
    "escaped wildcard": formula('=COUNTIF(B:B,"restu~*")'),
    "part that stays": formula('=SEARCH("rant",B2)'),
    "whole cells only": formula('=COUNTIF(B:B,"stur")'),
    "a copy that nothing reads": formula('=COUNTIF(B:B,"cafe")', "resturant"),
    "another column": formula(f"=MATCH(A2,{LIST}B:B,0)", "resturant"),
    "no comparison": formula(f"=LEN(B2)+LEN({LIST}B2)", "resturant"),
    "list of right words": validation('"cafe,restaurant"'),
}


def make(addition):
    book = openpyxl.Workbook()
    book.active.title = "Data"
    for row in ["id", "review"], [1, "resturant"], [2, "Late becuase it is cold"]:
        book.active.append(row)
    book.create_sheet("Shop's list")
    addition(book)
    book.save("a.xlsx")


def column():
    sheet = openpyxl.load_workbook("a.xlsx")["Data"]
    return sheet["B2"].value, sheet["B3"].value


@pytest.mark.parametrize("case", BROKEN)
def test_a_matched_value_is_left_and_reported(likelier, case):
    make(BROKEN[case])
    said = likelier("fix", "-w", "--column=review", "a.xlsx").stderr
    assert "a.xlsx:2: Data!review: resturant -> restaurant is left to you: " in said
    assert column() == ("resturant", "Late because it is cold")
    checked = likelier("check", "--column=review", "--format=json", "a.xlsx")
    [finding] = json.loads(checked.stdout)
    assert (checked.exit_code, finding["word"], finding["correction"]) == (1, "resturant", None)


@pytest.mark.parametrize("case", UNHARMED)
def test_any_other_value_is_fixed(likelier, case):
    make(UNHARMED[case])
    assert "left" not in likelier("fix", "-w", "--column=review", "a.xlsx").stderr
    assert column() == ("restaurant", "Late because it is cold")


def test_a_value_is_reported_once_and_its_file_stays(likelier):
    def add(book):
        book["Data"]["B3"], book["Data"]["E1"] = "resturant", '=COUNTIF(B:B,"resturant")'

    make(add)
    before = Path("a.xlsx").read_bytes()
    assert likelier("fix", "-w", "--column=review", "a.xlsx").stderr == (
        "a.xlsx:2: Data!review: resturant -> restaurant is left to you, here and 1 more time: "
        "a formula matches this text.\n"
    )
    assert Path("a.xlsx").read_bytes() == before
