"""What must hold of any schedule, in any zone, whatever the evidence."""

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from homeadl.events.times import HOUR
from homeadl.medication import Source, Status, track
from tests.medication.strategies import homes, windows


def report_of(home, doubt="", **changes):
    zone, days, _, schedule, evidence, now = home._replace(**changes)
    return track(schedule, zone, days, now, evidence, lambda _: doubt)


@given(homes(), st.randoms())
def test_neither_order_nor_repetition_of_evidence_matters(home, chance):
    twice = home.evidence * 2
    chance.shuffle(twice)
    assert report_of(home, evidence=twice) == report_of(home)


@given(homes())
def test_guesses_confirm_nothing_and_silence_nothing(home):
    direct = [piece for piece in home.evidence if piece.source is not Source.INFERRED]
    pairs = zip(report_of(home).doses, report_of(home, evidence=direct).doses, strict=True)
    for dose, unaided in pairs:
        assert (dose.confirmed, dose.needs_check) == (unaided.confirmed, unaided.needs_check)
        assert dose.status in (unaided.status, unaided.status if dose.confirmed else "probable")
        assert dose.needs_check == (home.now >= dose.slot.closes and not dose.confirmed)


@given(homes())
def test_a_confirmed_dose_has_direct_evidence_of_its_own_within_reach(home):
    report = report_of(home)
    pieces = [piece for intake in report.intakes for piece in intake.evidence]
    assert len(pieces) == len(set(pieces))
    for dose in report.doses:
        assert dose.confirmed == bool(dose.direct)
        for intake in dose.direct:
            first = intake.evidence[0]
            assert first in home.evidence
            assert first.time <= home.now
            assert dose.slot.opens - 3 * HOUR <= first.time <= dose.slot.closes + 3 * HOUR
            assert first.source is Source.CONFIRMED or first.sensor in dose.slot.pillboxes


@given(homes())
def test_blindness_is_never_missed(home):
    assert not {Status.MISSED, Status.OVERDUE} & {d.status for d in report_of(home, "out").doses}


@given(homes())
def test_dismissed_evidence_is_as_good_as_none(home):
    confirmations = [piece for piece in home.evidence if piece.source is Source.CONFIRMED]
    rest = [piece for piece in home.evidence if piece not in confirmations]
    undone = report_of(home, evidence=rest + [replace(p, dismissed=True) for p in confirmations])
    never = report_of(home, evidence=rest)
    assert [(d.status, d.time) for d in undone.doses] == [(d.status, d.time) for d in never.doses]


@given(homes())
def test_a_day_reads_the_same_alone_as_among_others(home):
    whole = report_of(home).doses
    for day in {dose.slot.day for dose in whole}:
        assert report_of(home, days=(day, day)).doses == [d for d in whole if d.slot.day == day]


@given(homes(), windows())
def test_a_change_of_schedule_rewrites_no_closed_window_and_doubles_no_dose(home, new):
    before = report_of(home).doses
    after = report_of(home, schedule=home.schedule.changed(new, home.now)).doses
    closed = [[d.slot for d in doses if d.slot.closes <= home.now] for doses in (before, after)]
    assert closed[0] == closed[1]
    assert len({dose.slot.key for dose in after}) == len(after)
    later = {dose.slot: dose for dose in after}
    for dose in before:
        if dose.slot.closes <= home.now:
            assert (later[dose.slot].status, later[dose.slot].time) == (dose.status, dose.time)
