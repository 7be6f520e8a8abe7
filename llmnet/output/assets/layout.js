// Where nodes and labels stand. D3's forces are seeded, so a picture is always the same.
import { book, cast } from "./book.js";

const SIDES = [0, -1, 1].flatMap((across) => [1, -1, 0].map((down) => [across, down])).filter(([x, y]) => x || y);
const touch = (a, b) => 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
const ruler = document.createElement("canvas").getContext("2d");

/** Give each node its size and its place in the frame. Links come with the lightest first. */
export function placeNodes(nodes, links, width, height) {
  const room = Math.sqrt((width * height) / Math.max(nodes.length, 12));
  const most = d3.max(nodes, ({ count }) => count) || 1;
  const serif = getComputedStyle(document.body).getPropertyValue("--serif");
  for (const { source, target, weight } of links) source.strongest = target.strongest = weight;
  for (const node of nodes) {
    const share = Math.sqrt(node.count / most);
    node.radius = 3.5 + Math.min(room / 7, 20) * share;
    node.font = 13 + Math.round((width < 600 ? 2 : 5) * share);
    node.label = node.who.name.replace(/^(.{27}).{3,}$/u, "$1…");
    ruler.font = `${node.font}px ${serif}`;
    node.width = ruler.measureText(node.label).width + 4;
    // The main characters start where the printed figure has them.
    const [x, y] = book.layout[cast.indexOf(node.who)] ?? [];
    Object.assign(
      node,
      width > height ? { x: 500 * (x - 0.5), y: 400 * (0.5 - y) } : { x: 400 * (y - 0.5), y: 500 * (x - 0.5) },
    );
  }

  // A tie pulls by what it means to the lesser of its two characters, and harder inside a community.
  const pull = ({ source, target, weight }) =>
    (weight / Math.min(source.strongest, target.strongest)) *
    (source.who.community === target.who.community ? 0.4 : 0.15);
  d3.forceSimulation(nodes)
    .stop()
    .alpha(0.4)
    .force("ties", d3.forceLink(links).distance(60).strength(pull))
    .force("apart", d3.forceManyBody().strength(-400))
    .force(
      "x",
      d3.forceX().strength((node) => (node.strongest ? 0.1 : 0.25)),
    )
    .force(
      "y",
      d3.forceY().strength((node) => (node.strongest ? 0.1 : 0.25)),
    )
    .tick(200);

  // Stretch the result over the frame, and make room for labels and for the heavy ties.
  const stretch = (axis, length, margin) => {
    const inset = Math.max(margin, (length - 220 * Math.sqrt(nodes.length)) / 2);
    const extent = d3.extent(nodes, (node) => node[axis]);
    const scale = d3.scaleLinear(extent, [inset, length - inset]);
    for (const node of nodes) node[axis] = scale(node[axis]);
  };
  const reach = (node) => Math.min(room * 0.42, Math.max(node.radius + 26, node.width / 2 + 4));
  const spread = d3.forceSimulation(nodes).stop();
  spread.force("room", d3.forceCollide(reach).iterations(2));
  spread.force("clear", () => stepOff(nodes, links.slice(-nodes.length)));
  for (const ticks of [15, 15, 15, 15, 0]) {
    stretch("x", width, Math.min(70, width / 7));
    stretch("y", height, 50);
    spread.tick(ticks);
  }
}

/** Push nodes off the ties of others, which would seem to end at them. */
function stepOff(nodes, links) {
  for (const [{ source, target }, node] of d3.cross(links, nodes)) {
    const [dx, dy] = [target.x - source.x, target.y - source.y];
    const length = Math.hypot(dx, dy);
    const along = ((node.x - source.x) * dx + (node.y - source.y) * dy) / length;
    const aside = ((node.y - source.y) * dx - (node.x - source.x) * dy) / length;
    const depth = node.radius + 10 - Math.abs(aside);
    if (along > 1 && along < length - 1 && depth > 0) {
      const push = ((aside < 0 ? -0.2 : 0.2) * depth) / length;
      node.vx -= push * dy;
      node.vy += push * dx;
    }
  }
}

/** Each label's box, on the free side of its node where it hides the least ink. The main characters choose first. */
export function placeLabels(nodes, links, at, frameWidth) {
  const box = ([x, y], width, height) => ({ x, y, width, height });
  const taken = nodes.map((node) => box(at(node), 2 * node.radius, 2 * node.radius));
  const dots = links.slice(-80).flatMap(({ source, target, weight }) => {
    const length = Math.hypot(at(source)[0] - at(target)[0], at(source)[1] - at(target)[1]);
    const steps = Math.min(Math.ceil(length / 10) || 1, 60);
    const along = d3.interpolateArray(at(source), at(target));
    const ink = ((weight / links.at(-1).weight) ** 0.75 * length) / steps;
    return d3.range(steps).map((step) => ({ ...box(along(step / steps), 0, 0), ink }));
  });
  return nodes.map((node, index) => {
    const [x, y] = at(node);
    const height = node.font * 1.2;
    const choices = SIDES.map(([across, down]) => {
      const gap = (node.radius * 1.2 + 2) * (across && down ? 0.75 : 1);
      return box([x + across * (gap + node.width / 2), y + down * (gap + height / 2)], node.width, height);
    });
    const near = dots.filter((dot) => touch(dot, box([x, y], 2 * node.width + 60, 100)));
    // A label that is close to someone else's node or label would seem to belong with it.
    const close = ({ x, y }) =>
      taken.filter((other, which) => which !== index && touch(other, box([x, y], node.width + 28, height + 10)));
    const hidden = (choice) =>
      choices.indexOf(choice) / 2 + 20 * close(choice).length + d3.sum(near, (dot) => touch(choice, dot) * dot.ink);
    const fits = (choice) => Math.abs(choice.x - frameWidth / 2) < (frameWidth - node.width) / 2;
    const free = d3
      .sort(choices, hidden)
      .find((choice) => fits(choice) && !taken.some((other) => touch(choice, other)));
    if (free) taken.push(free);
    return { x: (free ?? choices[0]).x - x, y: (free ?? choices[0]).y - y, crowded: !free };
  });
}

/** Words along those ties that have a stretch free of the `taken` boxes. Earlier ties choose first. */
export function placeTieLabels(links, at, taken) {
  return links.flatMap(({ source, target, label }) => {
    const [from, to] = d3.sort([at(source), at(target)], ([x]) => x);
    const turn = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const length = 6 * label.length;
    const [width, height] = [length * Math.cos(turn) + 10, length * Math.abs(Math.sin(turn)) + 10];
    const free = [0.5, 0.35, 0.65]
      .map((share) => d3.interpolateArray(from, to)(share))
      .map(([x, y]) => ({ x, y, width, height }))
      .find((box) => !taken.some((other) => touch(box, other)));
    if (!free) return [];
    taken.push(free);
    return { ...free, label, angle: (turn * 180) / Math.PI };
  });
}
