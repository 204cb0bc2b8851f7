import pytest

from homeadl.sources.tables import find_header, inert, split_cells


def test_finding_a_header_leaves_the_rows_unread():
    lines = iter(["Export, made today\n", '"Entity ID"\t"Last Changed"\n', "a\tb\n"])
    header = find_header(lines, lambda names: "last_changed" in names)
    assert (header.line, header.separator, header.names) == (2, "\t", ["entity_id", "last_changed"])
    assert list(lines) == ["a\tb\n"]


def test_cells_lose_quotes_and_spaces():
    assert split_cells('a , "b,""c""",\n', ",") == ["a", 'b,"c"', ""]


@pytest.mark.parametrize("text", ["=A1", "+cmd", "-2+3", "@SUM(1)", " =1", "\tx"])
def test_a_formula_becomes_text(text):
    assert inert(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-3.5", "+1e-3", "a=b", ""])
def test_numbers_and_names_stay(text):
    assert inert(text) == text
