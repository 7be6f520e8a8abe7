// The story as lines through bands of places. Python lays them out, as it does for print.
import { book, chapterName, characterById, placeById } from "../../assets/book.js";
import { el, link } from "../../assets/parts.js";
import { address, go, nothing, state } from "../../assets/state.js";
import { chosenLevel } from "./data.js";

const LANE = 8;
const AXIS = 24;

function route(runs, x) {
  const path = d3.path();
  path.moveTo(x(runs[0][1]), LANE * runs[0][3]);
  d3.pairs(runs, ([, , , before], [turn, start, , lane]) => {
    const middle = x((turn + start) / 2);
    path.lineTo(x(turn), LANE * before);
    path.bezierCurveTo(middle, LANE * before, middle, LANE * lane, x(start), LANE * lane);
  });
  return path;
}

function drawBands(svg, bands, left, width) {
  for (const [id, top, bottom] of bands) {
    const place = placeById.get(id);
    const [y, height] = [LANE * (top + 0.25), LANE * (bottom - top - 0.5)];
    svg
      .append("rect")
      .attr("x", left)
      .attr("y", y)
      .attr("width", width - left)
      .attr("height", height);
    const holder = place ? svg.append("a").attr("href", address({ ...nothing, place })) : svg;
    if (place) {
      holder.on("click", (event) => {
        event.preventDefault();
        go({ ...nothing, place });
      });
    }
    const [name, longest] = [place?.name ?? "Elsewhere", Math.floor(left / 7)];
    holder
      .append("text")
      .attr("x", left - 6)
      .attr("y", y + height / 2)
      .text(name.length > longest ? `${name.slice(0, longest - 1)}…` : name)
      .append("title")
      .text(name);
  }
}

/** The picture and its key, for the chosen level and chapters. */
export function storyLines(width) {
  const layout = book.views.scenes.layouts[chosenLevel()];
  if (!layout) return false;
  const [left, height] = [Math.min(150, width * 0.28), LANE * layout.bands.at(-1)[2]];
  const x = d3.scaleLinear([state.from - 0.5, state.to + 0.5], [0, width - left]);
  const svg = d3
    .create("svg")
    .attr("id", "story-lines")
    .attr("viewBox", [0, 0, width, height + AXIS]);
  svg.attr("aria-label", "Where the main characters are, chapter by chapter");
  drawBands(svg, layout.bands, left, width);
  const plot = svg
    .append("svg")
    .attr("x", left)
    .attr("width", width - left)
    .attr("height", height + AXIS);
  for (const chapter of x.ticks(width / 90).filter(Number.isInteger)) {
    const tick = plot
      .append("text")
      .attr("class", "tick")
      .attr("x", x(chapter))
      .attr("y", height + AXIS / 2);
    tick.text(chapter).append("title").text(chapterName(chapter));
  }
  const key = layout.lines.map(([id, runs], index) => {
    const [who, colour] = [characterById.get(id), book.views.scenes.colours[index]];
    const line = plot.append("g").attr("class", "line").style("--line", colour);
    line.classed("faint", Boolean(state.who) && ![state.who, state.other].includes(who));
    line.append("title").text(who.name);
    line.append("path").attr("d", route(runs, x));
    const stays = runs.map(([, start, end, lane]) => `M${x(start)},${LANE * lane}H${x(end)}`);
    line.append("path").attr("class", "on-stage").attr("d", stays.join(""));
    line.on("click", () => go({ ...nothing, who }));
    const entry = link({ ...nothing, who }, who.name);
    entry.style.setProperty("--line", colour);
    return entry;
  });
  return [svg.node(), el("p", { className: "line-key" }, key)];
}
