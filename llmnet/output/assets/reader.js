// The text, a page at a time, with each mention linked to its character and each speech beside its speaker.
import { book, mentionsIn, narration, slice, speeches, spots, startingIn } from "./book.js";
import { $, el, fill, link, marked, tint } from "./parts.js";
import { go, nothing, state } from "./state.js";
import { added, live } from "./views.js";

const pageStarts = book.pages.map(([start]) => start);
let shown = { page: null };

export function setUpReader() {
  const parts = d3.group(book.pages, ([, , chapter]) => chapter);
  const name = (page) => {
    const siblings = parts.get(page[2]);
    return book.chapters[page[2] - 1].heading + (siblings.length > 1 ? `, part ${siblings.indexOf(page) + 1}` : "");
  };
  fill(
    $("page-choice"),
    book.pages.map((page) => new Option(name(page))),
  );
  const turn = (page) => go({ at: pageStarts[page] });
  $("page-choice").onchange = () => turn($("page-choice").selectedIndex);
  $("previous").onclick = () => turn(shown.page - 1);
  $("next").onclick = $("onward").onclick = () => turn(shown.page + 1);
}

/** Words that lead to a character or a place. On a live page they ask, through `correct`, who is meant instead. */
function pointer({ who, place }, correct, ...words) {
  if (!correct) return who || place ? link({ ...nothing, who, place }, words) : el("span", {}, words);
  const onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    correct();
  };
  const onclick = () => getSelection().isCollapsed && correct();
  return el("a", { role: "button", tabIndex: 0, onclick, onkeydown }, words);
}

/** Who takes up the narration in a paragraph, and who speaks in it with what confidence. */
function voices(start, end, opensPage) {
  const told = narration.filter((each) => each.start < end && (opensPage ? each.end > start : each.start >= start));
  const narrator = (each) => pointer(each, live.narrator?.bind(null, each), `Narrated by ${each.who.name}`);
  const speaker = ([, lines]) => {
    const { who, kind, percent } = d3.least(lines, (line) => line.percent);
    const lead = { speech: "", letter: "Letter: ", tale: "Tale: " }[kind];
    const name = who ? [who.name, percent < 70 && "?", el("small", {}, ` ${percent}%`)] : "speaker unknown";
    return pointer({ who }, live.speaker?.bind(null, lines), lead, name);
  };
  const turns = d3.groups(startingIn(speeches, start, end), (line) => (live.speaker ? line.turn : line.who));
  const labels = [...told.map(narrator), ...turns.map(speaker)];
  return labels.length > 0 && el("div", { className: "voices" }, labels);
}

function paragraph(start, end) {
  const mention = (mark, words) => {
    const anchor = pointer(mark, live.mention?.bind(null, mark), words);
    const thing = mark.who ?? mark.place;
    anchor.title = thing?.name ?? "Nobody in the cast";
    anchor.className = mark.who ? "" : mark.place ? "spot" : "loose";
    if (thing) shown.links.push([anchor, thing]);
    return mark.who ? tint(anchor, mark.who.group) : anchor;
  };
  const missed = book.gaps.some(([from, to]) => from < end && to > start);
  const marks = [...(live.found?.(start, end) ?? []), ...startingIn(spots, start, end), ...mentionsIn(start, end)];
  return el("p", { className: missed ? "gap" : "", tabIndex: -1 }, marked(start, end, marks, mention));
}

function drawPage(page) {
  const [start, end] = book.pages[page];
  const cuts = [start, ...book.paragraphs.filter((offset) => offset > start && offset < end), end];
  shown = { page, cuts, links: [] };
  shown.paragraphs = d3.pairs(cuts, paragraph);
  const headed = !book.paragraphs.includes(start) && cuts[1] - start < 200;
  shown.paragraphs[0].classList.toggle("heading", headed);
  const withNotes = (element, index) => {
    const [from, to] = cuts.slice(index, index + 2);
    const heard = index >= headed && voices(from, to, index === Number(headed));
    return [added.notes.map((draw) => draw(from, to)), heard, element];
  };
  fill($("page"), shown.paragraphs.map(withNotes));
  $("page-choice").selectedIndex = page;
  $("previous").disabled = page === 0;
  $("next").disabled = $("onward").hidden = page === book.pages.length - 1;
}

const paragraphAt = (offset) => Math.min(Math.max(d3.bisectRight(shown.cuts, offset), 1), shown.paragraphs.length) - 1;

/** The text node and the position in it of an offset on this page. */
function pointAt(offset) {
  const index = paragraphAt(offset);
  const walker = document.createTreeWalker(shown.paragraphs[index], NodeFilter.SHOW_TEXT);
  let left = slice(shown.cuts[index], Math.max(Math.min(offset, shown.cuts[index + 1]), shown.cuts[index])).length;
  while (walker.nextNode() && left > walker.currentNode.length) left -= walker.currentNode.length;
  return [walker.currentNode, left];
}

function rangeOf(start, end) {
  const range = new Range();
  range.setStart(...pointAt(start));
  range.setEnd(...pointAt(end));
  return range;
}

/** The offset of a point on this page, such as either end of a selection. */
export function offsetOf(node, position) {
  const point = new Range();
  point.setStart(node, position);
  const index = shown.paragraphs.findLastIndex((each) => point.comparePoint(each, 0) <= 0);
  if (index < 0) return shown.cuts[0];
  point.setStart(shown.paragraphs[index], 0);
  return Math.min(shown.cuts[index] + Array.from(point.toString()).length, shown.cuts[index + 1]);
}

/** Scroll to a passage, so that the words that it was cited for lie between the tabs and any sheet at the foot. */
function reveal(cited, words) {
  const top = document.querySelector("#bar").offsetHeight;
  const sheet = getComputedStyle($("detail")).position === "fixed" ? $("detail").offsetHeight : 0;
  const room = innerHeight - sheet - top;
  const fromPassage = cited.getBoundingClientRect().top - Math.min(room / 5, 120);
  scrollBy(0, Math.max(fromPassage, words.getBoundingClientRect().bottom - room * 0.6) - top);
}

export const drawText = () => drawPage(Math.max(d3.bisectRight(pageStarts, state.at ?? 0) - 1, 0));

export function showText(_, arriving) {
  const [start, end] = book.pages[shown.page];
  if ((state.at ?? 0) < start || (state.at ?? 0) >= end) drawText();
  for (const [anchor, thing] of shown.links) {
    anchor.classList.toggle("chosen", thing === state.who);
    anchor.classList.toggle("second", thing === state.other || thing === state.place);
  }
  const target = `${state.at} ${state.passage}`;
  if (target === shown.target && !arriving) return;
  shown.target = target;
  $("page").querySelector(".here")?.classList.remove("here");
  CSS.highlights?.clear();
  if (!state.passage && !(state.at > shown.cuts[0])) return scrollTo(0, 0);
  const at = state.at ?? 0;
  const [from, to] = /^\d+-\d+$/.test(state.passage) ? state.passage.split("-").map(Number) : [at, at];
  const words = rangeOf(at, at + 1);
  const here = shown.paragraphs[paragraphAt(at)];
  here.classList.add("here");
  here.focus({ preventScroll: true });
  CSS.highlights?.set("cited", new Highlight(rangeOf(from, to)));
  reveal(from < to ? rangeOf(from, to) : words, words);
}
