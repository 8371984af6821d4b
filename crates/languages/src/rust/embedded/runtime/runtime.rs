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
use self::std::path::PathBuf;
use self::std::prelude::v1::*;
use self::std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use self::std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use self::std::sync::{Mutex, MutexGuard, PoisonError};
use self::std::thread::LocalKey;

/// Set as the file is installed.
const SIZES: (usize, usize) = (0, 0);
/// Likewise.
const CONTROL: &str = "";
const MAX_MEMORY: u64 = 2 << 30;
const MAX_ORDER_BYTES: usize = 1 << 16;
const RLIMIT_DATA: i32 = 2;
const RLIMIT_CORE: i32 = 4;
const OVERRUN_STATUS: i32 = 70;

type Handler = Option<extern "C" fn()>;

unsafe extern "C" {
    safe static SNEAKPATH_STATE: AtomicPtr<()>;
    safe fn _exit(status: i32) -> !;
    safe fn atexit(work: extern "C" fn()) -> i32;
    safe fn pthread_atfork(before: Handler, in_parent: Handler, in_child: Handler) -> i32;
    fn setrlimit(resource: i32, limits: *const [u64; 2]) -> i32;
}

self::std::arch::global_asm!(".comm {}, 8, 8", sym SNEAKPATH_STATE);
self::std::thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static IS_THREAD_KNOWN: Cell<bool> = const { Cell::new(false) };
    static END_OF_TEST: EndOfTest = const { EndOfTest };
}

#[repr(C)]
struct State {
    on: Vec<AtomicBool>,
    traced: Vec<AtomicBool>,
    ticks: AtomicU64,
    calls: AtomicU64,
    /// Past so many ticks, there is something to do.
    alarm: AtomicU64,
    tracing: AtomicU64,
    has_overrun: AtomicBool,
    unwinds: AtomicBool,
    depth: &'static LocalKey<Cell<usize>>,
    /// Under Rust's own harness, how the names of this program's tests start.
    unit: Option<String>,
    log: Mutex<Log>,
}

#[derive(Default)]
#[repr(C)]
struct Log {
    folder: PathBuf,
    /// The orders and the trace. Only a driver keeps them open: other programs may close them.
    files: Option<(File, File)>,
    orders: Vec<u8>,
    limit: u64,
    /// For each probe, its count and hash.
    hits: Vec<(u64, u64)>,
    touched: Vec<usize>,
    is_told_of_tests: bool,
    is_in_test: bool,
}

fn state() -> &'static State {
    let state = loaded();
    if state.unit.is_some() && !IS_THREAD_KNOWN.replace(true) {
        state.begin_test();
    }
    state
}

fn loaded() -> &'static State {
    // SAFETY: the pointer is null, or to a `State` that is never freed.
    unsafe { SNEAKPATH_STATE.load(Acquire).cast::<State>().as_ref() }.unwrap_or_else(load)
}

fn load() -> &'static State {
    let folder = std::env::var_os("SNEAKPATH_CONTROL").unwrap_or_else(|| CONTROL.into()).into();
    let log = Log { folder, hits: std::vec![(0, 0); SIZES.0], ..Log::default() };
    let flags = |count| (0..count).map(|_| AtomicBool::new(false)).collect();
    let made = Box::leak(Box::new(State {
        on: flags(SIZES.1),
        traced: flags(SIZES.0),
        ticks: AtomicU64::new(0),
        calls: AtomicU64::new(0),
        alarm: AtomicU64::new(0),
        tracing: AtomicU64::new(0),
        has_overrun: AtomicBool::new(false),
        unwinds: AtomicBool::new(false),
        depth: &DEPTH,
        unit: std::env::var("SNEAKPATH_UNIT").ok(),
        log: Mutex::new(log),
    }));
    made.read_orders(&mut made.log());
    let place = std::ptr::from_mut(made).cast();
    if SNEAKPATH_STATE.compare_exchange(std::ptr::null_mut(), place, AcqRel, Acquire).is_ok() {
        atexit(finish);
        pthread_atfork(None, None, Some(start_child));
    }
    loaded()
}

/// `None` in a driver, or if another thread has the lock: after a fork, that thread is gone.
fn free_log() -> Option<MutexGuard<'static, Log>> {
    loaded().log.try_lock().ok().filter(|log| !log.is_told_of_tests)
}

