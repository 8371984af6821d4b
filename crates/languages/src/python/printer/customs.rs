//! How the tests that a project already has are written.

use std::fs;
use std::path::Path;

use sneakpath_emit::mentions;
use sneakpath_emit::pinned::Setting;

use crate::python::pytest::{SETTINGS, is_test_file};

const DEEPEST_TEST: usize = 5;
const MAX_SAMPLES: usize = 40;
/// That of black and ruff.
const USUAL_WIDTH: usize = 88;

pub(super) struct Customs {
    /// The texts of some of the tests.
    samples: Vec<String>,
    /// The texts of the project's settings.
    settings: String,
}

impl Customs {
    pub fn of(setting: &Setting<'_>) -> Self {
        let is_own = |entry: &walkdir::DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_installed =
                entry.file_name() == "node_modules" || entry.path().join("pyvenv.cfg").exists();
            entry.depth() == 0 || !is_hidden && !is_installed
        };
        let walk = walkdir::WalkDir::new(setting.root).max_depth(DEEPEST_TEST).sort_by_file_name();
        let files = walk.into_iter().filter_entry(is_own).flatten().map(|it| it.into_path());
        let tests = files.filter(|file| is_test_file(file) && file != setting.file);
        let read = |file: &Path| fs::read_to_string(file).ok();
        let settings = SETTINGS.iter().chain(&["ruff.toml", ".ruff.toml", "requirements-dev.txt"]);
        Self {
            samples: tests.filter_map(|file| read(&file)).take(MAX_SAMPLES).collect(),
            settings: settings.filter_map(|name| read(&setting.root.join(name))).collect(),
        }
    }

    pub fn is_unittest(&self) -> bool {
        let mut texts = self.samples.iter().chain([&self.settings]);
        self.samples.iter().any(|text| mentions(text, "TestCase"))
            && !texts.any(|text| mentions(text, "pytest") || text.contains("\ndef test"))
    }

    pub fn annotates(&self) -> bool {
        let is_annotated = |line: &str| line.contains("def test") && line.ends_with("-> None:");
        self.samples.iter().any(|text| text.lines().any(is_annotated))
    }

    /// Whether the tests import a package with no step of their own to find it.
    pub fn finds(&self, package: &str) -> bool {
        let imports = |line: &str| {
            let mut words = line.split([' ', '.', ',']);
            matches!(words.next(), Some("from" | "import")) && words.next() == Some(package)
        };
        self.samples.iter().any(|text| !text.contains("sys.path") && text.lines().any(imports))
    }

    pub fn fails_on_warnings(&self) -> bool {
        let filters = self.settings.split("filterwarnings").skip(1);
        let mut starts = filters.map(|text| text.lines().take(3).collect::<String>());
        starts.any(|text| text.contains("error"))
            || ["-Werror", "-W error"].iter().any(|flag| self.settings.contains(flag))
    }

    pub fn width(&self) -> usize {
        let mut values = self.settings.lines().filter_map(|line| line.split_once('='));
        let stated = values.find(|(key, _)| key.trim().ends_with("line-length"));
        stated.and_then(|(_, width)| width.trim().parse().ok()).unwrap_or(USUAL_WIDTH)
    }
}
