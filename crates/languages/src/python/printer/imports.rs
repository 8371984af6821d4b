//! The names that tests use, and the lines that bring them in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sneakpath_emit::pinned::Setting;
use sneakpath_emit::{EmitError, Result, commas, is_dotted_name, mentions};

use super::customs::Customs;
use super::layout::wrapped;
use crate::python::driver::Options;
use crate::python::spelling::SPELLING;

/// What tests use of the built-in names and of whole modules, so that nothing else may have its name.
const RESERVED: &str = "abs asyncio bool bytes complex fail float hash importlib int isinstance len \
    list load math next pytest range repr reversed scenario set str sys unittest";
const STANDARD: &str = "asyncio collections concurrent copy dataclasses datetime decimal enum \
    fractions importlib io itertools json math pathlib queue re sys unittest uuid";
const LOADER: &str = "def load(name, path):
    spec = importlib.util.spec_from_file_location(name, Path(__file__).parent / path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
";

/// What the caller says of the code's modules. Its paths start at the project's root.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Notes {
    /// `module:Class.member`, by the short name of a class or a constant.
    pub references: BTreeMap<String, String>,
    /// Where each package or loose module is imported from.
    folders: BTreeMap<String, String>,
    /// The modules that cannot be imported by a name.
    files: BTreeMap<String, String>,
    pub warns: bool,
}

pub(super) struct Imports {
    pub notes: Notes,
    /// The module and the name in it, by the name in the tests.
    names: BTreeMap<String, (String, String)>,
}

impl Imports {
    pub fn new(notes: Notes) -> Self {
        Self { notes, names: BTreeMap::new() }
    }

    /// Whether a variable of this name could hide something.
    pub fn reserves(&self, word: &str) -> bool {
        is_reserved(word)
            || self.notes.references.contains_key(word)
            || ["date", "datetime", "time", "timedelta", "timezone", "islice"].contains(&word)
    }

    /// The code for `module:Class.member`.
    pub fn code(&mut self, reference: &str) -> Result<String> {
        let (module, path) = reference.split_once(':').unwrap_or_default();
        let is_named = |name: &str| {
            is_dotted_name(name) && !name.split('.').any(|part| SPELLING.is_keyword(part))
        };
        let is_lost = module.starts_with("_sneakpath");
        if !is_named(path)
            || !self.notes.files.contains_key(module) && (is_lost || !is_named(module))
        {
            return Err(EmitError::Inexpressible(format!("a test cannot import `{reference}`")));
        }
        if module == "builtins" {
            return Ok(path.to_owned());
        }
        let (name, rest) = path.split_at(path.find('.').unwrap_or(path.len()));
        let origin = (module.to_owned(), name.to_owned());
        // pytest would take what starts with `test` for a test.
        let is_own_name = !is_reserved(name) && !name.to_lowercase().starts_with("test");
        let others = (1..).map(|count| format!("the_{name}{}", "_".repeat(count - 1)));
        let mut names = is_own_name.then(|| name.to_owned()).into_iter().chain(others);
        let free = names.find(|it| self.names.get(it).is_none_or(|taken| *taken == origin));
        let local = free.unwrap_or_default();
        self.names.insert(local.clone(), origin);
        Ok(local + rest)
    }

    /// The paragraphs before the tests. `code` is that of the tests, without its strings.
    pub fn paragraphs(&self, code: &str, setting: &Setting<'_>, customs: &Customs) -> Vec<String> {
        let mut modules = BTreeMap::<&str, BTreeSet<(&str, &str)>>::new();
        for (local, (module, name)) in self.names.iter().filter(|it| mentions(code, it.0)) {
            modules.entry(module).or_default().insert((name, local));
        }
        let way_to = |path: &Path| SPELLING.string_literal(&(setting.way_to)(path));
        let folders = self.folders(&Vec::from_iter(modules.keys().copied()), setting, customs);
        let search = String::from_iter(folders.iter().map(|folder| {
            let line =
                format!("sys.path.insert(0, str(Path(__file__).parent / {}))", way_to(folder));
            line + "\n"
        }));
        let mut loaded = String::new();
        for (number, (module, file)) in (1..).zip(&self.notes.files) {
            let Some(names) = modules.remove(module.as_str()) else { continue };
            let file = way_to(&setting.root.join(file));
            loaded += &format!("_module = load(\"code_under_test_{number}\", {file})\n");
            loaded.extend(names.iter().map(|(name, local)| format!("{local} = _module.{name}\n")));
        }
        let mut whole = Vec::from(["asyncio", "math", "unittest"]);
        whole.retain(|module| code.contains(&format!("{module}.")));
        whole.extend((!loaded.is_empty()).then_some("importlib.util"));
        if !(search.is_empty() && loaded.is_empty()) {
            whole.push("sys");
            modules.entry("pathlib").or_default().insert(("Path", "Path"));
        }
        whole.sort_unstable();
        let mut standard = String::from_iter(whole.iter().map(|it| format!("import {it}\n")));
        let mut own = String::new();
        for (module, names) in modules {
            let is_standard = STANDARD.split(' ').any(|it| Some(it) == module.split('.').next());
            let section = if is_standard { &mut standard } else { &mut own };
            *section += &from_import(module, names, customs.width());
        }
        let pytest = if code.contains("pytest.") { "import pytest\n" } else { "" };
        let loaded = if loaded.is_empty() { loaded } else { format!("\n{LOADER}\n\n{loaded}") };
        let paragraphs = [standard, pytest.to_owned(), search, own, loaded];
        paragraphs.into_iter().filter(|it| !it.is_empty()).collect()
    }

    /// Those that have to join the search path.
    fn folders(
        &self,
        modules: &[&str],
        setting: &Setting<'_>,
        customs: &Customs,
    ) -> BTreeSet<PathBuf> {
        let is_used =
            |package: &str| modules.iter().any(|it| it.split('.').next() == Some(package));
        let lost = self.notes.folders.iter().filter(|it| is_used(it.0) && !customs.finds(it.0));
        let mut folders = BTreeSet::from_iter(lost.map(|(_, folder)| setting.root.join(folder)));
        if !folders.is_empty() || !self.notes.files.is_empty() {
            // The caller has already refused a folder that is missing.
            let options = setting.settings.languages.get::<Options>();
            folders.extend(options.paths(&setting.settings.folder).unwrap_or_default());
        }
        // The framework adds this one.
        let mut above = setting.file.ancestors().skip(1);
        let home = above.find(|folder| !folder.join("__init__.py").is_file());
        folders.retain(|folder| Some(folder.as_path()) != home);
        folders
    }
}

fn is_reserved(name: &str) -> bool {
    SPELLING.is_keyword(name) || RESERVED.split(' ').any(|it| it == name)
}

/// In the order of isort: constants, classes, functions.
fn from_import(module: &str, names: BTreeSet<(&str, &str)>, width: usize) -> String {
    let mut names = Vec::from_iter(names);
    names.sort_by_key(|(name, _)| {
        let is_constant = name.len() > 1 && !name.contains(char::is_lowercase);
        (!is_constant, !name.starts_with(char::is_uppercase), name.to_lowercase())
    });
    let list = commas(names.into_iter().map(|(name, local)| match name == local {
        true => name.to_owned(),
        false => format!("{name} as {local}"),
    }));
    let line = format!("from {module} import {list}");
    if line.len() <= width {
        return line + "\n";
    }
    wrapped(&format!("from {module} import ({list})"), width).join("\n") + "\n"
}
