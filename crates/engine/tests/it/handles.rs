//! Values that the implementation chooses.

use sneakpath_engine::{
    Budget, Criterion, Implementation, ImplementationError, OnlineOptions, Purpose, Reply,
    RunOptions, Silent, StandIn, StateSpace, StepRequest, Symptom, Test, Verdicts, findings,
    run_online, run_tests,
};
use sneakpath_model::{Call, Machine, Model, Value};

use crate::support::{generate, load};

const TODOS: &str = include_str!("../../../../examples/todos/todos.sneak");
pub const PARTS: &str = include_str!("models/parts.sneak");

const DESK: &str = "handle Ticket(3)
var open: set(Ticket, 3) = {}
input take, close(t: Ticket): bool
output given(t: Ticket)
observer waiting: set(Ticket, 3) = open
Up : take / { let t = new Ticket; open += {t}; emit given(t) }
Up : close / { let was = t in open; open -= {t}; return was }";

/// Its tickets are numbers, which `next` works out from those that are open and the count so far.
struct Desk {
    next: fn(&[i64], i64) -> i64,
    open: Vec<i64>,
    taken: i64,
}

impl Implementation for Desk {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        (self.open, self.taken) = (Vec::new(), 0);
        Ok(())
    }

    fn step(&mut self, request: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        let Call::Input { args, .. } = request.call else { panic!("the desk has no time") };
        let mut reply = Reply::default();
        if let Some(ticket) = args.get("t") {
            let &Value::Int(ticket) = ticket else { panic!("{ticket:?} is no ticket") };
            reply.value = Some(Value::Bool(self.open.contains(&ticket)));
            self.open.retain(|&it| it != ticket);
        } else {
            let ticket = (self.next)(&self.open, self.taken);
            self.taken += 1;
            self.open.insert(0, ticket);
            reply.outputs.push(format!("given({ticket})"));
        }
        let waiting = Value::List(self.open.iter().copied().map(Value::Int).collect());
        reply.observed.insert("waiting".to_owned(), waiting);
        Ok(reply)
    }
}

fn explore(model: &Model) -> StateSpace<'_> {
    StateSpace::explore(model, Purpose::Tests, Budget::new(500), &Silent)
}

fn run(
    space: &StateSpace<'_>,
    tests: &[Test],
    implementation: &mut dyn Implementation,
) -> Verdicts {
    run_tests(space, tests, implementation, RunOptions::default(), &Silent).unwrap()
}

fn test(model: &Model, implementation: &mut dyn Implementation) -> Verdicts {
    let space = explore(model);
    run(&space, &generate(&space, Criterion::Random).tests, implementation)
}

#[test]
fn tests_send_back_the_implementation_s_own_values() {
    let mut desk = Desk { next: |_, taken| 90 - 7 * taken, open: Vec::new(), taken: 0 };
    assert!(test(&load(DESK), &mut desk).failures.is_empty());
}

#[test]
fn a_value_that_is_given_twice_fails_in_the_fewest_steps() {
    let next = |open: &[i64], _| open.iter().max().map_or(1, |it| it + 1);
    let model = load(DESK);
    let failures = test(&model, &mut Desk { next, open: Vec::new(), taken: 0 }).failures;
    assert_eq!(model.show_steps(&failures[0].steps), "take, close(Ticket#1), take");
    assert_eq!(failures[0].symptom, Symptom::Outputs(vec!["given(Ticket#1)".to_owned()]));
}

#[test]
fn a_model_passes_as_its_own_implementation() {
    for model in [TODOS, PARTS].map(load) {
        let mut itself = StandIn::new(Machine::new(&model), &model).unwrap();
        assert!(test(&model, &mut itself).failures.is_empty(), "{}", model.name);
    }
}

#[test]
fn the_order_in_which_handles_are_made_does_not_show() {
    let with_spare = |action: &str| {
        load(&format!(
            "handle Id(4)\nvar spare: Id? = none\ninput make: Id, is_spare(id: Id): bool, tell: Id?\n\
             Up : make / {action}\nUp : is_spare / return spare == id\nUp : tell / return spare"
        ))
    };
    let one = with_spare("spare = new Id; return new Id");
    let other = with_spare("let id = new Id; spare = new Id; return id");
    let steps = ["make", "make", "is_spare(Id#2)", "tell", "is_spare(Id#3)"];
    let suite = [Test::new(steps.iter().map(|it| one.parse_step(it).unwrap()).collect())];
    let mut stand_in = StandIn::new(Machine::new(&other), &one).unwrap();
    assert_eq!(run(&explore(&one), &suite, &mut stand_in).passed, [true]);
    assert_eq!(explore(&one).len(), explore(&other).len());
}

