// Reads declared types from the source, in TypeScript or JSDoc, since none is left at run time.

/**
 * @typedef {{text: string, type: string, isOptional: boolean}} Parameter
 * @typedef {{parameters: Parameter[], returns: string}} Declaration
 */

const MODIFIERS =
  "(?:(?:export|default|function|public|protected|private|static|override|readonly|async|get)\\s+|\\*\\s*)*";

/**
 * The items of the list that starts after `from`, and where it ends.
 * @param {string} text
 * @param {number} from
 */
function listAt(text, from) {
  const items = [""];
  const tokens = /\/\/.*|\/\*[^]*?\*\/|(["'`])(?:\\.|(?!\1).)*\1|=>|[^]/gy;
  tokens.lastIndex = from;
  let depth = 0;
  for (let token; (token = tokens.exec(text)?.[0]) && !(token === ")" && depth <= 0); ) {
    if (token.length === 1)
      depth += Number("([{<".includes(token)) - Number(")]}>".includes(token));
    if (token === "," && depth === 0) items.push("");
    else if (!/^\/[/*]/.test(token)) items[items.length - 1] += token;
  }
  return { items: items.map((item) => item.trim()).filter(Boolean), end: tokens.lastIndex };
}

/**
 * @param {string} text
 * @param {string} comment
 * @returns {Parameter}
 */
function parameterOf(text, comment) {
  const [, name, mark, type] = text.match(/^(?:\w+\s+)*([\w$]+)\s*(\?)?\s*(?::([^=]*))?/) ?? [];
  const tags = [...comment.matchAll(/@param\s*\{(.*?)\}\s*(\[)?([\w$]+)/g)];
  const tag = tags.find((each) => each[3] === name);
  const isOptional = Boolean(mark || tag?.[2]) || /=(?!>)/.test(text) || text.startsWith("...");
  return { text, type: (type ?? tag?.[1] ?? "").trim(), isOptional };
}

/**
 * The first method, function or field of that name in the text.
 * @param {string} text
 * @param {string} name
 * @returns {Declaration | undefined}
 */
function declarationIn(text, name) {
  const start = `(?:^|[;{}]|/\\*\\*((?:(?!\\*/)[^])*)\\*/)\\s*${MODIFIERS}${name.replace(/[^\p{L}\p{N}_]/gu, "[$&]")}`;
  for (const match of text.matchAll(
    new RegExp(`${start}\\s*(?:=\\s*(?:async\\s*)?)?(?:<[^(]*>)?\\(`, "gm"),
  )) {
    const comment = match[1] ?? "";
    const { items, end } = listAt(text, match.index + match[0].length);
    const after = text.slice(end, end + 200).match(/^\s*(?::([^{;=]*))?(\{|=>)/);
    if (!after) continue; // A call, or the signature of an overload.
    const returns = after[1] ?? comment.match(/@returns?\s*\{(.*?)\}/)?.[1] ?? "";
    return { parameters: items.map((item) => parameterOf(item, comment)), returns: returns.trim() };
  }
  const field = text.match(new RegExp(`${start}[?!]?\\s*(?::([^=;\\n]+)|=\\s*([\\w$]+)\\.)`, "m"));
  return field ? { parameters: [], returns: (field[2] ?? field[3]).trim() } : undefined;
}

/**
 * Looks in the class, then in its bases. Without a class, it looks everywhere.
 * @param {string[]} texts
 * @param {Function | undefined} owner
 * @param {string} name
 */
export function declarationOf(texts, owner, name) {
  for (let at = owner; at?.prototype; at = Object.getPrototypeOf(at)) {
    const body = new RegExp(
      `\\bclass\\s+${at.name.replace(/\W/g, ".")}\\b[^\\n]*\\{[^]*?(?=^(?:export |abstract |default )*class |$(?![^]))`,
      "m",
    );
    const own = texts.map((text) => text.match(body)?.[0]).find(Boolean) ?? String(at);
    const found = declarationIn(own, name);
    if (found) return found;
  }
  return owner ? undefined : texts.map((text) => declarationIn(text, name)).find(Boolean);
}

/**
 * The names in a type: `Set` and `Colour` in `Set<Colour>`.
 * @param {string} type
 * @returns {string[]}
 */
export function namesIn(type) {
  return type.replaceAll("[]", " Array").match(/[\p{ID_Continue}$]+/gu) ?? [];
}
