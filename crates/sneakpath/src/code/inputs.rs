//! What shards must have in common, piece by piece, so that a refusal can name what differs.

use sneakpath_engine::Oracle;
use sneakpath_model::Model;
use sneakpath_run::mutate::Framework;
use sneakpath_run::{Settings, Target};

use super::memory::texts_of;
use super::{Memory, Mutation};
use crate::shards::{Inputs, is_code};

impl Mutation {
    /// All but the model's suites.
    pub fn inputs(
        &self,
        memory: &Memory<'_>,
        (model, oracle, target): (Option<&Model>, Option<Oracle>, Option<Target>),
        frameworks: &[&Framework],
        usual: Settings,
    ) -> Inputs {
        let mut inputs = Inputs::default();
        for (path, content) in &memory.files {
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
        inputs.add("the implementation", &memory.portable(&target));
        inputs.add("the own tests or their command", &memory.portable(&frameworks));
        inputs.add("the settings", &memory.portable_settings(&self.settings(usual)));
        inputs
    }
}