const PAIR: &str = "handle H(2)
var admins: map(H, bool, 2) = {}
input make: set(H, 2), is_admin(h: H): bool, drop_older: H
initial A
A -> B : make / { let a = new H; let b = new H; admins[a] = true; admins[b] = false; return {a, b} }
B : is_admin [h in admins] / return admins[h]
B : is_admin [else] / return false
B -> C : drop_older / return to_list(admins)[0]";

/// Makes the ids 1 and 2, and lists them in another order after each `period` resets.
struct Pair {
    admins: &'static [i64],
    period: usize,
    resets: usize,
}

impl Implementation for Pair {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        self.resets += 1;
        Ok(())
    }

    fn step(&mut self, request: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        let Call::Input { name, args } = request.call else { panic!("the pair has no time") };
        let ids = if (self.resets / self.period).is_multiple_of(2) { [2, 1] } else { [1, 2] };
        let value = match (name.as_str(), args.get("h")) {
            ("make", _) => Value::List(ids.map(Value::Int).into()),
            (_, Some(Value::Int(id))) => Value::Bool(self.admins.contains(id)),
            _ => Value::Int(1),
        };
        Ok(Reply { value: Some(value), ..Reply::default() })
    }
}

#[test]
fn later_steps_may_tell_which_of_two_new_handles_is_which() {
    let (planned, online) = (load(PAIR), load(&format!("priority any\n{PAIR}")));
    let steps = ["make", "is_admin(H#1)", "is_admin(H#2)", "drop_older"];
    let suite = [Test::new(steps.map(|it| planned.parse_step(it).unwrap()).into())];
    let options = OnlineOptions { aims: true, ..OnlineOptions::default() };
    for (admins, is_right) in [(&[1][..], true), (&[2], false), (&[], false), (&[1, 2], false)] {
        for period in [1, 3, usize::MAX] {
            let pair = &mut Pair { admins, period, resets: 0 };
            let online = run_online(&explore(&online), &suite, pair, options, &Silent).unwrap();
            for verdicts in [run(&explore(&planned), &suite, pair), online.verdicts] {
                assert_eq!(verdicts.failures.is_empty(), is_right, "{admins:?}, {period}");
            }
        }
    }
}

#[test]
fn new_handles_in_a_map_are_told_apart_by_their_values() {
    let with = |entries: &str| {
        load(&format!(
            "handle H(3)\ninput make: map(H, 0..2, 3)\nA -> B : make / return {{{entries}}}"
        ))
    };
    let model = with("new H: 0, new H: 1, new H: 2");
    for (entries, is_right) in
        [("new H: 2, new H: 0, new H: 1", true), ("new H: 2, new H: 0, new H: 0", false)]
    {
        let other = with(entries);
        let verdicts = test(&model, &mut StandIn::new(Machine::new(&other), &model).unwrap());
        assert_eq!(verdicts.failures.is_empty(), is_right, "{entries}");
    }
}

#[test]
fn a_step_that_may_be_impossible_for_the_handle_meant_is_not_sent() {
    let model =
        load(&PAIR.replace("[h in admins]", "[admins[h]]").replace("B : is_admin [else]", "#"));
    let verdicts = test(&model, &mut Pair { admins: &[], period: 1, resets: 0 });
    assert!(verdicts.failures.is_empty() && verdicts.unseen.ends_of_tests);
}

#[test]
fn what_lies_past_the_limit_of_a_handle_is_not_called_unreachable() {
    let model = load(
        "handle H(1)\ninput a: H\ninitial A\nA -> B : a / return new H\n\
         B -> C : a / return new H\nC : a / return new H",
    );
    let space = explore(&model);
    assert_eq!(space.handle_limit().as_deref(), Some("at most 1 `H`"));
    let texts = findings(&space).into_iter().map(|it| it.diagnostic.render(&model.sources, false));
    let texts = Vec::from_iter(texts);
    assert_eq!(texts.len(), 2, "{texts:?}");
    assert!(texts.iter().all(|it| it.contains("was not") && it.contains("at most 1 `H`")));
    assert!(findings(&explore(&load(TODOS))).is_empty());
}
