// Lists what a class offers. Sneakpath chooses among the members.

import { Declarations, namesIn } from "./declarations.mjs";

/** @typedef {import("./declarations.mjs").Declaration} Declaration */

/**
 * @typedef {object} Member
 * @property {string} name
 * @property {"method" | "field" | "constructor" | "factory" | "expression"} role
 * @property {{type_name: string, is_optional: boolean}[]} parameters
 * @property {string} returns
 * @property {string} signature
 * @property {"object" | "class" | "module"} handle What holds it.
 * @property {boolean} [is_variadic]
 * @property {boolean} [is_async]
 */

/**
 * The object that holds the end of a path such as `clock.advance`, and the last name.
 * @param {any} start
 * @param {string} path
 * @returns {[any, string]}
 */
export function holderOf(start, path) {
  if (!path.includes(".") || path in Object(start)) return [start, path];
  const names = path.split(".");
  return [names.slice(0, -1).reduce((at, name) => at?.[name], start), names[names.length - 1]];
}

/**
 * Own and inherited properties, with no getter run.
 * @param {any} object
 */
export function propertiesOf(object) {
  /** @type {Map<string, PropertyDescriptor>} */
  const found = new Map();
  const ends = [null, undefined, Object.prototype, Function.prototype];
  for (let at = object; !ends.includes(at); at = Object.getPrototypeOf(at)) {
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(at))) {
      const isBuiltIn =
        typeof at === "function" &&
        !property.enumerable &&
        ["length", "name", "prototype"].includes(name) &&
        typeof property.value !== "function";
      if (!found.has(name) && !isBuiltIn && name !== "constructor") found.set(name, property);
    }
  }
  return found;
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {Declaration | undefined} declared
 * @param {Member["handle"]} handle
 * @returns {Member}
 */
function memberOf(name, value, declared, handle) {
  const member = {
    name,
    handle,
    returns: declared?.returns ?? "",
    parameters: [],
    signature: name,
  };
  if (typeof value !== "function") return { ...member, role: "field" };
  const unknown = { text: "_", type: "", isOptional: false };
  const parameters = declared?.parameters ?? Array.from({ length: value.length }, () => unknown);
  const signature = `${name}(${parameters.map(({ text }) => text).join(", ")})`;
  return {
    ...member,
    role: "method",
    signature,
    parameters: parameters.map((each) => ({ type_name: each.type, is_optional: each.isOptional })),
    is_variadic:
      !declared?.parameters || signature.includes("...") || /\barguments\b/.test(String(value)),
    is_async: value.constructor.name === "AsyncFunction",
  };
}

/** @param {any} object */
function classOf(object) {
  return object?.constructor === Object ? undefined : object?.constructor;
}

/**
 * Those that `listMembers` needs, for the same arguments.
 * @param {any} instance
 * @param {any} owner
 * @param {import("./program.mjs").Program} program
 * @param {string[]} paths
 */
export function declarationsFor(instance, owner, program, paths) {
  const object = instance ?? owner.prototype;
  const holders = [object, ...paths.map((path) => holderOf(object, path)[0])];
  return new Declarations([...program.sources.keys()], [owner, ...holders.map(classOf)]);
}

/**
 * @param {any} instance Unset if only an input can make one.
 * @param {any} owner
 * @param {import("./program.mjs").Program} program
 * @param {string[]} paths
 * @param {Declarations} declared
 */
export function listMembers(instance, owner, program, paths, declared) {
  const isWanted = (/** @type {string} */ name) => !name.startsWith("_") || paths.includes(name);
  const constructor = memberOf("new", owner, declared.of(owner, "constructor"), "class");
  /** @type {Map<string, Member>} */
  const members = new Map();

  const object = instance ?? owner.prototype;
  for (const [name, { value }] of propertiesOf(object)) {
    members.set(name, memberOf(name, value, declared.of(classOf(object), name), "object"));
  }
  // A new object may not have all its fields yet.
  for (const [, name] of String(owner).matchAll(/\bthis\.([\w$]+)\s*=(?!=)/g)) {
    if (!members.has(name))
      members.set(name, memberOf(name, null, declared.of(owner, name), "object"));
  }
  for (const [name, { value }] of propertiesOf(owner === Object ? null : owner)) {
    if (members.has(name)) continue;
    const member = memberOf(name, value, declared.of(owner, name), "class");
    const makesOne = member.returns
      ? namesIn(member.returns).includes(owner.name)
      : String(value).includes(`new ${owner.name}(`) || String(value).includes("new this(");
    members.set(
      name,
      member.role === "method" && makesOne ? { ...member, role: "factory" } : member,
    );
  }
  for (const path of paths.filter((path) => !members.has(path))) {
    const [holder, name] = holderOf(object, path);
    const property = propertiesOf(holder).get(name);
    const made = program.variable((other) => other === path);
    if (property) {
      members.set(
        path,
        memberOf(path, property.value, declared.of(classOf(holder), name), "object"),
      );
    } else if (typeof made === "function") {
      members.set(path, {
        ...memberOf(path, made, declared.of(undefined, path), "module"),
        role: "factory",
      });
    }
  }
  /** @type {Member[]} */
  const all = [
    { ...constructor, role: "constructor" },
    ...[...members.values()].filter(({ name }) => isWanted(name)),
  ];
  // What a package runs no longer says which of its parameters may be left out.
  for (const { parameters } of program.library ? all : [])
    for (const parameter of parameters) parameter.is_optional = true;
  return all;
}
