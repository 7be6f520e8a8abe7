// How each of two people feels about the other, chapter by chapter.
import { book, chapterName } from "../../assets/book.js";
import { el, fill, note } from "../../assets/parts.js";
import { passage } from "../../assets/passages.js";
import { inRange, state } from "../../assets/state.js";
import { WARMTHS, warmthButton } from "./edits.js";

const inWords = (warmth) => WARMTHS[Math.round(warmth) + 2];

/** Bars from hostile to loving. A click, or the arrow keys, show the evidence for a chapter. */
function strip(source, target, marks) {
  const bars = book.views.family.attitudes
    .filter(([one, other, chapter]) => one === source.id && other === target.id && inRange(chapter))
    .map(([, , chapter, warmth, quote]) => ({ chapter, warmth, quote }));
  if (!bars.length) return false;
  const title = `${source.name} towards ${target.name}`;
  const evidence = el("div", { ariaLive: "polite" });
  const svg = d3
    .create("svg")
    .attr("viewBox", [state.from, -2, state.to - state.from + 1, 4])
    .attr("preserveAspectRatio", "none")
    .attr("tabindex", 0)
    .attr("role", "group")
    .attr("aria-label", `${title}. The arrow keys go through the chapters.`);
  const columns = svg.selectAll("g").data(bars).join("g");
  const box = (className, top, height) =>
    columns
      .append("rect")
      .attr("class", className)
      .attr("x", ({ chapter }) => chapter + 0.08)
      .attr("width", 0.84)
      .attr("y", top)
      .attr("height", height);
  box("reach", -2, 4);
  box(
    ({ warmth }) => (warmth > 0 ? "warm" : warmth < 0 ? "cool" : "weight"),
    ({ warmth }) => (warmth ? -Math.max(warmth, 0) : -0.12),
    ({ warmth }) => Math.abs(warmth) || 0.24,
  );
  columns.append("title").text(({ chapter, warmth }) => `${chapterName(chapter)}: ${inWords(warmth)}`);
  svg.append("path").attr("d", `M${state.from},0H${state.to + 1}`);

  let shown = -1;
  function show(index) {
    shown = Math.min(Math.max(index, 0), bars.length - 1);
    const { chapter, warmth, quote } = bars[shown];
    columns.classed("shown", (_, at) => at === shown);
    fill(
      evidence,
      quote
        ? passage(...quote, ` · ${inWords(warmth)}`, marks)
        : note(`${chapterName(chapter)}: ${inWords(warmth)}, by your correction.`),
      warmthButton(source, target, chapter),
    );
  }
  columns.on("click", (_, bar) => show(bars.indexOf(bar)));
  svg.on("keydown", ({ key }) => key.match(/^Arrow(Left|Right)$/) && show(shown + (key === "ArrowLeft" ? -1 : 1)));
  const axis = [`Chapter ${state.from}`, "Warm above, hostile below", String(state.to)];
  return el(
    "figure",
    { className: "course warmth" },
    el("h3", {}, title),
    svg.node(),
    el(
      "p",
      { className: "axis" },
      axis.map((text) => el("span", {}, text)),
    ),
    evidence,
  );
}

export const warmthOf = (who, other, marks) => [strip(who, other, marks), strip(other, who, marks)];
