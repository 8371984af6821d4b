//! What shards must have in common, piece by piece, so that a refusal can name what differs.

use sneakpath_connect::{Settings, Target};
use sneakpath_engine::Oracle;
use sneakpath_model::Model;
use sneakpath_mutate::OwnSuite;

use super::cell_cache::texts_of;
use super::{CellCache, Mutation};
use crate::measure::shards::{Inputs, is_code};

impl Mutation {
    /// All but the model's suites.
    pub fn inputs(
        &self,
        cell_cache: &CellCache<'_>,
        (model, oracle, target): (Option<&Model>, Option<Oracle>, Option<Target>),
        own_suites: &[&OwnSuite],
        usual: Settings,
    ) -> Inputs {
        let mut inputs = Inputs::default();
        for (path, content) in &cell_cache.files {
            let name = format!("the file {}", path.display());
            if is_code(path) {
                inputs.add(name, content)
            } else {
                inputs.add_optional(name, content)
            }
        }
        let ids = Vec::from_iter(self.mutants.list.iter().map(|mutant| &mutant.id));
        let mutated = Vec::from_iter(self.mutants.files.iter().map(|file| &file.path));
        inputs.add("the mutants", &format!("{mutated:?} {ids:?}"));
        inputs.add("the operators", &format!("{:?}", self.request.operators));
        inputs.add("the seed", &self.request.seed.to_string());
        inputs.add("--isolate", &self.request.is_isolated.to_string());
        inputs.add("the model", &model.map(texts_of).unwrap_or_default());
        inputs.add("the oracle", &format!("{oracle:?}"));
        inputs.add("the implementation", &cell_cache.portable(&target));
        inputs.add("the own tests or their command", &cell_cache.portable(&own_suites));
        inputs.add("the settings", &cell_cache.portable_settings(&self.settings(usual)));
        inputs
    }
}
