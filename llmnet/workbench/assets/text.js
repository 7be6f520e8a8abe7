// Correcting by pointing at the text: who or where a mention is, who speaks, and who narrates.
import { book, cast, chapterAt, mentionsIn, slice, speeches, spots, startingIn } from "../../output/assets/book.js";
import { $, action, chapterMenu, el, fill, link, marked } from "../../output/assets/parts.js";
import { offsetOf } from "../../output/assets/reader.js";
import { nothing } from "../../output/assets/state.js";
import { live } from "../../output/assets/views.js";
import { chapterRange, choose, goesTo, options } from "./dialogs.js";
import { correct } from "./session.js";

const NEARBY = 4000;
const NOBODY = { name: "Nobody", handle: null };
const wordsOf = ({ start, end }) => slice(start, end).replace(/[_*]/g, "").replace(/\s+/g, " ");
const brief = (words) => words.replace(/^(.{40}\S*) .+/u, "$1…");
const spanOf = ({ start, end }) => `${start}-${end}`;

/** All of `things`, with those that are marked nearest to an offset first. */
function nearestFirst(things, marks, key, at) {
  const near = d3.sort(startingIn(marks, at - NEARBY, at + NEARBY), ({ start }) => Math.abs(start - at));
  return Array.from(new Set([...near.map((mark) => mark[key]), ...things]));
}
const castNear = (at) => nearestFirst(cast, mentionsIn(at - NEARBY, at + NEARBY), "who", at);

/** The words in question among their neighbours, and a link to whoever has them now. */
function context({ start, end, who, place }) {
  const opening = book.paragraphs[d3.bisectRight(book.paragraphs, start) - 1] ?? 0;
  const stop = Math.min(end, start + 160);
  const [from, to] = [Math.max(start - 70, opening), stop + 70];
  const words = marked(from, to, [{ start, end }], (_, piece) => el("mark", {}, piece));
  if (typeof words[0] === "string" && from > opening) words[0] = words[0].replace(/^\S*/, "…");
  if (typeof words.at(-1) === "string") words.push(words.pop().replace(/\s*\S*$/, ""));
  const thing = who ?? place;
  const about = thing && link({ ...nothing, who, place }, thing.name);
  about?.addEventListener("click", () => about.closest("dialog").close());
  return [el("blockquote", {}, words, "…"), thing && el("p", { className: "note" }, "Now given to ", about, ".")];
}

const foundIn = (start, end) => {
  const index = d3.bisector(([offset]) => offset).left;
  const rows = book.found.slice(index(book.found, start), index(book.found, end));
  return rows.map(([start, end, pronoun]) => ({ start, end, pronoun }));
};
live.found = foundIn;

async function askWho(mark) {
  const words = wordsOf(mark);
  const chapter = chapterAt(mark.start);
  const chapters = chapterRange(chapter, chapter);
  const every = { name: words, ...(mark.who && { from: mark.who.handle }) };
  const whose = mark.who ? ` of ${mark.who.name}’s` : "";
  const pronoun = foundIn(mark.start, mark.start + 1).some(({ end, pronoun }) => pronoun && end === mark.end);
  const wider = [
    [[`Every one${whose} `, chapters.nodes], () => ({ ...every, ...chapters.selector() })],
    ...(mark.who ? [[`Every one${whose} in the book`, every]] : []),
    ["Every one in the book, whoever has it now", { name: words }],
  ];
  const scope = options("Which", [["Only this one", { at: spanOf(mark) }], ...(pronoun ? [] : wider)]);
  const who = await choose({
    title: `Who is “${brief(words)}”?`,
    among: castNear(mark.start),
    current: mark.who,
    fresh: true,
    last: [NOBODY],
    above: [context(mark), scope.nodes],
  });
  if (who && who !== mark.who)
    correct({
      add: [["assign", { ...scope.chosen(), ...goesTo(who) }]],
      label: `Gave “${brief(words)}” to ${who.name}`,
    });
}

async function askWhere(mark) {
  const words = brief(wordsOf(mark));
  const place = await choose({
    title: `Which place is “${words}”?`,
    among: nearestFirst(book.places, spots, "place", mark.start),
    current: mark.place,
    fresh: true,
    last: [{ name: "Not a place", handle: null }],
    above: context(mark),
  });
  if (!place || place === mark.place) return;
  const to = "handle" in place ? place.handle : place.name;
  correct({ add: [["places.assign", { at: spanOf(mark), to }]], label: `Gave “${words}” to ${place.name}` });
}

live.mention = (mark) => (mark.place ? askWhere(mark) : askWho(mark));

