// The Map tab, and the side panel's lines on where a place lies.
import { book, cast, chapterName, placeById } from "../../assets/book.js";
import { counted, el, fill, link, note } from "../../assets/parts.js";
import { go, nothing, rangeWords, state } from "../../assets/state.js";
import { addSection, addView, live } from "../../assets/views.js";
import { createChart } from "./chart.js";
import { enclosing, inDegrees, journeyOf, kilometres, whereabouts } from "./data.js";
import { placeButtons, putAt } from "./edits.js";

let chart, parts, framed, lastView;

const placeLink = (place) => link({ ...nothing, place }, place.name);
const listed = (places) => places.flatMap((place, index) => [index > 0 && ", ", placeLink(place)]);
const pinned = () => live.correct && placeById.get(state.given.get("pin"));
const ownPoints = () => book.places.filter((place) => whereabouts(place).lender === place);

/** The character who is selected, or else the one last shown, or else the first who moves. */
function traveller() {
  const mapped = cast.filter((who) => book.views.map.journeys[who.id]);
  const moving = mapped.find((who) => journeyOf(who).length > 1);
  return state.who ?? mapped.find((who) => who.id === framed?.who) ?? moving ?? mapped[0];
}

async function pin(point) {
  const place = pinned();
  if (place && (await putAt(place, point))) go({ pin: null });
}

function pinPrompt(place) {
  const field = (name, limit) =>
    el("input", {
      type: "number",
      step: "any",
      min: -limit,
      max: limit,
      required: true,
      placeholder: name,
      ariaLabel: name,
    });
  const fields = [field("Latitude", 90), field("Longitude", 180)];
  const onsubmit = (event) => {
    event.preventDefault();
    pin(fields.map((input) => input.valueAsNumber));
  };
  const buttons = [el("button", {}, "Save"), link({ pin: null }, "Cancel")];
  return el("form", { onsubmit }, el("strong", {}, `Click where ${place.name} is, or type it:`), fields, buttons);
}

function chooser(who) {
  const options = cast
    .filter((each) => each === who || book.views.map.journeys[each.id])
    .map((each) => el("option", { value: each.id, selected: each === who }, each.name));
  const onchange = ({ target }) => {
    go({ ...nothing, who: target.value });
    parts.above.querySelector("select").focus();
  };
  return el("label", {}, "Journey of ", el("select", { onchange }, options));
}

function summary(who, journey) {
  if (!journey.length) return note(`${who.name} has no scene on the map${rangeWords()}.`);
  const scenes = d3.sum(journey, (waypoint) => waypoint.scenes.length);
  const km = d3.sum(journey, (waypoint) => waypoint.km);
  return note(`${kilometres(km)} as the crow flies, over ${counted(scenes, "scene")} on the map${rangeWords()}.`);
}

function stage({ place, scenes, km }) {
  const [[chapter, start], [last]] = [scenes[0], scenes.at(-1)];
  const words = chapter === last ? chapterName(chapter) : `${chapterName(chapter)} to ${chapterName(last)}`;
  return el(
    "li",
    {},
    placeLink(place),
    " ",
    el("small", {}, link({ view: "text", at: start }, words), km > 0 && ` · ${kilometres(km)}`),
  );
}

function update() {
  const who = traveller();
  const journey = who ? journeyOf(who) : [];
  const scenes = d3.rollup(
    journey,
    (run) => d3.sum(run, (each) => each.scenes.length),
    ({ place }) => place,
  );
  const chosen = state.place && whereabouts(state.place).lender;
  const most = Math.max(12, ...scenes.values());
  const marks = ownPoints().map((place) => {
    const count = scenes.get(place) ?? 0;
    return {
      place,
      scenes: count,
      chosen: place === chosen,
      radius: count ? 3.5 + 4.5 * Math.sqrt(count / most) : 2.5,
    };
  });
  const made = new Map();
  const legs = d3.pairs(journey, ({ place: from }, { place: to, scenes: [[chapter]] }) => {
    const key = `${from.id} ${to.id}`;
    made.set(key, (made.get(key) ?? -1) + 1);
    return { from, to, chapter, repeats: made.get(key) };
  });
  chart.show(
    d3.sort(
      marks,
      (mark) => !mark.chosen,
      (mark) => -mark.scenes,
    ),
    legs,
  );

  const shown = journey.length ? [...scenes.keys()] : ownPoints().slice(0, 8);
  const subject = { who: who?.id, place: chosen?.id, range: rangeWords() };
  const stays = lastView && (pinned() || JSON.stringify(subject) === JSON.stringify(framed) || framed?.pinned);
  parts.fit.onclick = () => chart.fit(shown);
  if (stays) chart.restore(lastView());
  else chart.fit(chosen ? [chosen, ...shown] : shown);
  framed = pinned() ? { ...subject, pinned: true } : subject;
  lastView = chart.view;
  chart.node.classList.toggle("pinning", Boolean(pinned()));
  const none = note(ownPoints().length ? "No scene is at a place on the map." : "No place has coordinates.");
  fill(parts.above, pinned() ? pinPrompt(pinned()) : who ? [chooser(who), summary(who, journey)] : none);
  fill(parts.stages, journey.map(stage));
}

function draw(section) {
  const width = Math.max(section.clientWidth, 280);
  chart = createChart(width, Math.max(Math.min(width * 0.8, innerHeight - 220), 320), {
    onPoint: pin,
    onPlace(place) {
      if (!pinned()) go({ ...nothing, place });
      return !pinned();
    },
  });
  const zoomer = (sign, ariaLabel, factor) => el("button", { ariaLabel, onclick: () => chart.zoomBy(factor) }, sign);
  parts = {
    above: el("div", { className: "above" }),
    stages: el("ol", { className: "stages" }),
    fit: el("button", {}, "Fit"),
  };
  const zoomers = el(
    "div",
    { className: "zoomers" },
    zoomer("+", "Zoom in", 2),
    zoomer("−", "Zoom out", 0.5),
    parts.fit,
  );
  const key = note(
    "Lines join scenes in the order of telling, from orange to purple, and are not routes. A hollow mark is somewhere ",
    `in a region or country, and a grey one is another place that the book names. ${book.views.map.credit}`,
  );
  fill(section, parts.above, el("div", { className: "frame" }, chart.node, zoomers), key, parts.stages);
}

addView({
  id: "map",
  title: "Map",
  order: 50,
  when: () => book.views.map.places.some(([, , location]) => location || live.correct),
  draw,
  update,
});

addSection("place", ({ place }) => {
  const { location, lender } = whereabouts(place);
  const around = enclosing(place);
  const inside = book.places.filter((other) => whereabouts(other).within === place && whereabouts(other).named);
  const buttons = placeButtons(place).filter(Boolean);
  const point = location && link({ view: "map" }, lender === place ? inDegrees(location) : `at ${lender.name}`);
  const lines = [
    around.length > 0 && el("p", {}, "In ", listed(around)),
    inside.length > 0 && el("p", {}, "Holds ", listed(inside)),
    point && el("p", {}, "On the map ", point),
    buttons.length > 0 && el("p", { className: "actions" }, buttons),
  ].filter(Boolean);
  return lines.length > 0 && el("div", { className: "whereabouts" }, el("h3", {}, "Where it is"), lines);
});
