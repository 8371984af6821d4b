//! How good the reports are, with mutants of known models as the implementations.

use std::collections::BTreeMap;

use sneakpath_model::{Machine, Model, Source};

use super::*;
use crate::{
    Budget, Criterion, Implementation, ImplementationError, Operator, Purpose, Reply, Scoring,
    Settings, Silent, StateSpace, StepRequest, Test, generate,
};

const ATM: &str = include_str!("../../../../examples/atm/atm.sneak");

fn load(text: &str) -> Model {
    sneakpath_formats::load(vec![Source::new("model", text)]).unwrap()
}

fn changed(text: &str, changes: &[(&str, &str)]) -> Model {
    load(&changes.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    }))
}

fn explore(model: &Model) -> StateSpace<'_> {
    StateSpace::explore(model, Purpose::Tests, Budget::default(), &Silent)
}

fn default_suite(space: &StateSpace<'_>) -> Vec<Test> {
    generate(space, &[Criterion::Default], &Settings::default(), &[], &Silent).unwrap().tests
}

fn test(model: &Model, steps: &str) -> Test {
    Test::new(steps.split(' ').map(|step| model.parse_step(step).unwrap()).collect())
}

fn traces(model: &Model, verdicts: &Verdicts) -> Vec<String> {
    verdicts.failures.iter().map(|failure| model.show_steps(&failure.steps)).collect()
}

fn run_against(model: &Model, tests: &[Test], other: &Model) -> Verdicts {
    let mut stand_in = StandIn::new(Machine::new(other), model).unwrap();
    run_tests(&explore(model), tests, &mut stand_in, Default::default(), &Silent).unwrap()
}

/// The model itself, but for what `meddle` does to each call and its reply.
struct Meddled<'m, F> {
    honest: StandIn<'m>,
    meddle: F,
}

impl<F: FnMut(&str, Reply) -> Result<Reply, ImplementationError>> Implementation
    for Meddled<'_, F>
{
    fn reset(&mut self) -> Result<(), ImplementationError> {
        self.honest.reset()
    }

    fn step(&mut self, request: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        (self.meddle)(&request.call.to_string(), self.honest.step(request)?)
    }
}

fn run_meddled(
    model: &Model,
    tests: &[Test],
    meddle: impl FnMut(&str, Reply) -> Result<Reply, ImplementationError>,
) -> Result<Verdicts, RunError> {
    let honest = StandIn::new(Machine::new(model), model).unwrap();
    run_tests(&explore(model), tests, &mut Meddled { honest, meddle }, Default::default(), &Silent)
}

#[derive(Debug, Default)]
struct Quality {
    mutants: usize,
    one_report: usize,
    right_cause: usize,
    shortest: usize,
    worst_excess: usize,
}

/// Runs the default suite on each mutant that can be killed. The product search gives the optimum.
fn quality(model: &Model) -> BTreeMap<Operator, Quality> {
    let space = explore(model);
    let tests = default_suite(&space);
    let scoring = Scoring::new(&space, &[&tests], &Settings::default(), &Silent);
    let unpatched = Machine::new(model);
    let (start, judge) = (Simulation::start(&unpatched).unwrap(), Judge::new(model, None));
    let mut qualities = BTreeMap::<_, Quality>::new();
    for (index, mutant) in scoring.mutants.iter().enumerate() {
        let Some(shortest) = scoring.killing_test(index) else { continue };
        let machine = Machine::patched(model, mutant.patch.clone());
        let mut stand_in = StandIn::new(machine, model).unwrap();
        let Verdicts { failures, .. } =
            run_tests(&space, &tests, &mut stand_in, Default::default(), &Silent).unwrap();
        assert!(!failures.is_empty(), "{} passes", mutant.describe(model));
        for failure in &failures {
            let mut experiments = experiments::Experiments::new(
                trial::Trial { start: &start, judge: &judge },
                &mut stand_in,
            );
            assert_eq!(experiments.run(&failure.steps).unwrap().unwrap().steps, failure.steps);
            assert!(!failure.flaky);
        }
        let blamed = failures[0].cause.span(model);
        let quality = qualities.entry(mutant.operator).or_default();
        quality.mutants += 1;
        quality.one_report += usize::from(failures.len() == 1);
        quality.right_cause += usize::from(model.locate(blamed) == model.locate(mutant.span));
        quality.shortest += usize::from(failures[0].steps.len() == shortest.len());
        quality.worst_excess = quality.worst_excess.max(failures[0].steps.len() - shortest.len());
    }
    qualities
}

fn assert_quality(model: &Model) {
    let qualities = quality(model);
    eprintln!("{qualities:#?}");
    let sum = |count: fn(&Quality) -> usize| qualities.values().map(count).sum::<usize>();
    let mutants = sum(|each| each.mutants);
    assert!(mutants > 100);
    assert!(100 * sum(|each| each.one_report) >= 98 * mutants);
    assert!(100 * sum(|each| each.shortest) >= 98 * mutants);
    assert!(qualities.values().all(|each| each.worst_excess <= 2));
    let transfer = &qualities[&Operator::Transfer];
    assert!(100 * transfer.right_cause >= 90 * transfer.mutants);
}

