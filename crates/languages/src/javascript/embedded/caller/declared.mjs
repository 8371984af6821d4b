// What the sources declare. Sneakpath reads that from their text, since no type is left at run time.

/**
 * @typedef {any} Sort As in the protocol.
 * @typedef {any} Datum As in the protocol.
 *
 * @typedef {object} Parameter
 * @property {{name: string, sort: Sort, is_optional: boolean, hints: Sort[]}} input
 * @property {Traits} traits
 *
 * @typedef {object} Traits What a sort does not say. See `Traits` in Sneakpath's source.
 * @property {boolean} [is_guessed]
 * @property {Datum[]} [wrong_values]
 * @property {boolean} [is_rest]
 * @property {boolean} [has_maps]
 * @property {boolean} [has_bigints]
 * @property {boolean} [has_buffers]
 * @property {boolean} [has_async_callbacks]
 *
 * @typedef {object} Member
 * @property {string} name Empty for the call of a function that another has made.
 * @property {string} owner
 * @property {string} file
 * @property {"function" | "getter" | "setter"} role A field is a getter.
 * @property {Parameter[]} parameters
 * @property {Sort} returns
 * @property {boolean} [is_static]
 * @property {boolean} [is_private]
 * @property {boolean} [is_signature] Whether it has no body: an overload, or one in a `.d.ts`.
 * @property {string[]} [emits] The names of the events that it emits.
 * @property {{is_async: boolean}} [manner] The rest of it is for the printer.
 *
 * @typedef {object} Job
 * @property {string} root
 * @property {string} folder
 * @property {{file: string | null, library: string | null, name: string | null}[]} sources
 * @property {Member[]} members
 * @property {Record<string, string>} homes The file of each class and enum.
 * @property {string[]} abstract Those classes that only serve as bases.
 */

export class Declared {
  /** @type {Map<string, Member[]>} */
  #byName = new Map();

  /** @param {Member[]} members */
  constructor(members) {
    this.members = members;
    for (const member of members)
      this.#byName.set(member.name, [...(this.#byName.get(member.name) ?? []), member]);
  }

  /**
   * The ways to call a function: its overloads, or else its one declaration.
   * @param {Function} value
   * @param {string[]} names Those that it may be declared by.
   * @param {string[]} owners Likewise, with the likeliest first.
   * @param {string} file Where it is likeliest to be.
   * @returns {Member[]}
   */
  ofFunction(value, names, owners, file) {
    const named = [...new Set(names)].flatMap((name) => this.#byName.get(name) ?? []);
    const functions = named.filter(({ role, name }) => role === "function" && name);
    // The last is for a function that got to its place in some indirect way.
    const groups = owners.map((owner) => functions.filter((each) => each.owner === owner));
    const free = functions.filter((each) => each.name !== "constructor" && !each.is_signature);
    const found = [...groups, free].find((group) => group.length > 0);
    return found ? overloads(found, file) : [undeclared(value)];
  }

  /**
   * @param {string} owner
   * @param {string} name
   * @param {Member["role"]} role
   */
  ofProperty(owner, name, role) {
    const all = this.#byName.get(name)?.filter((it) => it.owner === owner && it.role === role);
    return all?.find((each) => each.is_signature) ?? all?.[0];
  }

  /**
   * What the objects of a class or a shape have.
   * @param {string} owner
   */
  ofObjects(owner) {
    const own = this.members.filter((each) => each.owner === owner && !each.is_static);
    return own.filter((each) => each.name !== "constructor");
  }

  /**
   * By its name, by a modifier or a tag, or since the `.d.ts` of its class leaves it out.
   * @param {string} owner
   * @param {string} name
   */
  isPrivate(owner, name) {
    const own = this.#byName.get(name)?.filter((each) => each.owner === owner) ?? [];
    if (/^[_#]/.test(name) || own.some((it) => it.is_private && it.role !== "setter")) return true;
    const isPublished = (/** @type {Member} */ it) => /\.d\.[cm]?ts$/.test(it.file);
    if (!owner || name === "constructor" || own.some(isPublished)) return false;
    return this.members.some((it) => it.owner === owner && !it.is_static && isPublished(it));
  }
}

/**
 * Of declarations that may be of several functions, those of the likeliest one.
 * @param {Member[]} members
 * @param {string} file
 */
export function overloads(members, file) {
  const stem = (/** @type {string} */ path) => path.replace(/(\.d)?\.\w+$/, "");
  const near = members.filter((each) => stem(each.file) === stem(file));
  const likely = (near.length > 0 ? near : members).filter((it) => it.name === members[0].name);
  const first = likely.find((each) => each.is_signature);
  if (!first) return [likely[0] ?? near[0]];
  return likely.filter((each) => each.is_signature && each.file === first.file);
}

/**
 * @param {string} name
 * @param {Sort} sort
 * @returns {Parameter}
 */
export function parameter(name, sort = "any") {
  return { input: { name, sort, is_optional: false, hints: [] }, traits: {} };
}

/**
 * @param {{length: number}} value
 * @returns {Member}
 */
export function undeclared({ length }) {
  const parameters = Array.from({ length }, (_, at) => parameter(at ? `value${at + 1}` : "value"));
  return { name: "", owner: "", file: "", role: "function", parameters, returns: "any" };
}

/**
 * Calls `each` for a sort and for all within it.
 * @param {Sort} sort
 * @param {(sort: Sort) => void} each
 */
export function visitSorts(sort, each) {
  if (typeof sort === "string") return;
  each(sort);
  const fields = sort.record?.map((/** @type {any} */ field) => field.sort);
  const only = sort.list ?? sort.set ?? sort.callback;
  for (const part of fields ?? sort.one_of ?? sort.tuple ?? sort.map ?? (only ? [only] : []))
    visitSorts(part, each);
}
