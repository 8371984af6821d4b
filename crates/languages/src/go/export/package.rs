//! Which package exported tests are in, and how they name what they test.

use std::fs;
use std::path::Path;

use sneakpath_emit::export::{ClassUnderTest, Destination};
use sneakpath_emit::{EmitError, Result};

use super::handle::Handle;
use crate::go::driver::LONE_MODULE;
use crate::go::{SPELLING, package_name};

/// That of a file in a folder that has no other.
const OWN_PACKAGE: &str = "model_test";

pub(super) struct Packages {
    /// That of the exported file.
    pub own: String,
    /// That of the type.
    tested: String,
    path: String,
    /// Whether the tests are outside it.
    is_imported: bool,
}

impl Packages {
    pub fn of(subject: &ClassUnderTest, destination: &Destination<'_>) -> Result<Self> {
        let binding = &subject.binding;
        let listed = binding.inputs.iter().map(|input| &input.member).chain(&binding.makers).next();
        let Handle { package_name: tested, package_path: path, .. } =
            listed.map(Handle::of).unwrap_or_default();
        let there = destination.file.and_then(package_beside);
        if tested.is_empty() {
            let own = there.unwrap_or_else(|| package_name(&binding.class));
            return Ok(Self { tested: own.clone(), own, path, is_imported: false });
        }
        let folder = match (&subject.file, &subject.library) {
            (Some(file), _) => file.with_file_name(""),
            (None, library) => subject.settings.folder.join(library.as_deref().unwrap_or("")),
        };
        let is_inside = match destination.file {
            Some(_) => matches!((destination.way_to)(&folder).as_str(), "" | "."),
            None => subject.file.is_some(),
        };
        if is_inside {
            return Ok(Self { own: tested.clone(), tested, path, is_imported: false });
        }
        if tested == "main" || path == LONE_MODULE {
            return Err(EmitError::Inexpressible(format!(
                "no other package can import `{}`: export its tests to the folder that it is in",
                binding.class
            )));
        }
        let own = there.map_or(OWN_PACKAGE.to_owned(), |name| format!("{name}_test"));
        Ok(Self { own, tested, path, is_imported: true })
    }

    /// The line that imports the type's package under this name, or under its own, if one is needed.
    pub fn import(&self, name: Option<&str>) -> Option<String> {
        let path = SPELLING.string_literal(&self.path);
        self.is_imported.then(|| format!("\n\t{} {path}\n", name.unwrap_or(&self.tested)))
    }

    /// The name that the import takes.
    pub fn qualifier(&self) -> Option<&str> {
        self.is_imported.then_some(&self.tested)
    }

    /// A name of the type's package, as the tests write it.
    pub fn name(&self, name: &str) -> String {
        let name = name.replace(", ", ",").replace(',', ", ");
        self.qualifier().map_or_else(|| name.clone(), |package| format!("{package}.{name}"))
    }

    /// Whether the tests can write this name, of the package that `type_name` is in.
    pub fn can_name(&self, type_name: &str, name: &str) -> bool {
        type_name.split('.').next() == Some(&self.tested)
            && (!self.is_imported || name.starts_with(char::is_uppercase))
    }

    /// A type that `reflect` has printed, as the tests write it.
    pub fn type_name(&self, printed: &str) -> String {
        let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let qualifier = format!("{}.", self.tested);
        // Type arguments come with whole paths.
        let printed = match self.path.as_str() {
            "" => printed.to_owned(),
            path => printed.replace(&format!("{path}."), &qualifier),
        };
        let words = printed.split_inclusive(ends_word);
        let text = String::from_iter(words.filter(|word| self.is_imported || *word != qualifier));
        let text = text.replace(", ", ",").replace(',', ", ");
        text.replace("struct {}", "struct{}").replace("interface {}", "interface{}")
    }
}

/// That of the other files in the folder, as they would name it outside their tests.
pub(in crate::go) fn package_beside(file: &Path) -> Option<String> {
    let entries = fs::read_dir(Path::new(".").join(file.with_file_name(""))).ok()?;
    let mut files = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    files.retain(|it| {
        it.extension().is_some_and(|it| it == "go") && it.file_name() != file.file_name()
    });
    files.sort();
    files.iter().find_map(|file| {
        let text = fs::read_to_string(file).ok()?;
        let name = text.lines().find_map(|line| line.strip_prefix("package "))?;
        Some(name.split_whitespace().next()?.trim_end_matches("_test").to_owned())
    })
}