#[test]
fn one_bug_in_the_atm_nearly_always_gives_one_shortest_report() {
    assert_quality(&load(ATM));
}

#[test]
fn one_bug_in_a_mealy_machine_nearly_always_gives_one_shortest_report() {
    let edges = (0..24).map(|edge: usize| {
        let (source, input) = (edge / 3, edge % 3);
        let target = if input == 0 { source + 1 } else { edge * edge / 5 } % 8;
        format!("s{source} -> s{target} [label=\"i{input}/o{}\"]\n", edge * edge / 7 % 2)
    });
    let text = format!("digraph {{\n__start0 -> s0\n{}}}", edges.collect::<String>());
    assert_quality(&load(&text));
}

#[test]
fn one_long_test_reveals_three_bugs_each_by_its_shortest_trace() {
    let faulty = changed(
        ATM,
        &[
            ("amount <= balance", "amount < balance"),
            ("Confirm  -> Menu     : cancel", "Confirm -> Idle : cancel"),
            (
                "otherwise ignore",
                "otherwise ignore\nRetained -> Menu : pin [code == PIN] / emit menu",
            ),
        ],
    );
    let model = load(ATM);
    let steps = "card pin(7) pin(1234) withdraw(63) confirm withdraw(37) cancel cancel card pin(1234) \
        withdraw(20) cancel card service cancel card pin(5) pin(9999) pin(17) card pin(1234) service";
    let verdicts = run_against(&model, &[test(&model, steps), test(&model, "card")], &faulty);
    assert_eq!(verdicts.passed, [false, true]);
    assert_eq!(
        traces(&model, &verdicts),
        [
            "card, pin(1234), withdraw(100)",
            "card, pin(1234), withdraw(1), cancel, card",
            "card, pin(0) x3, pin(1234)",
        ]
    );
    let wrong_target = &verdicts.failures[1];
    assert_eq!(wrong_target.cause_after, 4);
    assert!(
        matches!(wrong_target.cause, Culprit::Transition(it) if model.show_transition(it) == "Confirm -> Menu : cancel")
    );
}

#[test]
fn steps_are_merged_and_arguments_fall_to_the_least_that_fails() {
    let tank = "machine Tank\nvar level: int = 0\ninput fill(litres: 0..100000), look\n\
        output fine, alarm\ninitial On\notherwise ignore\n\
        On -> On : fill / level += litres\nOn -> On : look / emit fine";
    let leaky = changed(tank, &[("look / emit fine", "look [level < 4321] / emit fine")]);
    let model = load(tank);
    let space = StateSpace::explore(&model, Purpose::Tests, Budget::new(50), &Silent);
    let tests = [test(&model, "fill(1500) look fill(1700) look fill(1900) look")];
    let mut stand_in = StandIn::new(Machine::new(&leaky), &model).unwrap();
    let verdicts = run_tests(&space, &tests, &mut stand_in, Default::default(), &Silent).unwrap();
    assert_eq!(traces(&model, &verdicts), ["fill(4321), look"]);
}

#[test]
fn a_crash_and_an_error_each_fail_their_step_and_the_run_goes_on() {
    let model = load(ATM);
    let verdicts = run_meddled(&model, &default_suite(&explore(&model)), |_, reply| {
        match reply.outputs.concat().as_str() {
            "cash" => Err(ImplementationError::Crash("it died".to_owned())),
            "ready" => Ok(Reply { error: Some("KeyError".to_owned()), ..reply }),
            _ => Ok(reply),
        }
    });
    let verdicts = verdicts.unwrap();
    let expected = ["card, pin(1234), withdraw(1), confirm", "card, pin(0) x3, service"];
    assert_eq!(traces(&model, &verdicts), expected);
    assert_eq!(verdicts.failures[0].symptom, Symptom::Crash("it died".to_owned()));
    assert_eq!(verdicts.failures[1].symptom, Symptom::Error("KeyError".to_owned()));
}

#[test]
fn a_hang_is_shrunk_at_the_cost_of_few_deadlines() {
    let (model, mut hangs) = (load(ATM), 0);
    let steps = "card cancel card pin(3) pin(1234) withdraw(9) confirm ".repeat(10);
    let verdicts = run_meddled(&model, &[test(&model, steps.trim())], |_, reply| {
        if reply.outputs != ["cash"] {
            return Ok(reply);
        }
        hangs += 1;
        Err(ImplementationError::Hang("it hung".to_owned()))
    });
    let lengths: Vec<_> = verdicts.unwrap().failures.iter().map(|each| each.steps.len()).collect();
    assert_eq!(lengths, [4]);
    assert!(hangs <= 3, "{hangs}");
}

