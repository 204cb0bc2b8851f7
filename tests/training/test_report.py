import re
from base64 import b64decode

import pandas as pd

from homeadl.training.report import Section, Table, convergence_chart, timeline_chart, write_report
from homeadl.training.scores import Scores

HOSTILE = "<script>$\\x{$"


def test_a_report_is_one_file_in_which_names_stay_text(tmp_path):
    rows = pd.DataFrame(
        {"start": [0, 2], "end": [1, 4], "truth": ["Eat", HOSTILE], "said": [HOSTILE, HOSTILE]}
    )
    charts = [timeline_chart(rows.assign(lane=HOSTILE), "Hours"), convergence_chart({"A": [0.1]})]
    table = Table("Rivals", pd.DataFrame({"share": [0.25], "rows": [1200]}, index=[HOSTILE]))
    section = Section(HOSTILE, "How.", Scores.of(rows["truth"], rows["said"]), [table], charts)
    write_report(tmp_path / "report.html", HOSTILE, [section])

    page = (tmp_path / "report.html").read_text()
    assert "<script" not in page
    assert "<td>0.250</td><td>1,200</td>" in page
    assert "Macro mean</th><td>0.250</td><td>0.500</td><td>0.333</td><td>2</td>" in page
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert [b"<svg" in b64decode(source.split(",")[1]) for source in sources] == [True, True]
