//! Notices a call that does what no test should: use a file, the environment, a process or the
//! network, read the terminal or sleep.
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
    use std::ffi::{CStr, c_char, c_void};

    use super::{HAS_REFUSED, IS_WATCHING, Relaxed};

    const WORKING_FOLDER: i32 = -100;

    #[repr(C)]
    struct Buffer(*mut c_void, usize);

    unsafe extern "C" {
        static environ: *const *const c_char;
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
            extern "C" fn $name() -> isize {
                $result as isize
            }
        )*};
    }

    answer!(refuse() => chdir chmod linkat mkdir rename rmdir symlink unlink unlinkat);
    answer!(refuse() => chown lchown lstat64 readlink setenv stat64 statx unsetenv);
    // A process that needs `fork` gets a pipe first, and what its copy is refused would not be seen.
    answer!(refuse() => execvp getaddrinfo kill pipe2 posix_spawnp socket);
    // A sleep that fails would be tried again. The others fail with a null pointer.
    answer!(refuse().max(0) => clock_nanosleep nanosleep getcwd opendir realpath);

    #[unsafe(no_mangle)]
    unsafe extern "C" fn getenv(name: *const c_char) -> *const c_char {
        // SAFETY: the name is a text, and `environ` a list of texts that ends in null.
        unsafe {
            let name = CStr::from_ptr(name).to_bytes();
            // The standard library asks for these itself.
            if !name.starts_with(b"RUST_") {
                HAS_REFUSED.store(true, Relaxed);
            }
            let mut entries = (0..).map(|at| *environ.add(at)).take_while(|it| !it.is_null());
            let value = entries.find_map(|entry| {
                CStr::from_ptr(entry).to_bytes().strip_prefix(name)?.strip_prefix(b"=")
            });
            value.map_or(std::ptr::null(), |it| it.as_ptr().cast())
        }
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn open64(path: *const c_char, flags: i32, mode: u32) -> i32 {
        if IS_WATCHING.load(Relaxed) {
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
