from hypothesis import given
from hypothesis import strategies as st

from homeadl.events import Episode, Span
from homeadl.store import Store
from homeadl.store.corrections import corrector
from homeadl.store.episodes import read_episodes, replace_episodes

SPANS = st.lists(st.tuples(st.integers(0, 20), st.integers(1, 10)), max_size=8).map(
    lambda found: [Span(str(n), start, start + length) for n, (start, length) in enumerate(found)]
)


def painted(spans):
    return {time: span.activity for span in spans for time in range(span.start, span.end)}


@given(SPANS)
def test_the_newest_correction_wins(spans):
    at = corrector(spans)
    assert {time: at(time) for time in range(-1, 32) if at(time)} == painted(spans)


def test_replacing_episodes_never_leaves_an_overlap(tmp_path):
    @given(SPANS)
    def check(spans):
        with store.writing() as db:
            replace_episodes(db, 0, 99, ())
            for span in spans:
                replace_episodes(db, span.start, span.end, [Episode(span.activity, 0, 99)])
            episodes = read_episodes(db)
        assert painted(episodes) == painted(spans)
        assert sum(e.end - e.start for e in episodes) == len(painted(spans))

    with Store(tmp_path) as store:
        check()