extern "C" fn finish() {
    if let Some(mut log) = free_log() {
        loaded().flush(&mut log, "");
    }
}

extern "C" fn start_child() {
    if let Some(mut log) = free_log() {
        loaded().start_counting(&mut log);
    }
}

/// It is dropped as the thread of a test ends.
struct EndOfTest;

impl Drop for EndOfTest {
    fn drop(&mut self) {
        let mut log = loaded().log();
        log.is_in_test = false;
        loaded().flush(&mut log, "e\n");
    }
}

/// A hash that never repeats leaves infection unknown.
fn unknown() -> u64 {
    RandomState::new().hash_one(0)
}

impl Log {
    fn open(&self) -> Option<(File, File)> {
        let trace = OpenOptions::new().append(true).open(self.folder.join("trace")).ok()?;
        Some((File::open(self.folder.join("orders")).ok()?, trace))
    }

    fn with_files<T>(&self, work: impl FnOnce(&(File, File)) -> Option<T>) -> Option<T> {
        match self.files.as_ref() {
            Some(files) => work(files),
            None => work(&self.open()?),
        }
    }

    fn say(&self, lines: &str) {
        self.with_files(|files| (&files.1).write_all(lines.as_bytes()).ok());
    }
}

impl State {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn totals(&self) -> String {
        std::format!("k {} {}\n", self.ticks.load(Relaxed), self.calls.load(Relaxed))
    }

    fn flush(&self, log: &mut Log, end: &str) {
        let mut lines = String::new();
        for &probe in &log.touched {
            let (count, hash) = log.hits[probe];
            lines += &std::format!("h {probe} {count} {hash}\n");
        }
        log.say(&(lines + &self.totals() + end));
        self.start_counting(log);
    }

    fn start_counting(&self, log: &mut Log) {
        while let Some(probe) = log.touched.pop() {
            log.hits[probe] = (0, 0);
        }
        for counter in [&self.ticks, &self.calls, &self.alarm] {
            counter.store(0, Relaxed);
        }
        self.has_overrun.store(false, Relaxed);
    }

    /// The harness has no hooks, but gives each test a thread of its name. What is hit under no such
    /// name counts for all tests of the program.
    fn begin_test(&self) {
        let (thread, mut log) = (std::thread::current(), self.log());
        let name = thread.name().filter(|name| *name != "main" && !log.is_in_test);
        if let Some((unit, name)) = self.unit.as_ref().zip(name) {
            log.is_in_test = END_OF_TEST.try_with(|_| ()).is_ok();
            self.flush(&mut log, &std::format!("b {}\n", quoted(&(unit.clone() + name))));
        }
    }

    fn read_orders(&self, log: &mut Log) {
        let mut bytes = std::vec![0; MAX_ORDER_BYTES];
        let length = log.with_files(|files| files.0.read_at(&mut bytes, 0).ok());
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
                    log.say(&std::format!("f {probe}\n"));
                }
            }
        }
    }

    fn ring(&self, ticks: u64) {
        let log = self.log();
        let limit = if log.limit == 0 { u64::MAX } else { log.limit };
        if ticks >= limit {
            if !self.has_overrun.swap(true, Relaxed) {
                log.say("o\n");
            }
            // A panic could be caught, or be what a test expects.
            if !self.unwinds.load(Relaxed) || ticks / 2 >= limit {
                _exit(OVERRUN_STATUS);
            }
            drop(log);
            if !std::thread::panicking() {
                std::panic::resume_unwind(Box::new(()));
            }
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
        if (state.calls.fetch_add(1, Relaxed) + 1).is_power_of_two() {
            let log = state.log();
            if !log.is_told_of_tests {
                log.say(&state.totals());
            }
        }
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
    if !std::mem::replace(&mut log.is_told_of_tests, true) {
        log.files = log.open();
    }
    state.flush(&mut log, "t\n");
    state.read_orders(&mut log);
}

/// For a program that asks [`has_overrun`] after each call: too many ticks end the call alone.
pub fn unwind_on_overrun() {
    state().unwinds.store(true, Relaxed);
}

pub fn has_overrun() -> bool {
    state().has_overrun.load(Relaxed)
}

/// For a copy of the process that has run a test: writes what its parent's `next()` cannot know.
pub fn report() {
    state().flush(&mut state().log(), "");
}
