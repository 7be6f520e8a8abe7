// Correcting a whole character or place, from the side panel and the list of corrections.
import { book, cast, within } from "../../output/assets/book.js";
import { action, counted, el, note, number } from "../../output/assets/parts.js";
import { folded } from "../../output/assets/search.js";
import { rangeWords, state } from "../../output/assets/state.js";
import { live } from "../../output/assets/views.js";
import { chapterRange, choose, form, goesTo, labelled, textField } from "./dialogs.js";
import { correct } from "./session.js";

Object.assign(live, { correct: (change) => correct(change), choose });

const add = (section, data, label) => correct({ add: [[section, data]], label });
const handle = (thing) => thing.handle ?? thing.name;

/** What can be done alike to a character and to a place. `prefix` leads their sections of cast.yaml. */
function common(thing, all, prefix, same) {
  const rename = async () => {
    const field = textField({ value: thing.name, autofocus: true });
    const name = (await form(`Rename ${thing.name}`, "Rename", labelled("Name", field))) && field.value.trim();
    if (name && name !== thing.name)
      add(`${prefix}rename`, { [handle(thing)]: name }, `Renamed ${thing.name} to ${name}`);
  };
  const merge = async () => {
    const other = await choose({
      title: `${thing.name} is the same ${same} as…`,
      among: all.filter((each) => each !== thing),
    });
    if (other) add(`${prefix}merge`, [handle(other), handle(thing)], `Merged ${thing.name} with ${other.name}`);
  };
  const drop = () => add(`${prefix}drop`, handle(thing), `Dropped ${thing.name}`);
  return [action("Rename", rename), action("Merge", merge), action("Drop", drop)];
}

/** Where in the book a name is used, as a small bar chart. */
function sparkline(counts, range) {
  const most = d3.max(counts, ([, count]) => count);
  const svg = d3.create("svg").attr("class", "spark").attr("aria-hidden", true);
  svg.attr("viewBox", `0 0 ${book.chapters.length} 1`).attr("preserveAspectRatio", "none");
  for (const [chapter, count] of counts) {
    const height = 0.1 + 0.9 * Math.sqrt(count / most);
    const bar = svg
      .append("rect")
      .attr("x", chapter - 1)
      .attr("y", 1 - height)
      .attr("width", 0.85)
      .attr("height", height);
    bar.classed("inside", chapter >= range.from && chapter <= range.to);
  }
  return svg.node();
}

async function split(who) {
  const chapters = chapterRange(state.from, state.to);
  const aliases = Object.entries(who.uses).map(([name, counts]) => {
    const [box, spark, count] = [el("input", { type: "checkbox" }), el("span"), el("span", { className: "count" })];
    return {
      name,
      counts,
      box,
      spark,
      count,
      row: el("label", {}, box, el("span", { className: "name" }, name), spark, count),
    };
  });
  const ticked = () => aliases.filter(({ box }) => box.checked);
  const whole = () => !chapters.selector().chapters;
  const summary = note();
  const oninput = () => {
    const range = chapters.range();
    for (const { counts, spark, count } of aliases) {
      spark.replaceChildren(sparkline(counts, range));
      count.textContent = book.positions ? number(within(counts, range)) : "";
    }
    const uses = counted(
      d3.sum(ticked(), ({ counts }) => within(counts, range)),
      "use",
    );
    if (ticked().length)
      summary.textContent = book.positions ? `Give ${uses}, with their pronouns and speeches, to:` : "Give them to:";
    else if (whole()) summary.textContent = "Tick the names that are someone else’s, choose chapters, or both.";
    else summary.textContent = `Give all ${counted(within(who.chapters, range), book.unit)} in these chapters to:`;
  };
  oninput();
  const target = await choose({
    title: `Split ${who.name}`,
    among: cast.filter((each) => each !== who),
    fresh: true,
    above: el(
      "div",
      { oninput },
      el(
        "div",
        { className: "aliases" },
        aliases.map(({ row }) => row),
      ),
      book.chapters.length > 1 && el("p", { className: "chapters" }, "Only ", chapters.nodes),
      summary,
    ),
    ready: () => whole() && !ticked().length && "First tick a name, or choose chapters.",
  });
  if (!target) return;
  const names = ticked().map(({ name }) => name);
  const entry = {
    ...(names.length && { name: names.length > 1 ? names : names[0] }),
    from: who.handle,
    ...chapters.selector(),
    ...goesTo(target),
  };
  add("assign", entry, `Gave ${names.join(", ") || who.name}${rangeWords(chapters.range())} to ${target.name}`);
}

live.characterActions = (who) => {
  const [rename, merge, drop] = common(who, cast, "", "person");
  const onchange = ({ target }) => add("gender", { [who.handle]: target.value }, `Made ${who.name} ${target.value}`);
  const genders = ["female", "male", "unknown"].map((each) => new Option(each, each, false, each === who.gender));
  const gender = el("select", { className: "action", ariaLabel: "Gender", onchange }, genders);
  return el(
    "div",
    { className: "actions" },
    rename,
    merge,
    action("Split", () => split(who)),
    drop,
    gender,
  );
};

live.placeActions = (place) => el("div", { className: "actions" }, common(place, book.places, "places.", "place"));

async function describe() {
  const [name, words] = [textField({ autofocus: true }), textField({ placeholder: "the monster, the fiend" })];
  const chapters = chapterRange();
  const fields = [
    labelled("Name", name),
    labelled("What the book calls them, with commas between", words),
    el("p", { className: "chapters" }, "Only ", chapters.nodes),
  ];
  if (!(await form("Add a character", "Add", fields))) return;
  const called = words.value.split(",").map((each) => each.trim());
  const typed = name.value.trim();
  const who = cast.find((each) => folded(each.name) === folded(typed)) ?? { name: typed, fresh: true };
  add("assign", { name: called.filter(Boolean), ...chapters.selector(), ...goesTo(who) }, `Added ${who.name}`);
}

/** A drop in cast.yaml is taken out. One that the LLM made is overruled. */
function restore({ name, entries }) {
  const remove = entries.map((index) => book.entries[index]);
  correct({ remove, add: remove.length ? [] : [["rename", { [name]: name }]], label: `Restored ${name}` });
}

live.correctionActions = () => [
  book.positions &&
    el(
      "div",
      { className: "actions" },
      action("Add a character", describe),
      note("Someone known only by descriptions, or missed altogether."),
    ),
  book.dropped.length > 0 && [
    el("h3", {}, "Dropped"),
    el(
      "ul",
      { className: "entries" },
      book.dropped.map((each) =>
        el(
          "li",
          {},
          el("p", {}, each.name),
          action("Restore", () => restore(each)),
        ),
      ),
    ),
  ],
];

live.entryActions = (entry) => action("Remove", () => correct({ remove: [entry], label: `Removed ${entry.yaml}` }));
