//! Writes and builds the program that offers packages to the embedded caller.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sneakpath_emit::{commas, mentions};
use sneakpath_process::BuildError;

use super::gates::{self, GATE};
use super::guards::{Habits, guarded};
use super::offers::{Offer, offers_of};
use super::scope::{Wanted, items_of};
use crate::go::driver::declarations::Declarations;
use crate::go::driver::glue::{DRIVER, declaration, import, quoted};
use crate::go::driver::module::{Module, Package};
use crate::go::driver::{GLUE_FILE, MAIN_FOLDER, add_embedded, embedded_path};
use crate::go::runtime;

const CALLER: &[(&str, &str)] = &embedded!(
    "../embedded/caller",
    [
        "arguments.go",
        "callables.go",
        "catalogue.go",
        "classes.go",
        "failures.go",
        "forms.go",
        "guards.go",
        "inspection.go",
        "members.go",
        "offers.go",
        "results.go",
        "run.go",
        "serve.go",
        "sorts.go",
        "standard.go",
    ]
);

pub(super) struct Program<'a> {
    module: Module<'a>,
    parts: Vec<Part>,
    habits: Habits,
    is_woven: bool,
    /// The paths of the packages that have gates.
    gated: Vec<String>,
    /// What the printer of tests knows of each package.
    packages: Vec<Value>,
    passed_over: Vec<(String, String)>,
}

/// A package that is the user's, or is wanted.
struct Part {
    package: Package,
    is_wanted: bool,
    /// What the main package calls a library. The user's own package makes its offers itself.
    alias: Option<String>,
    declaration: Option<String>,
    /// Each with the file name that the compiler is to give its line.
    offers: Vec<(String, Offer)>,
}

impl<'a> Program<'a> {
    /// Also adds the guards and the gates to the module.
    pub fn read(
        mut module: Module<'a>,
        wanted: &[Wanted],
        root: &Path,
        passed_over: Vec<(String, String)>,
    ) -> Result<Self, BuildError> {
        let patterns = BTreeSet::from_iter(wanted.iter().map(|it| it.pattern.as_path()));
        let mut packages = module.packages_of(&Vec::from_iter(patterns))?;
        packages.retain(|it| it.files().next().is_some());
        packages.sort_by(|one, other| one.import_path.cmp(&other.import_path));
        let is_wanted = |package: &&Package| wanted.iter().any(|it| it.is_in(package));
        // Nothing can import a program, so it can be called only if it is all that is wanted.
        let is_alone = packages.iter().filter(is_wanted).count() == 1;
        let mut program = Self {
            is_woven: packages.iter().any(|it| it.import_path == runtime::MODULE),
            gated: gates::add(&mut module, &packages)?,
            module,
            parts: Vec::new(),
            habits: Habits::default(),
            packages: Vec::new(),
            passed_over,
        };
        for package in packages {
            let own = Vec::from_iter(wanted.iter().filter(|it| it.is_in(&package)));
            if package.name == "main" && !is_alone {
                let why = "it is a program, which no other package can import: name it alone";
                program.passed_over.push((package.import_path, why.to_owned()));
                continue;
            }
            program.note(&package, root, !own.is_empty());
            if package.is_own() || !own.is_empty() {
                program.add(package, &own)?;
            }
        }
        if !program.parts.iter().any(|it| it.is_wanted) {
            // The command says best why it finds nothing.
            program.module.packages()?;
            let why = "no package that can be imported is built from this code";
            return Err(BuildError::Unfit(why.to_owned()));
        }
        Ok(program)
    }

    fn note(&mut self, package: &Package, root: &Path, is_wanted: bool) {
        let file = package.files().next().unwrap_or_default();
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = real(self.module.real(&file).parent().unwrap_or(root));
        self.packages.push(json!({
            "path": package.import_path,
            "name": package.name,
            "folder": folder.strip_prefix(real(root)).ok().filter(|_| package.is_own()).and_then(Path::to_str),
            "is_wanted": is_wanted,
            "minor_version": package.minor_version(),
        }));
    }

    fn add(&mut self, package: Package, wanted: &[&Wanted]) -> Result<(), BuildError> {
        let files = package.files().map(|file| self.module.source(&file).map(|it| (file, it)));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        let mut declared = Declarations::default();
        for (file, source) in &files {
            declared.add(file, source);
        }
        let items = items_of(&files, wanted);
        let mut names = wanted.iter().filter_map(|it| Some(&it.name.as_ref()?.0));
        if let Some(name) = names.find(|name| !declared.has(name)) {
            let why = format!("the package `{}` has no type or function `{name}`", package.name);
            return Err(BuildError::Unfit(why));
        }
        for name in wanted.iter().filter_map(|it| it.file.as_ref()) {
            if !files.iter().any(|(file, _)| file.ends_with(name)) {
                let why = "its build constraints leave it out".to_owned();
                self.passed_over.push((name.display().to_string(), why));
            }
        }
        self.habits.add(&files);
        if package.is_own() {
            for (file, text) in guarded(&files, &embedded_path(&self.module)) {
                self.module.add(file.clone(), &text)?;
            }
        }
        let number = self.parts.len();
        let alias = (!package.is_own()).then(|| format!("_sneakpathImport{number}"));
        let qualifier = alias.as_ref().map_or_else(String::new, |it| format!("{it}."));
        let offers = offers_of(&items, wanted, &qualifier).into_iter().enumerate();
        self.parts.push(Part {
            declaration: declaration(&package, &declared, &qualifier),
            offers: offers
                .map(|(place, it)| (format!("sneakpath_offer_{number}_{place}"), it))
                .collect(),
            is_wanted: !wanted.is_empty(),
            package,
            alias,
        });
        Ok(())
    }

