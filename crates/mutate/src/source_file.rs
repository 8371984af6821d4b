//! One file of the user's code.

use std::path::PathBuf;

use crate::Dialect;
use crate::build::placer::Placer;

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// From the project's root.
    pub path: PathBuf,
    pub text: String,
    pub dialect: &'static dyn Dialect,
    pub placer: &'static dyn Placer,
}

impl SourceFile {
    /// Counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        1 + self.text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count()
    }
}