#[test]
fn a_failure_that_does_not_come_back_is_flaky_and_keeps_its_steps() {
    let (model, mut is_first) = (load(ATM), true);
    let verdicts = run_meddled(&model, &[test(&model, "service card pin(1234)")], |call, reply| {
        Ok(if call == "pin(1234)" && std::mem::take(&mut is_first) {
            Reply::default()
        } else {
            reply
        })
    });
    let verdicts = verdicts.unwrap();
    assert_eq!(traces(&model, &verdicts), ["service, card, pin(1234)"]);
    assert!(verdicts.failures[0].flaky && !verdicts.passed[0]);
}

#[test]
fn a_harness_error_ends_the_suite_but_only_cuts_shrinking_short() {
    let model = load(ATM);
    let broken = ImplementationError::Harness("no".to_owned());
    let tests = [test(&model, "service card")];
    let error = run_meddled(&model, &tests, |_, _| Err(broken.clone())).unwrap_err();
    assert_eq!(error, RunError::Harness("no".to_owned()));

    let mut replies = vec![Reply::default(); 2].into_iter();
    let verdicts =
        run_meddled(&model, &tests, |_, _| replies.next().ok_or(broken.clone())).unwrap();
    assert_eq!(traces(&model, &verdicts), ["service, card"]);
    assert_eq!(verdicts.shortfall.as_deref(), Some("no"));
}

#[test]
fn nothing_is_never_a_pass() {
    let lamp = load("machine Lamp\ninput press\ninitial Off\nOff -> On : press\nOn -> Off : press");
    let tests = [test(&lamp, "press press")];
    let honest = |_: &str, reply| Ok(reply);
    assert_eq!(run_meddled(&lamp, &[], honest).unwrap_err(), RunError::NoSteps);
    assert_eq!(run_meddled(&lamp, &[Test::default()], honest).unwrap_err(), RunError::NoSteps);
    let mute = run_meddled(&lamp, &tests, |_, _| Ok(Reply::default()));
    assert_eq!(mute.unwrap_err(), RunError::NothingToCompare);
    assert_eq!(run_meddled(&lamp, &tests, honest).unwrap().passed, [true]);
}

#[test]
fn the_state_is_compared_only_where_the_model_has_no_outputs() {
    let stuck = |_: &str, reply| Ok(Reply { state: Some(vec!["On".to_owned()]), ..reply });
    let lamp = load("machine Lamp\ninput press\ninitial Off\nOff -> On : press\nOn -> Off : press");
    let verdicts = run_meddled(&lamp, &[test(&lamp, "press press")], stuck).unwrap();
    assert_eq!(verdicts.failures[0].symptom, Symptom::State(vec!["On".to_owned()]));
    let atm = load(ATM);
    assert_eq!(run_meddled(&atm, &[test(&atm, "card")], stuck).unwrap().passed, [true]);
}

#[test]
fn only_declared_parameters_may_be_spelt_in_several_ways() {
    let agree = |model: &Model, expected: &str, got: &str| {
        let machine = Machine::new(model);
        let simulation = Simulation::start(&machine).unwrap();
        let simulation = simulation.after(&model.parse_step("a").unwrap()).unwrap();
        assert_eq!(simulation.outputs(), [expected]);
        simulation.gives(&[got.to_owned()])
    };
    let typed = load(
        "machine M\ninput a\noutput o(ok: bool, n: int)\ninitial S\nS -> S : a / emit o(true, 2)",
    );
    for same in ["o(true,2)", " o (True, 2) ", "o(1,2.0)"] {
        assert!(agree(&typed, "o(true,2)", same), "{same}");
    }
    for other in ["o(false,2)", "o(true,3)", "o(true)", "O(true,2)", "o(true,2,3)", ""] {
        assert!(!agree(&typed, "o(true,2)", other), "{other}");
    }
    let mealy = load("digraph { __start0 -> s; s -> s [label=\"a/ACK(x,true)\"] }");
    assert!(agree(&mealy, "ACK(x,true)", " ACK(x,true) "));
    assert!(!agree(&mealy, "ACK(x,true)", "ACK(x, true)"));
}

#[test]
fn a_stand_in_takes_arguments_by_name_or_else_by_position() {
    let text = "machine M\ninput sub(a: 0..9, b: 0..9)\noutput is(n: int)\ninitial S\nS -> S : sub / emit is(a - b)";
    let model = load(text);
    let tests = [test(&model, "sub(5,2)")];
    let swapped = changed(text, &[("a: 0..9, b:", "b: 0..9, a:")]);
    let renamed = changed(text, &[("a: 0..9, b:", "x: 0..9, y:"), ("a - b", "x - y")]);
    assert_eq!(run_against(&model, &tests, &swapped).passed, [true]);
    assert_eq!(run_against(&model, &tests, &renamed).passed, [true]);

    let unwilling = changed(text, &[("sub /", "sub [a < 5] /")]);
    let verdicts = run_against(&model, &tests, &unwilling);
    assert!(
        matches!(&verdicts.failures[0].symptom, Symptom::Error(why) if why.contains("impossible"))
    );
    let lacking = changed(text, &[("sub", "minus")]);
    let refusal = StandIn::new(Machine::new(&lacking), &model).err();
    assert!(
        matches!(refusal, Some(ImplementationError::Harness(why)) if why.contains("no input `sub`"))
    );
}
