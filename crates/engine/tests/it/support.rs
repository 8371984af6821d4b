use proptest::test_runner::{Config, RngSeed};
use sneakpath_engine::{Budget, Criterion, Generated, Purpose, Settings, Silent, StateSpace};
use sneakpath_model::{Model, Source};

pub const ATM: &str = include_str!("../../../../examples/atm/atm.sneak");

pub fn load(text: &str) -> Model {
    sneakpath_formats::load(vec![Source::new("model.sneak", text)]).unwrap()
}

pub fn explore(model: &Model) -> StateSpace<'_> {
    StateSpace::explore(model, Purpose::Tests, Budget::default(), &Silent)
}

pub fn generate(space: &StateSpace<'_>, criterion: Criterion) -> Generated {
    sneakpath_engine::generate(space, &[criterion], &Settings::default(), &[], &Silent).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}
