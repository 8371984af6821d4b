// The notes and the settings, kept in the browser's storage.

/** @typedef {{ id: number, title: string, text: string, draft: string }} Note */

const STORAGE_KEY = "notes";
const MAX_TITLE_LENGTH = 24;
const MAX_UNDO_STEPS = 20;

// eslint-disable-next-line no-unused-vars -- editor.js uses it.
class Notebook {
  /** @type {Note[]} */
  notes = [];
  /** @type {{ notes: Note[], openId: number }[]} */
  history = [];
  settings = { asksBeforeDeleting: true, order: "Age" };
  openId = 0;
  lastId = 0;

  constructor() {
    const stored = localStorage.getItem(STORAGE_KEY);
    if (stored !== null) Object.assign(this, JSON.parse(stored));
    for (const note of this.notes) note.draft = note.text;
  }

  store() {
    const notes = this.notes.map(({ id, title, text }) => ({ id, title, text }));
    const { settings, openId, lastId } = this;
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ notes, settings, openId, lastId }));
  }

  get current() {
    return this.notes.find((note) => note.id === this.openId);
  }

  sorted() {
    const byTitle = this.settings.order === "Title";
    return this.notes.toSorted((a, b) => (byTitle ? a.title.localeCompare(b.title) : a.id - b.id));
  }

  /** Why a note cannot have this title, or "". @param {string} title @param {Note} [note] */
  problemWith(title, note) {
    if (title.length === 0) return "A note needs a title.";
    if (title.length > MAX_TITLE_LENGTH) return "That title is too long.";
    const lower = title.toLowerCase();
    const isTaken = this.notes.some((it) => it !== note && it.title.toLowerCase() === lower);
    return isTaken ? "That title is taken." : "";
  }

  /** @param {string} title */
  add(title) {
    this.remember();
    this.lastId += 1;
    this.notes.push({ id: this.lastId, title, text: "", draft: "" });
    this.openId = this.lastId;
  }

  /** @param {Note} note @param {string} title */
  rename(note, title) {
    if (title === note.title) return;
    this.remember();
    note.title = title;
  }

  /** @param {Note} note @param {string} text */
  write(note, text) {
    if (text === note.draft) return;
    this.remember();
    note.draft = text;
  }

  /** Opens the note that takes its place in the list. @param {Note} note */
  remove(note) {
    this.remember();
    const place = this.sorted().indexOf(note);
    this.notes = this.notes.filter((it) => it !== note);
    const rest = this.sorted();
    this.openId = rest.length > 0 ? rest[Math.min(place, rest.length - 1)].id : 0;
  }

  openNext() {
    const notes = this.sorted();
    const place = notes.findIndex((note) => note.id === this.openId);
    this.openId = notes[(place + 1) % notes.length].id;
  }

  remember() {
    this.history.push({ notes: structuredClone(this.notes), openId: this.openId });
    if (this.history.length > MAX_UNDO_STEPS) this.history.shift();
  }

  undo() {
    const past = this.history.pop();
    if (!past) return;
    // What has been saved since stays saved.
    for (const note of past.notes) {
      const now = this.notes.find((it) => it.id === note.id);
      if (now) note.text = now.text;
    }
    this.notes = past.notes;
    this.openId = past.openId;
  }
}
