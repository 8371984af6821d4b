// Gives a page another clock and other random numbers, so that what depends on them shows.

/** @param {number} shift In milliseconds. @param {number} seed */
globalThis.sneakpathWorld = (shift, seed) => {
  let stored = 0;
  try {
    // Else a page that is loaded again would draw the ids that it has stored already.
    stored = JSON.stringify(localStorage).length;
  } catch {
    // A sandboxed frame has no storage.
  }
  let state = seed * 7919 + stored * 104729;
  Math.random = () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
  if (shift === 0) return;

  const trueNow = Date.now;
  const now = () => trueNow() + shift;
  Date.now = now;
  globalThis.Date = new Proxy(Date, {
    construct: (own, args, target) =>
      Reflect.construct(own, args.length > 0 ? args : [now()], target),
    apply: (own) => new own(now()).toString(),
  });
  // With no argument, these read the clock themselves.
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const boundFormat = Object.getOwnPropertyDescriptor(formats, "format")?.get;
  formats.formatToParts = function (date) {
    return formatToParts.call(this, date ?? now());
  };
  Object.defineProperty(formats, "format", {
    get() {
      return (/** @type {unknown} */ date) => boundFormat?.call(this)(date ?? now());
    },
  });
};
