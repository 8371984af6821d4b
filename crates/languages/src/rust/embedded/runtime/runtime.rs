//! What woven Rust files call. `mutant_switch.rs` describes the two files that it uses.
//!
//! Each woven file has this as a module of its own, so it must compile in every edition and in a
//! `no_std` crate. All those copies find one `State` through a symbol that the linker merges.

extern crate std;

use self::std::any::type_name;
use self::std::cell::Cell;
use self::std::collections::hash_map::RandomState;
use self::std::fs::{File, OpenOptions};
use self::std::hash::BuildHasher;
use self::std::io::Write;
use self::std::os::unix::fs::FileExt;
use self::std::prelude::v1::*;
use self::std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use self::std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use self::std::sync::{Mutex, MutexGuard, PoisonError};
use self::std::thread::LocalKey;

/// Set as the file is installed.
const SIZES: (usize, usize) = (0, 0);
const MAX_MEMORY: u64 = 2 << 30;
const MAX_ORDER_BYTES: usize = 4096;
const RLIMIT_DATA: i32 = 2;
const RLIMIT_CORE: i32 = 4;
const OVERRUN_STATUS: i32 = 70;

unsafe extern "C" {
    safe static SNEAKPATH_STATE: AtomicPtr<()>;
    safe fn _exit(status: i32) -> !;
    safe fn atexit(work: extern "C" fn()) -> i32;
    fn setrlimit(resource: i32, limits: *const [u64; 2]) -> i32;
}

self::std::arch::global_asm!(".comm {}, 8, 8", sym SNEAKPATH_STATE);
self::std::thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });

#[repr(C)]
struct State {
    on: Vec<AtomicBool>,
    traced: Vec<AtomicBool>,
    ticks: AtomicU64,
    calls: AtomicU64,
    /// Past so many ticks, there is something to do.
    alarm: AtomicU64,
    tracing: AtomicU64,
    depth: &'static LocalKey<Cell<usize>>,
    log: Mutex<Log>,
}

#[derive(Default)]
#[repr(C)]
struct Log {
    /// The orders and the trace.
    files: Option<(File, File)>,
    orders: Vec<u8>,
    limit: u64,
    /// For each probe, its count and hash.
    hits: Vec<(u64, u64)>,
    touched: Vec<usize>,
    is_told_of_tests: bool,
    /// How long the trace is, if no other process writes to it.
    length: u64,
}

fn state() -> &'static State {
    // SAFETY: the pointer is null, or to a `State` that is never freed.
    unsafe { SNEAKPATH_STATE.load(Acquire).cast::<State>().as_ref() }.unwrap_or_else(load)
}

fn load() -> &'static State {
    let open = |folder: std::path::PathBuf| {
        let trace = OpenOptions::new().append(true).open(folder.join("trace")).ok()?;
        Some((File::open(folder.join("orders")).ok()?, trace))
    };
    let files = std::env::var_os("SNEAKPATH_CONTROL").and_then(|folder| open(folder.into()));
    let mut log = Log { files, hits: std::vec![(0, 0); SIZES.0], ..Log::default() };
    log.length = log.true_length();
    let flags = |count| (0..count).map(|_| AtomicBool::new(false)).collect();
    let made = Box::leak(Box::new(State {
        on: flags(SIZES.1),
        traced: flags(SIZES.0),
        ticks: AtomicU64::new(0),
        calls: AtomicU64::new(0),
        alarm: AtomicU64::new(0),
        tracing: AtomicU64::new(0),
        depth: &DEPTH,
        log: Mutex::new(log),
    }));
    made.read_orders(&mut made.log());
    let place = std::ptr::from_mut(made).cast();
    if SNEAKPATH_STATE.compare_exchange(std::ptr::null_mut(), place, AcqRel, Acquire).is_ok() {
        atexit(finish);
    }
    state()
}

/// The hashes are a test's only if this process is the whole test.
extern "C" fn finish() {
    let (state, parent) = (state(), std::os::unix::process::parent_id().to_string());
    let mut log = state.log();
    if std::env::var("SNEAKPATH_PARENT") == Ok(parent) && log.length == log.true_length() {
        state.say_hits(&mut log, "");
    } else if !log.is_told_of_tests {
        log.say(&state.totals());
    }
}

/// A hash that never repeats leaves infection unknown.
fn unknown() -> u64 {
    RandomState::new().hash_one(0)
}

impl Log {
    fn say(&mut self, lines: &str) {
        if let Some((_, trace)) = self.files.as_mut() {
            self.length += lines.len() as u64;
            let _ = trace.write_all(lines.as_bytes());
        }
    }

    fn true_length(&self) -> u64 {
        self.files.as_ref().and_then(|files| files.1.metadata().ok()).map_or(0, |file| file.len())
    }
}

impl State {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn totals(&self) -> String {
        std::format!("k {} {}\n", self.ticks.load(Relaxed), self.calls.load(Relaxed))
    }

    fn say_hits(&self, log: &mut Log, end: &str) {
        let mut lines = String::new();
        for probe in std::mem::take(&mut log.touched) {
            let (count, hash) = std::mem::take(&mut log.hits[probe]);
            lines += &std::format!("h {probe} {count} {hash}\n");
        }
        log.say(&(lines + &self.totals() + end));
    }

