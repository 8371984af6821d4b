//! What each callable has been seen to do.

use indexmap::{IndexMap, IndexSet};
use sneakpath_connect::calls::{
    Blame, COLLECTION, Call, Callable, Catalogue, Datum, Object, Sort, Step, Usage,
};
use sneakpath_mutate::Seen;

use super::Trial;
use super::boundary::Edge;
use super::looks::Held;
use crate::values::Guesses;
use crate::wording::datum_in_words;

const MAX_KNOWN_VALUES: usize = 200;
/// A method that has left its object as it was so often is taken to be a getter.
const READS_TO_TRUST: u32 = 6;

pub(super) struct Habits {
    /// By the callable.
    pub of: Vec<Habit>,
    /// By their owner, those that need an object.
    pub methods: IndexMap<String, Vec<usize>>,
}

#[derive(Default)]
pub(super) struct Habit {
    pub inputs: Vec<InputHabit>,
    pub calls: u32,
    /// Those with a result or a deliberate exception.
    pub sound: u32,
    /// Those with a result.
    pub fine: u32,
    /// What it last threw that no test may expect.
    pub refusal: Option<String>,
    /// The class of the last object that it gave.
    pub gives: Option<String>,
    /// Whether that was its own receiver.
    pub is_fluent: bool,
    /// Whether it takes at most an index or a key, and its owner only ever comes from a result.
    may_open: bool,
    /// The objects within the last collection that it gave with any.
    pub holds: Vec<Held>,
    /// How often it was in a script that hung or ran on and on.
    pub overruns: u32,
    losses: u32,
    pub is_retired: bool,
    is_getter: bool,
    /// Whether it takes no argument, and has given something.
    may_read: bool,
    reads: u32,
    has_written: bool,
}

pub(super) struct InputHabit {
    pub guesses: Guesses,
    /// From the user's tests, and from the two sides of a comparison.
    pub known: IndexSet<Datum>,
}

impl InputHabit {
    pub fn add(&mut self, value: &Datum) {
        if self.known.len() < MAX_KNOWN_VALUES {
            self.known.insert(value.clone());
        }
    }
}

impl Habit {
    fn of(callable: &Callable, classes: &[String], has_entrance: bool) -> Self {
        let input = |it| InputHabit { guesses: Guesses::of(it, classes), known: IndexSet::new() };
        Self {
            inputs: callable.inputs.iter().map(input).collect(),
            gives: match callable.usage {
                Usage::Constructor => Some(callable.owner.clone()),
                _ => class_in(&callable.returns),
            },
            is_getter: callable.usage == Usage::Getter || callable.owner == COLLECTION,
            may_open: !has_entrance && callable.inputs.len() <= 1,
            ..Self::default()
        }
    }

    fn note_objects(&mut self, call: &Call, own: Option<&Object>, result: &Datum) {
        if let Some(object) = own {
            self.gives = Some(object.class.clone());
            self.is_fluent = object.same_as.is_some() && object.same_as == call.receiver;
        }
        if let held @ [_, ..] = &Held::all_in(result)[..] {
            self.holds = held.to_vec();
        }
    }

    /// Whether it takes an object out of its own.
    pub fn opens(&self) -> bool {
        self.may_open && self.gives.is_some() && !self.is_fluent && !self.is_retired
    }

    pub fn only_reads(&self) -> bool {
        self.is_getter || self.may_read && !self.has_written && self.reads >= READS_TO_TRUST
    }

    /// Whether to find out if it only reads.
    pub fn is_in_question(&self) -> bool {
        self.may_read && !self.has_written && !self.is_getter
    }

    /// How readily it is called. One that mostly misfits or throws gets less, but never nothing.
    pub fn weight(&self) -> f64 {
        let share = |part: u32| f64::from(part + 1) / f64::from(self.calls + 1);
        if self.is_retired { 0.0 } else { 0.02 + 0.5 * share(self.sound) + 0.5 * share(self.fine) }
    }
}

fn class_in(sort: &Sort) -> Option<String> {
    match sort {
        Sort::Object(classes) => classes.first().cloned(),
        Sort::OneOf(sorts) => sorts.iter().find_map(class_in),
        _ => None,
    }
}

