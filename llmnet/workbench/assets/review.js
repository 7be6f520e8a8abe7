// The review queue: one doubt at a time, the most at stake first, answered by one key.
import { book, cast, characterById } from "../../output/assets/book.js";
import { counted, el, fill, growing, link, note, number } from "../../output/assets/parts.js";
import { quoted } from "../../output/assets/passages.js";
import { nothing, state } from "../../output/assets/state.js";
import { addView } from "../../output/assets/views.js";
import { correct, isBusy, undo } from "./session.js";

const skipped = new Set();
const keyOf = ({ kind, names }) => JSON.stringify([kind, names]);
const nameOf = (name) => cast.find(({ handle }) => handle === name)?.name ?? "nobody";
let keys = {};

function passages(list, second) {
  const quote = (each) =>
    quoted({ ...each, who: null, marks: each.marks.map((mark) => ({ ...mark, who: second ? undefined : null })) });
  return growing(el("div"), list, quote, 4);
}

function column({ names, bearers, uses, evidence }, side) {
  const who = characterById.get(bearers[side]);
  const aliases = who?.aliases.filter((alias) => alias !== who.name).slice(0, 5);
  const now =
    who &&
    note("Now ", link({ ...nothing, who }, who.name), aliases.length > 0 && `, also called ${aliases.join(", ")}`, ".");
  const further = uses[side].filter(({ start }) => !evidence.some((each) => each.start === start));
  return el("div", {}, el("h3", {}, names[side]), now, passages(further, side));
}

function drawReview(section) {
  const waiting = book.doubts.filter((doubt) => !skipped.has(keyOf(doubt)));
  const [doubt] = waiting;
  const hadFocus = section.contains(document.activeElement);
  const key = (letter, label, act) => {
    keys[letter.toLowerCase()] = act;
    return el("button", { onclick: act, ariaKeyShortcuts: letter }, el("kbd", { ariaHidden: true }, letter), label);
  };
  const again = (act) => () => {
    act();
    drawReview(section);
  };
  keys = {};
  const back = book.undo && key("U", "Undo", undo);
  if (!doubt) {
    const words = book.doubts.length
      ? `You have skipped the ${counted(book.doubts.length, "doubt")} with most at stake.`
      : "No doubts are left.";
    const restart =
      book.doubts.length > 0 &&
      key(
        "R",
        "Review them again",
        again(() => skipped.clear()),
      );
    return fill(
      section,
      el("h2", {}, words),
      note("Not every mistake raises a doubt: read the aliases of the main characters too."),
      el("div", { className: "answers" }, restart, back),
    );
  }
  const [first, second] = doubt.names;
  const shared = doubt.kind === "shared";
  const people = (reply) => Array.from(new Set(doubt[reply].map(([, { to }]) => nameOf(to))));
  const [now, instead] = shared ? [people("yes"), people("no")] : [[], []];
  const alike = now.length === 1 && instead.length === 1;
  const question = !shared
    ? `Are “${first}” and “${second}” one person?`
    : `Is “${first}” here ${alike ? now[0] : "given to the right person each time"}?`;
  const readings = ({ marks }) =>
    marks.flatMap(({ start, end }) => {
      const [yes, no] = [doubt.yes, doubt.no].map((entries) => entries.find(([, { at }]) => at === `${start}-${end}`));
      return yes && no && !alike ? ` · now ${nameOf(yes[1].to)}, or else ${nameOf(no[1].to)}` : [];
    });
  const answer = (reply) => () =>
    correct({ add: doubt[reply], label: `Answered ${reply} to: ${question.slice(0, -1)}` });
  const verdict = { merged: "Taken for one person: ", apart: "Kept apart: ", shared: "A shared name: " }[doubt.kind];
  const heading = el("h2", { tabIndex: -1 }, question);
  fill(
    section,
    el(
      "p",
      { className: "note small" },
      `${number(book.doubtCount - book.doubts.length + waiting.length)} to review, those with most at stake first`,
    ),
    heading,
    note(
      `${verdict}${doubt.reason.replace(/\.$/, "")}. Chance of a mistake: ${doubt.percent}%. At stake: ${counted(doubt.weight, "use")}.`,
    ),
    el(
      "div",
      { className: "answers" },
      key("Y", "Yes", answer("yes")),
      key("N", alike ? `No, ${instead[0]}` : "No", answer("no")),
      key(
        "S",
        "Skip",
        again(() => skipped.add(keyOf(doubt))),
      ),
      back,
    ),
    passages(doubt.evidence.map((each) => ({ ...each, remark: readings(each).join("") }))),
    !shared && el("div", { className: "sides" }, column(doubt, 0), column(doubt, 1)),
  );
  if (hadFocus) heading.focus();
}

addView({ id: "review", title: "Review", order: 80, draw: drawReview });
addEventListener("keydown", (event) => {
  const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (state.view !== "review" || !plain || isBusy() || event.target.closest("input, select, dialog")) return;
  keys[event.key.toLowerCase()]?.();
});
