//! What `learn` has seen of an implementation: traces from a reset, each step with its answer.

use indexmap::IndexSet;
use rusqlite::OptionalExtension;

use super::packed::{push, take};
use super::{Fault, Store, write};
use crate::error::Result;

/// Those that were learned last are kept.
const NOTEBOOKS_KEPT: u32 = 8;

// These are made at their first use. A release that does not know them passes over them, so the
// store's format stays the same.
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS notebooks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, implementation TEXT NOT NULL UNIQUE,
        version TEXT NOT NULL, inputs TEXT NOT NULL, is_finished INTEGER NOT NULL, model TEXT,
        used INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS pages (
        notebook INTEGER NOT NULL REFERENCES notebooks ON DELETE CASCADE,
        names TEXT NOT NULL, traces BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS pages_by_notebook ON pages (notebook);";

/// The observations of one version of one implementation.
#[derive(Clone, Copy)]
pub struct Notebook<'a> {
    store: &'a Store,
    id: i64,
}

/// What the last run on an implementation has left.
pub struct Earlier {
    pub version: String,
    pub inputs: Vec<String>,
    pub is_finished: bool,
    /// The last that any run has written.
    pub model: Option<String>,
}

/// Traces that are written in one piece. A page has its own names, so runs need not agree on any.
#[derive(Default)]
pub struct Page {
    answers: IndexSet<String>,
    /// LEB128 numbers: a trace's length, and then an input and an answer for each step.
    traces: Vec<u8>,
}

impl Page {
    pub fn add<'t>(&mut self, trace: impl ExactSizeIterator<Item = (usize, &'t str)>) {
        push(trace.len() as u64, &mut self.traces);
        for (input, answer) in trace {
            let known = self.answers.get_index_of(answer);
            let answer = known.unwrap_or_else(|| self.answers.insert_full(answer.to_owned()).0);
            push(input as u64, &mut self.traces);
            push(answer as u64, &mut self.traces);
        }
    }
}

impl Store {
    pub fn earlier(&self, implementation: &str) -> Result<Option<Earlier>> {
        self.with(|connection| {
            write(connection, |transaction| Ok(transaction.execute_batch(TABLES)?))?;
            let sql = "SELECT version, inputs, is_finished, model FROM notebooks
                       WHERE implementation = ?1";
            let row = connection.query_row(sql, [implementation], |row| row.try_into());
            let Some::<(_, String, _, _)>((version, inputs, is_finished, model)) =
                row.optional()?
            else {
                return Ok(None);
            };
            let inputs = serde_json::from_str(&inputs).map_err(|_| unreadable())?;
            Ok(Some(Earlier { version, inputs, is_finished, model }))
        })
    }

    /// Begins a run over these inputs, with the pages that there are if it `goes_on`.
    pub fn notebook(
        &self,
        (implementation, version): (&str, &str),
        inputs: &[String],
        goes_on: bool,
    ) -> Result<Notebook<'_>> {
        let model = self.earlier(implementation)?.and_then(|earlier| earlier.model);
        let inputs = serde_json::json!(inputs).to_string();
        self.with(|connection| {
            write(connection, |transaction| {
                // A new id, so that a run on another version cannot add its pages.
                transaction.execute(
                    "DELETE FROM notebooks WHERE implementation = ?1 AND (version != ?2 OR NOT ?3)",
                    (implementation, version, goes_on),
                )?;
                let id = transaction.query_row(
                    "INSERT INTO notebooks (implementation, version, inputs, is_finished, model, used)
                     VALUES (?1, ?2, ?3, 0, ?4, (SELECT coalesce(max(used), 0) + 1 FROM notebooks))
                     ON CONFLICT (implementation) DO UPDATE
                     SET inputs = excluded.inputs, is_finished = 0, used = excluded.used
                     RETURNING id",
                    (implementation, version, inputs, model),
                    |row| row.get(0),
                )?;
                transaction.execute(
                    "DELETE FROM notebooks
                     WHERE id NOT IN (SELECT id FROM notebooks ORDER BY used DESC LIMIT ?1)",
                    [NOTEBOOKS_KEPT],
                )?;
                Ok(Notebook { store: self, id })
            })
        })
    }
}

impl Notebook<'_> {
    /// Gives each trace, the oldest first, up to its first input that is none of these.
    pub fn read(self, inputs: &[String], mut each: impl FnMut(&[(usize, &str)])) -> Result<()> {
        self.store.with(|connection| {
            let sql = "SELECT names, traces FROM pages WHERE notebook = ?1 ORDER BY rowid";
            for row in connection.prepare(sql)?.query_map([self.id], |row| row.try_into())? {
                let (names, traces): (String, Vec<u8>) = row?;
                read_page(&names, &traces, inputs, &mut each).ok_or_else(unreadable)?;
            }
            Ok(())
        })
    }

    /// `inputs` are those that the page's numbers stand for.
    pub fn add(self, inputs: &[String], page: &Page) -> Result<()> {
        if page.traces.is_empty() {
            return Ok(());
        }
        let names = serde_json::json!([inputs, page.answers]).to_string();
        // Another run may have dropped the notebook meanwhile.
        let sql = "INSERT INTO pages SELECT id, ?2, ?3 FROM notebooks WHERE id = ?1";
        self.change(sql, (self.id, names, &page.traces))
    }

    pub fn clear(self) -> Result<()> {
        self.change("DELETE FROM pages WHERE notebook = ?1", [self.id])
    }

    /// A run that has no model leaves the last one.
    pub fn finish(self, model: Option<&str>) -> Result<()> {
        let sql = "UPDATE notebooks SET is_finished = 1, model = coalesce(?2, model) WHERE id = ?1";
        self.change(sql, (self.id, model))
    }

    fn change(self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        self.store.with(|connection| {
            write(connection, |transaction| {
                transaction.prepare_cached(sql)?.execute(values)?;
                Ok(())
            })
        })
    }
}

fn read_page(
    names: &str,
    mut bytes: &[u8],
    wanted: &[String],
    each: &mut impl FnMut(&[(usize, &str)]),
) -> Option<()> {
    let [inputs, answers]: [Vec<String>; 2] = serde_json::from_str(names).ok()?;
    let places = Vec::from_iter(inputs.iter().map(|own| wanted.iter().position(|it| it == own)));
    let mut trace = Vec::new();
    while !bytes.is_empty() {
        let mut next = || usize::try_from(take(&mut bytes)?).ok();
        trace.clear();
        for index in 0..next()? {
            let (place, answer) = (*places.get(next()?)?, answers.get(next()?)?);
            let input = place.filter(|_| trace.len() == index);
            trace.extend(input.map(|input| (input, answer.as_str())));
        }
        each(&trace);
    }
    Some(())
}

fn unreadable() -> Fault {
    Fault::Damaged("what `learn` has observed is unreadable".to_owned())
}
