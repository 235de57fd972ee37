// Draws the charts and lists the quotes behind a figure. All counting is done in Python.
// Reviews reach the page only through textContent.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const PAGE = 40;
const CONTEXT = 100;
const plural = (count) => `${count.toLocaleString("en")} review${count === 1 ? "" : "s"}`;

const reviews = (async () => {
  const bytes = Uint8Array.from(atob(byId("reviews").textContent), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const lines = (await new Response(unpacked).text()).split("\n").filter(Boolean);
  return lines.map((line) => {
    const [caption, text, codes, findings] = JSON.parse(line);
    return { caption, text, codes, findings: findings.map(readFinding) };
  });
})();

function readFinding(cells) {
  const [aspectStart, aspectEnd, opinionStart, opinionEnd, start, end, score] = cells.slice(data.findingKeys.length);
  const label = data.labels[cells[data.findingKeys.indexOf("label")]];
  const marks = [[aspectStart, aspectEnd, "aspect"], [opinionStart, opinionEnd, `opinion ${label}`]];
  // A given aspect has no opinion to carry its colour.
  if (opinionStart < 0) marks[0][2] += ` opinion ${label}`;
  return { codes: cells, marks, part: [start, end], score };
}

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Offsets count code points, as Python does, and not JavaScript's UTF-16 units.
function highlighted(letters, [start, end], marks) {
  const cuts = [...new Set([start, end, ...marks.flatMap((mark) => mark.slice(0, 2))])]
    .filter((cut) => start <= cut && cut <= end)
    .sort((left, right) => left - right);
  return cuts.slice(1).map((cut, at) => {
    const text = letters.slice(cuts[at], cut).join("");
    const mark = marks.findLast(([from, to]) => from <= cuts[at] && cut <= to);
    return mark ? element("mark", text, mark[2]) : text;
  });
}

function quoteItem({ review, parts, marks, copies }) {
  const letters = Array.from(review.text);
  const joined = [];
  for (const [start, end] of [...parts].sort((left, right) => left[0] - right[0])) {
    const last = joined.at(-1);
    if (last && start <= last[1] + 2) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  const quote = element("p");
  quote.append(...joined.flatMap((part, at) => [at ? " … " : "", ...highlighted(letters, part, marks)]));
  const caption = element("small", review.caption + (copies ? ` · written ${copies + 1} times` : ""));
  if (joined.reduce((shown, [start, end]) => shown + end - start, 0) < letters.length - 2) {
    const whole = element("button", "whole review");
    whole.onclick = () => {
      const all = [...review.findings.flatMap((finding) => finding.marks), ...marks];
      quote.replaceChildren(...highlighted(letters, [0, letters.length], all));
      whole.previousSibling.remove();
      whole.remove();
    };
    caption.append(" · ", whole);
  }
  const item = element("li");
  item.append(quote, caption);
  return item;
}

function show(title, count, quotes) {
  const byText = new Map();
  for (const quote of quotes) {
    if (byText.has(quote.review.text)) byText.get(quote.review.text).copies += 1;
    else byText.set(quote.review.text, { ...quote, copies: 0 });
  }
  const waiting = [...byText.values()];
  byId("quotes-title").textContent = title;
  byId("quotes-count").textContent = count;
  byId("quote-list").replaceChildren();
  byId("more").onclick = () => {
    byId("quote-list").append(...waiting.splice(0, PAGE).map(quoteItem));
    byId("more").hidden = !waiting.length;
  };
  byId("more").onclick();
  byId("quotes").hidden = false;
  byId("quotes").scrollTop = 0;
}

async function showFigure([count, title, query]) {
  const fits = (keys, codes) => keys.every((key, at) => !(key in query) || codes[at] === query[key]);
  const aboutFindings = data.findingKeys.some((key) => key in query);
  const quotes = (await reviews).flatMap((review) => {
    if (!fits(data.reviewKeys, review.codes)) return [];
    const found = review.findings.filter((finding) => fits(data.findingKeys, finding.codes));
    if (aboutFindings && !found.length) return [];
    const parts = found.length ? found.map((finding) => finding.part) : [[0, 3 * CONTEXT]];
    const score = found.reduce((best, finding) => Math.max(best, finding.score), 0);
    return [{ review, parts, marks: found.flatMap((finding) => finding.marks), score }];
  });
  quotes.sort((left, right) => right.score - left.score);
  const sample = `A sample of ${quotes.length.toLocaleString("en")} of the ${plural(count)}`;
  show(title, quotes.length < count ? sample : plural(quotes.length), quotes);
}

async function search(words) {
  if (!words) return close();
  const all = await reviews;
  const pattern = new RegExp(words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+").replace(/['’]/g, "['’]"), "iu");
  const quotes = all.flatMap((review) => {
    const match = pattern.exec(review.text);
    if (!match) return [];
    const lengthTo = (at) => Array.from(review.text.slice(0, at)).length;
    const [start, end] = [lengthTo(match.index), lengthTo(match.index + match[0].length)];
    const from = match.index > CONTEXT ? review.text.lastIndexOf(" ", match.index - CONTEXT) + 1 : 0;
    const to = review.text.indexOf(" ", match.index + match[0].length + CONTEXT);
    const marks = [...review.findings.flatMap((finding) => finding.marks), [start, end, "match"]];
    return [{ review, parts: [[lengthTo(from), lengthTo(to < 0 ? undefined : to)]], marks }];
  });
  const scope = ` in the sample of ${all.length.toLocaleString("en")} that this page holds. rows.csv has all ${plural(data.total)}.`;
  show(`Search: ${words}`, plural(quotes.length) + (all.length < data.total ? scope : ""), quotes);
}

function close() {
  byId("quotes").hidden = true;
}

async function draw(id, chart) {
  const plot = await Plotly.newPlot(id, chart.data, chart.layout, { displayModeBar: false, responsive: true });
  plot.on("plotly_click", (event) => showFigure(event.points[0].customdata));
  // Plotly reports clicks on a bar, but not on the number beside it.
  plot.onclick = (event) => {
    plot.querySelectorAll(".trace.bars").forEach((bars, trace) => {
      bars.querySelectorAll(".point").forEach((bar, at) => {
        const box = bar.querySelector("text")?.getBoundingClientRect();
        const { clientX: x, clientY: y } = event;
        if (box && box.left <= x && x <= box.right && box.top <= y && y <= box.bottom) {
          showFigure(chart.data[trace].customdata[at]);
        }
      });
    });
  };
}

document.addEventListener("click", (event) => {
  const { figure, section } = event.target.closest("button")?.dataset ?? {};
  if (figure) showFigure(JSON.parse(figure));
  if (section) byId(section).scrollIntoView({ behavior: "smooth" });
});
document.addEventListener("keydown", (event) => event.key === "Escape" && close());
byId("close").onclick = close;
byId("search").oninput = (event) => search(event.target.value.trim());
if (data.topicChart) draw("topic-chart", data.topicChart);
if (data.trendCharts.length) {
  byId("trend-topic").onchange = () => draw("trend-chart", data.trendCharts[byId("trend-topic").selectedIndex]);
  byId("trend-topic").onchange();
}
