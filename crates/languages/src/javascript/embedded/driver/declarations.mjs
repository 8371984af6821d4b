// Looks up declared types. None is left at run time, so Sneakpath reads them from the source.

/**
 * @typedef {{text: string, type: string, isOptional: boolean}} Parameter
 * @typedef {{name: string, owner: string | null, parameters: Parameter[] | null, returns: string}} Declaration
 */

/**
 * Looks in the class, then in its bases. Without a class, it looks everywhere.
 * @param {Declaration[]} declared
 * @param {Function | undefined} owner
 * @param {string} name
 */
export function declarationOf(declared, owner, name) {
  const named = declared.filter((each) => each.name === name);
  for (let at = owner; at?.prototype; at = Object.getPrototypeOf(at)) {
    const className = at.name;
    const found = named.find((each) => each.owner === className);
    if (found) return found;
  }
  return owner ? undefined : named[0];
}

/**
 * The names in a type: `Set` and `Colour` in `Set<Colour>`.
 * @param {string} type
 * @returns {string[]}
 */
export function namesIn(type) {
  return type.replaceAll("[]", " Array").match(/[\p{ID_Continue}$]+/gu) ?? [];
}
