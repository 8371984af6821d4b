//! Writes the code that tells the embedded driver what packages declare.

use std::collections::BTreeSet;

use sneakpath_connect::driver::Job;
use sneakpath_emit::commas;
use sneakpath_mutate::syntax::{Node, Source};

use super::declarations::{Declarations, is_exported};
use super::expressions::{Expression, USUAL_IMPORTS};
use super::module::Package;
use super::tested_type::TestedType;
use crate::go::dialect::GRAMMAR;
use crate::go::{Options, SPELLING, runtime};

/// What generated code calls the embedded package.
pub(in crate::go) const DRIVER: &str = "_sneakpathDriver";

/// The file that sets the target. It is a part of the target's package if that is the user's own, and
/// else a program that imports all of its names.
pub(super) struct Glue<'a> {
    target: &'a Package,
    dependencies: &'a [Package],
    declared: &'a Declarations,
    /// Each as a line of an `import` declaration.
    imports: BTreeSet<String>,
    declarations: Vec<String>,
    /// Those of the driver's `Target`.
    fields: Vec<String>,
}

impl<'a> Glue<'a> {
    pub fn new(
        driver: &str,
        target: &'a Package,
        dependencies: &'a [Package],
        declared: &'a Declarations,
    ) -> Self {
        let mut imports = BTreeSet::from([import(DRIVER, driver)]);
        imports.extend((!target.is_own()).then(|| import(".", &target.import_path)));
        let declarations = Vec::from_iter(declaration(target, declared, ""));
        Self { target, dependencies, declared, imports, declarations, fields: Vec::new() }
    }

    /// Whether it starts the driver itself, since nothing can import its package.
    pub fn serves(&self) -> bool {
        !self.target.is_own() || self.target.name == "main"
    }

    /// Adds the constants and errors of a library that the target imports.
    pub fn declare_imported(&mut self, package: &Package, declared: &Declarations) {
        let alias = format!("_sneakpathImport{}", self.imports.len());
        if let Some(declaration) = declaration(package, declared, &format!("{alias}.")) {
            self.imports.insert(import(&alias, &package.import_path));
            self.declarations.push(declaration);
        }
    }

    pub fn aim(&mut self, job: &Job<'_>, tested: &TestedType, is_woven: bool) {
        let functions =
            tested.functions.iter().map(|it| function(&it.name, &it.code, &it.parameters));
        let unexported = tested.unexported.iter().map(|(name, code)| function(name, code, &[]));
        let isolation = match job.settings.languages.get::<Options>().isolate {
            Some(true) => "always",
            Some(false) => "never",
            None => "",
        };
        self.fields = vec![
            match &tested.maker {
                Some(maker) => format!("Maker: {}", quoted(maker)),
                None => format!("Type: (*{})(nil)", tested.name),
            },
            format!("Name: {}", quoted(&tested.name)),
            format!("PackageName: {}", quoted(&self.target.name)),
            format!("PackagePath: {}", quoted(&self.target.import_path)),
            format!("Functions: {}", list("Function", functions)),
            format!("Unexported: {}", list("Function", unexported)),
            format!("HasServer: {}", job.settings.has_server()),
            format!("Isolation: {}", quoted(isolation)),
        ];
        if is_woven {
            self.imports.insert(import(runtime::NAME, runtime::MODULE));
            self.fields.push(format!("BeforeTest: {}.Next", runtime::NAME));
        }
    }

    pub fn text(&self, expressions: &[Expression]) -> String {
        let mapped = expressions
            .iter()
            .filter_map(|it| Some(function(it.name.as_ref()?, &it.identifier, &[])));
        let construct = expressions.iter().filter(|it| it.name.is_none());
        let mut fields = self.fields.clone();
        fields.push(format!("Expressions: {}", list("Function", mapped)));
        fields.extend(construct.map(|it| format!("Construct: {}", it.identifier)));

        let mut statements = self.declarations.clone();
        statements.push(format!("{DRIVER}.Aim({DRIVER}.Target{{\n{},\n}})", fields.join(",\n")));
        statements.extend(self.serves().then(|| format!("{DRIVER}.Serve()")));
        let mut body = format!("\nfunc init() {{\n{}\n}}\n", statements.join("\n"));
        let has_main = self.target.is_own() && self.declared.has("main");
        body.extend((self.serves() && !has_main).then_some("\nfunc main() {}\n"));
        // They come last, since each gives the lines after it another file's name.
        body.extend(expressions.iter().map(Expression::function));

        let package = if self.target.is_own() { &self.target.name } else { "main" };
        let imports = self.imports.iter().cloned().chain(self.imports_for(&body));
        format!("package {package}\n\nimport (\n{})\n{body}", String::from_iter(imports))
    }

