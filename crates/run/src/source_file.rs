//! One file of the user's code.

use std::path::PathBuf;

use crate::Language;

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// From the project's root.
    pub path: PathBuf,
    pub language: Language,
    pub text: String,
}

impl SourceFile {
    /// Counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        1 + self.text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count()
    }
}
