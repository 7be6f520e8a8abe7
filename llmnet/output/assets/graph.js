// Drawing the network with D3: nodes, ties, zoom and selection.
import { book, matches } from "./book.js";
import { placeLabels } from "./layout.js";
import { $, counted, outline, tint } from "./parts.js";
import { go, nothing, state } from "./state.js";

const svg = d3.select("#graph");
const zoom = d3.zoom().scaleExtent([0.5, 12]).on("zoom", position);

const copyOf = (id) => (enter) => enter.append(() => $(`${id}-template`).content.querySelector("g").cloneNode(true));

export function setUpGraph() {
  // The wheel and a single finger go on scrolling the page.
  zoom.filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button && event.touches?.length !== 1));
  svg.call(zoom).on("click", (event) => event.target === svg.node() && state.who && go(nothing));
  $("zoom-in").onclick = () => svg.call(zoom.scaleBy, 1.5);
  $("zoom-out").onclick = () => svg.call(zoom.scaleBy, 1 / 1.5);
  $("zoom-fit").onclick = resetZoom;
}

export const resetZoom = () => svg.call(zoom.transform, d3.zoomIdentity);

export function drawGraph(nodes, links, heaviest) {
  const share = ({ weight }) => Math.sqrt(weight / Math.max(heaviest, 8));
  const tie = svg.select("#ties").selectAll("g").data(links).join(copyOf("tie"));
  tie.on("click", (_, { source, target }) => go({ ...nothing, who: source.who, other: target.who }));
  tie.select("title").text(({ source, target, weight }) => `${source.who.name} and ${target.who.name}: ${weight}`);
  tie
    .select(".ink")
    .attr("stroke-width", (link) => 0.4 + 7 * share(link))
    .attr("stroke-opacity", (link) => 0.2 + 0.55 * share(link));

  const node = svg
    .select("#nodes")
    .selectAll("g")
    .data(nodes, ({ who }) => who.id)
    .join(copyOf("node"));
  node.each(({ who }, index, elements) => tint(elements[index], who.group)).attr("aria-label", ({ who }) => who.name);
  node.select("title").text(({ who, count }) => `${who.name}: ${counted(count, book.unit)}`);
  node.select("path").attr("d", ({ who, radius }) => outline(who.group, radius));
  node
    .select("text")
    .attr("font-size", ({ font }) => font)
    .text(({ label }) => label);
  node.on("click keydown", (event, { who }) => {
    if (event.type === "keydown" && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    go({ ...nothing, who });
  });
  const move = (event, moved) => {
    const { k } = d3.zoomTransform(svg.node());
    moved.x += event.dx / k;
    moved.y += event.dy / k;
    position();
  };
  node.call(d3.drag().touchable(false).clickDistance(4).on("drag", move));
  position();
}

/** Put everything where the zoom has it. Sizes stay, so zooming in makes room for labels that had none. */
function position() {
  const view = d3.zoomTransform(svg.node());
  const at = ({ x, y }) => view.apply([x, y]);
  const tie = svg.selectAll("#ties > g");
  const node = svg.selectAll("#nodes > g").attr("transform", (each) => `translate(${at(each)})`);
  for (const path of [".reach", ".ink"])
    tie.select(path).attr("d", ({ source, target }) => `M${at(source)}L${at(target)}`);
  const labels = placeLabels(node.data(), tie.data(), at, svg.node().clientWidth);
  node.classed("crowded", (_, index) => labels[index].crowded);
  node.select("text").attr("transform", (_, index) => `translate(${labels[index].x},${labels[index].y})`);
}

/** Bring out what is searched for or selected, and fade the rest. */
export function emphasise() {
  const query = $("search").value.trim();
  const picked = [state.who, state.other].filter(Boolean);
  const chosen = ({ source, target }) =>
    picked.length && picked.every((who) => who === source.who || who === target.who);
  const tie = svg.selectAll("#ties > g").classed("chosen", chosen);
  const near = new Set(
    tie
      .data()
      .filter(chosen)
      .flatMap(({ source, target }) => [source.who, target.who]),
  );
  const faint = ({ who }) => (picked.length ? !picked.includes(who) && !near.has(who) : !matches(who, query));
  tie.classed("faint", (link) => (picked.length ? !chosen(link) : query));
  svg
    .selectAll("#nodes > g")
    .classed("chosen", ({ who }) => picked.includes(who))
    .classed("faint", faint);
}
