// The scenes as objects, made anew after each correction.
import { book, cast, placeById } from "../../assets/book.js";
import { inRange, state } from "../../assets/state.js";

let source, made;

export function allScenes() {
  if (source !== book.views.scenes) {
    source = book.views.scenes;
    made = source.scenes.map(([chapter, start, end, present, ...ids], index) => {
      const [place, room, ...levels] = ids.map((id) => placeById.get(id));
      return { number: index + 1, chapter, start, end, present: present.map((who) => cast[who]), place, room, levels };
    });
  }
  return made;
}

/** The index of the chosen level of place. The first is the one that the folder was built with. */
export const chosenLevel = () => Math.max(book.views.scenes.levels.indexOf(state.given.get("level")), 0);

export const isAt = (scene, place) => [scene.place, scene.room, ...scene.levels].includes(place);

/** The scenes in the range of chapters that have some people and a place, each of which may be left out. */
export const scenesOf = ({ who, other, place }) =>
  allScenes().filter(
    (scene) =>
      inRange(scene.chapter) &&
      [who, other].every((one) => !one || scene.present.includes(one)) &&
      (!place || isAt(scene, place)),
  );