    fn read_orders(&self, log: &mut Log) {
        let mut bytes = [0; MAX_ORDER_BYTES];
        let length = log.files.as_ref().and_then(|files| files.0.read_at(&mut bytes, 0).ok());
        let line = bytes[..length.unwrap_or(0)].split(|&byte| byte == b'\n').next().unwrap_or(&[]);
        if log.orders == line {
            return;
        }
        log.orders = line.to_vec();
        let text = String::from_utf8_lossy(line);
        let mut numbers = text.split(' ').map(|number| number.parse().unwrap_or(0));
        let mut number = || numbers.next().unwrap_or(0);
        log.limit = number();
        let tracing = number();
        self.tracing.store(tracing, Relaxed);
        self.on.iter().for_each(|flag| flag.store(false, Relaxed));
        self.traced.iter().for_each(|flag| flag.store(tracing > 0, Relaxed));
        for flags in [&self.on, &self.traced] {
            for _ in 0..number() {
                flags.get(number() as usize).inspect(|flag| flag.store(true, Relaxed));
            }
        }
        if log.limit > 0 {
            // SAFETY: each array is a `struct rlimit`. A lower limit stays, as the call then fails.
            unsafe {
                setrlimit(RLIMIT_DATA, &[MAX_MEMORY; 2]);
                setrlimit(RLIMIT_CORE, &[0; 2]);
            }
        }
    }

    fn count(&self, probe: usize) {
        if self.traced[probe].load(Relaxed) {
            let mut log = self.log();
            log.hits[probe].0 += 1;
            if log.hits[probe].0 == 1 {
                log.touched.push(probe);
                if !log.is_told_of_tests {
                    log.say(&std::format!("h {probe} 1 {}\n", unknown()));
                }
            }
        }
    }

    fn ring(&self, ticks: u64) {
        let mut log = self.log();
        let limit = if log.limit == 0 { u64::MAX } else { log.limit };
        if ticks >= limit {
            // A panic could be caught, or be what the test expects.
            log.say("o\n");
            _exit(OVERRUN_STATUS);
        } else if log.is_told_of_tests {
            self.alarm.store(limit, Relaxed);
        } else {
            self.alarm.store(limit.min(2 * ticks), Relaxed);
            log.say(&self.totals());
        }
    }
}

/// A statement is next, or a branch was taken.
pub fn hit(probe: usize) {
    let state = state();
    state.count(probe);
    let ticks = state.ticks.fetch_add(1, Relaxed);
    if ticks >= state.alarm.load(Relaxed) {
        state.ring(ticks);
    }
}

/// The condition of a loop, with the probe for when it fails.
pub fn holds(probe: usize, condition: bool) -> bool {
    if !condition {
        hit(probe);
    }
    condition
}

/// Which of a site's changes is active, counted from 1. It is 0 for none.
pub fn chosen(site: usize, mut changes: &[usize]) -> usize {
    let state = state();
    state.count(site);
    while let [others @ .., last] = changes {
        if state.on[*last].load(Relaxed) {
            break;
        }
        changes = others;
    }
    changes.len()
}

pub fn seen<T>(site: usize, value: T) -> T {
    let state = state();
    if state.traced[site].load(Relaxed) {
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let text = plain(&value);
        let hash = &mut state.log().hits[site].1;
        *hash = text.map_or_else(unknown, |text| mix(text.bytes().fold(*hash, mix), b';'));
    }
    value
}

/// A number, a truth value or a text, as JSON. It goes by the type's name, since a bound on `T`
/// would not hold for every value, and would steer the inference of types.
pub fn plain<T: ?Sized>(value: &T) -> Option<String> {
    let (name, place) = (type_name::<T>(), (value as *const T).cast::<()>());
    macro_rules! show_as {
        ($show:expr, $($type:ty),*) => {$(
            if name == type_name::<$type>() {
                // SAFETY: no other type has this name.
                return Some($show(unsafe { &*place.cast::<$type>() }));
            }
        )*};
    }
    show_as!(ToString::to_string, bool, i32, usize, u32, i64, u64, u8, f64);
    show_as!(ToString::to_string, i8, i16, u16, isize, i128, u128, f32);
    show_as!(quoted, &str, String, &String, char);
    None
}

fn quoted<T: ToString>(text: &T) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' | '\0'..='\x1f' => std::format!("\\u{:04x}", letter as u32),
        _ => letter.to_string(),
    };
    std::format!("\"{}\"", text.to_string().chars().map(escaped).collect::<String>())
}

/// Lives as long as a call does, while calls are counted.
pub struct Frame(Option<&'static LocalKey<Cell<usize>>>);

impl Drop for Frame {
    fn drop(&mut self) {
        if let Some(depth) = self.0 {
            depth.set(depth.get().saturating_sub(1));
        }
    }
}

pub fn enter<const N: usize>(
    function: &str,
    arguments: impl FnOnce() -> [Option<String>; N],
) -> Frame {
    let state = state();
    let tracing = state.tracing.load(Relaxed);
    if tracing > 0 && state.depth.replace(state.depth.get() + 1) == 0 {
        state.calls.fetch_add(1, Relaxed);
        if tracing > 1 {
            let mut line = std::format!("c [\"{function}\"");
            for argument in arguments() {
                let is_json = |text: &&str| !["NaN", "inf", "-inf"].contains(text);
                line = line + "," + argument.as_deref().filter(is_json).unwrap_or("null");
            }
            state.log().say(&(line + "]\n"));
        }
    }
    Frame((tracing > 0).then_some(state.depth))
}

/// Ends the trace of one test, and takes the orders for the next.
pub fn next() {
    let state = state();
    let mut log = state.log();
    log.is_told_of_tests = true;
    state.say_hits(&mut log, "t\n");
    state.read_orders(&mut log);
    for counter in [&state.ticks, &state.calls, &state.alarm] {
        counter.store(0, Relaxed);
    }
}

/// For a copy of the process that has run a test: writes what its parent's `next()` cannot know.
pub fn report() {
    state().say_hits(&mut state().log(), "");
}