/** Some lines of speech. `exactly` keeps the correction to them, where it would take in their whole turn. */
live.speaker = async (lines, exactly = false) => {
  const [{ start, who, turn }, { end, kind }] = [lines[0], lines.at(-1)];
  const ofTurn = speeches.filter((line) => line.turn === turn);
  // A turn may begin as speech and go on as a tale, and an entry selects only one of the two.
  const whole = [
    `The whole ${kind}`,
    d3.groups(ofTurn, (line) => line.kind).map(([, [first]]) => ({ at: first.start })),
  ];
  const part = [exactly ? "Only the selected lines" : "Only this paragraph", { within: spanOf({ start, end }) }];
  const longer = ofTurn.length > lines.length;
  const chapters = chapterRange(chapterAt(start), chapterAt(start));
  const all = who && [
    [`All that ${who.name} says `, chapters.nodes],
    () => ({ from: who.handle, ...chapters.selector() }),
  ];
  const scope = options("How much", exactly ? [part] : [whole, longer && part, all].filter(Boolean));
  const speaker = await choose({
    title: { speech: "Who says this?", letter: "Who writes this letter?", tale: "Who tells this tale?" }[kind],
    among: castNear(start),
    current: who,
    fresh: true,
    last: [NOBODY],
    above: [context({ start, end, who }), scope.nodes],
  });
  if (!speaker) return;
  const what = scope.chosen().from ? `the speeches of ${who.name}` : `the ${kind} “${brief(wordsOf(lines[0]))}”`;
  const label = `Gave ${what} to ${speaker.name}`;
  correct({ add: [scope.chosen()].flat().map((selector) => ["speaker", { ...selector, ...goesTo(speaker) }]), label });
};

live.narrator = async (span) => {
  const here = chapterAt(span.start);
  const last = chapterMenu(el("select", { ariaLabel: "Up to the end of" }), here);
  for (const option of last.options) option.disabled = option.index + 1 < here;
  const chapters = chapterRange(here, here);
  const [first, final] = [here, chapterAt(span.end - 1)].map((number) => book.chapters[number - 1].name);
  const scope = options("How much", [
    [
      span.who
        ? `This stretch, ${first === final ? `in ${first}` : `from ${first} to ${final}`}`
        : "The selected words",
      { within: spanOf(span) },
    ],
    [["From its start to the end of ", last], () => ({ within: `${span.start}-${book.chapters[last.value - 1].end}` })],
    [["Whole chapters ", chapters.nodes], () => ({ chapters: `1-${book.chapters.length}`, ...chapters.selector() })],
  ]);
  const who = await choose({
    title: "Who narrates this?",
    among: cast,
    current: span.who,
    fresh: true,
    above: [context(span), scope.nodes],
  });
  if (who)
    correct({ add: [["narrator", { ...scope.chosen(), ...goesTo(who) }]], label: `Made ${who.name} the narrator` });
};

/** The selected part of the page, filled out to whole words. */
function selectedSpan() {
  const selection = getSelection();
  const range = !selection.isCollapsed && selection.getRangeAt(0);
  if (!range || !$("page").contains(range.startContainer)) return null;
  let [start, end] = [offsetOf(range.startContainer, range.startOffset), offsetOf(range.endContainer, range.endOffset)];
  const isLetter = (at) => /[\p{L}\p{N}\p{M}]/u.test(slice(at, at + 1));
  while (start < end && !isLetter(start)) start += 1;
  while (start < end && !isLetter(end - 1)) end -= 1;
  if (start === end) return null;
  while (start > 0 && isLetter(start - 1)) start -= 1;
  while (isLetter(end)) end += 1;
  return { start, end };
}

const offer = el("div", { id: "selection", role: "toolbar", ariaLabel: "Correct the selected words" });
offer.onmousedown = (event) => event.preventDefault();
$("text").append(offer);
document.addEventListener("selectionchange", () => {
  const span = book.positions && selectedSpan();
  if (!span) return fill(offer);
  const same = (marks) => marks.find(({ start, end }) => start === span.start && end === span.end) ?? span;
  const lines = speeches.filter(({ start, end }) => start < span.end && end > span.start);
  const button = (label, act) =>
    action(label, () => {
      getSelection().empty();
      act();
    });
  fill(
    offer,
    span.end - span.start <= 80 && [
      button("Who is this?", () => askWho(same(mentionsIn(span.start, span.end)))),
      button("Which place?", () => askWhere(same(spots))),
    ],
    lines.length > 0 &&
      button("Who says this?", () =>
        live.speaker(
          lines,
          lines.some(({ turn }) => turn !== lines[0].turn),
        ),
      ),
    button("Who narrates?", () => live.narrator(span)),
  );
});
if (book.positions)
  $("page").before(el("p", { className: "note hint" }, "Select a name, a speaker or any words to correct them."));
