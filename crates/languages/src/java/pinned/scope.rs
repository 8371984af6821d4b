//! The names that a file of tests can use, and what it imports for them.

use std::collections::{BTreeMap, BTreeSet};

use sneakpath_emit::{EmitError, Result, commas, mentions};

use super::handle::Type;
use crate::java::caller::CALLER;

/// That of the caller's classes which a file of tests declares again.
const OURS: &str = "sneakpath.driver";

pub(super) struct Scope {
    pub package: String,
    /// The package of each top-level class that goes by its simple name.
    homes: BTreeMap<String, String>,
    /// The caller's classes that are named.
    ours: BTreeSet<String>,
}

impl Scope {
    /// The types that come `first` keep their simple names.
    pub fn new<'a>(package: String, first: impl Iterator<Item = &'a Type>) -> Self {
        let mut scope = Self { package, homes: BTreeMap::new(), ours: BTreeSet::new() };
        for named in first {
            scope.claim(named.package.as_deref().unwrap_or_default(), &named.name);
        }
        scope
    }

    fn claim(&mut self, package: &str, name: &str) -> bool {
        let top = name.split('.').next().unwrap_or(name);
        self.homes.entry(top.to_owned()).or_insert_with(|| package.to_owned()) == package
    }

    pub fn require_package(&self, package: &str, name: &str) -> Result<()> {
        if package == self.package {
            return Ok(());
        }
        let place =
            if package.is_empty() { "no package" } else { &format!("the package {package}") };
        Err(EmitError::Inexpressible(format!("only a test in {place} can use `{name}`")))
    }

    /// As in `java.util/List`.
    pub fn class(&mut self, name: &str) -> Result<String> {
        self.write(&Type::of(name))
    }

    pub fn write(&mut self, written: &Type) -> Result<String> {
        let Type { wildcard, package, is_hidden, name, arguments, dimensions } = written;
        let mut text = wildcard.clone();
        if let Some(package) = package {
            if *is_hidden || package.is_empty() {
                self.require_package(package, name)?;
            }
            if package == OURS {
                self.declare(name)?;
            } else if !self.claim(package, name) {
                text += &format!("{package}.");
            }
        }
        Ok(text + name + &self.arguments(arguments)? + &"[]".repeat(*dimensions))
    }

    /// In angle brackets, if there are any.
    pub fn arguments(&mut self, types: &[Type]) -> Result<String> {
        let each = types.iter().map(|it| self.write(it)).collect::<Result<Vec<_>>>()?;
        Ok(if each.is_empty() { String::new() } else { format!("<{}>", commas(each)) })
    }

    fn declare(&mut self, class: &str) -> Result<()> {
        let imports = source_of(class).lines().filter_map(|line| line.strip_prefix("import "));
        let imports = imports.filter_map(|it| it.trim_end_matches(';').rsplit_once('.'));
        for (package, name) in imports.chain([(OURS, class)]) {
            if !self.claim(package, name) {
                let why = format!("`{class}` needs the name `{name}`, which another class has");
                return Err(EmitError::Inexpressible(why));
            }
        }
        self.ours.insert(class.to_owned());
        Ok(())
    }

    /// The caller's classes that the code needs, as nested ones.
    pub fn declarations(&self, code: &str) -> Vec<String> {
        let nested = |class: &String| {
            let lines = source_of(class).lines().skip_while(|line| !line.starts_with("/**"));
            let lines =
                lines.map(|it| it.replace("public final class", "private static final class"));
            super::indented(lines).join("\n")
        };
        self.ours.iter().filter(|class| mentions(code, class)).map(nested).collect()
    }

    pub fn imports(&self, code: &str) -> Vec<String> {
        let is_seen = |package: &str| ["", "java.lang", OURS, &self.package].contains(&package);
        let needed = self.homes.iter().filter(|it| !is_seen(it.1) && mentions(code, it.0));
        let lines = needed.map(|(name, package)| format!("import {package}.{name};"));
        Vec::from_iter(BTreeSet::from_iter(lines))
    }
}

fn source_of(class: &str) -> &'static str {
    let found = CALLER.iter().find(|(file, _)| file.strip_suffix(".java") == Some(class));
    found.map_or("", |(_, text)| text)
}
