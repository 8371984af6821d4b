// Reads a page as a user sees it. Running this file defines `globalThis.sneakpath`:
//
// - `gui()` gives `{ lines, widgets }`: the GUI state, and what can be acted on.
// - `find({ role, name, nth })` or `find({ css, nth })` gives `{ element, host, warning }` or
//   `{ missing }`. `host`, if there is one, has to be hovered over until `isRevealed(element)`.
// - `aim(element)` scrolls to it, and gives `{ x, y }` in the top window or `{ missing }`.
(() => {
  /**
   * @typedef {{ role: string, name: string, element: any, host?: Element, item?: number }} Entry
   * @typedef {{ role?: string, name?: string, css?: string, nth?: number }} Locator
   * @typedef {{ item?: number, row?: Element, host?: Element, isInert?: boolean,
   *   isPointed?: boolean, isNamed?: boolean, modal?: Element, reveals: string[] }} Context
   */
  // Taken now, since a page's own scripts may declare the same names.
  const { Map, Node, Set, URL, getComputedStyle, matchMedia } = globalThis;
  const MOST_LINES = 2000;
  const MOST_LETTERS = 200;

  const words = (/** @type {string} */ text) => text.split(" ");
  const pairs = (/** @type {string} */ text) => new Map(words(text).map((it) => pair(it)));
  const pair = (/** @type {string} */ text) => /** @type {[string, string]} */ (text.split(":"));
  const TAG_ROLES = pairs(
    "button:button summary:button textarea:textbox dialog:dialog img:img progress:progressbar " +
      "meter:meter h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading",
  );
  const INPUT_ROLES = pairs(
    "button:button submit:button reset:button image:button file:button checkbox:checkbox " +
      "radio:radio range:slider number:spinbutton search:searchbox",
  );
  /** Each of these may stand in for another of its group. */
  const LIKE_ROLES = [
    words("button link menuitem tab treeitem option clickable"),
    words("checkbox switch menuitemcheckbox"),
    words("radio menuitemradio"),
    words("textbox searchbox spinbutton slider combobox listbox"),
    words("text heading"),
  ];
  const [PRESSED, CHECKED, CHOSEN, FIELDS] = LIKE_ROLES;
  const WIDGETS = new Set([...PRESSED, ...CHECKED, ...CHOSEN, ...FIELDS]);
  const CONTAINERS = new Set(words("dialog alertdialog menu"));
  const ROLES = new Set([...WIDGETS, ...CONTAINERS, ...words("heading img progressbar meter")]);
  const UNSEEN = new Set(words("script style template noscript head datalist"));
  const FORM_TAGS = new Set(words("input select textarea"));
  const CONTROLS = "a[href], button, input, select, textarea";

  /** @param {string} text */
  function tidy(text) {
    return cut(text.replace(/\s+/g, " ").trim());
  }

  /** @param {string} text */
  function cut(text) {
    const kept = text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS)}…` : text;
    // Half a surrogate pair is no Unicode.
    return kept.replace(/\p{Surrogate}/gu, "\ufffd");
  }

  /** The children as they are drawn. @param {any} node @returns {Iterable<any>} */
  function childrenOf(node) {
    if (node.localName === "iframe") return node.contentDocument?.body?.childNodes ?? [];
    if (node.localName === "details" && !node.open) return node.querySelectorAll(":scope>summary");
    const assigned = node.localName === "slot" ? node.assignedNodes() : [];
    return assigned.length > 0 ? assigned : (node.shadowRoot ?? node).childNodes;
  }

  /** @param {any} element @returns {string | undefined} */
  function roleOf(element) {
    const given = words(element.getAttribute("role") ?? "").find((role) => ROLES.has(role));
    if (given) return given;
    const tag = element.localName;
    if (tag === "a") return element.hasAttribute("href") ? "link" : undefined;
    if (tag === "input") return INPUT_ROLES.get(element.type) ?? "textbox";
    if (tag === "select") return element.multiple || element.size > 1 ? "listbox" : "combobox";
    if (element.isContentEditable && !element.parentElement?.isContentEditable) return "textbox";
    return tag === "img" && !element.alt ? undefined : TAG_ROLES.get(tag);
  }

  /** @param {any} node @param {boolean} [skipsButtons] @returns {string} */
  function textIn(node, skipsButtons) {
    let text = "";
    for (const child of childrenOf(node)) {
      if (child.nodeType === Node.TEXT_NODE) text += child.data;
      const tag = child.localName;
      if (!tag || UNSEEN.has(tag) || FORM_TAGS.has(tag)) continue;
      if (child.ariaHidden === "true" || (skipsButtons && tag === "button")) continue;
      const { display, visibility } = getComputedStyle(child);
      if (display === "none" || (visibility !== "visible" && skipsButtons)) continue;
      const own = child.ariaLabel || child.alt || textIn(child, skipsButtons);
      text += display === "inline" && tag !== "br" ? own : ` ${own} `;
    }
    return text;
  }

  /** The main rules of the accessible name. @param {any} element @param {string} role */
  function nameOf(element, role) {
    const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
    const labels = ids.map((/** @type {string} */ id) => element.getRootNode().getElementById(id));
    const textOf = (/** @type {any[]} */ all) => all.map((it) => (it ? textIn(it) : "")).join(" ");
    const isInputButton = element.localName === "input" && role === "button";
    const sources = [
      () => textOf(labels),
      () => element.ariaLabel,
      () => textOf([...(element.labels ?? [])]),
      () => element.alt,
      () => isInputButton && (element.value || element.type),
      () => CONTAINERS.has(role) && textOf([element.querySelector("h1, h2, h3, h4, h5, h6")]),
      () => !CONTAINERS.has(role) && !FIELDS.includes(role) && textIn(element),
      () => element.getAttribute("title"),
      () => element.getAttribute("placeholder"),
    ];
    for (const source of sources) {
      const name = tidy(String(source() || ""));
      if (name) return name;
    }
    return "";
  }

  /** For a widget with no name. @param {Element} element @param {Element} [row] */
  function nameFromContext(element, row) {
    const own = element.getAttribute("name") || element.classList[0] || element.id;
    return tidy([own, row && tidy(textIn(row, true))].filter(Boolean).join(": "));
  }

  /** The selectors of rules such as `li:hover .delete { display: block }`. @param {any} root */
  function revealingSelectors(root) {
    /** @type {string[]} */
    const found = [];
    const read = (/** @type {any} */ holder) => {
      for (const rule of holder.cssRules ?? []) {
        if (rule.media && !matchMedia(rule.media.mediaText).matches) continue;
        if (!rule.selectorText) read(rule.styleSheet ?? rule);
        else if (rule.selectorText.includes(":hover")) {
          const { display, visibility, pointerEvents } = rule.style;
          const isOn = (/** @type {string} */ value) => value && value !== "none";
          if (!isOn(display) && !isOn(pointerEvents) && visibility !== "visible") continue;
          const selectors = /** @type {string[]} */ (rule.selectorText.split(/,(?![^(]*\))/));
          found.push(
            ...selectors.filter((it) => /:hover[ >]/.test(it) && !/\([^)]*:hover/.test(it)),
          );
        }
      }
    };
    for (const sheet of [...(root?.styleSheets ?? []), ...(root?.adoptedStyleSheets ?? [])]) {
      try {
        read(sheet);
      } catch {
        // A sheet from another origin cannot be read.
      }
    }
    return found;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  function isGone(element, { display, opacity, pointerEvents }) {
    // So dialogs fade out. A check box that is hidden so has a label in its place.
    const isFaded = opacity === "0" && pointerEvents === "none";
    return display === "none" || (isFaded && !FORM_TAGS.has(element.localName));
  }

  /** Whether what a rule shows on hover is there now. @param {Element} element */
  function isRevealed(element) {
    const isDrawn = element.checkVisibility({ visibilityProperty: true });
    return isDrawn && getComputedStyle(element).pointerEvents !== "none";
  }

  /** What to hover over to show the element. @param {Element} element @param {Context} context */
  function hostOf(element, { reveals }) {
    const selector = reveals.find((it) => element.matches(it.replaceAll(":hover", ":is(*)")));
    return (selector && element.parentElement?.closest(selector.split(":hover")[0] || "*")) || null;
  }

  /** @param {Document | ShadowRoot} root @returns {Element[]} */
  function modalsIn(root) {
    const inner = [...root.querySelectorAll("*")].flatMap((it) => it.shadowRoot ?? []);
    return [...root.querySelectorAll("dialog:modal"), ...inner.flatMap(modalsIn)];
  }

  /** The modal dialog on top, which is the only one that the pointer can hit. @param {any} page */
  function topModal(page) {
    const isHit = (/** @type {any} */ dialog) => {
      const { x, y, width, height } = dialog.getBoundingClientRect();
      const hits = dialog.getRootNode().elementsFromPoint(x + width / 2, y + height / 2);
      return hits.includes(dialog);
    };
    const all = modalsIn(page);
    return (all.length > 1 && all.findLast(isHit)) || all.pop();
  }

  /** Everything visible, in the order of the document. */
  function entries() {
    /** @type {Entry[]} */
    const found = [];
    /** @type {Entry | undefined} The text that is being gathered. */
    let run;
    const endRun = () => {
      if (run && (run.name = tidy(run.name))) found.push(run);
      run = undefined;
    };

    /** @param {any} parent @param {Context} context @param {boolean} isVisible */
    function visitChildren(parent, context, isVisible) {
      let items = 0;
      for (const node of childrenOf(parent)) {
        if (node.nodeType === Node.ELEMENT_NODE) {
          const isItem = node.matches("li, tr, [role=listitem], [role=row]");
          if (!isItem) visit(node, context);
          else if (visit(node, { ...context, item: items + 1, row: node })) items += 1;
        } else if (node.nodeType === Node.TEXT_NODE && isVisible && !context.isNamed) {
          if (context.isInert || context.host || !(run || node.data.trim())) continue;
          run ??= { role: "text", name: "", element: parent, item: context.item };
          run.name += node.data;
        }
      }
    }

    /** @param {any} element @param {Context} outer @returns {boolean} Whether it is drawn. */
    function visit(element, outer) {
      const tag = element.localName;
      if (UNSEEN.has(tag) || element.ariaHidden === "true") return false;
      const style = getComputedStyle(element);
      const host = hostOf(element, outer) ?? outer.host;
      if (isGone(element, style) && host === outer.host) return false;
      const isVisible = style.visibility === "visible" || Boolean(host);
      const isInert = element !== outer.modal && (outer.isInert || element.inert === true);
      const context = { ...outer, host, isInert, isPointed: style.cursor === "pointer" };
      // A form has its fields as properties, and a custom element has any that it likes.
      const control = tag === "label" ? element.control : undefined;
      // Around controls, a handler mostly serves those, unless it is an item's.
      const isItsOwn = () =>
        (element.onclick && element === outer.row) || !element.querySelector(CONTROLS);
      const isClickable =
        (element.onclick || (context.isPointed && !outer.isPointed)) &&
        !(outer.isNamed || control || tag === "body") &&
        isItsOwn();
      const role = roleOf(element) ?? (isClickable ? "clickable" : undefined);
      const isInline = ["inline", "contents"].includes(style.display) && tag !== "br";
      const endsRun = role || !isInline || tag === "iframe" || tag === "label";
      if (endsRun) endRun();
      const isWidget = role !== undefined && WIDGETS.has(role);
      if (role && isVisible && !isInert && (isWidget || !(outer.isNamed || host))) {
        const name = nameOf(element, role) || (isWidget ? nameFromContext(element, outer.row) : "");
        found.push({ role, name, element, host, item: context.item });
      }
      // Text that is a widget's name or value has its line already.
      if (role ? !CONTAINERS.has(role) : control?.checkVisibility()) context.isNamed = true;
      const root = element.shadowRoot ?? (tag === "iframe" && element.contentDocument);
      if (root) context.reveals = [...outer.reveals, ...revealingSelectors(root)];
      if (root && tag === "iframe" && !isInert) {
        context.modal = topModal(root);
        context.isInert = Boolean(context.modal);
      }
      if (!FORM_TAGS.has(tag)) visitChildren(element, context, isVisible);
      if (endsRun) endRun();
      return true;
    }

    const top = document.body ?? document.documentElement;
    const modal = topModal(document);
    if (top) visit(top, { modal, isInert: Boolean(modal), reveals: revealingSelectors(document) });
    endRun();
    return found;
  }

  /** @param {Entry} entry */
  function describe({ role, name, element }) {
    const isSelect = element.localName === "select";
    const labels = (/** @type {any} */ options) => [...options].map((it) => tidy(it.label));
    const typed = element.isContentEditable ? element.innerText.trim() : element.value;
    const value = isSelect ? labels(element.selectedOptions).join(", ") : typed;
    const hasValue = FIELDS.includes(role) || role === "progressbar" || role === "meter";
    const target = role === "link" ? element.href : element.type === "submit" && element.form;
    const url = target?.getAttribute ? target.getAttribute("action") : target;
    const base = element.baseURI;
    const buttons = element.form?.getRootNode().querySelectorAll("button, input") ?? [];
    const submits = (/** @type {any} */ it) =>
      /submit|image/.test(it.type) && it.form === element.form;
    const submit = [...buttons].find(submits);
    return {
      role,
      name,
      is_enabled: !element.matches(":disabled") && element.ariaDisabled !== "true",
      is_checked: element.checked === true || element.ariaChecked === "true",
      value: hasValue ? cut(String(value ?? element.ariaValueNow ?? "")) : "",
      options: isSelect ? labels(element.querySelectorAll("option:enabled")) : [],
      input_type: element.localName === "input" ? element.type : "",
      submits: submit && nameOf(submit, "button"),
      is_read_only: element.readOnly === true,
      leaves_origin: Boolean(url) && leavesOrigin(String(url.baseVal ?? url), base),
    };
  }

  /** @param {string} url @param {string} base */
  function leavesOrigin(url, base) {
    const whole = URL.canParse(url, base) ? new URL(url, base) : undefined;
    return whole?.protocol !== "javascript:" && whole?.origin !== location.origin;
  }

  function gui() {
    const here = location.pathname + location.search + location.hash;
    const lines = [`location ${JSON.stringify(cut(here))}`];
    if (document.title) lines.unshift(`title ${JSON.stringify(tidy(document.title))}`);
    const widgets = [];
    const counts = new Map();
    const all = entries();
    for (const entry of all.slice(0, MOST_LINES)) {
      const { role, name, element, item } = entry;
      const parts = [`${role} ${JSON.stringify(name)}`];
      const nth = (counts.get(parts[0]) ?? 0) + 1;
      counts.set(parts[0], nth);
      if (role !== "text") {
        const widget = describe(entry);
        const isOpen = element.localName === "summary" && element.parentElement?.open;
        if (widget.value) parts.push(`value ${JSON.stringify(widget.value)}`);
        if (widget.is_checked) parts.push("checked");
        if (element.ariaPressed === "true") parts.push("pressed");
        if (element.ariaSelected === "true") parts.push("selected");
        if (element.ariaExpanded === "true" || isOpen) parts.push("expanded");
        if (!widget.is_enabled) parts.push("disabled");
        if (WIDGETS.has(role)) widgets.push({ ...widget, nth, item });
      }
      if (item) parts.push(`item ${item}`);
      lines.push(parts.join(" "));
    }
    if (all.length > MOST_LINES) lines.push(`omitted "${all.length - MOST_LINES} more lines"`);
    return { lines, widgets };
  }

  /** @param {string} name */
  function bare(name) {
    return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || name;
  }

  /** Whether one name is the other with a last word added. @param {string} a @param {string} b */
  function isNear(a, b) {
    const [short, long] = [a, b]
      .map((name) => name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])
      .sort((x, y) => x.length - y.length);
    const isLonger = short.length > 0 && long.length === short.length + 1;
    return isLonger && !/\d/.test(long[short.length]) && short.every((it, at) => it === long[at]);
  }

  /**
   * @param {Locator} locator
   * @returns {{ element?: any, host?: Element, warning?: string, missing?: string }}
   */
  function find({ role = "", name = "", css, nth = 1 }) {
    const place = nth > 1 ? ` #${nth}` : "";
    const wanted = `${css === undefined ? role : "css"} ${JSON.stringify(css ?? name)}${place}`;
    const missing = { missing: `there is no ${wanted}` };
    const all = entries();
    if (css !== undefined) {
      try {
        document.querySelector(css);
      } catch {
        return { missing: "that is no CSS selector" };
      }
      const roots = new Set([document, ...all.map((it) => it.element.getRootNode())]);
      const matches = [...roots].flatMap((root) => [...root.querySelectorAll(css)]);
      const hostFor = (/** @type {Element} */ it) => all.find((one) => one.element === it)?.host;
      const shown = matches.filter((it) => it.checkVisibility() || hostFor(it))[nth - 1];
      return shown ? { element: shown, host: hostFor(shown) } : missing;
    }
    // A `*` in the name stands for any text, as where a name holds a date or an id.
    const pieces = name.split("*").map((it) => it.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
    const wild = new RegExp(`^${pieces.join(".*")}$`, "s");
    const ofRole = all.filter((it) => it.role === role);
    const same = ofRole.filter((it) => it.name === name);
    const exact = same.length > 0 ? same : ofRole.filter((it) => wild.test(it.name));
    if (exact.length > 0 || nth > 1) return exact[nth - 1] ?? missing;
    const like = LIKE_ROLES.find((group) => group.includes(role)) ?? [role];
    /** @type {((entry: Entry) => boolean)[]} */
    const fallbacks = [
      (it) => it.role === role && bare(it.name) === bare(name),
      (it) => like.includes(it.role) && bare(it.name) === bare(name),
      (it) => it.role === role && isNear(it.name, name),
    ];
    const near = fallbacks.map((test) => all.filter(test)).find((some) => some.length > 0);
    if (near?.length !== 1) return missing;
    const taken = `${near[0].role} ${JSON.stringify(near[0].name)}`;
    return { ...near[0], warning: `${missing.missing}, so ${taken} is taken for it` };
  }

  /**
   * A styled check box is often out of sight, and its label is what one clicks.
   * @param {any} element
   */
  function clickTargets(element) {
    return [element, ...(element.labels ?? [])];
  }

  /** @param {any} element @returns {{ x?: number, y?: number, missing?: string }} */
  function aim(element) {
    const stands = clickTargets(element);
    const holds = (/** @type {any} */ node) => {
      while (node && !stands.includes(node))
        node = node.assignedSlot ?? node.parentNode ?? node.host;
      return Boolean(node);
    };
    for (const block of ["nearest", "center"]) {
      for (const stand of stands) {
        stand.scrollIntoView({ block, inline: block, behavior: "instant" });
        for (const box of stand.getClientRects()) {
          for (const share of [0.5, 0.1, 0.9]) {
            let [x, y] = [box.left + box.width * share, box.top + box.height * share];
            if (!holds(stand.getRootNode().elementFromPoint(x, y))) continue;
            let frame = stand.ownerDocument.defaultView.frameElement;
            for (; frame; frame = frame.ownerDocument.defaultView.frameElement) {
              const { left, top } = frame.getBoundingClientRect();
              const { paddingLeft, paddingTop } = getComputedStyle(frame);
              x += left + frame.clientLeft + parseFloat(paddingLeft);
              y += top + frame.clientTop + parseFloat(paddingTop);
            }
            return { x, y };
          }
        }
      }
    }
    return { missing: "it is covered by something else, or has no size" };
  }

  Object.assign(globalThis, { sneakpath: { gui, find, isRevealed, clickTargets, aim } });
})();
