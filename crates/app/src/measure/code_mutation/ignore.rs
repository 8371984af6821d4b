//! `sneakpath-ignore.toml`: the mutants that the user holds to be equivalent, as `id = "reason"`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use sneakpath_engine::Progress;
use sneakpath_model::counted;
use sneakpath_mutate::{CodeOperator, Mutants};

use crate::error::{Error, Result};
use crate::files;
use crate::messages::listed;
use crate::project::config::Config;
use crate::project::toml_values;
use crate::project::toml_values::{Parsed, complaint};

const FILE_NAME: &str = "sneakpath-ignore.toml";
const ID_DIGITS: usize = 12;
const STALE_SHOWN: usize = 5;

#[derive(Default)]
pub struct Marks {
    pub path: Option<PathBuf>,
    reasons: BTreeMap<String, String>,
}

impl Marks {
    /// From the file that is named, or else the usual one beside the configuration.
    pub fn find(named: Option<&Path>, config: &Config) -> Result<Self> {
        let usual = config.folder().join(FILE_NAME);
        match named.or(config.ignore.as_deref()).or(usual.exists().then_some(&usual)) {
            Some(path) => Self::read(path),
            None => Ok(Self::default()),
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let source = files::read(path)?;
        let reasons = reasons_in(source.text()).map_err(|error| Error::in_file(&source, *error))?;
        Ok(Self { path: Some(path.into()), reasons })
    }

    /// The file that a new mark belongs in, which need not exist yet.
    pub fn file(&self, config: &Config) -> PathBuf {
        self.path.clone().unwrap_or_else(|| config.folder().join(FILE_NAME))
    }

    pub fn reason(&self, id: &str) -> Option<&str> {
        self.reasons.get(id).map(String::as_str)
    }

    /// A mark is not stale just because its operator is not in use.
    pub(super) fn warn_of_stale(&self, mutants: &Mutants, progress: &dyn Progress) {
        let Some(path) = &self.path else { return };
        let ids = |mutants: &Mutants| Vec::from_iter(mutants.list.iter().map(|it| it.id.clone()));
        let mut known: HashSet<_> = ids(mutants).into_iter().collect();
        if self.reasons.keys().any(|id| !known.contains(id)) {
            // Where two operators make one change, its id depends on which are in use.
            for operators in CodeOperator::ALL.chunks(1) {
                let others =
                    Mutants::of(mutants.original.clone(), mutants.files.clone(), operators);
                known.extend(others.iter().flat_map(ids));
            }
        }
        let stale: Vec<_> = self.reasons.keys().filter(|id| !known.contains(*id)).collect();
        if !stale.is_empty() {
            progress.warn(&format!(
                "{} marks {} that the mutated files do not have: {}{}",
                path.display(),
                counted(stale.len(), "mutant"),
                listed(&stale[..stale.len().min(STALE_SHOWN)]),
                if stale.len() > STALE_SHOWN { ", ..." } else { "" }
            ));
        }
    }
}

fn reasons_in(text: &str) -> Parsed<BTreeMap<String, String>> {
    let mut reasons = BTreeMap::new();
    for (key, item) in toml_values::in_order(&toml_values::parse(text)?) {
        let id = key.get_ref().trim().to_lowercase();
        if id.len() != ID_DIGITS || !id.chars().all(|digit| digit.is_ascii_hexdigit()) {
            let why = "expected a mutant's id, the 12 hex digits that `score` shows";
            return Err(complaint(key.span(), why));
        }
        let reason = item.get_ref().as_str().map(str::trim).filter(|it| !it.is_empty());
        let why = "expected the reason why no test can kill this mutant, as a text in quotes";
        reasons.insert(id, reason.ok_or_else(|| complaint(item.span(), why))?.to_owned());
    }
    Ok(reasons)
}
