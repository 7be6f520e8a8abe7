// Drawing the network with D3: layout, labels, zoom and selection.
import { book, matches } from "./book.js";
import { $, counted, outline, tint } from "./parts.js";
import { go, nothing, state } from "./state.js";

const svg = d3.select("#graph");
const ruler = document.createElement("canvas").getContext("2d");
const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];
const zoom = d3.zoom().scaleExtent([0.5, 12]).on("zoom", position);

export function setUpGraph() {
  // The wheel and a single finger go on scrolling the page.
  zoom.filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button && event.touches?.length !== 1));
  svg.call(zoom).on("click", (event) => event.target === svg.node() && state.who && go(nothing));
  $("zoom-in").onclick = () => svg.call(zoom.scaleBy, 1.5);
  $("zoom-out").onclick = () => svg.call(zoom.scaleBy, 1 / 1.5);
  $("zoom-fit").onclick = () => svg.call(zoom.transform, d3.zoomIdentity);
}

/** Give each node its size and a place in the frame. D3's forces are seeded, so a picture is always the same. */
export function placeNodes(nodes, links) {
  const { clientWidth: width, clientHeight: height } = svg.node();
  const room = Math.sqrt((width * height) / Math.max(nodes.length, 12));
  const most = d3.max(nodes, ({ count }) => count) || 1;
  for (const node of nodes) {
    const share = Math.sqrt(node.count / most);
    node.radius = 3.5 + Math.min(room / 7, 20) * share;
    node.font = 13 + Math.round((width < 600 ? 2 : 5) * share);
    node.label = node.who.name.replace(/^(.{27}).{3,}$/u, "$1…");
    ruler.font = `${node.font}px ${getComputedStyle(document.body).getPropertyValue("--serif")}`;
    node.width = ruler.measureText(node.label).width + 4;
    node.strongest = d3.max(links, (link) => (link.source === node || link.target === node ? link.weight : 0));
  }
  // A tie pulls by what it means to the lesser of its two characters, and harder inside a community.
  const pull = ({ source, target, weight }) =>
    (weight / Math.min(source.strongest, target.strongest)) * (source.who.group === target.who.group ? 0.5 : 0.15);
  const simulation = d3.forceSimulation(nodes).stop();
  simulation.force("ties", d3.forceLink(links).distance(50).strength(pull));
  simulation.force("apart", d3.forceManyBody().strength(-400));
  simulation.force("x", d3.forceX().strength(0.1)).force("y", d3.forceY().strength(0.1)).tick(250);

  // Stretch the result over the frame, then let neighbours make room for each other's labels.
  const margin = { x: Math.min(70, width / 7), y: 36 };
  const stretch = (axis, length) => {
    const inset = Math.max(margin[axis], (length - 220 * Math.sqrt(nodes.length)) / 2);
    const scale = d3.scaleLinear(d3.extent(nodes, (node) => node[axis]), [inset, length - inset]);
    for (const node of nodes) node[axis] = scale(node[axis]);
  };
  const reach = (node) => Math.min(room * 0.42, Math.max(node.radius + 22, node.width / 2 + 4));
  simulation.force("ties", null).force("apart", null).force("x", null).force("y", null);
  simulation.force("room", d3.forceCollide(reach).iterations(2));
  for (const ticks of [15, 15, 15, 0]) {
    stretch("x", width);
    stretch("y", height);
    simulation.tick(ticks);
  }
  svg.property("__zoom", d3.zoomIdentity);
}

export function drawGraph(nodes, links, heaviest) {
  const share = ({ weight }) => Math.sqrt(weight / Math.max(heaviest, 8));
  const tie = svg.select("#ties").selectAll("g").data(links).join((enter) => enter.append(() => $("tie").firstElementChild.cloneNode(true)));
  tie.on("click", (_, { source, target }) => go({ ...nothing, who: source.who, other: target.who }));
  tie.select("title").text(({ source, target, weight }) => `${source.who.name} and ${target.who.name}: ${weight}`);
  tie.select(".ink").attr("stroke-width", (link) => 0.4 + 7 * share(link)).attr("stroke-opacity", (link) => 0.2 + 0.55 * share(link));

  const node = svg.select("#nodes").selectAll("g").data(nodes, ({ who }) => who.id).join((enter) => enter.append(() => $("node").firstElementChild.cloneNode(true)));
  node.each(({ who }, index, elements) => tint(elements[index], who.group)).attr("aria-label", ({ who }) => who.name);
  node.select("title").text(({ who, count }) => `${who.name}: ${counted(count, book.unit)}`);
  node.select("path").attr("d", ({ who, radius }) => outline(who.group, radius));
  node.select("text").attr("font-size", ({ font }) => font).text(({ label }) => label);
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
  const box = ([x, y], width, height) => ({ x, y, width, height });
  const touch = (a, b) => 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
  const frame = svg.node().clientWidth;
  svg.selectAll("#ties > g").selectAll("path").attr("d", function () {
    const { source, target } = d3.select(this.parentNode).datum();
    return `M${at(source)}L${at(target)}`;
  });
  const nodes = svg.selectAll("#nodes > g").attr("transform", (node) => `translate(${at(node)})`);
  const taken = nodes.data().map((node) => box(at(node), 2 * node.radius, 2 * node.radius));
  nodes.each(function (node) {
    const [x, y] = at(node);
    const height = node.font * 1.25;
    const gap = node.radius * 1.15 + 2;
    // Labels lean away from the middle, where the ties are.
    const outward = y < view.applyY(svg.node().clientHeight / 2) ? -1 : 1;
    const choices = SIDES.map(([across, down]) =>
      box([x + across * (gap + node.width / 2), y + outward * down * (gap * (across ? 0.4 : 1) + height / 2)], node.width, height),
    );
    const fits = (choice) => Math.abs(choice.x - frame / 2) < (frame - node.width) / 2;
    const free = choices.find((choice) => fits(choice) && !taken.some((other) => touch(choice, other)));
    if (free) taken.push(free);
    const spot = free ?? choices[0];
    d3.select(this).classed("crowded", !free).select("text").attr("x", spot.x - x).attr("y", spot.y - y);
  });
}

/** Bring out what is searched for or selected, and fade the rest. */
export function emphasise() {
  const query = $("search").value.trim();
  const picked = [state.who, state.other].filter(Boolean);
  const chosen = ({ source, target }) => picked.length && picked.every((who) => who === source.who || who === target.who);
  const tie = svg.selectAll("#ties > g").classed("chosen", chosen);
  const near = new Set(tie.data().filter(chosen).flatMap(({ source, target }) => [source.who, target.who]));
  const faint = ({ who }) => (picked.length ? !picked.includes(who) && !near.has(who) : !matches(who, query));
  tie.classed("faint", (link) => (picked.length ? !chosen(link) : query));
  svg.selectAll("#nodes > g").classed("chosen", ({ who }) => picked.includes(who)).classed("faint", faint);
}
