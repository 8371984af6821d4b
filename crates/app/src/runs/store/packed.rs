//! A row of cells as bytes.
//!
//! A row is a list of runs of equal cells at consecutive tests. A run is one to three LEB128
//! numbers: the cell's code above two flags; then, if flagged, the tests skipped before the run,
//! and its length. The report's `data.mjs` reads this too.

use sneakpath_engine::{Cause, Cell};

use super::{Attempt, Fault};

const HAS_GAP: u64 = 1;
const HAS_LENGTH: u64 = 2;
/// Codes below this are not kills.
const FIRST_KILL: u64 = 8;
/// There is room for this many causes at each step.
const CAUSES: u64 = 8;

/// The cells are in order of their tests.
pub fn pack(cells: &[(usize, Cell)], bytes: &mut Vec<u8>) {
    let mut end = 0;
    for run in cells.chunk_by(|one, next| one.0 + 1 == next.0 && one.1 == next.1) {
        let (start, cell) = run[0];
        let (has_gap, has_length) = (start > end, run.len() > 1);
        let flags = u64::from(has_gap) * HAS_GAP + u64::from(has_length) * HAS_LENGTH;
        push(code_of(cell) << 2 | flags, bytes);
        if has_gap {
            push((start - end) as u64, bytes);
        }
        if has_length {
            push(run.len() as u64, bytes);
        }
        end = start + run.len();
    }
    // A gap of nothing ends the row.
    bytes.extend([HAS_GAP as u8, 0]);
}

/// Takes one row off the front.
pub(super) fn unpack(bytes: &mut &[u8], tests: usize) -> Attempt<Vec<(usize, Cell)>> {
    read_row(bytes, tests).ok_or_else(|| Fault::Damaged("a row of cells is unreadable".to_owned()))
}

/// The same, with `None` for bytes that are no row.
pub fn read_row(bytes: &mut &[u8], tests: usize) -> Option<Vec<(usize, Cell)>> {
    let (mut cells, mut end) = (Vec::new(), 0_usize);
    loop {
        let head = take(bytes)?;
        let start = match head & HAS_GAP {
            0 => end,
            _ => match take(bytes)? {
                0 => return Some(cells),
                gap => end.checked_add(gap.try_into().ok()?)?,
            },
        };
        let length = if head & HAS_LENGTH == 0 { 1 } else { take(bytes)?.try_into().ok()? };
        end = start.checked_add(length).filter(|&end| end <= tests)?;
        let cell = cell_of(head >> 2)?;
        cells.extend((start..end).map(|test| (test, cell)));
    }
}

fn code_of(cell: Cell) -> u64 {
    match cell {
        Cell::NotRun => 0,
        Cell::NotReached => 1,
        Cell::Passed => 2,
        Cell::Uninfected => 3,
        Cell::Unseen => 4,
        Cell::HarnessError => 5,
        Cell::Killed { step, cause } => {
            let cause = match cause {
                Cause::Wrong => 0,
                Cause::Error => 1,
                Cause::Crash => 2,
                Cause::Endless => 3,
                Cause::Hang => 4,
            };
            FIRST_KILL + u64::from(step) * CAUSES + cause
        }
    }
}

fn cell_of(code: u64) -> Option<Cell> {
    use Cause::{Crash, Endless, Error, Hang, Wrong};
    use Cell::{HarnessError, Killed, NotReached, NotRun, Passed, Uninfected, Unseen};
    let Some(kill) = code.checked_sub(FIRST_KILL) else {
        let plain = [NotRun, NotReached, Passed, Uninfected, Unseen, HarnessError];
        return plain.get(code as usize).copied();
    };
    let cause = *[Wrong, Error, Crash, Endless, Hang].get((kill % CAUSES) as usize)?;
    Some(Killed { step: (kill / CAUSES).try_into().ok()?, cause })
}

pub(super) fn push(mut number: u64, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

pub(super) fn take(bytes: &mut &[u8]) -> Option<u64> {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f).checked_shl(shift)?;
        if byte < 0x80 {
            return Some(number);
        }
        shift += 7;
    }
}
