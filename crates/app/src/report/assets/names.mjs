// Short names that can still be told apart.

/**
 * For each name, the shortest of its endings that no other has.
 * @param {string[]} names
 * @param {(name: string) => string[]} endingsOf The shortest first.
 */
function shortened(names, endingsOf) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const ending of names.flatMap(endingsOf)) counts.set(ending, (counts.get(ending) ?? 0) + 1);
  return names.map((name) => endingsOf(name).find((it) => counts.get(it) === 1) ?? name);
}

/** @param {string} path */
function endingsOfPath(path) {
  return path.split("/").map((_, index, parts) => parts.slice(-index - 1).join("/"));
}

/**
 * With as many of their folders as it takes.
 * @param {string[]} paths
 */
export function shortPaths(paths) {
  return shortened(paths, endingsOfPath);
}

/**
 * Of `folder/file::test`, the file and its folders are kept only where it takes them.
 * @param {string[]} names
 */
export function shortTestNames(names) {
  return shortened(names, (name) => {
    const [file, ...parts] = name.split("::");
    const test = parts.join("::");
    return test ? [test, ...endingsOfPath(file).map((it) => `${it}::${test}`)] : [name];
  });
}

/**
 * Names differ most at their ends, so the middle goes.
 * @param {string} text
 * @param {number} letters
 */
export function elided(text, letters) {
  if (text.length <= letters) return text;
  const head = Math.floor((letters - 1) / 2);
  return `${text.slice(0, head)}…${text.slice(text.length - (letters - 1 - head))}`;
}

/**
 * Those that would then look alike are numbered by their places.
 * @param {string[]} texts
 * @param {number} letters
 */
export function elidedApart(texts, letters) {
  const labels = texts.map((text) => elided(text, letters));
  const seen = new Set();
  const repeated = new Set(labels.filter((label) => seen.has(label) || !seen.add(label)));
  return labels.map((label, index) => {
    const number = ` #${index + 1}`;
    return repeated.has(label) ? elided(texts[index], letters - number.length) + number : label;
  });
}
