//! Gives each export a name of its own in the file, and imports those that the tests use.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use serde::Deserialize;
use sneakpath_connect::calls::Catalogue;
use sneakpath_emit::commas;

use super::literals::{is_standard_class, member};
use super::project::Project;
use super::{Form, Handle};
use crate::javascript::export::literals::property;
use crate::javascript::frameworks::Tool;
use crate::javascript::spelling::SPELLING;

/// In the order in which they are imported.
const OF_FRAMEWORKS: [&str; 8] =
    ["afterEach", "describe", "expect", "it", "jest", "mock", "test", "vi"];
const OTHER_NAMES: [&str; 6] = ["assert", "exports", "module", "require", "Math", "Number"];

/// How a test reaches a value.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Place {
    /// A library, or a path from the root. Empty for a global.
    pub module: String,
    pub is_library: bool,
    pub is_commonjs: bool,
    /// Empty for all of a CommonJS module.
    export: String,
    /// What it would best be called.
    name: String,
    /// Likewise, all of a CommonJS module.
    whole: String,
    /// From the export to the value.
    path: Vec<String>,
}

pub(super) struct Imports {
    /// By the module and the export.
    locals: IndexMap<(String, String), (String, Place)>,
    /// Of classes and enums.
    named: BTreeMap<String, Place>,
}

impl Imports {
    pub fn of(catalogue: &Catalogue) -> Self {
        let named = BTreeMap::deserialize(&catalogue.notes["named"]).unwrap_or_default();
        let (mut imports, mut places) = (Self { locals: IndexMap::new(), named }, Vec::new());
        for callable in &catalogue.callables {
            let Handle { form, from: Some(place), .. } = Handle::of(callable) else { continue };
            if form == Form::New {
                imports.named.insert(callable.owner.clone(), place.clone());
            }
            places.push(place);
        }
        places.extend(imports.named.values().cloned());
        for place in places.into_iter().filter(|it| !it.module.is_empty()) {
            let local = imports.free_name(&place.name);
            imports
                .locals
                .entry((place.module.clone(), place.export.clone()))
                .or_insert((local, place));
        }
        imports
    }

    pub fn places(&self) -> Vec<&Place> {
        self.locals.values().map(|(_, place)| place).collect()
    }

    pub fn is_taken(&self, name: &str) -> bool {
        SPELLING.is_keyword(name)
            || is_standard_class(name)
            || OF_FRAMEWORKS.iter().chain(&OTHER_NAMES).any(|it| *it == name)
            || self.locals.values().any(|(local, _)| local == name)
    }

    fn free_name(&self, wanted: &str) -> String {
        let mut name = wanted.replace(|it: char| !it.is_alphanumeric() && it != '$', "_");
        if name.starts_with(|it: char| it.is_ascii_digit()) {
            name.insert(0, '_');
        }
        let numbered = (2..).map(|number| format!("{name}{number}"));
        [name.clone()].into_iter().chain(numbered).find(|it| !self.is_taken(it)).unwrap_or_default()
    }

    pub fn expression(&self, place: &Place) -> String {
        let local = self.locals.get(&(place.module.clone(), place.export.clone()));
        let start = local.map_or(&place.name, |(local, _)| local).clone();
        place.path.iter().fold(start, |holder, name| member(&holder, name))
    }

    /// Also an enum.
    pub fn class(&self, name: &str) -> Option<String> {
        self.named.get(name).map(|place| self.expression(place))
    }

    /// For code that has these names.
    pub fn statements(&self, project: &Project, used: &HashSet<&str>) -> Vec<String> {
        let statement = |what: &str, module: &str| {
            let module = SPELLING.string_literal(module);
            match project.uses_require {
                true => format!("const {what} = require({module});"),
                false => format!("import {what} from {module};"),
            }
        };
        let mut lines = Vec::new();
        if used.contains("assert") {
            lines.push(statement("assert", "node:assert/strict"));
        }
        let mut own = Vec::from_iter(OF_FRAMEWORKS.into_iter().filter(|it| used.contains(it)));
        // Jest passes it to each CommonJS file, where a second declaration is an error.
        own.retain(|it| *it != "jest" || !project.uses_require);
        let module = match project.tool {
            Tool::NodeTest => Some("node:test"),
            Tool::Vitest => Some("vitest"),
            Tool::Jest if project.imports_globals || own.contains(&"jest") && project.is_module => {
                Some("@jest/globals")
            }
            Tool::Mocha if project.imports_globals => Some("mocha"),
            Tool::Jest | Tool::Mocha => None,
        };
        lines.extend(module.map(|it| statement(&format!("{{ {} }}", own.join(", ")), it)));

        let mut by_module = IndexMap::<_, Vec<_>>::new();
        for (local, place) in self.locals.values().filter(|(local, _)| used.contains(&**local)) {
            by_module.entry(&place.module).or_default().push((local, place));
        }
        let mut afterwards = Vec::new();
        for mut wanted in by_module.into_values() {
            wanted.sort_by_key(|(local, _)| local.to_lowercase());
            let first = wanted[0].1;
            let specifier = project.specifier(first);
            let is_whole = |it: &Place| {
                it.export.is_empty() || it.export == "default" && !project.uses_require
            };
            let whole =
                wanted.iter().find(|(_, it)| is_whole(it)).map(|(local, _)| (*local).clone());
            // Node finds the names in CommonJS only where they are assigned in a plain way.
            let is_indirect = first.is_commonjs && !project.uses_require;
            let renames = if project.uses_require || is_indirect { ":" } else { " as" };
            let names = wanted.iter().filter(|(_, it)| !is_whole(it)).map(|(local, it)| {
                if **local == it.export {
                    it.export.clone()
                } else {
                    format!("{}{renames} {local}", property(&it.export))
                }
            });
            let names =
                Some(commas(names)).filter(|it| !it.is_empty()).map(|it| format!("{{ {it} }}"));
            match names {
                Some(names) if is_indirect => {
                    let holder =
                        whole.unwrap_or_else(|| self.free_name(&format!("{}Module", first.whole)));
                    lines.push(statement(&holder, &specifier));
                    afterwards.push(format!("const {names} = {holder};"));
                }
                names if project.uses_require => {
                    lines.extend(
                        whole.into_iter().chain(names).map(|it| statement(&it, &specifier)),
                    );
                }
                names => lines.push(statement(&commas(whole.into_iter().chain(names)), &specifier)),
            }
        }
        if !afterwards.is_empty() {
            lines.push(String::new());
        }
        [lines, afterwards].concat()
    }
}
