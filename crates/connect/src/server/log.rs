//! What a server's commands print.

use std::fs::File;
use std::io;

use sneakpath_process::{Tail, os, temporary_file};

const BYTES_QUOTED: u64 = 16 * 1024;
const MAX_BYTES: u64 = 1 << 20;

pub(super) struct Log(File);

impl Log {
    pub fn new() -> io::Result<Self> {
        // Only a writer that appends follows when the file is cut.
        let file = temporary_file()?;
        os::always_append(&file).map(|()| Self(file))
    }

    pub fn file(&self) -> &File {
        &self.0
    }

    pub fn writer(&self) -> io::Result<File> {
        self.0.try_clone()
    }

    /// Empties it once it is large, since a server may print a line for each of a million requests.
    pub fn trim(&self) {
        if self.length() > MAX_BYTES {
            // If that fails, it only takes more room.
            let _ = self.0.set_len(0);
        }
    }

    pub fn tail(&self) -> Tail {
        let length = self.length();
        let mut bytes = vec![0; length.min(BYTES_QUOTED) as usize];
        let mut tail = Tail::default();
        if os::read_at(&self.0, &mut bytes, length.saturating_sub(BYTES_QUOTED)).is_ok() {
            tail.push(&bytes);
        }
        tail
    }

    fn length(&self) -> u64 {
        self.0.metadata().map_or(0, |log| log.len())
    }
}
