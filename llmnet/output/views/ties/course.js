// In the side panel: a pair through the chapters, and whom a character speaks to.
import { book, chapterName, characterById, ties, within } from "../../assets/book.js";
import { rows } from "../../assets/panel.js";
import { el, note, number } from "../../assets/parts.js";
import { go, inRange, rangeWords, state } from "../../assets/state.js";
import { addSection } from "../../assets/views.js";

const wordsFrom = (who) => book.views.ties.words.filter(([speaker]) => speaker === who.id);

/**
 * Bars by chapter. Each series has a `label`, a `className` and `values` as [chapter, number], and hangs `down` or not.
 * A click on a chapter opens the text at `open(chapter)`.
 */
function chart(title, series, open) {
  const bars = series.flatMap(({ values, down, ...rest }) =>
    values
      .filter(([chapter]) => inRange(chapter))
      .map(([chapter, value]) => ({ ...rest, chapter, value, y: down ? -value : value })),
  );
  if (!bars.length) return false;
  const [low, high] = d3.extent([0, ...bars.map((bar) => bar.y)]);
  const y = d3.scaleLinear([high, low], [0, 100]);
  const words = (bar) => `${bar.label}: ${number(bar.value)}`;
  const peak = d3.greatest(bars, (bar) => Math.abs(bar.y));
  const summary = `Most: ${number(peak.value)}, in ${chapterName(peak.chapter)}`;
  const svg = d3
    .create("svg")
    .attr("viewBox", [state.from, 0, state.to - state.from + 1, 100])
    .attr("preserveAspectRatio", "none")
    .attr("role", "img")
    .attr("aria-label", `${title}. ${summary}`);
  for (const [chapter, own] of d3.group(bars, (bar) => bar.chapter)) {
    const column = svg.append("g").on("click", () => go({ view: "text", at: open(chapter) }));
    const box = (className, top, height) =>
      column
        .append("rect")
        .attr("class", className)
        .attr("x", chapter + 0.08)
        .attr("width", 0.84)
        .attr("y", top)
        .attr("height", height);
    column.append("title").text([chapterName(chapter), ...own.map(words)].join("\n"));
    box("reach", 0, 100);
    for (const bar of own) box(bar.className, y(Math.max(bar.y, 0)), Math.abs(y(bar.y) - y(0)));
  }
  svg.append("path").attr("d", `M${state.from},${y(0)}H${state.to + 1}`);
  const key = ({ label, className, values, down }) =>
    el(
      "p",
      { className: `key ${className}` },
      `${down ? "Below" : "Above"}: ${label}, ${number(within(values, state))}`,
    );
  return el(
    "figure",
    { className: "course" },
    el("h3", {}, title),
    svg.node(),
    el(
      "p",
      { className: "axis" },
      [chapterName(state.from), summary, chapterName(state.to)].map((text) => el("span", {}, text)),
    ),
    series.length > 1 && series.map(key),
  );
}

function course({ who, other }) {
  const tie = ties.find(({ a, b }) => (a === who && b === other) || (a === other && b === who));
  const open = (chapter) => tie?.passages?.find((each) => each[2] === chapter)?.[0] ?? book.chapters[chapter - 1].start;
  const said = (speaker, addressee, className, down) => ({
    label: `${speaker.name} to ${addressee.name}`,
    className,
    down,
    values: wordsFrom(speaker).find(([, to]) => to === addressee.id)?.[2] ?? [],
  });
  return [
    state.from < state.to &&
      chart("Weight by chapter", [{ label: "Weight", className: "weight", values: tie?.weights ?? [] }], open),
    chart("Words spoken", [said(who, other, "first", false), said(other, who, "second", true)], open),
  ];
}

function addressees({ who }) {
  const entries = wordsFrom(who)
    .map(([, id, words]) => ({ thing: characterById.get(id), count: within(words, state) }))
    .filter(({ count }) => count)
    .map((entry) => ({ ...entry, to: { who, other: entry.thing } }))
    .sort((a, b) => b.count - a.count);
  return (
    entries.length > 0 &&
    el(
      "details",
      { className: "addressees" },
      el("summary", {}, `Speaks to${rangeWords()}`),
      note("Words of direct speech, where the speaker is sure."),
      rows(entries, 6),
    )
  );
}

addSection("tie", course);
addSection("character", addressees);
