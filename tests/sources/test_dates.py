from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from homeadl.errors import InputError
from homeadl.events.times import from_datetime
from homeadl.sources.dates import day_comes_first, parse_time


@given(
    st.datetimes(datetime(1970, 1, 2), datetime(2199, 1, 1)),
    st.integers(-12 * 60, 14 * 60),
    st.sampled_from("T "),
)
def test_iso_times_are_read_to_the_microsecond(face, offset, between):
    moment = face.replace(tzinfo=timezone(timedelta(minutes=offset)))
    assert parse_time(moment.isoformat(between), UTC) == from_datetime(moment)


@pytest.mark.parametrize(
    "text",
    [
        "2024/3/5 19:10",
        "2024-03-05T19:10:00Z",
        "2024-03-05 20:10:00 +0100",
        "2024-03-05 19:10:00,000",
        "05.03.2024 19:10",
        "5-Mar-24 7:10 pm",
        "March 5, 2024, 7:10:00\u202fPM",
    ],
)
def test_spellings(text):
    assert parse_time(text, UTC) == from_datetime(datetime(2024, 3, 5, 19, 10, tzinfo=UTC))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2024-02-30 07:10", "no such date"),
        ("2024-03-05 25:10", "no such time"),
        ("2024-03-05 07:10+99:00", "no such time"),
        ("0001-01-01 00:00", "outside the years"),
        ("05/03/2024 07:10", "day/month or month/day"),
        ("2024-03-05 10:02.5", "no date and time"),  # a spreadsheet hid the hour
        ("2024-03-05 07:10 CEST", "is no time"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_time(text, UTC)


def test_the_first_telling_date_settles_the_order():
    days = [f"{day:02}/03/2024 07:10" for day in range(3, 14) for _ in range(300)]
    assert day_comes_first(days) is True
    assert day_comes_first(["2024-03-05 07:10"]) is None
    with pytest.raises(InputError, match="04/03/2024"):
        day_comes_first(days[:-300])