    /// Those of the packages that the user's words in this code name.
    fn imports_for(&self, code: &str) -> BTreeSet<String> {
        let Ok(source) = Source::parse(&GRAMMAR, format!("package p\n{code}")) else {
            return BTreeSet::new();
        };
        let imported =
            self.dependencies.iter().filter(|it| self.target.imports.contains(&it.import_path));
        let known = imported.chain(Some(self.target).filter(|it| !it.is_own()));
        let known = known.map(|it| (it.name.as_str(), it.import_path.as_str()));
        let usual = USUAL_IMPORTS
            .split_whitespace()
            .map(|path| (path.rsplit('/').next().unwrap_or(path), path));
        let known = Vec::from_iter(known.chain(usual));
        let names = source.root().children().into_iter().flat_map(qualifiers_in);
        let names = names.filter(|name| !(self.target.is_own() && self.declared.has(name)));
        names
            .filter_map(|name| known.iter().find(|(own, _)| *own == name))
            .map(|(name, path)| import(name, path))
            .collect()
    }
}

/// The names before a dot in a function, but for those of parameters.
pub(in crate::go) fn qualifiers_in(function: Node<'_>) -> Vec<&str> {
    let parameters = function.descendants().filter(|it| it.kind() == "parameter_declaration");
    let parameters = Vec::from_iter(parameters.flat_map(|it| it.fields("name")).map(Node::text));
    let qualifiers = function.descendants().filter_map(|node| match node.kind() {
        "selector_expression" => Some(node.field_text("operand")),
        "qualified_type" => Some(node.field_text("package")),
        _ => None,
    });
    qualifiers.filter(|name| !parameters.contains(name)).collect()
}

/// The file for one of the user's packages that the target is built from.
pub(super) fn of_own_package(driver: &str, package: &Package, declared: &Declarations) -> String {
    let body = declaration(package, declared, "").map(|declaration| {
        format!("\nimport {}\nfunc init() {{\n{declaration}\n}}\n", import(DRIVER, driver))
    });
    format!("package {}\n{}", package.name, body.unwrap_or_default())
}

/// The program for a target that is no program itself.
pub(super) fn main_for(driver: &str, target: &Package) -> String {
    let imports = import(DRIVER, driver) + &import("_", &target.import_path);
    format!("package main\n\nimport (\n{imports})\n\nfunc main() {{ {DRIVER}.Serve() }}\n")
}

/// The call that declares a package, unless it has nothing. Of a library's variables, only errors matter.
pub(in crate::go) fn declaration(
    package: &Package,
    declared: &Declarations,
    qualifier: &str,
) -> Option<String> {
    let is_own = package.is_own();
    let named =
        |name: &String, sign| format!("{{Name: {}, Value: {sign}{qualifier}{name}}}", quoted(name));
    let constants = declared.constants.iter().filter(|name| is_own || is_exported(name));
    let variables = declared
        .variables
        .iter()
        .filter(|name| is_own || is_exported(name) && name.contains("Err"));
    constants.clone().chain(variables.clone()).next()?;
    Some(format!(
        "{DRIVER}.Declare({DRIVER}.Package{{Path: {}, IsOwn: {is_own}, Constants: {}, Variables: {}}})",
        quoted(&package.import_path),
        list("Named", constants.map(|name| named(name, ""))),
        list("Named", variables.map(|name| named(name, "&"))),
    ))
}

fn function(name: &str, code: &str, parameters: &[String]) -> String {
    let parameters = commas(parameters.iter().map(|name| quoted(name)));
    let (name, text) = (quoted(name), quoted(code));
    format!("{{Name: {name}, Value: {code}, Parameters: []string{{{parameters}}}, Code: {text}}}")
}

fn list(of: &str, items: impl Iterator<Item = String>) -> String {
    format!("[]{DRIVER}.{of}{{\n{}}}", String::from_iter(items.map(|item| item + ",\n")))
}

pub(in crate::go) fn import(name: &str, path: &str) -> String {
    format!("{name} {}\n", quoted(path))
}

pub(in crate::go) fn quoted(text: &str) -> String {
    SPELLING.string_literal(text)
}
