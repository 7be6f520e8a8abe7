// The map itself. The ground is scaled by the zoom, while marks, lines and names keep their size.
import { book } from "../../assets/book.js";
import { isArea, project, unproject, whereabouts } from "./data.js";

const LETTER = 6.6;
export const timeColour = d3.interpolateRgbBasis(["#e8a33d", "#c8432f", "#8d3a9b"]);

function drawGround(layer) {
  for (const [index, { frame, step, ...paths }] of book.views.map.grounds.entries()) {
    const [west, south, east, north] = frame;
    const [width, height] = [(east - west) / step, (north - south) / step];
    for (const turn of index ? [0] : [-360, 0, 360]) {
      const sheet = layer.append("g").attr("transform", `translate(${west + turn},${-north}) scale(${step})`);
      const clipped = sheet.append("svg").attr("width", width).attr("height", height);
      clipped.append("rect").attr("class", "sea").attr("width", width).attr("height", height);
      for (const name of ["land", "rivers", "lakes"]) {
        if (paths[name]) clipped.append("path").attr("class", name).attr("d", paths[name]);
      }
    }
  }
}

/** An arc that bends to its right, further each time the move is made, with an arrowhead half way. */
function arc([x0, y0], [x1, y1], repeats) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const length = Math.hypot(dx, dy);
  const bend = (0.75 - 0.55 * 0.75 ** repeats) * Math.min(1, 220 / length);
  const [x, y] = [(x0 + x1) / 2 - dy * bend, (y0 + y1) / 2 + dx * bend];
  const [tipX, tipY] = [(x0 + x1) / 4 + x / 2, (y0 + y1) / 4 + y / 2];
  const [u, v] = [(dx / length) * 4, (dy / length) * 4];
  const head = `M${tipX - 1.6 * u - v},${tipY - 1.6 * v + u}L${tipX},${tipY}L${tipX - 1.6 * u + v},${tipY - 1.6 * v - u}`;
  return length < 2 ? "" : `M${x0},${y0}Q${x},${y} ${x1},${y1}${length > 24 ? head : ""}`;
}

/** Names go right or left of their marks, the first first. One that has no room waits for a closer view. */
function sideFor(mark, taken, width) {
  const [x, y] = mark.at;
  const reach = mark.place.name.length * LETTER + mark.radius + 3;
  for (const side of [1, -1]) {
    const [left, right] = d3.extent([x, x + side * reach]);
    if (left > 0 && right < width && taken.every(([l, r, at]) => r < left || right < l || Math.abs(at - y) > 13)) {
      taken.push([left, right, y]);
      return side;
    }
  }
  return 0;
}

/** `show` draws marks and legs, `fit` goes to some places, and `onPoint` is told the coordinates of a click. */
export function createChart(width, height, { onPlace, onPoint }) {
  const svg = d3.create("svg").attr("class", "chart").attr("viewBox", [0, 0, width, height]);
  svg.attr("role", "group").attr("aria-label", "Map");
  const [ground, lines, points] = ["ground", "legs", "marks"].map((name) => svg.append("g").attr("class", name));
  drawGround(ground);
  let [marks, legs] = [[], []];
  const spot = (place) => project(whereabouts(place).location);

  function redraw() {
    const view = d3.zoomTransform(svg.node());
    const onScreen = (place) => view.apply(spot(place));
    ground.attr("transform", view);
    lines.selectAll("path").attr("d", ({ from, to, repeats }) => arc(onScreen(from), onScreen(to), repeats));
    const taken = [];
    for (const mark of marks) mark.at = onScreen(mark.place);
    for (const { at, radius, scenes } of marks) if (scenes) taken.push([at[0] + radius, at[0] - radius, at[1]]);
    for (const mark of marks) mark.side = sideFor(mark, taken, width);
    points
      .selectAll("g")
      .attr("transform", ({ at }) => `translate(${at})`)
      .select("text")
      .attr("display", ({ side }) => (side ? null : "none"))
      .attr("text-anchor", ({ side }) => (side < 0 ? "end" : null))
      .attr("x", ({ side, radius }) => side * (radius + 3));
  }

  const zoom = d3.zoom().scaleExtent([width / 400, 1500]);
  zoom
    .extent([
      [0, 0],
      [width, height],
    ])
    .on("zoom", redraw);
  zoom.filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button && event.touches?.length !== 1));
  svg.call(zoom).on("click", (event) => onPoint(unproject(d3.zoomTransform(svg.node()).invert(d3.pointer(event)))));

  function show(newMarks, newLegs) {
    [marks, legs] = [newMarks, newLegs];
    const last = Math.max(book.chapters.length - 1, 1);
    lines
      .selectAll("path")
      .data(legs)
      .join("path")
      .attr("stroke", ({ chapter }) => timeColour((chapter - 1) / last));
    const each = points.html("").selectAll("g").data(marks.toReversed()).join("g");
    each
      .classed("visited", ({ scenes }) => scenes > 0)
      .classed("area", ({ place }) => isArea(place))
      .classed("chosen", ({ chosen }) => chosen)
      .attr("data-place", ({ place }) => place.id)
      .on("click", (event, { place }) => onPlace(place) && event.stopPropagation());
    each.append("title").text(({ place }) => place.name);
    each.append("circle").attr("r", ({ radius }) => radius);
    each
      .append("text")
      .attr("dy", "0.35em")
      .text(({ place }) => place.name);
    redraw();
  }

  function fit(places) {
    const spots = places.length
      ? places.map(spot)
      : [
          [-140, -75],
          [140, 40],
        ];
    const [[west, east], [top, bottom]] = [0, 1].map((axis) => d3.extent(spots, (each) => each[axis]));
    const scale = Math.min((0.7 * width) / Math.max(east - west, 3.5), (0.8 * height) / Math.max(bottom - top, 2.5));
    const middle = d3.zoomIdentity.translate(width / 2, height / 2).scale(scale);
    svg.call(zoom.transform, middle.translate(-(west + east) / 2, -(top + bottom) / 2));
  }

  return {
    node: svg.node(),
    show,
    fit,
    zoomBy: (factor) => svg.call(zoom.scaleBy, factor),
    view: () => d3.zoomTransform(svg.node()),
    restore: (view) => svg.call(zoom.transform, view),
  };
}
