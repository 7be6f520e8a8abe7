// Correcting where a place lies by pointing, under `llmnet open`.
import { book } from "../../assets/book.js";
import { action } from "../../assets/parts.js";
import { go } from "../../assets/state.js";
import { live } from "../../assets/views.js";
import { enclosing, inDegrees, whereabouts } from "./data.js";

const correct = (section, place, value, label) =>
  live.correct({ add: [[`places.${section}`, { [place.handle ?? place.name]: value }]], label });

export const putAt = (place, point) => correct("coordinates", place, point, `${place.name} is at ${inDegrees(point)}`);

async function putInside(place) {
  const among = book.places.filter((other) => other !== place && !enclosing(other).includes(place));
  const outer = await live.choose({ title: `Which place is ${place.name} in?`, among, fresh: false });
  if (outer) await correct("within", place, outer.handle ?? outer.name, `${place.name} is in ${outer.name}`);
}

export function placeButtons(place) {
  const { within, location } = whereabouts(place);
  return [
    action("Put inside…", () => putInside(place)),
    within &&
      action(`Not in ${within.name}`, () => correct("within", place, null, `${place.name} is in no other place`)),
    action(location ? "Move on the map" : "Put on the map", () => go({ view: "map", pin: place.id })),
    location && action("Take off the map", () => correct("coordinates", place, null, `${place.name} is off the map`)),
  ];
}
