// The relations that __init__.py stores in the page.
import { book } from "../../assets/book.js";

/** Someone's relations, or a pair's, each with what the other is to them (`theirs`) and what they are (`own`). */
export function relationsOf(who, other) {
  return book.views.family.relations.flatMap((relation) => {
    const ends = [relation.source, relation.target];
    const side = ends.indexOf(who.id);
    if (side < 0 || (other && ends[1 - side] !== other.id)) return [];
    return [{ ...relation, otherId: ends[1 - side], own: relation.words[side], theirs: relation.words[1 - side] }];
  });
}

/** A relation in words that read both ways, such as "sisters" or "father and daughter". */
export function bothWays({ words: [source, target] }) {
  if (source !== target) return `${source} and ${target}`;
  return source === "enemy" ? "enemies" : source.replace(/(-in-law)?$/, "s$1");
}

export const DOUBTFUL = 0.8;

export function sureness({ basis, confidence }) {
  if (basis === "correction") return "your correction";
  const source = { text: "", inferred: ", inferred from other relations", llm: ", by the LLM" }[basis];
  return `${Math.round(100 * confidence)}% sure${source}`;
}
