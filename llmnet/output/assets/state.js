// What the reader is looking at. It lives in the address, so the Back button and bookmarks work.
import { book, characterById, placeById } from "./book.js";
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
  state.at = Number(given.get("at")) || null;
}

/** The address with some parts changed. Null removes a part. */
export function address(changes) {
  const parts = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) parts.delete(name);
    else parts.set(name, value.id ?? value);
  }
  return `#${parts}`;
}

export function go(changes) {
  history.pushState(null, "", address(changes));
  dispatchEvent(new PopStateEvent("popstate"));
}

export const inRange = (chapter) => chapter >= state.from && chapter <= state.to;

/** The range of chapters in words, or nothing for the whole book. */
export function rangeWords() {
  if (state.from === 1 && state.to === book.chapters.length) return "";
  return state.from === state.to ? ` in chapter ${state.from}` : ` in chapters ${state.from}–${state.to}`;
}
