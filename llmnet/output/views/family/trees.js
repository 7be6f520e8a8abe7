// The Family tab: trees of descent, and the kin who have no place in them.
import { book, characterById } from "../../assets/book.js";
import { el, fill, growing, link, note } from "../../assets/parts.js";
import { nothing, state } from "../../assets/state.js";
import { addView } from "../../assets/views.js";
import { DOUBTFUL, relationsOf, sureness } from "./data.js";

const person = (id) => characterById.get(id);
const kin = () => book.views.family.relations.filter(({ category }) => category === "familial");

/** A name that leads to the evidence for its place in the tree: its relation `to` someone else. */
function named(id, to, role) {
  const relation = to && relationsOf(person(id), person(to)).find((each) => each.relation === role);
  const name = link({ ...nothing, who: person(id), other: relation ? person(to) : null }, person(id).name);
  name.dataset.id = id;
  const doubtful = relation?.confidence < DOUBTFUL;
  return [name, doubtful && el("abbr", { title: sureness(relation) }, "?")];
}

/** What a child's place under a person and their spouses does not say by itself. */
function parentage({ parents }, above) {
  const others = parents.filter((id) => id !== above.person);
  if (!parents.includes(above.person)) return "a sibling; parents not found";
  if (others.length) return `${others}` !== `${above.spouses}` && `with ${others.map((id) => person(id).name)}`;
  return above.spouses.length > 0 && `child of ${person(above.person).name}`;
}

function brood(branches, above) {
  const item = (branch) => {
    const sibling = branches.find((each) => relationsOf(person(branch.person), person(each.person)).length);
    const isChild = branch.parents.includes(above?.person);
    const box = el(
      "div",
      { className: "couple" },
      el(
        "p",
        {},
        isChild ? named(branch.person, above.person, "parent") : named(branch.person, sibling?.person, "sibling"),
      ),
      branch.spouses.map((id) => el("p", { className: "spouse" }, "= ", named(id, branch.person, "spouse"))),
      above && el("small", {}, parentage(branch, above)),
    );
    return el("li", {}, box, branch.children.length > 0 && brood(branch.children, branch));
  };
  return el("ul", {}, branches.map(item));
}

function wider(relation) {
  const [who, other] = [relation.source, relation.target].map(person);
  const words = `${who.name} is the ${relation.words[0]} of ${other.name}`;
  return el("li", {}, link({ ...nothing, who, other }, words), " ", el("small", {}, sureness(relation)));
}

function draw(section) {
  const { trees } = book.views.family;
  const others = kin().filter(({ relation }) => !["parent", "spouse", "sibling"].includes(relation));
  const tree = (tops) =>
    el(
      "div",
      { className: "tree", tabIndex: 0, role: "group", ariaLabel: `The family of ${person(tops[0].person).name}` },
      brood(tops),
    );
  fill(
    section,
    el("h2", {}, "Families"),
    note(
      "Drawn from the whole book. “=” marks a marriage, and “?” a tie that is less than 80% sure. Choose a name for the ",
      "passage behind it. Where the text is unclear a tie is left out, and siblings are not in order of age.",
    ),
    el("div", { className: "trees" }, trees.map(tree)),
    others.length > 0 && [el("h3", {}, "Wider kin"), growing(el("ul", { className: "wider" }), others, wider, 12)],
  );
}

function update(section) {
  for (const name of section.querySelectorAll("[data-id]")) {
    name.classList.toggle("chosen", [state.who?.id, state.other?.id].includes(name.dataset.id));
  }
}

addView({ id: "family", title: "Family", order: 60, when: () => kin().length > 0, draw, update });
