use std::fs;

use sneakpath_engine::{Cause, Cell};
use sneakpath_mutate::MutantResult;
use tempfile::TempDir;

use super::cache::CONTEXTS_KEPT;
use super::packed::{pack, unpack};
use super::runs::RUNS_KEPT;
use super::*;
use crate::runs::record::{Mutant, Record, Test};

const KILL: Cell = Cell::Killed { step: 3, cause: Cause::Crash };

fn every_cell() -> Vec<Cell> {
    use Cell::*;
    let kills = |&cause| [0, 17, u32::MAX].map(|step| Killed { step, cause });
    let plain = [NotRun, NotReached, Passed, Uninfected, Unseen, HarnessError];
    plain.into_iter().chain(Cause::ALL.iter().flat_map(kills)).collect()
}

fn record() -> Record {
    let mutant = |cells| Mutant { id: "it's".to_owned(), cells, ..Mutant::default() };
    Record {
        tests: vec![Test::default(); 1000],
        model_mutants: vec![mutant(vec![]), mutant(vec![(999, KILL)])],
        code_mutants: vec![mutant(every_cell().into_iter().enumerate().collect())],
        ..Record::default()
    }
}

fn latest(store: &Store) -> Result<Option<Record>> {
    store.runs()?.last().map(|run| store.load(run.id)).transpose()
}

fn refusal(folder: &TempDir) -> String {
    let path = folder.path().join(".sneakpath/runs.db");
    let before = fs::read(&path).unwrap();
    let result = Store::open(folder.path()).and_then(|store| latest(&store));
    assert!(fs::read(&path).unwrap() == before, "the file was changed");
    match result {
        Err(Error::Input(message)) => message,
        other => panic!("{other:?}"),
    }
}

fn after(sql: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path()).unwrap();
    store.save(&record()).unwrap();
    store.with(|connection| Ok(connection.execute_batch(sql)?)).unwrap();
    folder
}

#[test]
fn every_short_row_survives_packing_and_no_part_of_it_is_a_row() {
    let choices = [None, Some(Cell::NotRun), Some(Cell::Unseen), Some(KILL)];
    for digits in 0..1 << 10 {
        let cell = |test: usize| Some((test, choices[digits >> (2 * test) & 3]?));
        let (row, mut bytes): (Vec<_>, _) = ((0..5).filter_map(cell).collect(), Vec::new());
        pack(&row, &mut bytes);
        assert_eq!(unpack(&mut bytes.as_slice(), 5).ok(), Some(row));
        assert!((0..bytes.len()).all(|cut| unpack(&mut &bytes[..cut], 5).is_err()));
    }
}

#[test]
fn a_run_loads_as_it_was_saved_until_it_is_pruned() {
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path()).unwrap();
    assert_eq!(latest(&store).unwrap(), None);
    let first = store.save(&record()).unwrap();
    store.save(&Record::default()).unwrap();
    assert_eq!(Store::open(folder.path()).unwrap().load(first).unwrap(), record());
    assert_eq!(latest(&store).unwrap(), Some(Record::default()));

    for _ in 0..RUNS_KEPT {
        store.save(&Record::default()).unwrap();
    }
    assert_eq!(store.runs().unwrap().len(), RUNS_KEPT as usize);
    assert!(store.load(first).is_err());
}

#[test]
fn cells_follow_their_tests_and_failures_of_the_harness_are_forgotten() {
    use Cell::*;
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let cache = store.cache("one", &["a", "b", "c", "d"]).unwrap();
    cache
        .put_row("m", &[2, 0, 1], &MutantResult::Row(vec![KILL, NotReached, HarnessError]))
        .unwrap();
    cache.put_row("m", &[3], &MutantResult::Row(vec![Unseen])).unwrap();
    let broken = MutantResult::NotViable("no such operator".to_owned());
    cache.put_row("n", &[0], &broken).unwrap();

    let cache = store.cache("one", &["d", "new", "c", "b", "a", "c"]).unwrap();
    let row = vec![Unseen, NotRun, KILL, NotRun, NotReached, KILL];
    assert_eq!(cache.known("m").unwrap(), MutantResult::Row(row));
    assert_eq!(cache.known("n").unwrap(), broken);
    assert_eq!(
        store.cache("two", &["c"]).unwrap().known("m").unwrap(),
        MutantResult::Row(vec![NotRun])
    );
}

#[test]
fn the_context_that_was_used_least_recently_is_pruned() {
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let (open, killed) =
        (|name: &str| store.cache(name, &["t"]).unwrap(), MutantResult::Row(vec![KILL]));
    let (used, idle) = (open("used"), open("idle"));
    used.put_row("m", &[0], &killed).unwrap();
    idle.put_row("m", &[0], &killed).unwrap();
    for context in 0..CONTEXTS_KEPT {
        open(&context.to_string());
        assert_eq!(open("used").known("m").unwrap(), killed);
    }
    idle.put_row("m", &[0], &killed).unwrap();
    assert_eq!(open("idle").known("m").unwrap(), MutantResult::Row(vec![Cell::NotRun]));
}

#[test]
fn runs_that_start_at_once_in_a_new_folder_lose_nothing() {
    let (folder, tests) = (TempDir::new().unwrap(), ["a", "b", "c", "d"]);
    let run = |test| {
        let store = Store::open(folder.path()).unwrap();
        let cache = store.cache("shared", &[test]).unwrap();
        for mutant in 0..50 {
            cache.put_row(&mutant.to_string(), &[0], &MutantResult::Row(vec![KILL])).unwrap();
        }
        store.save(&record()).unwrap();
    };
    std::thread::scope(|scope| drop(tests.map(|test| scope.spawn(move || run(test)))));
    let store = Store::open(folder.path()).unwrap();
    let cache = store.cache("shared", &tests).unwrap();
    for mutant in 0..50 {
        assert_eq!(cache.known(&mutant.to_string()).unwrap(), MutantResult::Row(vec![KILL; 4]));
    }
    assert_eq!(store.runs().unwrap().len(), 4);
}

#[test]
fn a_newer_or_damaged_store_is_refused_and_left_as_it_is() {
    assert!(refusal(&after("PRAGMA user_version = 2")).contains("has format 2"));
    for damage in [
        "PRAGMA application_id = 7",
        "DROP TABLE runs",
        "UPDATE runs SET record = '{'",
        "UPDATE runs SET cells = x'02ffffffffffffff7f'",
    ] {
        assert!(refusal(&after(damage)).contains("runs.db is damaged"), "{damage}");
    }
    let folder = after("");
    let path = folder.path().join(".sneakpath/runs.db");
    let whole = fs::read(&path).unwrap();
    for bytes in [&whole[..5000], b"this is no database"] {
        fs::write(&path, bytes).unwrap();
        assert!(refusal(&folder).contains("runs.db is damaged"));
    }
}
