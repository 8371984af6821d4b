//! Only a visible difference kills a mutant of the model.

use sneakpath_engine::{
    Criterion, Fate, Implementation, ImplementationError, Reply, RunOptions, Scoring, Settings,
    Silent, Status, StepRequest, Test, run_tests,
};
use sneakpath_model::{Model, Shown};

use crate::support::{explore, generate, load};

const SESSION: &str = "input login, logout, whoami\noutput guest, member\ninitial Out\n\
    Out -> In : login\nIn -> Out : logout\nOut : whoami / emit guest\nIn : whoami / emit member";

/// Nothing tells its two states apart, but for the inputs that they allow.
const SWITCH: &str =
    "input on, off\noutput ok\ninitial Off\nOff -> On : on / emit ok\nOn -> Off : off / emit ok";

/// The fate of the mutant with these words, and whether the steps kill it.
fn verdict(model: &Model, mutant: &str, steps: &str) -> (Fate, bool) {
    let test = Test::new(steps.split(' ').map(|step| model.parse_step(step).unwrap()).collect());
    let scoring = Scoring::new(&explore(model), &[&[test]], &Settings::default(), &Silent);
    let index = scoring.mutants.iter().position(|it| it.describe(model).contains(mutant)).unwrap();
    (scoring.fates[index], scoring.kills(0, index))
}

#[test]
fn an_input_that_a_strayed_mutant_cannot_take_ends_what_the_test_says_of_it() {
    let (model, stays) = (load(SESSION), "logout leads to In");
    assert_eq!(verdict(&model, stays, "login logout login"), (Fate::Killable, false));
    assert!(!verdict(&model, stays, "login logout login logout whoami").1);
    assert!(verdict(&model, stays, "login logout whoami").1);
}

#[test]
fn a_missing_transition_or_a_narrower_guard_ignores_its_input() {
    let model = load(SESSION);
    assert!(!verdict(&model, "logout is missing", "login logout").1);
    assert!(verdict(&model, "logout is missing", "login logout whoami").1);

    let model = load(
        "var n: 0..2 = 0\ninput up, read: int\ninitial S\nfn fits(n: int): bool = n <= 1\n\
         S : up [n < 2 && fits(n)] / n += 1\nS : read / return n",
    );
    for mutant in ["has the guard [n < 1", "does `return n < 1`"] {
        assert_eq!(verdict(&model, mutant, "up up"), (Fate::Killable, false));
        assert!(verdict(&model, mutant, "up up read").1);
    }
}

#[test]
fn a_mutant_that_no_test_is_sure_to_show_is_not_scored_but_still_tried() {
    let model = load(SWITCH);
    assert_eq!(verdict(&model, "off leads to On", "on off on"), (Fate::Unspecified, false));

    let (space, generated) = (explore(&model), generate(&explore(&model), Criterion::Default));
    let scoring = Scoring::new(&space, &[&generated.tests], &Settings::default(), &Silent);
    assert_eq!((scoring.count(Fate::Unspecified), scoring.count(Fate::Equivalent)), (3, 0));
    assert_eq!(scoring.whole_score(0, None).of, scoring.total(None) - 3);
    let open = &generated.coverage.open;
    assert!(
        open.iter()
            .all(|it| it.status == Status::Infeasible && it.description.contains("unspecified"))
    );
    assert_eq!(
        (open.len(), model.show_steps(&generated.tests[0].steps).as_str()),
        (3, "on, off, on")
    );
}

#[test]
fn what_is_visible_follows_the_oracle() {
    let mut model = load(SWITCH);
    model.show_only(Shown { state: true, observers: false });
    assert_eq!(verdict(&model, "off leads to On", "on off"), (Fate::Killable, true));
}

#[test]
fn on_a_page_a_missing_widget_is_visible() {
    let mut model = load(&format!("state Off {{ shows `button \"On\"` }}\n{SWITCH}"));
    model.show_only(Shown { state: false, observers: false });
    assert_eq!(verdict(&model, "off leads to On", "on off on"), (Fate::Killable, true));
}

#[test]
fn a_value_that_the_model_leaves_open_may_be_the_right_one() {
    let model = load(
        "input open, close, level: int\notherwise ignore\ninitial Shut\n\
         Shut -> Open : open\nOpen -> Shut : close\nOpen : level / return 0",
    );
    assert_eq!(verdict(&model, "open leads to Shut", "open level"), (Fate::Unspecified, false));
    assert_eq!(verdict(&model, "level is missing", "open level"), (Fate::Killable, true));
}

#[test]
fn an_error_of_the_mutant_is_no_kill() {
    let model = load(
        "var xs: list(0..1, 2) = []\ninput put(x: 0..1), first: 0..1\ninitial S\n\
         S : put [len(xs) < 2] / xs += [x]\nS : first [len(xs) > 0] / let x = xs[0]; return x",
    );
    assert_eq!(verdict(&model, "`let x = xs[1]`", "put(0) first"), (Fate::Killable, false));
    assert!(verdict(&model, "`let x = xs[1]`", "put(0) put(1) first").1);
    assert_eq!(verdict(&model, "`let x = [][0]`", "put(0) first"), (Fate::Unspecified, false));
}

/// Takes `go`, which shows nothing, and never comes back from another input.
struct Stuck;

impl Implementation for Stuck {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        Ok(())
    }

    fn step(&mut self, request: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        match request.call.to_string().as_str() {
            "go" => Ok(Reply::default()),
            _ => Err(ImplementationError::Hang("no reply".to_owned())),
        }
    }
}

#[test]
fn a_hang_before_anything_was_compared_is_a_failure() {
    let model = load("input go, ask: 0..1\nA : go\nA : ask / return 1");
    let test = Test::new(["go", "ask"].map(|it| model.parse_step(it).unwrap()).into());
    let verdicts = run_tests(&explore(&model), &[test], &mut Stuck, RunOptions::default(), &Silent);
    assert_eq!(verdicts.unwrap().passed, [false]);
}
