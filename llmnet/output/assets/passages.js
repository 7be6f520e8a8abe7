// Passages of the book, with what is needed to cite them.
import { book, chapterName, slice } from "./book.js";
import { el, fill, link, marked } from "./parts.js";
import { state } from "./state.js";

const CONTEXT = 160;
const LONGEST = 1400;

/** From a little before a span to a little after it, between words and within limits. */
function around({ start, end }, least, most) {
  let [from, to] = [Math.max(least, start - CONTEXT), Math.min(most, end + CONTEXT)];
  while (from > least && from < start && slice(from - 1, from).trim()) from += 1;
  while (to < most && to > end && slice(to, to + 1).trim()) to -= 1;
  return { start: from, end: to };
}

/** What to show of a long passage at first: where two people's marks come nearest, or else its opening. */
function gist(start, end, marks) {
  const meetings = d3.pairs(marks).filter(([a, b]) => a.who !== b.who);
  const nearest = d3.least(meetings, ([a, b]) => b.start - a.start) ?? [marks[0] ?? { start, end }];
  const [first, second] = nearest.map((mark) =>
    around({ start: mark.start, end: Math.min(mark.end, mark.start + 2 * CONTEXT) }, start, end),
  );
  return second?.start > first.end + CONTEXT
    ? [first, second]
    : [{ ...first, end: Math.max(first.end, second?.end ?? 0) }];
}

/** The text from `start` to `end`. Marks of anyone but `who` get the second colour, and the link leads to `at`. */
export function quoted({ start, end, chapter, remark = "", marks = [], at = marks[0]?.start, who = state.who }) {
  const highlight = (mark, words) => el("mark", { className: mark.who === who ? "" : "second" }, words);
  const parts = end - start > LONGEST ? gist(start, end, marks) : [{ start, end }];
  const words = el(
    "blockquote",
    {},
    parts[0].start > start && "… ",
    parts.map((part) => [marked(part.start, part.end, marks, highlight), part.end < end && " … "]),
  );
  const unfold = ({ target }) => {
    fill(words, marked(start, end, marks, highlight));
    source.focus({ preventScroll: true });
    target.remove();
  };
  const source = link({ view: "text", at: at ?? start, passage: `${start}-${end}` }, chapterName(chapter));
  return el(
    "div",
    { className: "passage" },
    words,
    end - start > LONGEST && el("button", { className: "more", onclick: unfold }, "Show the whole passage"),
    el("p", {}, source, ` · offsets\u00a0${start}–${end}${remark}`),
  );
}

/** A span, filled out towards whole sentences. `findMarks(from, to)` says what to highlight. */
export function passage(start, end, chapter, remark = "", findMarks = () => []) {
  const opening = book.sentences[d3.bisectRight(book.sentences, start) - 1] ?? start;
  const next = book.sentences[d3.bisectLeft(book.sentences, end)] ?? Number.POSITIVE_INFINITY;
  const wide = around({ start, end }, opening, Math.max(Math.min(next, book.chapters[chapter - 1].end), end));
  while (wide.end > end && !slice(wide.end - 1, wide.end).trim()) wide.end -= 1;
  return quoted({ ...wide, chapter, remark, marks: findMarks(wide.start, wide.end), at: start });
}
