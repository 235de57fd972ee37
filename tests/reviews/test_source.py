from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_absa.data.tables import Row, Table
from hf_absa.reviews import source
from hf_absa.reviews.dates import date_order, read_date
from hf_absa.reviews.language import other_language
from hf_absa.reviews.source import Selection

TEXTS = ["The soup was cold and the waiter was rude.", "Great view from the top floor", "ok, I suppose"]


def table(**columns):
    rows = [Row(at + 2, dict(zip(columns, cells))) for at, cells in enumerate(zip(*columns.values()))]  # noqa: B905
    return Table(list(columns), lambda: iter(rows))


def test_the_text_column_is_known_by_its_contents():
    export = table(
        Review=["5", "4", "3"],
        link=[f"https://example.org/a-long-address-of-review/{number}" for number in range(3)],
        product=["Large Blue Cotton Shirt With Two Pockets And Pearl Buttons"] * 3,
        title=["Cold", "Nice view", "Meh"],
        x=TEXTS,
    )
    assert Selection().settled(export).text_column == "x"


def test_repeated_reviews_are_not_outweighed_by_names():
    users = [f"{first}{second}user" for first in "abcdefghij" for second in "abcdef"]
    export = table(user=users, name=[f"Ann {user.title()}" for user in users], body=TEXTS * 20)
    assert Selection().settled(export).text_column == "body"


def test_two_columns_of_prose_need_a_choice():
    export = table(liked=TEXTS, disliked=TEXTS[::-1], stars=["1", "2", "3"])
    with pytest.raises(ValueError, match=r"'liked', 'disliked'\. Choose one with --text-column"):
        Selection().settled(export)
    assert Selection("LIKED").settled(export).text_column == "liked"


def test_a_long_reply_is_not_taken_for_the_review():
    reply = "Thank you for taking the time to write, we are sorry to hear of it and will do better. " * 4
    export = table(
        review=[f"{TEXTS[0]} We left at {hour} and will not return." for hour in "789"],
        reply=[reply + n for n in "abc"],
    )
    with pytest.raises(ValueError, match="Several columns"):
        Selection().settled(export)


@pytest.mark.parametrize(
    ("selection", "columns", "message"),
    [
        (Selection(), {"a": ["1"], "b": ["2"]}, "No column holds text"),
        (Selection(), {"hotel": ["Old Town", "Harbour"], "review": ["", ""]}, "No column holds text"),
        (Selection(), {"text": []}, "no rows"),
        (Selection(group_by=["shop"]), {"text": TEXTS}, "no column 'shop'. Choose from: 'text'"),
        (Selection("text", date_column="stars"), {"text": TEXTS, "stars": ["1", "5", "3"]}, "not dates"),
        (Selection("text", date_column="day"), {"text": TEXTS[:1], "day": ["03/04/2024"]}, "--date-order"),
        (Selection("text", date_column="day"), {"text": TEXTS[:2], "day": ["13/4/24", "4/13/24"]}, "mix"),
    ],
)
def test_errors_name_a_remedy(selection, columns, message):
    with pytest.raises(ValueError, match=message):
        selection.settled(table(**columns))


def test_too_many_rows_are_refused_unless_limited(monkeypatch):
    monkeypatch.setattr(source, "MOST_ROWS", 2)
    with pytest.raises(ValueError, match="up to 2 rows"):
        Selection().settled(table(text=TEXTS))
    assert len(list(Selection(limit=2).settled(table(text=TEXTS)).reviews(table(text=TEXTS)))) == 2


def test_an_unreadable_date_costs_only_the_date():
    export = table(text=TEXTS, day=["03/04/2024", "last week", "25/04/2024"])
    reviews = list(Selection(date_column="day").settled(export).reviews(export))
    assert [review.date for review in reviews] == ["2024-04-03", None, "2024-04-25"]
    assert (reviews[1].status, reviews[1].reason) == (None, "unreadable date 'last week'")


@pytest.mark.parametrize(
    "written",
    [
        *("2018-07-03", "2018/7/3", "20180703", "2018-07-03T23:30:00-07:00", "3-Jul-18", "03.07.2018"),
        *("July 3rd, 2018", "Reviewed in Canada on 3 July 2018", "Tue, 03 Jul 2018 10:00:00 GMT"),
        *("43284", "43284.5", "1530612000", "1530612000000"),
    ],
)
def test_spellings_of_a_date(written):
    assert read_date(written, date_order([written])) == date(2018, 7, 3)


@pytest.mark.parametrize("written", ["3 days ago", "5", "July 3", "n/a", "0000-00-00", "9" * 400])
def test_what_is_no_date_is_not_made_one(written):
    assert read_date(written) is None


@given(
    st.dates(date(1990, 1, 1), date(2050, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%m-%d-%Y 10:15"])
)
def test_one_clear_date_settles_the_column(day, spelling):
    column = [day.strftime(spelling), date(2020, 1, 31).strftime(spelling)]
    assert read_date(column[0], date_order(column)) == day


@pytest.mark.parametrize(
    "text",
    [
        *(
            "ok",
            "Nice",
            "Love it",
            "👍",
            "😍😍😍 ★★★★★",
            "gud fud",
            "A+++",
            "10/10",
            "SOOOO GOOOOD",
            "Pizza italiana",
        ),
        *("realy freindly staf, luv it", "Crème brûlée, café au lait: superb", "Awweessoommeeee"),
        "Das Hotel war leider sehr laut und das Zimmer war klein. The staff were very friendly though.",
    ],
)
def test_english_is_never_lost(text):
    assert other_language(text, "en") is None


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Das Essen war kalt und der Kellner unfreundlich.", "de"),
        ("La comida estaba muy buena", "es"),
        ("とても良い", "ja"),
        ("Доставка была очень быстрой", "ru"),
    ],
)
def test_other_languages_are_told(text, language):
    assert other_language(text, "en") == language
    assert other_language(text, language) is None
    assert other_language(text, "xx") is None
