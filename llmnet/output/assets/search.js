// Finding characters and places by any name, whatever the case and accents.

const collator = new Intl.Collator("en", { sensitivity: "base" });
const LATIN = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe", "ss"];
const plainLetters = { ı: "i", þ: "th" };

/** Unicode does not decompose letters such as ø and ł, but sorts them with the plain ones. */
function plain(letter) {
  plainLetters[letter] ??= LATIN.find((latin) => collator.compare(latin, letter) === 0) ?? letter;
  return plainLetters[letter];
}

export const folded = (words) =>
  words
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[^\p{ASCII}]/gu, plain)
    .replace(/[\s._]+/g, " ")
    .trim();

/** How well a name fits: 4 if it is the query, 3 if it has its words, 2 if their beginnings, 1 if their letters. */
function fit(name, query) {
  if (name === query) return 4;
  const has = (before, after) => query.split(" ").every((word) => ` ${name} `.includes(before + word + after));
  return has(" ", " ") + has(" ", "") + has("", "");
}

function bestFit({ name, aliases = [] }, query) {
  return folded(name) === query ? 5 : d3.max([name, ...aliases], (each) => fit(folded(each), query));
}

/** Those of `things` with a name that holds every word of the query. The best fit comes first, then their own order. */
export function found(things, typed) {
  const query = folded(typed);
  if (!query) return things;
  const fitting = things.map((thing) => [thing, bestFit(thing, query)]).filter(([, score]) => score);
  return fitting.sort((a, b) => b[1] - a[1]).map(([thing]) => thing);
}
