// Looks up declared types. None is left at run time, so Sneakpath reads them from the source.

/**
 * @typedef {{text: string, type: string, isOptional: boolean}} Parameter
 * @typedef {{name: string, owner: string | null, parameters: Parameter[] | null, returns: string}} Declaration
 */

/** What the user's files and some classes declare. */
export class Declarations {
  /** @type {Declaration[]} */
  #inFiles = [];
  /** @type {Map<Function, Declaration[]>} */
  #inClasses = new Map();

  /**
   * @param {string[]} files
   * @param {(Function | undefined)[]} classes Their bases count too.
   */
  constructor(files, classes) {
    this.files = files;
    this.classes = [...new Set(classes.flatMap(withBases))];
  }

  /** For Sneakpath to read. A class's own text serves where it comes from a package. */
  sources() {
    const texts = this.classes.map((each) => ({ text: `(${each})` }));
    return [...this.files.map((file) => ({ file })), ...texts];
  }

  /** @param {Declaration[][]} answers One for each of the sources. */
  learn(answers) {
    const count = this.files.length;
    this.#inFiles = answers.slice(0, count).flat();
    this.#inClasses = new Map(this.classes.map((each, index) => [each, answers[count + index]]));
  }

  /**
   * Looks in the class, then in its bases. Without a class, it looks in all files.
   * @param {Function | undefined} owner
   * @param {string} name
   */
  of(owner, name) {
    const named = this.#inFiles.filter((each) => each.name === name);
    for (const at of withBases(owner)) {
      const found =
        named.find((each) => each.owner === at.name) ??
        this.#inClasses.get(at)?.find((each) => each.name === name && isOwn(each, at));
      if (found) return found;
    }
    return owner ? undefined : named[0];
  }
}

/** @param {Function | undefined} owner */
function withBases(owner) {
  const classes = [];
  for (let at = owner; at?.prototype; at = Object.getPrototypeOf(at)) classes.push(at);
  return classes;
}

/**
 * Whether something in the text of a class is a member, and no helper inside a method. A
 * constructor function has no other kind of member.
 * @param {Declaration} declaration
 * @param {Function} owner
 */
function isOwn(declaration, owner) {
  return declaration.owner !== null || !String(owner).startsWith("class");
}

/**
 * The names in a type: `Set` and `Colour` in `Set<Colour>`.
 * @param {string} type
 * @returns {string[]}
 */
export function namesIn(type) {
  return type.replaceAll("[]", " Array").match(/[\p{ID_Continue}$]+/gu) ?? [];
}
