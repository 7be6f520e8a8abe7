// The side panel: the cast, or else the selected character, tie or place.
import {
  book,
  cast,
  castIn,
  chapterAt,
  mentions,
  mentionsIn,
  placements,
  speeches,
  startingIn,
  ties,
  within,
} from "./book.js";
import { $, badge, counted, el, fill, growing, link, note, number } from "./parts.js";
import { quoted } from "./passages.js";
import { found } from "./search.js";
import { inRange, nothing, rangeWords, state } from "./state.js";
import { added, live, tieLabel } from "./views.js";

const heading = (...children) => el("h2", { tabIndex: -1 }, children);
const sections = (about) => added.sections.filter(({ subject }) => subject === about).map(({ draw }) => draw(state));

/** A list of links. Each entry has the selection that it leads `to`, a character or place, and a count. */
export function rows(entries, step) {
  const row = ({ to, thing, count, remark }) => {
    const name = el("span", { className: "name" }, thing.name, remark && el("small", {}, ` ${remark}`));
    const content = ["group" in thing && badge(thing.group), name, el("span", { className: "count" }, number(count))];
    return el("li", {}, link({ ...nothing, ...to }, content));
  };
  return entries.length ? growing(el("ul", { className: "rows" }), entries, row, step) : note("None.");
}

const tally = (items, key) => d3.rollups(items, (group) => group.length, key).sort((a, b) => b[1] - a[1]);

export function showCast() {
  const query = $("search").value.trim();
  const listed = query ? found(cast, query).map((who) => ({ who, count: within(who.chapters, state) })) : castIn(state);
  $("cast-heading").textContent = query
    ? `${counted(listed.length, "character")} found${rangeWords() && `, with ${book.unit}s${rangeWords()}`}`
    : `Characters by ${book.unit}s${rangeWords()}`;
  fill(
    $("cast-list"),
    rows(
      listed.map(({ who, count }) => ({ to: { who }, thing: who, count })),
      60,
    ),
  );
}

export function showDetail() {
  const { who, other, place } = state;
  fill($("detail-body"), place ? aboutPlace(place, who) : who && (other ? aboutTie(who, other) : aboutCharacter(who)));
}

function aboutCharacter(who) {
  const partners = ties
    .filter(({ a, b }) => a === who || b === who)
    .map(({ a, b, weights }) => ({ thing: a === who ? b : a, count: within(weights, state) }))
    .filter(({ count }) => count)
    .map((entry) => ({ ...entry, to: { who, other: entry.thing }, remark: tieLabel(who, entry.thing) }))
    .sort((a, b) => b.count - a.count);
  const stays = placements.filter((each) => each.who === who && inRange(each.chapter));
  const places = tally(stays, ({ place }) => place).map(([place, count]) => ({
    to: { who, place },
    thing: place,
    count,
  }));
  const first = mentions.find((mention) => mention.who === who && inRange(chapterAt(mention.start)));
  const chapters = who.chapters.filter(([chapter]) => inRange(chapter));
  const appearance = `${counted(within(chapters, state), book.unit)} in ${counted(chapters.length, "chapter")}`;
  const facts = [
    ["Aliases", who.aliases.join(", ") || "none"],
    ["Gender", who.gender],
    [
      "Appears",
      [
        who.narrator && "as narrator, with ",
        appearance,
        state.from < state.to && rangeWords(),
        first && [" · ", link({ view: "text", at: first.start }, "first\u00a0mention")],
      ],
    ],
    ["Community", [!state.colouring && badge(who.group), book.groups[who.community].label]],
  ];
  return [
    heading(who.name),
    live.characterActions?.(who),
    el(
      "dl",
      {},
      facts.map(([term, value]) => [el("dt", {}, term), el("dd", {}, value)]),
    ),
    sections("character"),
    el("h3", {}, `Ties${rangeWords()}`),
    rows(partners, 8),
    placements.length > 0 && [el("h3", {}, `Places${rangeWords()}`), rows(places, 6)],
  ];
}

function aboutTie(who, other) {
  const tie = ties.find(({ a, b }) => (a === who && b === other) || (a === other && b === who));
  const coming = tie?.passages === null && live.fetchPassages?.(tie);
  const passages = (tie?.passages ?? []).filter(([, , chapter]) => inRange(chapter));
  const ofPair = (each) => each.who === who || each.who === other;
  const quote = ([start, end, chapter, weight, at, spoken]) => {
    const lines = spoken
      ? startingIn(speeches, start, end).filter((each) => ofPair(each) && ofPair({ who: each.to }))
      : [];
    const turns = new Set(lines.map((line) => ` · ${line.who.name} to ${line.to.name}`));
    const remark = `${Array.from(turns).join("")} · weight\u00a0${number(weight)}`;
    return quoted({
      start,
      end,
      chapter,
      remark,
      at,
      marks: lines.length ? lines : mentionsIn(start, end).filter(ofPair),
    });
  };
  const weight = within(tie?.weights ?? [], state);
  return [
    heading(swatch({ who }, who.name, ""), " and ", swatch({ who: other }, other.name, "second")),
    tie?.passages === null
      ? note(
          `Weight ${number(weight)}${rangeWords()}. ${coming ? "" : "The passages are too many for this page: llmnet show prints them."}`,
        )
      : note(`Weight ${number(weight)}${rangeWords()}, from ${counted(passages.length, "passage")}.`),
    !book.positions && note("LLM-E2E does not locate mentions, so these are the whole passages that it read."),
    sections("tie"),
    growing(el("div"), passages, quote, 15),
  ];
}

function aboutPlace(place, who) {
  const here = placements.filter((each) => each.place === place && inRange(each.chapter));
  if (!who) {
    return [
      heading(place.name),
      live.placeActions?.(place),
      note(`Setting: ${place.setting}. Called: ${place.aliases.join(", ")}.`),
      sections("place"),
      el("h3", {}, `Who is here${rangeWords()}`),
      rows(
        tally(here, (each) => each.who).map(([thing, count]) => ({ to: { who: thing, place }, thing, count })),
        20,
      ),
    ];
  }
  const quote = ({ person, spot, chapter, ongoing, excerpt: [start, end] }) => {
    const marks = [
      { start: person[0], end: person[1], who },
      { start: spot[0], end: spot[1] },
    ];
    return quoted({ start, end, chapter, remark: ongoing ? "" : " · already happened", marks });
  };
  const own = here.filter((each) => each.who === who);
  return [
    heading(swatch({ who }, who.name, ""), " in ", swatch({ place }, place.name, "second")),
    note(`${counted(own.length, "passage")}${rangeWords()}.`),
    growing(el("div"), own, quote, 15),
  ];
}

const swatch = (to, name, className) => el("mark", { className }, link({ ...nothing, ...to }, name));
