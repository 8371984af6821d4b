// The menus, the dialogs and the editor.

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

const notebook = new Notebook();
const menuButtons = document.querySelectorAll("[aria-haspopup]");
/** The note that the title dialog renames; none for a new one. @type {Note | undefined} */
let renamed;
let isTyping = false;

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return count === 1 ? "1 " + noun : count + " " + noun + "s";
}

/** @param {string} text */
function countWords(text) {
  return text.split(/\s+/).filter((word) => word.length > 0).length;
}

/** @param {Note} note */
function listItem(note) {
  const button = document.createElement("button");
  button.textContent = note.title;
  button.ariaCurrent = String(note.id === notebook.openId);
  button.onclick = () => {
    notebook.openId = note.id;
    commit();
    byId("text").focus();
  };
  const item = document.createElement("li");
  item.append(button);
  return item;
}

function render() {
  const note = notebook.current;
  const draft = note ? note.draft : "";
  const isChanged = note !== undefined && note.draft !== note.text;
  byId("total").textContent = counted(notebook.notes.length, "note");
  byId("list").replaceChildren(...notebook.sorted().map(listItem));
  byId("heading").textContent = note ? note.title : "Choose File, then New";
  byId("text").value = draft;
  byId("words").textContent = counted(countWords(draft), "word");
  byId("status").textContent = isChanged ? "Unsaved changes" : "No changes";
  for (const id of ["text", "rename", "delete"]) byId(id).disabled = !note;
  byId("save").disabled = !isChanged;
  byId("undo").disabled = notebook.history.length === 0;
  byId("clear").disabled = draft.length === 0;
  byId("next").disabled = notebook.notes.length < 2;
}

function commit() {
  isTyping = false;
  notebook.store();
  render();
}

/** Closes the other menus. @param {Element | null} chosen */
function showMenu(chosen) {
  for (const button of menuButtons) {
    button.ariaExpanded = String(button === chosen);
    button.nextElementSibling?.toggleAttribute("hidden", button !== chosen);
  }
}

/** @param {number} step */
function moveInMenu(step) {
  const items = [...document.querySelectorAll("[role=menu]:not([hidden]) :enabled")];
  const place = items.findIndex((item) => item === document.activeElement);
  const next = items.at(place < 0 && step < 0 ? -1 : (place + step) % items.length);
  if (next instanceof HTMLElement) next.focus();
}

/** @param {Note} [note] */
function askForTitle(note) {
  renamed = note;
  byId("title-heading").textContent = note ? "Rename note" : "New note";
  byId("title").value = note ? note.title : "";
  byId("problem").textContent = "";
  byId("title-dialog").showModal();
}

/** Makes a handler that acts on the open note. @param {(note: Note) => void} action */
function withNote(action) {
  return () => {
    if (notebook.current) action(notebook.current);
    commit();
  };
}

document.addEventListener("click", (event) => {
  const button = [...menuButtons].find((it) => it === event.target);
  showMenu(button && button.ariaExpanded !== "true" ? button : null);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") showMenu(null);
  if (event.key === "ArrowDown") moveInMenu(1);
  if (event.key === "ArrowUp") moveInMenu(-1);
});
for (const button of document.querySelectorAll(".cancel")) {
  button.addEventListener("click", () => button.closest("dialog")?.close());
}

byId("new").onclick = () => askForTitle();
byId("rename").onclick = withNote(askForTitle);
byId("title-form").onsubmit = (/** @type {Event} */ event) => {
  const title = byId("title").value.trim();
  const problem = notebook.problemWith(title, renamed);
  byId("problem").textContent = problem;
  if (problem !== "") event.preventDefault();
  else if (renamed) notebook.rename(renamed, title);
  else notebook.add(title);
  commit();
};

byId("save").onclick = withNote((note) => {
  note.text = note.draft;
  byId("clock").textContent = "Saved at " + new Date().toLocaleTimeString("en-GB");
});

byId("delete").onclick = withNote((note) => {
  if (notebook.settings.asksBeforeDeleting) {
    byId("question").textContent = "Delete “" + note.title + "”?";
    byId("delete-dialog").showModal();
  } else {
    notebook.remove(note);
  }
});
byId("delete-form").onsubmit = withNote((note) => notebook.remove(note));

// A run of typing is one step to undo.
byId("text").oninput = () => {
  const note = notebook.current;
  if (!note) return;
  if (isTyping) note.draft = byId("text").value;
  else notebook.write(note, byId("text").value);
  isTyping = true;
  render();
};
byId("clear").onclick = withNote((note) => notebook.write(note, ""));
byId("undo").onclick = () => {
  notebook.undo();
  commit();
};
byId("next").onclick = withNote(() => notebook.openNext());

byId("settings").onclick = () => {
  byId("asks").checked = notebook.settings.asksBeforeDeleting;
  byId("order").value = notebook.settings.order;
  byId("settings-dialog").showModal();
};
byId("settings-form").onsubmit = () => {
  notebook.settings = { asksBeforeDeleting: byId("asks").checked, order: byId("order").value };
  commit();
};

render();
