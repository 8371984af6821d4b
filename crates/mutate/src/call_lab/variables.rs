//! Varies what the code reads from the environment as it loads, where no caller can refuse it.
//!
//! A result that depends on such a setting then shows as unsteady, and so does a call that acts on one.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use sneakpath_connect::mutant_switch::Orders;
use sneakpath_process::os;
use tracing::debug;

use super::CallLab;

/// It reads as a flag, a number and a path.
const SOME_VALUE: &str = "1";

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub name: String,
    /// With none, it is unset.
    pub value: Option<String>,
}

impl CallLab<'_> {
    /// From now on, the [disturbed](super::Version::Disturbed) code loads with other settings.
    pub fn vary_environment(&mut self) {
        // With a flag such as `RESET_DATA`, merely loading it could do harm.
        if !os::can_confine() {
            return;
        }
        let mut wanted = self.catalogue.variables.clone();
        for file in self.sources_and_neighbours() {
            for name in names_in(&fs::read_to_string(file).unwrap_or_default()) {
                wanted.entry(name.to_owned()).or_default();
            }
        }
        wanted.retain(|name, _| !self.is_needed_to_start(name));
        let varied = wanted.into_iter().map(|(name, suggested)| {
            let other = env::var_os(&name).is_none().then(|| SOME_VALUE.to_owned());
            Variable { name, value: suggested.or(other) }
        });
        self.vary_most_of(&Vec::from_iter(varied));
    }

    /// Does without those with which the code does not load, or offers other calls.
    fn vary_most_of(&mut self, variables: &[Variable]) {
        if variables.is_empty() {
            return;
        }
        let count = self.disturbed.variables.len();
        self.disturbed.variables.extend_from_slice(variables);
        let loaded = self.disturbed.start(&Orders::default());
        if loaded.is_ok_and(|(own, _)| own.lists_the_same_as(&self.catalogue)) {
            return;
        }
        self.disturbed.stop();
        self.disturbed.variables.truncate(count);
        match variables {
            [Variable { name, value: None }] => {
                self.vary_most_of(&[Variable {
                    name: name.clone(),
                    value: Some(SOME_VALUE.into()),
                }]);
            }
            [Variable { name, .. }] => debug!("the code does not load with another {name}"),
            _ => {
                let (first, second) = variables.split_at(variables.len() / 2);
                self.vary_most_of(first);
                self.vary_most_of(second);
            }
        }
    }

    /// Without such a one, another interpreter or another copy of the code might load.
    fn is_needed_to_start(&self, name: &str) -> bool {
        name == "PATH"
            || self.shared.copy.variable(name) != env::var_os(name)
            || self.shared.program.invocation.command().get_envs().any(|(own, _)| own == name)
    }

    /// The files of one folder often load together, as a package.
    fn sources_and_neighbours(&self) -> BTreeSet<PathBuf> {
        let sources = self.target.sources.iter().filter_map(|it| it.file());
        let kinds = BTreeSet::from_iter(sources.filter_map(|it| it.parent().zip(it.extension())));
        let files = kinds.into_iter().flat_map(|(folder, extension)| {
            let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
            files.filter(move |it| it.extension() == Some(extension) && it.is_file())
        });
        files.collect()
    }
}

/// For a caller that cannot watch the code load: the names in capitals that are quoted on a line with
/// `env` in it, as in `getenv("DIR")`. One too many does no harm.
fn names_in(source: &str) -> impl Iterator<Item = &str> {
    let is_name = |text: &&str| {
        text.starts_with(|it: char| it.is_ascii_uppercase())
            && text.chars().all(|it| matches!(it, 'A'..='Z' | '0'..='9' | '_'))
    };
    let lines = source.lines().filter(|line| line.to_ascii_lowercase().contains("env"));
    lines.flat_map(|line| line.split('"').skip(1).step_by(2)).filter(is_name)
}

#[cfg(test)]
mod tests {
    use super::names_in;

    #[test]
    fn a_name_counts_only_on_a_line_that_may_read_the_environment() {
        let source = r#"
            var dir, mode = os.Getenv("APP_DIR"), envOr("MODE2", "fast")
            static final String LEVEL = System.getenv().getOrDefault("LEVEL", "");
            const method = "GET"
        "#;
        assert_eq!(Vec::from_iter(names_in(source)), ["APP_DIR", "MODE2", "LEVEL"]);
    }
}
