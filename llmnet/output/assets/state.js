// What the reader is looking at. It lives in the address, so the Back button and bookmarks work.
import { book, chapterName, characterById, placeById } from "./book.js";
import { readPosition } from "./position.js";
import { added } from "./views.js";

export const state = {};
export const nothing = { who: null, other: null, place: null };

export function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const last = book.chapters.length;
  const chapter = (name, least) => Math.min(Math.max(Number.parseInt(given.get(name), 10) || least, 1), last);
  const views = added.views.filter(({ when }) => when?.() ?? true).map(({ id }) => id);
  state.given = given;
  state.colouring = added.colourings.find(({ id }) => id === given.get("colour"));
  state.tieKind = added.tieKinds.find(({ id, rows }) => id === given.get("ties") && rows());
  state.view = views.includes(given.get("view")) ? given.get("view") : views[0];
  state.who = characterById.get(given.get("who"));
  state.other = characterById.get(given.get("other"));
  state.place = placeById.get(given.get("place"));
  state.from = chapter("from", 1);
  state.to = Math.max(chapter("to", last), state.from);
  for (const name of ["at", "size", "weight"]) state[name] = Math.max(Number.parseInt(given.get(name), 10), 0) || null;
  state.passage = given.get("passage");
}

/** The address with some parts changed. Null removes a part. */
export function address(changes) {
  const parts = new URLSearchParams(location.hash.slice(1));
  if ("at" in changes) parts.delete("passage");
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === undefined) parts.delete(name);
    else parts.set(name, value.id ?? value);
  }
  return `#${parts}`;
}

export const keepPosition = () => history.replaceState(readPosition(), "");

export function go(changes) {
  keepPosition();
  history.pushState(null, "", address(changes));
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Change the address without making a step for Back. */
export function adjust(changes) {
  history.replaceState(null, "", address(changes));
  dispatchEvent(new PopStateEvent("popstate"));
}

export const inRange = (chapter) => chapter >= state.from && chapter <= state.to;

/** A range of chapters in words, or nothing for the whole book. */
export function rangeWords({ from, to } = state) {
  if (from === 1 && to === book.chapters.length) return "";
  return from === to ? ` in ${chapterName(from)}` : ` from ${chapterName(from)} to ${chapterName(to)}`;
}
