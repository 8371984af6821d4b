//! All that is particular to a programming language. Internal to Sneakpath: nothing here is stable.
//!
//! Each language has a folder, whose `mod.rs` is its row of [`LANGUAGES`]. Files that are written in
//! the language itself, and carried in the binary, are in its `embedded` folder.

/// The names and texts of files in a folder, which is given from the calling file.
macro_rules! embedded {
    ($folder:literal, [$($name:literal),* $(,)?]) => {
        [$(($name, include_str!(concat!($folder, "/", $name)))),*]
    };
}

mod c;
mod generated;
mod go;
mod java;
mod javascript;
mod language;
mod launch;
mod layout;
mod python;
mod rust;
mod target;

pub use language::{FileKind, Language, OptionsTable, exporters, frameworks, source_file};
pub use layout::{Layout, ToolCache, foreign_folders, tool_caches};
pub use target::{TargetError, folder_forms, parse_target, target_forms};

/// The one place that lists the languages. Where nothing else decides, the earlier one is chosen.
pub static LANGUAGES: &[&Language] =
    &[&python::PYTHON, &java::JAVA, &javascript::JAVASCRIPT, &c::C, &rust::RUST, &go::GO];
