// Drawing the network with D3: nodes, ties, zoom and selection.
import { book, cast } from "./book.js";
import { placeLabels, placeTieLabels } from "./layout.js";
import { $, counted, outline, tint } from "./parts.js";
import { found } from "./search.js";
import { go, nothing, state } from "./state.js";
import { tieLabel } from "./views.js";

const REACH = 6;
const svg = d3.select("#graph");
const zoom = d3.zoom().scaleExtent([0.5, 12]).on("zoom", position);

const copyOf = (id) => (enter) => enter.append(() => $(`${id}-template`).content.querySelector("g").cloneNode(true));

export function setUpGraph() {
  // The wheel and a single finger go on scrolling the page.
  zoom.filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button && event.touches?.length !== 1));
  svg.call(zoom).on("click", (event) => {
    const link = tieAt(event);
    if (link) go({ ...nothing, who: link.source.who, other: link.target.who });
    else if (event.target === svg.node() && state.who) go(nothing);
  });
  svg.on("pointermove pointerleave", (event) => {
    const link = tieAt(event);
    svg.selectAll("#ties > g").classed("pointed", (each) => each === link);
  });
  $("zoom-in").onclick = () => svg.call(zoom.scaleBy, 1.5);
  $("zoom-out").onclick = () => svg.call(zoom.scaleBy, 1 / 1.5);
  $("zoom-fit").onclick = () => {
    const { clientWidth: width, clientHeight: height } = svg.node();
    for (const node of svg.selectAll("#nodes > g").data()) {
      const inside = Math.min(node.x, node.y, width - node.x, height - node.y) >= node.radius;
      if (!inside) Object.assign(node, node.home);
    }
    resetZoom();
  };
}

/** The tie that the pointer means, where several cross: a highlighted one before a faded one, and then the nearest. */
function tieAt(event) {
  if (!event.target.closest(".tie")) return null;
  const view = d3.zoomTransform(svg.node());
  const [x, y] = view.invert(d3.pointer(event, svg.node()));
  const distance = ({ source, target }) => {
    const [dx, dy] = [target.x - source.x, target.y - source.y];
    const along = Math.min(Math.max(((x - source.x) * dx + (y - source.y) * dy) / (dx * dx + dy * dy), 0), 1);
    return view.k * Math.hypot(source.x + along * dx - x, source.y + along * dy - y);
  };
  const near = (selector) =>
    svg
      .selectAll(selector)
      .data()
      .filter((link) => distance(link) <= REACH);
  return d3.least(near(".tie:not(.faint)"), distance) ?? d3.least(near(".tie"), distance);
}

export const resetZoom = () => svg.call(zoom.transform, d3.zoomIdentity);

export function drawGraph(nodes, links, heaviest) {
  const share = ({ weight }) => Math.sqrt(weight / Math.max(heaviest, 8));
  for (const link of links) link.label = tieLabel(link.source.who, link.target.who);
  const tie = svg.select("#ties").selectAll("g").data(links).join(copyOf("tie"));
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
    moved.home ??= { x: moved.x, y: moved.y };
    moved.x += event.dx / k;
    moved.y += event.dy / k;
    position();
  };
  node.call(d3.drag().touchable(false).clickDistance(4).on("drag", move));
}

/** Put everything where the zoom has it. Sizes stay, so zooming in makes room for labels that had none. */
function position() {
  const view = d3.zoomTransform(svg.node());
  const at = ({ x, y }) => view.apply([x, y]);
  const tie = svg.selectAll("#ties > g");
  const node = svg.selectAll("#nodes > g").attr("transform", (each) => `translate(${at(each)})`);
  for (const path of [".reach", ".ink"])
    tie.select(path).attr("d", ({ source, target }) => `M${at(source)}L${at(target)}`);
  const labels = placeLabels(
    node.data(),
    d3.sort(tie.data(), ({ weight }) => weight),
    at,
    svg.node().clientWidth,
  );
  node.classed("crowded", (_, index) => labels[index].crowded);
  node.select("text").attr("transform", (_, index) => `translate(${labels[index].x},${labels[index].y})`);
  const boxes = node.data().flatMap((each, index) => {
    const [[x, y], label] = [at(each), labels[index]];
    const symbol = { x, y, width: 2 * each.radius, height: 2 * each.radius };
    return label.crowded
      ? [symbol]
      : [symbol, { x: x + label.x, y: y + label.y, width: each.width, height: each.font }];
  });
  const worded = d3.sort(tie.filter(":not(.faint)").data(), ({ weight }) => -weight).filter(({ label }) => label);
  svg
    .select("#tie-labels")
    .selectAll("text")
    .data(placeTieLabels(worded, at, boxes))
    .join("text")
    .attr("transform", ({ x, y, angle }) => `translate(${x},${y}) rotate(${angle})`)
    .text(({ label }) => label);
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
  const sought = new Set(found(cast, query));
  const faint = ({ who }) => (picked.length ? !picked.includes(who) && !near.has(who) : !sought.has(who));
  tie.filter(chosen).raise();
  tie.classed("faint", (link) => (picked.length ? !chosen(link) : query));
  svg
    .selectAll("#nodes > g")
    .classed("chosen", ({ who }) => picked.includes(who))
    .classed("faint", faint);
  position();
}
