// The address holds all that the reader has chosen, as in `#mutants?status=survived&mutant=3fa2`.
// A control only changes the address, and the page follows that, so links, reload and Back agree.

/**
 * `chapter`, the filters, the `source` that is shown with its `line`, and the open `mutant`.
 * @typedef {Record<string, string | undefined>} Address
 */

/** @type {() => void} */
let showAddress = () => {};

/** @returns {Address} */
export function currentAddress() {
  const [chapter, ...query] = location.hash.slice(1).split("?");
  return { ...Object.fromEntries(new URLSearchParams(query.join("?"))), chapter };
}

/** @param {Address} address */
export function hrefOf({ chapter, ...choices }) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(choices)) if (value) query.set(name, value);
  return `#${chapter || "mutants"}${query.size ? "?" : ""}${query}`.replaceAll("%2F", "/");
}

/**
 * The current address with some changes. An empty value takes a choice away.
 * @param {Address} changes
 */
export function hrefWith(changes) {
  return hrefOf({ ...currentAddress(), ...changes });
}

/**
 * Adds an entry to the history.
 * @param {string} href
 * @param {string} cause What `lastCause` will tell of it.
 */
export function go(href, cause) {
  if (href !== location.hash) history.pushState({ cause }, "", href);
  showAddress();
}

/**
 * Changes the current entry.
 * @param {string} href
 * @param {string} [cause]
 */
export function amend(href, cause = lastCause()) {
  history.replaceState({ cause }, "", href);
  showAddress();
}

/** @returns {string | undefined} */
export function lastCause() {
  return history.state?.cause;
}

/**
 * With a modifier, the browser opens a link elsewhere.
 * @param {MouseEvent} event
 */
export function isPlainClick({ ctrlKey, metaKey, shiftKey, altKey }) {
  return !(ctrlKey || metaKey || shiftKey || altKey);
}

function revealChapter() {
  const chapter = document.getElementById(currentAddress().chapter ?? "");
  chapter?.scrollIntoView();
  const target = chapter?.querySelector("[aria-current] button") ?? chapter;
  if (target instanceof HTMLElement) target.focus({ preventScroll: target === chapter });
}

/** @param {() => void} show Called now, and whenever the address changes. */
export function followAddress(show) {
  showAddress = show;
  const arrive = () => {
    show();
    // In an entry that was seen before, the browser scrolls to where the reader was.
    if (history.state) return;
    history.replaceState({ cause: "arrival" }, "");
    revealChapter();
  };
  addEventListener("popstate", arrive);
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']");
    if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented) return;
    if (!isPlainClick(event)) return;
    event.preventDefault();
    go(link.hash, "link");
    revealChapter();
  });
  arrive();
}
