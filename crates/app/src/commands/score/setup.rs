//! What a stored run of `score` tells of how it was asked for.

use super::request::Request;
use crate::measure::Origin;
use crate::measure::code_mutation::Mutation;
use crate::project::config::Config;
use crate::project::secrets::subject_label;
use crate::runs::setup::Setup;

impl Request {
    pub(super) fn setup(
        &self,
        mutation: Option<&Mutation>,
        origins: &[Origin],
        config: &Config,
    ) -> Setup {
        let Some(Mutation { request: asked, .. }) = mutation else {
            return Setup { oracle: self.oracle.map(|it| it.to_string()), ..Setup::default() };
        };
        // The configuration's implementation and oracle have no bearing on the user's own tests.
        let runs_model = origins.iter().any(|origin| origin.own_suite().is_none());
        let subject = self.implementation.subject_in(config).ok();
        let subject = subject.filter(|_| runs_model || self.implementation.is_given());
        Setup {
            implementation: subject.map(|it| subject_label(&it, config.folder())),
            oracle: self.oracle.or(config.oracle.filter(|_| runs_model)).map(|it| it.to_string()),
            sample: asked.sample,
            is_second_order: asked.is_second_order,
            seed: asked.seed,
            since: asked.since.clone(),
        }
    }
}
