// What the map knows of places and journeys, and Mercator's projection in degrees, with y downwards.
import { book, placeById } from "../../assets/book.js";
import { inRange } from "../../assets/state.js";

const RADIAN = Math.PI / 180;
const known = new WeakMap();

/** A place's level, the place it is `within`, its `location` and the place that it has that from. */
export function whereabouts(place) {
  const { map } = book.views;
  if (!known.has(map)) {
    const entries = map.places.map(([level, within, location, lender, named], index) => [
      book.places[index].id,
      { level, within, location, lender, named },
    ]);
    known.set(map, new Map(entries));
  }
  const found = known.get(map).get(place.id);
  return { ...found, within: placeById.get(found.within), lender: placeById.get(found.lender) };
}

export function enclosing(place) {
  const { within } = whereabouts(place);
  return within ? [within, ...enclosing(within)] : [];
}

export const isArea = (place) => ["region", "country"].includes(whereabouts(place).level);

/** A character's waypoints in the chosen chapters, each with the kilometres from the one before. */
export function journeyOf(who) {
  const { journeys, legs } = book.views.map;
  return (journeys[who.id] ?? [])
    .map(([id, scenes], index) => ({
      place: placeById.get(id),
      scenes: scenes.filter(([chapter]) => inRange(chapter)),
      km: legs[who.id][index - 1],
    }))
    .filter(({ scenes }) => scenes.length)
    .map((waypoint, index) => (index ? waypoint : { ...waypoint, km: 0 }));
}

export const kilometres = (km) => `${d3.format(",.2r")(km).replace(/\.0$/, "")} km`;

export function project([latitude, longitude]) {
  const [west, , east] = book.views.map.grounds.at(-1).frame;
  const x = longitude + 360 * Math.round(((west + east) / 2 - longitude) / 360);
  return [x, -Math.asinh(Math.tan(Math.max(Math.min(latitude, 82), -82) * RADIAN)) / RADIAN];
}

export function unproject([x, y]) {
  const degrees = [Math.atan(Math.sinh(-y * RADIAN)) / RADIAN, x - 360 * Math.round(x / 360)];
  return degrees.map((value) => Number(value.toFixed(2)));
}

export const inDegrees = ([north, east]) =>
  `${Math.abs(north).toFixed(2)}°${north < 0 ? "S" : "N"}, ${Math.abs(east).toFixed(2)}°${east < 0 ? "W" : "E"}`;
