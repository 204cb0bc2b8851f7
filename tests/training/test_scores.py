import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from homeadl.training.scores import Scores


@given(st.lists(st.tuples(st.sampled_from("ABC"), st.sampled_from("BCD")), min_size=1))
def test_scores_equal_scikit_learns(pairs):
    truth, said = zip(*pairs, strict=True)
    scores = json.loads(json.dumps(Scores.of(truth, said).to_json(), allow_nan=False))
    assert scores["accuracy"] == pytest.approx(accuracy_score(truth, said))
    for mean in ("macro", "weighted"):
        expected = precision_recall_fscore_support(
            truth, said, labels=sorted(set(truth)), average=mean, zero_division=0
        )
        assert list(scores["means"][mean].values()) == pytest.approx([*expected[:3], len(pairs)])
