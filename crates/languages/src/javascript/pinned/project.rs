//! How the project writes its tests, by its settings and by a test that it has.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use sneakpath_emit::pinned::Setting;
use sneakpath_emit::{EmitError, Result};

use super::imports::Place;
use super::layout::Style;
use crate::javascript::export::relative_url;
use crate::javascript::frameworks::{Tool, code_in, is_named_as_test, tool_for};
use crate::javascript::package::Package;

/// How far below the root a test is looked for.
const DEEPEST_SAMPLE: usize = 3;

pub(super) struct Project {
    pub tool: Tool,
    pub is_typed: bool,
    pub uses_require: bool,
    /// Whether Node takes the file for an ES module.
    pub is_module: bool,
    /// Whether it imports what Jest and Mocha also offer as globals.
    pub imports_globals: bool,
    /// `it` or `test`.
    pub test_function: &'static str,
    /// The title of all the tests.
    pub subject: String,
    pub style: Style,
    /// By the module's path from the root.
    specifiers: HashMap<String, String>,
}

impl Project {
    pub fn around(setting: &Setting<'_>, places: Vec<&Place>) -> Result<Self> {
        let Setting { file, root, .. } = *setting;
        let package = Package::around(file).next();
        let sample = sample_near(file, root);
        let text = sample.as_ref().and_then(|it| fs::read_to_string(it).ok()).unwrap_or_default();
        let imported = sample.as_deref().and_then(Tool::of_file);
        let tool = tool_for(file).or(imported).unwrap_or(Tool::NodeTest);
        let ending = ending_of(file);
        let is_typed = ending.contains("ts");
        let is_module = ending.starts_with('m')
            || !ending.starts_with('c')
                && package.as_ref().is_some_and(|it| it.manifest["type"] == "module");
        let has_modules = places.iter().any(|it| !it.is_commonjs);
        let sample_imports = text.lines().any(|line| line.starts_with("import "));
        let may_require = !is_typed && !is_module && tool != Tool::Vitest;
        let uses_require = may_require
            && (ending == "cjs" || !sample_imports && (!has_modules || text.contains("require(")));
        if let Some(place) = places.iter().find(|it| ending == "cjs" && it.module.ends_with(".mjs"))
        {
            return Err(EmitError::Inexpressible(format!(
                "a .cjs file cannot require {}: write the tests to a .mjs file",
                place.module
            )));
        }
        let lacks_types =
            |it: &Package| is_typed && !it.depends_on(&format!("@types/{}", tool.program()));
        let imports_globals = imported == Some(tool)
            || tool == Tool::Jest && sample.is_none() && package.as_ref().is_some_and(lacks_types);
        let says_it = text.lines().any(|line| line.trim_start().starts_with("it("));
        let first = places.first().map_or("", |it| &it.module);
        let source = fs::read_to_string(root.join(first)).unwrap_or_default();
        let mut project = Self {
            tool,
            is_typed,
            uses_require,
            is_module,
            imports_globals,
            test_function: if says_it || tool == Tool::Mocha { "it" } else { "test" },
            subject: subject_of(first, package.as_ref()),
            style: Style::of(if text.is_empty() { &source } else { &text }),
            specifiers: HashMap::new(),
        };
        let typed_ending = project.typed_ending(file, &text);
        for place in places.iter().filter(|it| !it.is_library) {
            let way = relative_url(&(setting.way_to)(&root.join(&place.module)));
            let specifier = match (way.strip_suffix(".ts"), way.strip_suffix(".js")) {
                (Some(stem), _) => format!("{stem}{typed_ending}"),
                (_, Some(stem)) if uses_require => stem.to_owned(),
                _ if way.ends_with("ts") && typed_ending != ".ts" => {
                    format!("{}js", &way[..way.len() - 2])
                }
                _ => way,
            };
            project.specifiers.insert(place.module.clone(), specifier);
        }
        Ok(project)
    }

    pub fn has_expect(&self) -> bool {
        matches!(self.tool, Tool::Jest | Tool::Vitest)
    }

    pub fn specifier(&self, place: &Place) -> String {
        self.specifiers.get(&place.module).unwrap_or(&place.module).clone()
    }

    /// How an import of `a.ts` ends.
    fn typed_ending(&self, file: &Path, sample: &str) -> &'static str {
        let mut imports =
            sample.lines().filter(|it| it.contains("from \".") || it.contains("from '."));
        if let Some(line) = imports.next() {
            let path = line.trim_end_matches([';', '"', '\'', ' ']);
            return [".ts", ".js"].into_iter().find(|it| path.ends_with(it)).unwrap_or("");
        }
        let settings =
            file.ancestors().find_map(|it| fs::read_to_string(it.join("tsconfig.json")).ok());
        let settings = settings.map(|it| it.to_lowercase());
        let has = |words: [&str; 2]| {
            settings.as_ref().is_some_and(|it| words.iter().any(|word| it.contains(word)))
        };
        let takes_typed = has(["allowimportingtsextensions\": true", "importextensions\": true"]);
        match self.tool {
            Tool::NodeTest if settings.is_none() || takes_typed => ".ts",
            Tool::NodeTest => ".js",
            _ if self.is_module && has(["\"nodenext\"", "\"node16\""]) => ".js",
            _ => "",
        }
    }
}

fn ending_of(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().into_owned()
}

/// Another test: beside the file, or else anywhere.
fn sample_near(file: &Path, root: &Path) -> Option<std::path::PathBuf> {
    let is_test = |it: &Path| {
        let is_among_tests =
            it.parent().is_some_and(|it| it.ends_with("test") || it.ends_with("tests"));
        let has_tests = |text: String| text.contains("it(") || text.contains("test(");
        it != file
            && (is_named_as_test(it) || is_among_tests)
            && fs::read_to_string(it).is_ok_and(has_tests)
    };
    code_in(file.parent()?, 1).chain(code_in(root, DEEPEST_SAMPLE)).find(|it| is_test(it))
}

fn subject_of(module: &str, package: Option<&Package>) -> String {
    let stem = Path::new(module).file_stem().unwrap_or_default().to_string_lossy();
    let whole = package.map(Package::name).filter(|it| stem == "index" && !it.is_empty());
    whole.unwrap_or(&stem).to_owned()
}
