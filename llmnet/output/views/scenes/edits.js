// Correcting scenes by pointing. Each change is one entry under `scenes` in cast.yaml.
import { book, cast } from "../../assets/book.js";
import { action } from "../../assets/parts.js";
import { live } from "../../assets/views.js";

const change = (selector, fields, label) => live.correct({ add: [["scenes", { ...selector, ...fields }]], label });

async function changeCompany(scene, key, title, among) {
  const who = await live.choose({ title, among });
  if (who) await change({ at: scene.start }, { [key]: [who.handle] }, `${who.name} is ${key} in scene ${scene.number}`);
}

/** Ask where some scenes are. They follow one another, so one entry covers them. */
export async function changePlace(scenes) {
  const unknown = { name: "Unknown" };
  const among = [...book.places.filter(({ scope }) => scope !== "scene"), unknown];
  const place = await live.choose({ title: "Where is it?", among });
  if (!place) return;
  const within = `${scenes[0].start}-${scenes.at(-1).end}`;
  await change({ within }, { place: place === unknown ? null : place.name }, `Set in ${place.name}`);
}

export function sceneActions(scene) {
  const absent = cast.filter((who) => !scene.present.includes(who));
  const follows = book.views.scenes.scenes[scene.number - 2]?.[0] === scene.chapter;
  return [
    action("Add someone", () => changeCompany(scene, "present", "Who else is present?", absent)),
    scene.present.length > 0 &&
      action("Remove someone", () => changeCompany(scene, "absent", "Who is not there?", scene.present)),
    action("Change place", () => changePlace([scene])),
    follows && action("Join to the last", () => change({ at: scene.start }, { cut: "join" }, "Join two scenes")),
  ];
}

export const startAction = (at) => action("Start a scene", () => change({ at }, { cut: "start" }, "Start a scene"));
