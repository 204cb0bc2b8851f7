import pytest

from homeadl.events.activities import OTHER


@pytest.mark.parametrize(
    ("marks", "labels"),
    [
        ("-|A begin|-|A end|-", ".AAA."),
        ("A begin|B begin|-|B end|-|A end", "ABBBAA"),
        ("A begin|B begin|A end|-|B end|-", "ABBBB."),
        ("A begin|-|a END|-", "AAA."),
        ("-|A end|-|B begin|B end", ".A.BB"),
        ("A begin|-|B begin|B end|-", "AABB."),
        ("A begin|A end|-|X begin|-|A end|-", "AA.AAA."),
        ("A begin|-|A begin|A end|-", "AAAA."),
        ("-|A begin|-", ".AA"),
    ],
    ids=[
        "both marked lines belong",
        "nested",
        "overlapping",
        "letter case",
        "an end with no begin",
        "a begin with no end",
        "misspelt once",
        "begun twice",
        "cut short",
    ],
)
def test_spans_label_their_lines(read, marks, labels):
    lines = (
        f"2024-03-05 07:10:0{n} M01 ON {m.strip('-')}\n" for n, m in enumerate(marks.split("|"))
    )
    events = read("".join(lines)).events
    assert "".join(event.label for event in events).replace(OTHER, ".") == labels


@pytest.mark.parametrize(
    "rests",
    [
        ["ON Sleep begin", "OFF", "ONc Sleep end", "ON"],
        ["ON Sl\0ep begin", "ON", "OFF Sleep end", "ON"],
    ],
)
def test_a_corrupt_line_still_marks_its_span(read, rests):
    log = read("".join(f"2024-03-05 07:10:0{n} M01 {rest}\n" for n, rest in enumerate(rests)))
    assert [event.label for event in log.events] == ["Sleep", "Sleep", OTHER]


def test_without_markers_a_bare_line_has_no_label(read):
    log = read("2024-03-05 07:10:01 M01 ON Eat\n2024-03-05 07:10:02 M01 OFF\nThe end\n")
    assert [event.label for event in log.events] == ["Eat", None]
