// Correcting relations by pointing, under `llmnet open`.
import { book, cast, characterById } from "../../assets/book.js";
import { action } from "../../assets/parts.js";
import { live } from "../../assets/views.js";

const entry = (source, target, rest) => ["relations", { source: source.handle, target: target.handle, ...rest }];

async function chooseRelation(who, other) {
  const among = book.views.family.roles.flatMap(([role, mutual]) =>
    [
      [who, other],
      [other, who],
    ]
      .slice(0, mutual ? 1 : 2)
      .map(([source, target]) => ({ name: `${source.name} is the ${role} of ${target.name}`, source, target, role })),
  );
  const chosen = await live.choose({ title: "What are they to each other?", among, fresh: false });
  if (chosen) {
    await live.correct({ add: [entry(chosen.source, chosen.target, { relation: chosen.role })], label: chosen.name });
  }
}

export const addButton = (who, other) =>
  action(other ? "Set their relation" : "Add a relation", async () => {
    const among = cast.filter((each) => each !== who);
    const second = other ?? (await live.choose({ title: `Who is related to ${who.name}?`, among, fresh: false }));
    if (second) await chooseRelation(who, second);
  });

export function denyButton({ source, target, relation }) {
  const [one, other] = [source, target].map((id) => characterById.get(id));
  const label = `${one.name} is not the ${relation} of ${other.name}`;
  return action("This is wrong", () => live.correct({ add: [entry(one, other, { not: relation })], label }));
}

export const WARMTHS = ["hostile", "cool", "neutral", "warm", "loving"];

export const warmthButton = (source, target, chapter) =>
  action("Change", async () => {
    const among = [
      ...WARMTHS.map((name, at) => ({ name, warmth: String(at - 2) })),
      { name: "not shown", warmth: "none" },
    ];
    const title = `${source.name} towards ${target.name} in chapter ${chapter}`;
    const chosen = await live.choose({ title, among, fresh: false });
    if (!chosen) return;
    const data = { source: source.handle, target: target.handle, chapters: String(chapter), warmth: chosen.warmth };
    await live.correct({ add: [["attitudes", data]], label: `${title}: ${chosen.name}` });
  });
