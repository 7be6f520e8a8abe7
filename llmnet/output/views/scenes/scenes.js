// The Scenes tab, scene headings in the text, and scenes in the side panel.
import { book, chapterName, slice, startingIn } from "../../assets/book.js";
import { action, counted, el, fill, growing, link, note } from "../../assets/parts.js";
import { go, nothing, rangeWords, state } from "../../assets/state.js";
import { addSection, addTextNote, addView } from "../../assets/views.js";
import { allScenes, chosenLevel, scenesOf } from "./data.js";
import { changePlace, sceneActions, startAction } from "./edits.js";
import { storyLines } from "./lines.js";

const LEVELS = {
  room: "Rooms",
  house: "Houses and homes",
  named: "Named places",
  town: "Towns",
  region: "Regions",
  country: "Countries",
};

const listed = (nodes) => nodes.flatMap((node, index) => (index ? [", ", node] : [node]));
const placeLink = (place) => (place ? link({ ...nothing, place }, place.name) : el("i", {}, "Place unknown"));
const company = ({ present }) =>
  present.length ? listed(present.map((who) => link({ ...nothing, who }, who.name))) : "nobody named";

function sceneItem(scene) {
  const opening = slice(scene.start, Math.min(scene.end, scene.start + 150)).replace(/\s+\S*$/, "");
  const title = link({ view: "text", at: scene.start }, `Scene ${scene.number}, ${chapterName(scene.chapter)}`);
  return el(
    "li",
    {},
    el("p", {}, title, " · ", placeLink(scene.levels[chosenLevel()]), " · ", company(scene)),
    el("p", { className: "opening" }, `${opening}…`),
    sceneActions(scene),
  );
}

function levelMenu() {
  const { levels } = book.views.scenes;
  const options = Object.entries(LEVELS).filter(([level]) => levels.includes(level));
  const menu = el(
    "select",
    { id: "place-level", onchange: () => go({ level: menu.value }) },
    options.map(([level, title]) => new Option(title, level)),
  );
  menu.value = levels[chosenLevel()];
  return el("label", {}, "Places ", menu);
}

addView({
  id: "scenes",
  title: "Scenes",
  order: 30,
  when: () => allScenes().length > 0,
  draw: (section) => fill(section, allScenes().some(({ place }) => place) && levelMenu(), el("div")),
  update(section) {
    const scenes = scenesOf(state);
    const people = [state.who, state.other].flatMap((who) => who?.name ?? []).join(" and ");
    const which = [people && ` with ${people}`, state.place ? ` at ${state.place.name}` : "", rangeWords()].join("");
    const lines = storyLines(Math.max(section.clientWidth, 300));
    const menu = section.querySelector("select");
    if (menu) menu.value = book.views.scenes.levels[chosenLevel()];
    fill(
      section.lastChild,
      lines,
      lines && note("A line is thick while its character is on stage, and thin until they are next seen."),
      el("h3", {}, counted(scenes.length, "scene"), which),
      growing(el("ul", { id: "scene-list" }), scenes, sceneItem, 30),
    );
  },
});

addTextNote((start, end) => {
  const scenes = startingIn(allScenes(), start, end);
  const heading = (scene) =>
    el(
      "p",
      { className: "scene-heading" },
      el("span", {}, `Scene ${scene.number} · `, placeLink(scene.place), " · ", company(scene)),
      sceneActions(scene),
    );
  const button = allScenes().some((scene) => scene.start < start && start < scene.end) && startAction(start);
  return scenes.length ? scenes.map(heading) : button && el("p", { className: "scene-start" }, button);
});

/** A character's runs of scenes at one place. */
function stays(scenes) {
  const runs = [];
  for (const scene of scenes.filter(({ place }) => place)) {
    const place = scene.levels[chosenLevel()];
    if (runs.at(-1)?.place === place) runs.at(-1).scenes.push(scene);
    else runs.push({ place, scenes: [scene] });
  }
  return runs;
}

function stayItem({ place, scenes }) {
  const [first, last] = [scenes[0], scenes.at(-1)];
  const chapters = first.chapter === last.chapter ? first.chapter : `${first.chapter}–${last.chapter}`;
  const unbroken = last.number - first.number < scenes.length;
  const title = link({ view: "text", at: first.start }, `ch. ${chapters}`);
  return el("li", {}, placeLink(place), ", ", title, " ", unbroken && action("Move", () => changePlace(scenes)));
}

const SECTIONS = { character: "Present in", tie: "Together in", place: "The setting of" };
for (const [subject, words] of Object.entries(SECTIONS)) {
  addSection(subject, (chosen) => {
    if (!allScenes().length) return false;
    const scenes = scenesOf(chosen);
    const total = counted(scenes.length, "scene");
    return [
      el("h3", {}, `${words} `, scenes.length ? link({ view: "scenes" }, total) : "no scene"),
      subject === "character" && growing(el("ul", { className: "stays" }), stays(scenes), stayItem, 6),
    ];
  });
}
