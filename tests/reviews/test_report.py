import random
import shutil

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright

from hf_absa import reviews
from hf_absa.reviews.report import rendering
from hf_absa.reviews.report.excerpts import pieces, readable
from hf_absa.reviews.report.periods import periods

SCRIPT = "</script><script>window.hacked=1</script><img src=x onerror='window.hacked=1'>"
REVIEWS = [
    (
        "👍👍 Great pizza. Lovely pizza too!",
        [("pizza", "Great", "positive"), ("pizza", "Lovely", "positive")],
    ),
    (f"Rude staff {SCRIPT}", [("staff", "Rude", "negative")]),
    ("We came at six.<br />The &#34;pizza&#34; was cold. We left.", [("pizza", "cold", "negative")]),
    (f"{SCRIPT} is bad", [(SCRIPT, "bad", "negative")]),
    ("Kind staff, soggy pizza", [("staff", "Kind", "positive"), ("pizza", "soggy", "negative")]),
    ("We came on Monday.", []),
]
EVERY_FIGURE = """async () => {
  const buttons = [...document.querySelectorAll("[data-figure]")].map((b) => JSON.parse(b.dataset.figure));
  const points = [data.topicChart, ...data.trendCharts].flatMap((c) => c.data.flatMap((t) => t.customdata));
  const shown = [];
  for (const figure of [...buttons, ...points]) {
    await showFigure(figure);
    shown.push([figure[0], byId("quotes-count").textContent, byId("quote-list").children.length]);
  }
  return shown;
}"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser, tmp_path):
    page, faults = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))

    def opened(findings, rows, **options):
        reviews.write_report(findings, rows, tmp_path / "report.html", **options)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield opened
    assert page.evaluate("window.hacked") is None
    assert faults == []
    page.close()


@pytest.fixture
def page(opened, labelled):
    dates = ["2024-01-05", "2024-02-05", "2024-02-06", None, "2024-05-01", "2024-05-02"]
    findings, rows = labelled(REVIEWS, date=dates, shop=["North", "north", SCRIPT, "", "South", "South"])
    findings["topic"] = findings["aspect"]
    return opened(findings, rows, title=SCRIPT, group_by="shop")


def test_numbers_count_reviews_and_open_their_quotes(page):
    leader = page.locator(".positive .leader", has_text="pizza").first
    expect(leader).to_contain_text("1 review · 17%")
    leader.click()
    expect(page.locator("#quote-list mark")).to_have_text(["Great", "pizza", "Lovely"])

    page.get_by_label("Close").click()
    page.locator(".negative .leader").first.click()
    quote = page.locator("#quote-list li", has_text="cold")
    expect(quote.locator("p")).to_have_text('The "pizza" was cold.')
    expect(quote.locator("mark")).to_have_text(["pizza", "cold"])
    quote.get_by_text("whole review").click()
    expect(quote).to_contain_text("We came at six.")

    for number, shown, _ in page.evaluate(EVERY_FIGURE):
        assert shown.split()[0] == str(number)


def test_search_and_markup_as_text(page):
    page.fill("#search", "<SCRIPT>window")
    expect(page.locator("#quotes-count")).to_have_text("2 reviews")
    expect(page.locator("#quote-list")).to_contain_text(f"Rude staff {SCRIPT}")
    expect(page.locator("nav b")).to_have_text(SCRIPT)
    expect(page.locator("#topic-chart .ytick", has_text="</script><script>")).to_have_count(1)
    assert page.locator("img").count() == 0
    page.keyboard.press("Escape")
    expect(page.locator("#quotes")).to_be_hidden()


def test_charts_and_groups_open_quotes(page):
    def click(selector):
        page.locator(selector).first.hover(force=True)
        expect(page.locator(".hovertext")).to_be_visible()
        page.locator(selector).first.click(force=True)

    click("#topic-chart .bars .point path")
    expect(page.locator("#quotes-title")).to_have_text("Complaints: pizza")
    page.keyboard.press("Escape")
    page.locator("#topic-chart .bartext").nth(1).click(force=True)
    expect(page.locator("#quotes-title")).to_have_text("Complaints: staff")
    page.keyboard.press("Escape")
    page.select_option("#trend-topic", "pizza")
    click("#trend-chart .scatter .point")
    expect(page.locator("#quotes-title")).to_have_text("Praise: pizza · Jan 2024")
    page.keyboard.press("Escape")
    page.locator("tr", has_text="North").locator(".negative").first.click()
    expect(page.locator("#quote-list")).to_contain_text("Rude staff")
    expect(page.locator("#trend")).to_contain_text("1 without a readable date")


def test_a_large_job_is_sampled_and_every_number_keeps_quotes(opened, labelled, monkeypatch, tmp_path):
    monkeypatch.setattr(rendering, "MOST_BYTES", 5_300_000)
    noise = random.Random(0)
    many = [
        (f"Good pizza. {noise.randbytes(400).hex()}", [("pizza", "Good", "positive")]) for _ in range(3000)
    ]
    huge = ("We waited. " * 100_000 + "Rude staff.", [("staff", "Rude", "negative")])
    findings, rows = labelled([*many, huge], shop=[f"shop {row % 30}" for row in range(3001)])
    page = opened(findings.assign(topic=findings["aspect"]), rows, group_by="shop")
    assert (tmp_path / "report.html").stat().st_size < 5_301_000
    shown = page.evaluate(EVERY_FIGURE)
    assert all(bool(number) == bool(quotes) for number, _, quotes in shown)
    assert any(count.startswith("A sample of") and "3,000" in count for _, count, _ in shown)
    page.fill("#search", "rude")
    expect(page.locator("#quotes-count")).to_contain_text("1 review in the sample")
    expect(page.locator("#quote-list mark.aspect")).to_have_text("staff")


def test_a_report_without_findings_opens(opened, labelled):
    page = opened(*labelled([("We came on Monday.", [])]))
    page.get_by_text("Neither").click()
    expect(page.locator("#quote-list")).to_contain_text("We came on Monday.")


@pytest.mark.parametrize(
    ("days", "unit"), [(1, "day"), (20, "day"), (90, "week"), (700, "month"), (9000, "year")]
)
def test_periods_suit_the_range(days, unit):
    dates = pd.Series(pd.date_range("2000-01-01", periods=days).repeat(20))
    found = periods(dates)
    assert found.unit == unit
    assert sorted(set(found.codes)) == list(range(len(found.names)))


FILLER = st.lists(
    st.sampled_from(["word ", ". ", "<br />", "&amp;", "&#34;", "👍", "\n", "x" * 150]), max_size=8
)


@given(FILLER, FILLER, FILLER)
def test_marks_stay_on_their_words(before, between, after):
    text = f"{''.join(before)}bed{''.join(between)}soft{''.join(after)}"
    bed, soft = text.index("bed"), text.index("soft")
    shown, (offsets,) = readable(text, [[bed, bed + 3, soft, soft + 4]])
    assert [piece for piece in pieces(shown, offsets) if piece[1]] == [("bed", "aspect"), ("soft", "opinion")]
