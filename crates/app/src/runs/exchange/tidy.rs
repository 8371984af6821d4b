//! The matrix as CSV: a row for each mutant, suite and test.

use std::io::{self, Write};

use sneakpath_engine::Cell;

use crate::files::csv_writer::Field::{Empty, Number, Text};
use crate::files::csv_writer::{Field, Sheet};
use crate::files::output::MATRIX_COLUMNS;
use crate::runs::record::{Mutant, Record, Status};

pub(super) fn write(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    let mut sheet = Sheet::new(out, &MATRIX_COLUMNS)?;
    for (kind, mutants) in [("model", &record.model_mutants), ("code", &record.code_mutants)] {
        mutants.iter().try_for_each(|mutant| write_mutant(&mut sheet, record, kind, mutant))?;
    }
    sheet.finish()
}

fn write_mutant(
    sheet: &mut Sheet<'_>,
    record: &Record,
    kind: &str,
    mutant: &Mutant,
) -> io::Result<()> {
    let operator = mutant.operator();
    let [file, line, function] = mutant.changes.first().map_or([Empty; 3], |change| {
        [Text(&change.place.file), Number(change.place.line as f64), Text(&change.function)]
    });
    let about = [Text(kind), Text(&mutant.id), Text(&operator), file, line, function];
    let mut row = |rest: [Field<'_>; 6]| sheet.row(about.into_iter().chain(rest));
    let mut uncounted = |why| row([Empty, Empty, Empty, Text(why), Empty, Empty]);
    match mutant.status {
        Status::Viable => {}
        Status::Equivalent => return uncounted("equivalent"),
        Status::Unspecified => return uncounted("unspecified"),
        Status::Marked => return uncounted("marked"),
        Status::NotViable => return uncounted("not-viable"),
    }
    for suite in &record.suites {
        for &column in &suite.tests {
            let found = mutant.cells.binary_search_by_key(&column, |&(test, _)| test);
            let cell = found.map_or(Cell::NotReached, |at| mutant.cells[at].1);
            let (step, cause) = match cell {
                Cell::Killed { step, cause } => (Number(f64::from(step) + 1.0), Text(cause.name())),
                _ => (Empty, Empty),
            };
            let test = &record.tests[column];
            row([
                Text(&suite.name),
                Text(&test.id),
                Text(&test.name),
                Text(result_of(cell)),
                step,
                cause,
            ])?;
        }
    }
    Ok(())
}

fn result_of(cell: Cell) -> &'static str {
    match cell {
        Cell::NotRun => "not-run",
        Cell::NotReached => "not-reached",
        Cell::Passed => "passed",
        Cell::Uninfected => "uninfected",
        Cell::Unseen => "unseen",
        Cell::HarnessError => "harness-error",
        Cell::Killed { .. } => "killed",
    }
}
