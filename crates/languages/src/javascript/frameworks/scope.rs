//! The folder, variables and other state of the shell in which a command of a script runs.

use std::path::{Path, PathBuf};

use super::shell::{Word, assignment, line_of};
use crate::javascript::package::Package;

/// Where a command runs.
#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    pub folder: PathBuf,
    /// What a shell runs first, in order, to enter the folder and set the variables.
    pub prelude: Vec<String>,
    /// The scripts that have led here, each with the folder of its package.
    pub scripts: Vec<(PathBuf, String)>,
}

impl Scope {
    /// With the programs that are installed for this folder.
    pub fn entering(&self, folder: &Path) -> Self {
        let bins = folder.ancestors().map(|above| above.join("node_modules/.bin"));
        let bins = bins.filter(|bin| bin.is_dir()).map(|bin| format!("{}:", bin.display()));
        let mut scope = self.clone();
        scope.change_folder(folder.into());
        scope.export(&(assignment("PATH", &String::from_iter(bins)) + "\"$PATH\""));
        scope
    }

    pub fn change_folder(&mut self, folder: PathBuf) {
        self.prelude.push(format!("cd {} || exit", Word::literal(folder.to_string_lossy()).text));
        self.folder = folder;
    }

    /// Takes `NAME=value`, as a shell does.
    pub fn export(&mut self, assignment: &str) {
        let name = assignment.split('=').next().unwrap_or_default();
        self.prelude.push(format!("{assignment}; export {name}"));
    }

    /// With the variables that package managers give a script.
    pub fn running(&self, package: &Package, script: &str) -> Self {
        let mut scope = self.entering(&package.folder);
        let manifest = package.folder.join("package.json");
        let mut set = |name: &str, value: &str| scope.export(&assignment(name, value));
        set("npm_lifecycle_event", script);
        set("npm_package_json", &manifest.to_string_lossy());
        set("npm_package_name", package.name());
        set("npm_package_version", package.manifest["version"].as_str().unwrap_or_default());
        for (key, value) in package.manifest["config"].as_object().into_iter().flatten() {
            let key = key.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            set(&format!("npm_package_config_{key}"), &text);
        }
        if self.scripts.is_empty() {
            set("INIT_CWD", &package.folder.to_string_lossy());
        }
        scope.scripts.push((package.folder.clone(), script.into()));
        scope
    }

    /// What a shell is given to run these words here.
    pub fn line(&self, words: &[Word]) -> String {
        format!("{}; {}", self.prelude.join("; "), line_of(words))
    }

    pub fn script_names(&self) -> Vec<&str> {
        self.scripts.iter().map(|(_, name)| name.as_str()).collect()
    }
}
