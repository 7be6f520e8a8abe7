// The side panel: the cast, or else the selected character, tie or place.
import { book, castIn, chapterName, matches, mentions, mentionsIn, placements, slice, ties, within } from "./book.js";
import { correctionForms, pendingWords, showPending } from "./corrections.js";
import { $, badge, counted, el, fill, growing, link, marked, note, number } from "./parts.js";
import { inRange, nothing, rangeWords, state } from "./state.js";
import { added } from "./views.js";

const CONTEXT = 160;
const LONGEST = 1200;
const heading = (...children) => el("h2", { tabIndex: -1 }, children);
const sections = (about) => added.sections.filter(({ subject }) => subject === about).map(({ draw }) => draw(state));

/** A list of links. Each entry has the selection that it leads `to`, a character or place, and a count. */
export function rows(entries, step) {
  const row = ({ to, thing, count }) => {
    const name = el("span", { className: "name" }, thing.name, " ", el("small", {}, pendingWords(thing)));
    const content = ["group" in thing && badge(thing.group), name, el("span", { className: "count" }, number(count))];
    return el("li", {}, link({ ...nothing, ...to }, content));
  };
  return entries.length ? growing(el("ul", { className: "rows" }), entries, row, step) : note("None.");
}

const tally = (items, key) => d3.rollups(items, (group) => group.length, key).sort((a, b) => b[1] - a[1]);

export function showCast() {
  const query = $("search").value.trim();
  const listed = query
    ? castIn({ from: 1, to: book.chapters.length }).filter(({ who }) => matches(who, query))
    : castIn(state);
  $("cast-heading").textContent = query
    ? `${counted(listed.length, "character")} found`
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
  showPending(who);
}

function aboutCharacter(who) {
  const partners = ties
    .filter(({ a, b }) => a === who || b === who)
    .map(({ a, b, weights }) => ({ thing: a === who ? b : a, count: within(weights, state) }))
    .filter(({ count }) => count)
    .map((entry) => ({ ...entry, to: { who, other: entry.thing } }))
    .sort((a, b) => b.count - a.count);
  const stays = placements.filter((each) => each.who === who && inRange(each.chapter));
  const places = tally(stays, ({ place }) => place).map(([place, count]) => ({
    to: { who, place },
    thing: place,
    count,
  }));
  const first = mentions.find((mention) => mention.who === who);
  const appearance = `${counted(
    d3.sum(who.chapters, ([, count]) => count),
    book.unit,
  )} in ${counted(who.chapters.length, "chapter")}`;
  const facts = [
    ["Aliases", who.aliases.join(", ") || "none"],
    ["Gender", who.gender],
    [
      "Appears",
      [
        who.narrator && "as narrator, with ",
        appearance,
        first && [" · ", link({ view: "text", at: first.start }, "first\u00a0mention")],
      ],
    ],
    ["Community", [!state.colouring && badge(who.group), book.groups[who.community].label]],
  ];
  return [
    heading(who.name),
    el(
      "dl",
      {},
      facts.map(([term, value]) => [el("dt", {}, term), el("dd", {}, value)]),
    ),
    correctionForms(who),
    sections("character"),
    el("h3", {}, `Ties${rangeWords()}`),
    rows(partners, 8),
    book.places.length > 0 && [el("h3", {}, `Places${rangeWords()}`), rows(places, 6)],
  ];
}

function aboutTie(who, other) {
  const tie = ties.find(({ a, b }) => (a === who && b === other) || (a === other && b === who));
  const passages = (tie?.passages ?? []).filter(([, , chapter]) => inRange(chapter));
  const quote = ([start, end, chapter, weight]) => {
    const marks = (from, to) => mentionsIn(from, to).filter((each) => each.who === who || each.who === other);
    return passage(start, end, chapter, ` · weight\u00a0${number(weight)}`, marks);
  };
  const weight = within(tie?.weights ?? [], state);
  return [
    heading(swatch({ who }, who.name, ""), " and ", swatch({ who: other }, other.name, "second")),
    tie?.passages === null
      ? note(
          `Weight ${number(weight)}${rangeWords()}. The passages are too many for this page: llmnet show prints them.`,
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
      note(`Setting: ${place.setting}. Called: ${place.aliases.join(", ")}.`),
      sections("place"),
      el("h3", {}, `Who is here${rangeWords()}`),
      rows(
        tally(here, (each) => each.who).map(([thing, count]) => ({ to: { who: thing, place }, thing, count })),
        20,
      ),
    ];
  }
  const quote = ({ person, spot, chapter, ongoing }) => {
    const marks = () => [
      { start: person[0], end: person[1], who },
      { start: spot[0], end: spot[1] },
    ];
    return passage(
      Math.min(person[0], spot[0]),
      Math.max(person[1], spot[1]),
      chapter,
      ongoing ? "" : " · already happened",
      marks,
    );
  };
  const own = here.filter((each) => each.who === who);
  return [
    heading(swatch({ who }, who.name, ""), " in ", swatch({ place }, place.name, "second")),
    note(`${counted(own.length, "passage")}${rangeWords()}.`),
    growing(el("div"), own, quote, 15),
  ];
}

const swatch = (to, name, className) => el("mark", { className }, link({ ...nothing, ...to }, name));

/** A passage, filled out to whole sentences, with what is needed to cite it. */
export function passage(start, end, chapter, remark = "", findMarks = () => []) {
  const opening = book.sentences[d3.bisectRight(book.sentences, start) - 1] ?? start;
  const closing = Math.min(
    book.sentences[d3.bisectLeft(book.sentences, end)] ?? Number.POSITIVE_INFINITY,
    book.chapters[chapter - 1].end,
  );
  let from = Math.max(opening, start - CONTEXT);
  let to = Math.min(closing, end + CONTEXT, start + LONGEST);
  while (from > opening && from < start && slice(from - 1, from).trim()) from += 1;
  while (to < closing && to > Math.min(end, start + LONGEST - 40) && slice(to, to + 1).trim()) to -= 1;
  const highlight = (mark, words) => el("mark", { className: mark.who === state.who ? "" : "second" }, words);
  return el(
    "div",
    { className: "passage" },
    el(
      "blockquote",
      {},
      from > opening && "… ",
      marked(from, to, findMarks(from, to), highlight),
      to < closing && " …",
    ),
    el("p", {}, link({ view: "text", at: start }, chapterName(chapter)), ` · offsets\u00a0${start}–${end}${remark}`),
  );
}
