// Who appears in which chapter, and who is where.
import { book, cast, castIn, chapterName, mentionsIn, placements } from "./book.js";
import { $, badge, counted, el, fill, growing, link, note, number } from "./parts.js";
import { go, inRange, nothing, state } from "./state.js";

const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** Rows by chapters, shaded by count. A row has a `name`, a `label`, its `counts` by chapter and `open(chapter)`. */
function grid(rows, unit, step) {
  const chapters = d3.range(state.from, state.to + 1);
  const most = d3.max(rows, ({ counts }) => d3.max(chapters, (chapter) => counts.get(chapter)));
  const apart = Math.ceil((chapters.length * 36) / document.querySelector("main").clientWidth);
  const short = (chapter) => {
    const inVolume = /(\d+), ch\. (\d+)$/.exec(chapterName(chapter));
    if (inVolume) return inVolume.slice(1).join(".");
    const [, kind, numeral] = /^(\p{L}+) (\d+|[IVXLC]+)$/u.exec(chapterName(chapter)) ?? [];
    return kind ? (/^chapter$/i.test(kind) ? "" : kind[0]) + numeral : `${chapter}`;
  };
  const shade = (cell, count) => {
    cell.style.setProperty("--share", `${14 + 86 * Math.sqrt(count / most)}%`);
    return cell;
  };
  const cell = ({ name, counts, open }, chapter) => {
    if (!counts.has(chapter)) return el("td");
    const title = `${name}, ${chapterName(chapter)}: ${counted(counts.get(chapter), unit)}`;
    return shade(
      el("td", { title, ariaLabel: title, tabIndex: -1, className: "shaded", onclick: () => open(chapter) }),
      counts.get(chapter),
    );
  };
  const line = (row) =>
    el(
      "tr",
      {},
      el("th", { scope: "row", title: row.name }, row.label),
      chapters.map((chapter) => cell(row, chapter)),
    );
  const [body, more] = growing(el("tbody", { onkeydown: walk }), rows, line, step);
  const top = chapters.map((chapter) =>
    el(
      "th",
      { scope: "col", ariaLabel: chapterName(chapter), title: chapterName(chapter) },
      (chapter - state.from) % apart === 0 && short(chapter),
    ),
  );
  const table = el("table", { className: "grid" }, el("thead", {}, el("tr", {}, el("th", {}, "Chapter"), top)), body);
  const samples = new Set([1, Math.ceil(most / 4), most]);
  const key = Array.from(samples, (count) => [shade(el("span", { className: "shaded" }), count), number(count)]);
  return [
    el("div", { className: "scroll" }, table),
    el("p", { className: "note key" }, `${unit}s in a chapter`, key),
    more,
  ];
}

/** The arrow keys move between names and shaded cells, and Enter opens a cell. */
function walk(event) {
  const here = event.target.closest("td, th");
  if (event.key === "Enter" && here === event.target) here.click();
  if (!(event.key in STEPS)) return;
  event.preventDefault();
  const [down, across] = STEPS[event.key];
  let next = here;
  do next = event.currentTarget.rows[next.parentNode.sectionRowIndex + down]?.cells[next.cellIndex + across];
  while (next?.matches("td:not(.shaded)"));
  (next?.querySelector("a") ?? next)?.focus();
}

export function showChapters() {
  const present = castIn(state).filter(({ count }) => count);
  const row = (who) => ({
    name: who.name,
    label: link({ ...nothing, who }, badge(who.group), who.name),
    counts: new Map(who.chapters),
    open(chapter) {
      const { start, end } = book.chapters[chapter - 1];
      go({
        ...nothing,
        who,
        view: "text",
        at: mentionsIn(start, end).find((each) => each.who === who)?.start ?? start,
      });
    },
  });
  fill(
    $("presence"),
    present.length
      ? grid(
          present.map(({ who }) => row(who)),
          book.unit,
          book.main,
        )
      : note("Nobody appears here."),
  );
}

const byNumber = (items, key) => d3.groups(items, key).sort((a, b) => b[1].length - a[1].length);
const placeLink = (place, who = null) =>
  link({ ...nothing, place, who }, place.name, place.setting !== "unknown" && el("small", {}, ` ${place.setting}`));

export function showPlaces() {
  if (!$("whereabouts")) return;
  const stays = placements.filter(({ chapter }) => inRange(chapter));
  const entry = ([place, here]) => {
    const people = byNumber(here, ({ who }) => who);
    const person = ([who, own]) =>
      link({ ...nothing, who, place }, who.name, el("small", {}, ` ${number(own.length)}`));
    const others = people.length > 6 && link({ ...nothing, place }, el("small", {}, `and ${people.length - 6} more`));
    return el("div", { className: "place" }, placeLink(place), el("span", {}, people.slice(0, 6).map(person), others));
  };
  fill(
    $("whereabouts"),
    growing(
      el("div"),
      byNumber(stays, ({ place }) => place),
      entry,
      10,
    ),
  );

  const staysOf = d3.group(stays, ({ who }) => who);
  const travellers = cast.filter((who) => staysOf.has(who));
  const chosen = $("traveller").value;
  fill(
    $("traveller"),
    travellers.map(({ name, id }) => new Option(name, id, false, id === chosen)),
  );
  $("traveller").onchange = () => {
    const who = travellers[$("traveller").selectedIndex];
    const ongoing = (staysOf.get(who) ?? []).filter((stay) => stay.ongoing);
    const row = ([place, here]) => ({
      name: place.name,
      label: placeLink(place, who),
      counts: d3.rollup(
        here,
        (group) => group.length,
        ({ chapter }) => chapter,
      ),
      open: (chapter) =>
        go({ ...nothing, who, place, view: "text", at: here.find((each) => each.chapter === chapter).person[0] }),
    });
    const rows = byNumber(ongoing, ({ place }) => place).map(row);
    fill(
      $("itinerary"),
      rows.length ? grid(rows, "passage", 12) : note(who ? "Only in places of the past." : "Nobody is placed here."),
    );
  };
  $("traveller").onchange();
}