    /// Gives the executable. An offer that the compiler refuses is passed over.
    pub fn build(mut self) -> Result<PathBuf, BuildError> {
        add_embedded(&mut self.module, CALLER, self.habits.waits)?;
        loop {
            let main = self.write()?;
            match self.module.build(&main) {
                Err(BuildError::Failed { output, .. }) if self.withdraw(&output) => {}
                outcome => return outcome,
            }
        }
    }

    /// Tells whether the compiler's output names any offer.
    fn withdraw(&mut self, output: &str) -> bool {
        let mut has_withdrawn = false;
        for part in &mut self.parts {
            for (_, offer) in part.offers.extract_if(.., |(label, _)| mentions(output, label)) {
                has_withdrawn = true;
                let why = "it does not take these type arguments: name it with others";
                self.passed_over.extend(offer.is_tested.then(|| (offer.name, why.to_owned())));
            }
        }
        has_withdrawn
    }

    /// Gives the folder of the main package.
    fn write(&mut self) -> Result<PathBuf, BuildError> {
        let driver = import(DRIVER, &embedded_path(&self.module));
        let mut imports = driver.clone();
        imports.extend(self.is_woven.then(|| import(runtime::NAME, runtime::MODULE)));
        let (mut body, mut home) = (String::new(), None);
        let setup = self.setup();
        for path in &self.gated {
            let alias = format!("_sneakpathGated_{path}");
            imports += &import(&alias, path);
            body += &format!("{alias}.{GATE} = {DRIVER}.Pass\n");
        }
        for part in &self.parts {
            let (Package { name, dir, import_path, .. }, statements) =
                (&part.package, part.statements());
            if let Some(alias) = &part.alias {
                let is_used = mentions(&statements, alias);
                imports += &import(if is_used { alias.as_str() } else { "_" }, import_path);
                body += &statements;
            } else if name == "main" {
                body += &statements;
                home = Some(dir.clone());
            } else {
                let text =
                    format!("package {name}\n\nimport {driver}\nfunc init() {{\n{statements}}}\n");
                self.module.add(dir.join(GLUE_FILE), &text)?;
                if part.is_wanted {
                    imports += &import("_", &importable(&mut self.module, import_path)?);
                }
            }
        }
        let main = if home.is_some() { "" } else { "func main() {}\n" };
        let text = format!(
            "package main\n\nimport (\n{imports})\n\n{main}func init() {{\n{body}{setup}\n}}\n"
        );
        let home = home.unwrap_or_else(|| self.module.root.join(MAIN_FOLDER));
        self.module.add(home.join(GLUE_FILE), &text)?;
        Ok(home)
    }

    fn setup(&self) -> String {
        let passed_over = self
            .passed_over
            .iter()
            .map(|(name, why)| format!("{{{}, {}}}", quoted(name), quoted(why)));
        let hooks =
            format!(", Next: {0}.Next, Rewind: {0}.Rewind, Overrun: &{0}.Overrun", runtime::NAME);
        format!(
            "{DRIVER}.ServeCalls({DRIVER}.Setup{{Notes: {}, PassedOver: [][2]string{{{}}}, IsUnordered: {}{}}})",
            quoted(&json!(self.packages).to_string()),
            commas(passed_over),
            self.habits.is_unordered,
            if self.is_woven { hooks.as_str() } else { "" },
        )
    }
}

impl Part {
    fn statements(&self) -> String {
        let Package { name, import_path, .. } = &self.package;
        let offers =
            self.offers.iter().map(|(label, it)| format!("//line {label}:1\n{},\n", it.code));
        format!(
            "{}\n{DRIVER}.Offer({}, []*{DRIVER}.Offered{{\n{}//line {GLUE_FILE}:1\n}})\n",
            self.declaration.as_deref().unwrap_or_default(),
            quoted(if name == "main" { name } else { import_path }),
            String::from_iter(offers),
        )
    }
}

/// The path of a package that imports this one, and that the main package may import. For one that is
/// internal to a part of the module, such a package is added there.
fn importable(module: &mut Module<'_>, path: &str) -> Result<String, BuildError> {
    let inside = format!("{}/", path.strip_prefix(&module.path).unwrap_or_default());
    let Some((parent, rest)) = inside.rsplit_once("/internal/").filter(|it| !it.0.is_empty())
    else {
        return Ok(path.to_owned());
    };
    let bridge = format!("{parent}/{MAIN_FOLDER}/{rest}bridge");
    let text = format!("package bridge\n\nimport {}", import("_", path));
    module.add(module.root.join(bridge.trim_start_matches('/')).join(GLUE_FILE), &text)?;
    let bridge = format!("{}{bridge}", module.path);
    importable(module, &bridge)
}