impl Habits {
    pub fn of(catalogue: &Catalogue) -> Self {
        let made = catalogue.callables.iter().filter(|it| it.usage == Usage::Constructor);
        let classes = IndexSet::<_>::from_iter(made.filter(|it| !it.is_helper).map(|it| &it.owner));
        let classes = Vec::from_iter(classes.into_iter().cloned());
        let mut methods = IndexMap::<_, Vec<_>>::new();
        for (place, callable) in catalogue.callables.iter().enumerate() {
            if callable.needs_object() {
                methods.entry(callable.owner.clone()).or_default().push(place);
            }
        }
        let entrances =
            IndexSet::<_>::from_iter(methods.keys().filter(|it| catalogue.is_entrance(it)));
        let habit = |it: &Callable| Habit::of(it, &classes, entrances.contains(&it.owner));
        Self { of: catalogue.callables.iter().map(habit).collect(), methods }
    }

    /// `length` and `item`, if the caller has them.
    pub fn collection_helpers(&self) -> Option<[usize; 2]> {
        let own = self.methods.get(COLLECTION)?.iter().copied();
        let with = |inputs| {
            own.clone().find(|&it| self.of[it].inputs.len() == inputs && !self.of[it].is_retired)
        };
        Some([with(0)?, with(1)?])
    }

    pub fn note(&mut self, Trial { script, .. }: &Trial, Seen { run, loss, .. }: &Seen) {
        let is_endless = run.results.last().and_then(Datum::raised).map(|it| it.blame);
        if loss.is_some() {
            self.note_loss(script);
        } else if is_endless == Some(Blame::Endless) {
            let call = script[run.results.len() - 1].call();
            call.into_iter().for_each(|it| self.of[it.callable].overruns += 1);
        }
        for (place, (step, result)) in script.iter().zip(&run.results).enumerate() {
            let Some(call) = step.call() else { continue };
            let (habit, blame) = (&mut self.of[call.callable], result.raised().map(|it| it.blame));
            // A step that gave no object, or one of another class, is no fault of those that use it.
            let lacks = |&it: &usize| matches!(run.results[it], Datum::Raised(_) | Datum::Null);
            let object = call.receiver.and_then(|it| run.results[it].object());
            let is_astray = || {
                object.is_some_and(|it| {
                    self.methods.get(&it.class).is_none_or(|own| !own.contains(&call.callable))
                })
            };
            if blame == Some(Blame::Misfit) && (step.needs().iter().any(lacks) || is_astray()) {
                continue;
            }
            habit.calls += 1;
            habit.sound += u32::from(matches!(blame, None | Some(Blame::Deliberate)));
            habit.fine += u32::from(blame.is_none());
            if habit.sound == 0 {
                habit.refusal = Some(datum_in_words(result));
            }
            // Where most arguments are refused, each that is taken is a start for the next.
            let is_rare = blame.is_none() && habit.calls > 30 && habit.fine * 4 < habit.calls;
            for (input, value) in habit.inputs.iter_mut().zip(&call.arguments) {
                if is_rare && matches!(value, Datum::Text(_) | Datum::Bytes(_)) {
                    input.add(value);
                }
                let names_type = result.raised().is_some_and(|it| it.class.starts_with("Type"));
                input.guesses.note(value, blame != Some(Blame::Misfit) && !names_type);
            }
            if self.methods.get(COLLECTION).is_none_or(|it| !it.contains(&call.callable)) {
                let object = result.object().filter(|it| self.methods.contains_key(&it.class));
                habit.note_objects(call, object, result);
            }
            let gives_nothing = matches!(result, Datum::Void() | Datum::Null | Datum::Raised(_))
                || result.object().is_some_and(|it| it.same_as.is_some());
            let takes_nothing = call.arguments.iter().all(|it| *it == Datum::Omitted());
            habit.may_read |= call.receiver.is_some() && takes_nothing && !gives_nothing;
            if let Some([Step::Inspect(one), _, Step::Inspect(two)]) =
                script.get(place.wrapping_sub(1)..place + 2).map(|it| [&it[0], &it[1], &it[2]])
                && let Some(after) = run.results.get(place + 1).filter(|_| one == two)
            {
                habit.reads += u32::from(*after != Datum::Null);
                habit.has_written |= *after != run.results[place - 1];
            }
        }
    }

    /// Which call it was is not known, so all share the blame, and those that are seldom sound go.
    fn note_loss(&mut self, script: &[Step]) {
        let calls = script.iter().filter_map(Step::call).map(|it| it.callable);
        for callable in IndexSet::<_>::from_iter(calls) {
            let habit = &mut self.of[callable];
            habit.overruns += 1;
            habit.losses += 1;
            habit.is_retired |= habit.losses >= 3 && habit.losses * 20 > habit.sound;
        }
    }

    pub fn note_edge(&mut self, Edge { entry, step, place }: &Edge) {
        if let Some(call) = entry.script[*step].call() {
            self.of[call.callable].inputs[*place].add(&call.arguments[*place]);
        }
    }
}
