//! The test runners that we know, and the signs that a project uses one.

use std::fs;
use std::path::{Path, PathBuf};

use super::programs::is_wrapper;
use super::shell::Word;
use crate::javascript::JAVASCRIPT;
use crate::javascript::package::{MANIFEST, Package, json_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::javascript) enum Tool {
    NodeTest,
    Jest,
    Vitest,
    Mocha,
}

impl Tool {
    /// Those that are packages. A project that has moved to a newer one often keeps the older.
    const INSTALLED: [Self; 3] = [Self::Vitest, Self::Jest, Self::Mocha];

    /// Also that of its package.
    pub fn program(self) -> &'static str {
        match self {
            Self::NodeTest => "node",
            Self::Jest => "jest",
            Self::Vitest => "vitest",
            Self::Mocha => "mocha",
        }
    }

    /// The one that a command starts, and the word at which its own arguments start.
    pub(super) fn started_by(words: &[Word]) -> Option<(Self, usize)> {
        let at = |index: usize| {
            let next = words.get(index + 1).map_or("", |word| word.value.as_str());
            // A script of the project may be called `jest.js` too.
            let path = &words[index].value;
            let is_installed = !path.contains(['/', '.']) || path.contains("node_modules/");
            let is_test_run = || words[index..].iter().any(|word| word.value == "--test");
            match words[index].program() {
                "node" | "tsx" if is_test_run() => Some((Self::NodeTest, index + 1)),
                _ if !is_installed => None,
                "jest" => Some((Self::Jest, index + 1)),
                "react-scripts" | "craco" if next == "test" => Some((Self::Jest, index + 2)),
                "vitest" if next != "bench" && next != "typecheck" => {
                    Some((Self::Vitest, index + 1))
                }
                "mocha" | "_mocha" | "ts-mocha" => Some((Self::Mocha, index + 1)),
                _ => None,
            }
        };
        (0..if is_wrapper(words.first()?) { words.len() } else { 1 }).find_map(at)
    }

    /// By a package's files of settings, or else by its dependencies.
    pub fn of_package(package: &Package) -> Option<Self> {
        let entries = fs::read_dir(&package.folder).into_iter().flatten().flatten();
        let names = Vec::from_iter(entries.map(|it| it.file_name().to_string_lossy().into_owned()));
        let is_set_up = |tool: &Self| {
            let starts: &[&str] = match tool {
                Self::Vitest => &["vitest.config.", "vitest.workspace."],
                Self::Jest => &["jest.config."],
                _ => &[".mocharc."],
            };
            package.manifest[tool.program()].is_object()
                || names.iter().any(|name| starts.iter().any(|start| name.starts_with(start)))
        };
        let is_needed = |tool: &Self| package.depends_on(tool.program());
        let tools = Self::INSTALLED.into_iter();
        tools.clone().find(is_set_up).or_else(|| tools.clone().find(is_needed))
    }

    /// By what a file of tests imports.
    pub fn of_file(file: &Path) -> Option<Self> {
        let text = fs::read_to_string(file).ok()?;
        let modules = [
            ("node:test", Self::NodeTest),
            ("vitest", Self::Vitest),
            ("@jest/globals", Self::Jest),
            ("mocha", Self::Mocha),
        ];
        let is_imported = |name: &str| {
            text.match_indices(name).any(|(at, _)| {
                let before = text[..at].strip_suffix(['"', '\'']).unwrap_or_default().trim_end();
                text[at + name.len()..].starts_with(['"', '\''])
                    && ["from", "require(", "import(", "import"]
                        .iter()
                        .any(|it| before.ends_with(it))
            })
        };
        modules.into_iter().find(|(name, _)| is_imported(name)).map(|(_, tool)| tool)
    }

    /// The major and minor number of the one that is installed for a folder.
    pub fn version_in(self, folder: &Path) -> Option<(u32, u32)> {
        let manifest =
            |above: &Path| above.join("node_modules").join(self.program()).join(MANIFEST);
        let manifest = json_in(&folder.ancestors().map(manifest).find(|it| it.is_file())?);
        let mut numbers = manifest["version"].as_str()?.split('.').map(|it| it.parse().ok());
        numbers.next()?.zip(numbers.next()?)
    }
}

/// The files of code at or below a path, down to this depth, in order.
pub(in crate::javascript) fn code_in(path: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || name != "node_modules" && !name.starts_with('.')
    };
    let walk = walkdir::WalkDir::new(path).max_depth(depth).sort_by_file_name();
    let files = walk.into_iter().filter_entry(is_own).flatten().map(walkdir::DirEntry::into_path);
    let is_declaration = |file: &Path| {
        Path::new(file.file_stem().unwrap_or_default()).extension().is_some_and(|it| it == "d")
    };
    files.filter(move |file| {
        JAVASCRIPT.kind_of(file).is_some() && file.is_file() && !is_declaration(file)
    })
}

/// As `node --test` and most other runners expect it.
pub(in crate::javascript) fn is_named_as_test(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    stem == "test"
        || stem.starts_with("test-")
        || [".test", "-test", "_test", ".spec"].iter().any(|end| stem.ends_with(end))
        || file.parent().is_some_and(|folder| folder.ends_with("__tests__"))
}
