//! `.sneakpath/runs.db`: finished runs, and the cells and observations that a rerun need not make again.

mod cache;
mod observations;
mod packed;
mod runs;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use cache::Cache;
pub use observations::{Earlier, Notebook, Page};
pub use packed::{pack, read_row};
pub use runs::{Kind, SavedRun};
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::error::{Error, Result};
use sneakpath_engine::Progress;

const FILE: &str = ".sneakpath/runs.db";
const FORMAT: i32 = 1;
/// `SNKP`, which tells our file from any other database.
const APPLICATION: i32 = 0x534E_4B50;
/// How long to wait for another run's write.
const PATIENCE: Duration = Duration::from_secs(60);

// Ids are never used twice, so a run whose context was pruned cannot write into another's.
const TABLES: &str = "
    CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, saved TEXT NOT NULL,
        record TEXT NOT NULL, cells BLOB NOT NULL);
    CREATE TABLE contexts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE, used INTEGER NOT NULL);
    CREATE TABLE tests (
        context INTEGER NOT NULL REFERENCES contexts ON DELETE CASCADE,
        number INTEGER NOT NULL, test TEXT NOT NULL, PRIMARY KEY (context, number)) WITHOUT ROWID;
    CREATE TABLE results (
        context INTEGER NOT NULL REFERENCES contexts ON DELETE CASCADE,
        mutant TEXT NOT NULL, not_viable TEXT, cells BLOB NOT NULL);
    CREATE INDEX results_by_context ON results (context);";

/// Threads may share one, and processes may open the same folder's at once.
pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
    contexts_kept: u32,
    saves_repeats: bool,
}

enum Fault {
    Sql(rusqlite::Error),
    Damaged(String),
    Newer(i32),
}

type Attempt<T> = std::result::Result<T, Fault>;

impl Store {
    /// The store of a project's folder, which is made if there is none.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        std::fs::create_dir_all(crate::files::folder_of(&path))
            .map_err(|error| unusable(&path, error))?;
        let connection = connect(&path).map_err(|fault| fault.at(&path))?;
        let (connection, contexts_kept) = (Mutex::new(connection), cache::CONTEXTS_KEPT);
        Ok(Self { path, connection, contexts_kept, saves_repeats: true })
    }

    /// With room for the cells of so many contexts.
    pub fn keeping(self, contexts_kept: u32) -> Self {
        Self { contexts_kept, ..self }
    }

    /// Whether a run is saved even if an equal one is there.
    pub fn saving_repeats(self, saves_repeats: bool) -> Self {
        Self { saves_repeats, ..self }
    }

    /// As [`Self::open`], for a command that can do without. It warns if it cannot write there.
    pub fn if_writable(folder: &Path, progress: &dyn Progress) -> Result<Option<Self>> {
        let home = folder.join(".sneakpath");
        match std::fs::create_dir_all(&home).and_then(|()| tempfile::tempfile_in(&home)) {
            Ok(_) => Self::open(folder).map(Some),
            Err(error) => {
                let home = home.display();
                progress.warn(&format!("the run is not saved: cannot write in {home}: {error}"));
                Ok(None)
            }
        }
    }

    /// The store of a folder that has one.
    pub fn existing(folder: &Path) -> Result<Option<Self>> {
        folder.join(FILE).exists().then(|| Self::open(folder)).transpose()
    }

    /// The path of another file in the store's own folder.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.path.with_file_name(name)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Attempt<T>) -> Result<T> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut connection).map_err(|fault| fault.at(&self.path))
    }
}

fn connect(path: &Path) -> Attempt<Connection> {
    // A relative name that starts with `file:` would be read as a URI.
    let mut connection = Connection::open(Path::new(".").join(path))?;
    connection.busy_timeout(PATIENCE)?;
    let is_new = is_empty(&connection)?;
    log_ahead(&connection)?;
    connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")?;
    if is_new {
        write(&mut connection, |transaction| {
            // Another run may have come first.
            if is_empty(transaction)? {
                transaction.execute_batch(TABLES)?;
                transaction.pragma_update(None, "application_id", APPLICATION)?;
                transaction.pragma_update(None, "user_version", FORMAT)?;
            }
            Ok(())
        })?;
    }
    Ok(connection)
}

/// Refuses whatever is neither empty nor a store of our format.
fn is_empty(connection: &Connection) -> Attempt<bool> {
    let header: (i32, i32, i32) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    match header {
        (0, 0, 0) => Ok(true),
        (APPLICATION, FORMAT, _) => Ok(false),
        (APPLICATION, format, _) if format > FORMAT => Err(Fault::Newer(format)),
        _ => Err(Fault::Damaged("it is another program's database".to_owned())),
    }
}

/// SQLite's own waiting does not cover two connections that change the journal mode at once.
fn log_ahead(connection: &Connection) -> rusqlite::Result<()> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && Instant::now() < deadline =>
            {
                std::thread::sleep(Duration::from_millis(5));
            }
            result => return result,
        }
    }
}

/// Takes the lock first: a transaction that has read cannot wait for it.
fn write<T>(
    connection: &mut Connection,
    work: impl FnOnce(&Transaction<'_>) -> Attempt<T>,
) -> Attempt<T> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let result = work(&transaction)?;
    transaction.commit()?;
    Ok(result)
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
        match error.sqlite_error_code() {
            // The last two are a missing table and a value of the wrong type.
            Some(DatabaseCorrupt | NotADatabase | Unknown) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Sql(error),
        }
    }
}

impl Fault {
    fn at(self, path: &Path) -> Error {
        let name = path.display();
        match self {
            Self::Sql(error) => unusable(path, error),
            Self::Damaged(why) => Error::Input(format!(
                "{name} is damaged ({why}); it holds only earlier results, so delete it to go on"
            )),
            Self::Newer(format) => Error::Input(format!(
                "{name} has format {format}, and this Sneakpath reads format {FORMAT}; \
                 upgrade Sneakpath, or move the file away"
            )),
        }
    }
}

fn unusable(path: &Path, why: impl Display) -> Error {
    Error::Input(format!("cannot use {}: {why}", path.display()))
}
