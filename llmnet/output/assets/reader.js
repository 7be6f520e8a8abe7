// The text, a page at a time, with each mention linked to its character and each speech under its speaker.
import { book, chapterName, mentionsIn, narration, speeches, startingIn } from "./book.js";
import { $, el, fill, link, marked, tint } from "./parts.js";
import { go, nothing, state } from "./state.js";
import { added } from "./views.js";

const pageStarts = book.pages.map(([start]) => start);
let shown = { page: null, at: null, links: [] };

export function setUpReader() {
  const parts = d3.group(book.pages, ([, , chapter]) => chapter);
  const name = (page) => {
    const siblings = parts.get(page[2]);
    return chapterName(page[2]) + (siblings.length > 1 ? `, part ${siblings.indexOf(page) + 1}` : "");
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

/** Who takes up the narration in a paragraph, and who speaks in it with what confidence. */
function voices(start, end) {
  const voice = ({ who, kind, percent }) => {
    const lead = { speech: "", letter: "Letter: ", tale: "Tale: " }[kind];
    return lead + (who ? `${who.name}${percent < 70 ? "?" : ""} ${percent}%` : "speaker unknown");
  };
  const bySpeaker = d3.groups(startingIn(speeches, start, end), (speech) => speech.who);
  const told = startingIn(narration, start, end).map(({ who }) => `Narrated by ${who.name}`);
  return [...told, ...bySpeaker.map(([, own]) => voice(d3.least(own, (speech) => speech.percent)))].join(" · ");
}

function paragraph(start, end, links) {
  const mention = ({ who }, words) => {
    const anchor = Object.assign(link({ ...nothing, who }, words), { title: who.name });
    links.push([anchor, who]);
    return tint(anchor, who.group);
  };
  const missed = book.gaps.some(([from, to]) => from < end && to > start);
  const words = marked(start, end, mentionsIn(start, end), mention);
  const element = el("p", { className: missed ? "gap" : "", tabIndex: -1 }, words);
  const heard = voices(start, end);
  if (heard) element.dataset.voices = heard;
  return element;
}

export function showText(_, arriving) {
  const page = Math.max(d3.bisectRight(pageStarts, state.at ?? 0) - 1, 0);
  const [start, end] = book.pages[page];
  const cuts = [start, ...book.paragraphs.filter((offset) => offset > start && offset < end), end];
  if (page !== shown.page) {
    shown = { page, at: null, links: [] };
    shown.paragraphs = d3.pairs(cuts, (from, to) => paragraph(from, to, shown.links));
    fill(
      $("page"),
      shown.paragraphs.map((each, index) => [added.notes.map((draw) => draw(cuts[index], cuts[index + 1])), each]),
    );
    shown.paragraphs[0]?.classList.toggle("heading", !book.paragraphs.includes(start) && cuts[1] - start < 200);
    $("page-choice").selectedIndex = page;
    $("previous").disabled = page === 0;
    $("next").disabled = $("onward").hidden = page === book.pages.length - 1;
  }
  for (const [anchor, who] of shown.links)
    anchor.className = who === state.who ? "chosen" : who === state.other ? "second" : "";
  if (state.at !== shown.at || arriving) {
    shown.at = state.at;
    $("page").querySelector(".here")?.classList.remove("here");
    const target = state.at > start && shown.paragraphs[d3.bisectRight(cuts, state.at) - 1];
    if (!target) return scrollTo(0, 0);
    target.classList.add("here");
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  }
}
