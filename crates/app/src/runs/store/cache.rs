//! Cells by context, mutant and test, written as they arrive, so that a rerun or a resumed run
//! skips them. A context is a hash of all else that a result depends on.

use std::collections::HashMap;

use rusqlite::{OptionalExtension, Transaction};
use sneakpath_engine::Cell;
use sneakpath_mutate::MutantResult;

use super::packed::{pack, unpack};
use super::{Attempt, Fault, Store, write};
use crate::error::Result;

/// The contexts that were used last are kept.
pub(super) const CONTEXTS_KEPT: u32 = 32;

/// One context, as seen by one list of tests.
pub struct Cache<'a> {
    store: &'a Store,
    context: i64,
    /// For each test of the list, its number in the context.
    numbers: Vec<usize>,
    /// How many tests the context had when it was read.
    tests: usize,
    earlier: HashMap<String, Vec<StoredRow>>,
}

struct StoredRow {
    not_viable: Option<String>,
    cells: Vec<u8>,
}

impl Store {
    /// Reads all that is known in a context. From then on, a test is its place among these ids.
    pub fn cache(&self, context: &str, tests: &[impl AsRef<str>]) -> Result<Cache<'_>> {
        self.with(|connection| {
            write(connection, |transaction| {
                let context = enter(transaction, context, self.contexts_kept)?;
                let (numbers, tests) = number(transaction, context, tests)?;
                let earlier = rows_of(transaction, context)?;
                Ok(Cache { store: self, context, numbers, tests, earlier })
            })
        })
    }

    /// The same for one of a family of contexts, in all of which a test's id means the same. A new
    /// member starts with the lasting rows of the one that was used last.
    pub fn cache_in_family(
        &self,
        (family, member): (&str, &str),
        tests: &[String],
        can_last: impl Fn(&MutantResult) -> bool,
    ) -> Result<Cache<'_>> {
        let context = format!("{family} {member}");
        let last: Option<String> = self.with(|connection| {
            let sql = "SELECT hash FROM contexts WHERE hash GLOB ?1 || ' *'
                       ORDER BY hash = ?2 DESC, used DESC LIMIT 1";
            Ok(connection.query_row(sql, (family, &context), |row| row.get(0)).optional()?)
        })?;
        if let Some(last) = last.filter(|last| *last != context) {
            let (old, new) = (self.cache(&last, tests)?, self.cache(&context, tests)?);
            let places = Vec::from_iter(0..tests.len());
            for mutant in old.earlier.keys() {
                let row = old.known(mutant)?;
                if can_last(&row) {
                    new.put_row(mutant, &places, &row)?;
                }
            }
        }
        self.cache(&context, tests)
    }
}

impl Cache<'_> {
    /// What was known when the cache was read: a cell for each test, [`Cell::NotRun`] if none was.
    pub fn known(&self, mutant: &str) -> Result<MutantResult> {
        let mut by_number = vec![Cell::NotRun; self.tests];
        for row in self.earlier.get(mutant).into_iter().flatten() {
            if let Some(why) = &row.not_viable {
                return Ok(MutantResult::NotViable(why.clone()));
            }
            let cells = unpack(&mut row.cells.as_slice(), self.tests);
            for (number, cell) in cells.map_err(|fault| fault.at(&self.store.path))? {
                by_number[number] = cell;
            }
        }
        Ok(MutantResult::Row(self.numbers.iter().map(|&number| by_number[number]).collect()))
    }

    /// Keeps a mutant's cells for the tests at these places. A failure of the harness is not kept.
    pub fn put_row(&self, mutant: &str, places: &[usize], outcome: &MutantResult) -> Result<()> {
        let (not_viable, row) = match outcome {
            MutantResult::NotViable(why) => (Some(why), [].as_slice()),
            MutantResult::Row(cells) => (None, cells.as_slice()),
        };
        let numbers = places.iter().map(|&place| self.numbers[place]);
        let mut cells: Vec<_> = numbers.zip(row.iter().copied()).collect();
        cells.retain(|(_, cell)| !matches!(cell, Cell::NotRun | Cell::HarnessError));
        cells.sort_by_key(|&(number, _)| number);
        cells.dedup_by_key(|&mut (number, _)| number);
        if cells.is_empty() && not_viable.is_none() {
            return Ok(());
        }
        let mut bytes = Vec::new();
        pack(&cells, &mut bytes);
        self.store.with(|connection| {
            write(connection, |transaction| {
                // Other runs may have pruned the context meanwhile.
                let sql = "INSERT INTO results SELECT id, ?2, ?3, ?4 FROM contexts WHERE id = ?1";
                let values = (self.context, mutant, not_viable, bytes);
                transaction.prepare_cached(sql)?.execute(values)?;
                Ok(())
            })
        })
    }
}

/// Makes a context the newest, and drops the oldest.
fn enter(transaction: &Transaction<'_>, hash: &str, kept: u32) -> Attempt<i64> {
    let id = transaction.query_row(
        "INSERT INTO contexts (hash, used)
         VALUES (?1, (SELECT coalesce(max(used), 0) + 1 FROM contexts))
         ON CONFLICT (hash) DO UPDATE SET used = excluded.used RETURNING id",
        [hash],
        |row| row.get(0),
    )?;
    transaction.execute(
        "DELETE FROM contexts WHERE id NOT IN (SELECT id FROM contexts ORDER BY used DESC LIMIT ?1)",
        [kept],
    )?;
    Ok(id)
}

/// The number of each test, and how many tests the context now has.
fn number(
    transaction: &Transaction<'_>,
    context: i64,
    tests: &[impl AsRef<str>],
) -> Attempt<(Vec<usize>, usize)> {
    let mut select = transaction.prepare("SELECT test, number FROM tests WHERE context = ?1")?;
    let mut known: HashMap<String, u32> =
        select.query_map([context], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?;
    if known.values().any(|&number| number as usize >= known.len()) {
        return Err(Fault::Damaged("a test is missing".to_owned()));
    }
    let mut insert = transaction.prepare("INSERT INTO tests VALUES (?1, ?2, ?3)")?;
    let mut numbers = Vec::new();
    for test in tests.iter().map(AsRef::as_ref) {
        let next = known.len() as u32;
        let number = *known.entry(test.to_owned()).or_insert(next);
        if number == next {
            insert.execute((context, number, test))?;
        }
        numbers.push(number as usize);
    }
    Ok((numbers, known.len()))
}

fn rows_of(
    transaction: &Transaction<'_>,
    context: i64,
) -> Attempt<HashMap<String, Vec<StoredRow>>> {
    let sql = "SELECT mutant, not_viable, cells FROM results WHERE context = ?1 ORDER BY rowid";
    let mut rows = HashMap::<_, Vec<_>>::new();
    for row in transaction.prepare(sql)?.query_map([context], |row| row.try_into())? {
        let (mutant, not_viable, cells) = row?;
        rows.entry(mutant).or_default().push(StoredRow { not_viable, cells });
    }
    Ok(rows)
}
