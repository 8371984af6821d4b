// Shows what the address asks for. A part is drawn again only if its own choices have changed, so
// that the others keep their focus and what is unfolded.

import { currentAddress, followAddress, hrefWith } from "./address.mjs";
import { showMutant } from "./detail.mjs";
import { FILTERS, applyFilters } from "./filters.mjs";
import { showList } from "./list.mjs";
import { showMatrix } from "./matrix.mjs";
import { showSource } from "./source.mjs";

/** @import { View } from "./data.mjs" */

/** @type {{filters?: string, source?: string, view?: View}} */
const drawn = {};
const contents = [...document.querySelectorAll("nav a")].map((link) => ({
  link,
  chapter: link.getAttribute("href")?.slice(1),
}));

followAddress(() => {
  const address = currentAddress();
  const filters = JSON.stringify(FILTERS.map((name) => address[name]));
  const source = JSON.stringify([filters, address.source, address.line]);
  if (!drawn.view || filters !== drawn.filters) {
    drawn.view = applyFilters(address);
    showList(drawn.view);
    showMatrix(drawn.view);
  }
  if (source !== drawn.source) showSource(drawn.view, address);
  Object.assign(drawn, { filters, source });
  showMutant(drawn.view, address.mutant);
  for (const { link, chapter } of contents) {
    link.setAttribute("href", hrefWith({ chapter, mutant: "" }));
  }
});
