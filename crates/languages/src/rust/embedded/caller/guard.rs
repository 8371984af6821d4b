//! Notices a call that does what no test should: change a file, start a process, use the network,
//! read the terminal or sleep.
//!
//! The standard library is linked into the program, so it finds these functions before those of libc.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

static IS_WATCHING: AtomicBool = AtomicBool::new(false);
static HAS_REFUSED: AtomicBool = AtomicBool::new(false);

/// `None` if the work tried any of that.
pub fn watching<T>(work: impl FnOnce() -> T) -> Option<T> {
    HAS_REFUSED.store(false, Relaxed);
    IS_WATCHING.store(true, Relaxed);
    let result = work();
    IS_WATCHING.store(false, Relaxed);
    (!HAS_REFUSED.load(Relaxed)).then_some(result)
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod libc {
    use std::ffi::{c_char, c_void};

    use super::{HAS_REFUSED, IS_WATCHING, Relaxed};

    const WORKING_FOLDER: i32 = -100;
    const WRITE_ACCESS: i32 = 0b11;

    #[repr(C)]
    struct Buffer(*mut c_void, usize);

    unsafe extern "C" {
        safe fn close(descriptor: i32) -> i32;
        fn openat64(folder: i32, path: *const c_char, flags: i32, ...) -> i32;
        fn readv(descriptor: i32, buffers: *const Buffer, count: i32) -> isize;
    }

    fn refuse() -> i32 {
        HAS_REFUSED.store(true, Relaxed);
        // This gives -1 and sets `errno`, as a failed call must.
        close(-1)
    }

    macro_rules! answer {
        ($result:expr => $($name:ident)*) => {$(
            #[unsafe(no_mangle)]
            extern "C" fn $name() -> i32 {
                $result
            }
        )*};
    }

    answer!(refuse() => chdir chmod linkat mkdir rename rmdir symlink unlink unlinkat);
    answer!(refuse() => execvp getaddrinfo posix_spawnp socket);
    // A sleep that fails would be tried again.
    answer!(refuse().max(0) => clock_nanosleep nanosleep);

    #[unsafe(no_mangle)]
    unsafe extern "C" fn open64(path: *const c_char, flags: i32, mode: u32) -> i32 {
        if flags & WRITE_ACCESS != 0 && IS_WATCHING.load(Relaxed) {
            return refuse();
        }
        // SAFETY: the arguments are those of `open`.
        unsafe { openat64(WORKING_FOLDER, path, flags, mode) }
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn read(descriptor: i32, start: *mut c_void, length: usize) -> isize {
        if descriptor == 0 {
            refuse();
        }
        // SAFETY: the arguments are those of `read`.
        unsafe { readv(descriptor, &Buffer(start, length), 1) }
    }
}
