// Relations on the ties and in the side panel.
import { book, cast, characterById, mentionsIn } from "../../assets/book.js";
import { el, growing, link, note } from "../../assets/parts.js";
import { passage } from "../../assets/passages.js";
import { nothing } from "../../assets/state.js";
import { addSection, addTieKind, addTieLabel } from "../../assets/views.js";
import { bothWays, DOUBTFUL, relationsOf, sureness } from "./data.js";
import { addButton, denyButton } from "./edits.js";
import { warmthOf } from "./warmth.js";

const doubt = ({ confidence }) => (confidence < DOUBTFUL ? "?" : "");

function ofCharacter({ who }) {
  const groups = d3.groups(relationsOf(who), ({ otherId }) => otherId);
  const closeFirst = d3.sort(groups, ([, [first]]) => first.category !== "familial" || first.basis === "inferred");
  const row = ([id, own]) => {
    const other = characterById.get(id);
    const words = own.map((relation) => relation.theirs + doubt(relation)).join(", ");
    const content = [el("span", { className: "name" }, other.name), el("span", { className: "role" }, words)];
    return el("li", {}, link({ ...nothing, who, other }, content));
  };
  const button = addButton(who);
  return (
    (groups.length > 0 || button) && [
      el("h3", {}, "Relations"),
      groups.length > 0 && growing(el("ul", { className: "rows relations" }), closeFirst, row, 8),
      button,
    ]
  );
}

function ofPair({ who, other }) {
  const marks = (from, to) => mentionsIn(from, to).filter((each) => each.who === who || each.who === other);
  const shown = (relation) =>
    el(
      "div",
      { className: "relation" },
      el("p", {}, el("strong", {}, `${who.name} is the ${relation.own} of ${other.name}`)),
      note(sureness(relation), relation.chapters.length > 0 && `; in ${chapterList(relation.chapters)}`),
      relation.passage && passage(...relation.passage, "", marks),
      denyButton(relation),
    );
  return [relationsOf(who, other).map(shown), addButton(who, other), warmthOf(who, other, marks)];
}

function chapterList(chapters) {
  if (chapters.length === 1) return `chapter ${chapters[0]}`;
  return `${chapters.length} chapters from ${chapters[0]} to ${chapters.at(-1)}`;
}

function tiesOf(category) {
  const own = book.views.family.relations.filter((relation) => relation.category === category);
  const pairs = new Set(own.flatMap(({ source, target }) => [`${source} ${target}`, `${target} ${source}`]));
  const rows = book.ties.filter(([a, b]) => pairs.has(`${cast[a].id} ${cast[b].id}`));
  return rows.length > 0 && rows;
}

addSection("character", ofCharacter);
addSection("tie", ofPair);
addTieLabel((who, other) => {
  const [first] = relationsOf(who, other);
  return first && bothWays(first) + doubt(first);
});
for (const [id, title, among] of [
  ["familial", "Family only", "relatives"],
  ["social", "Social only", "friends, lovers, enemies and the like"],
  ["professional", "Work only", "people who work together or for each other"],
]) {
  addTieKind({ id, title, counts: `the same as in the whole network, among ${among} alone`, rows: () => tiesOf(id) });
}
