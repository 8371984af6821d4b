//! The ways to get a new script: from nothing, or by a change to one that has run.

use std::rc::Rc;

use rand::RngExt;
use rand::seq::IndexedRandom;
use sneakpath_connect::calls::{Datum, Step, Usage};

use super::boundary::Lead;
use super::draft::Draft;
use super::{Aim, Entry, Search, Trial};
use crate::editing;

/// A longer script gets no more steps.
const MAX_STEPS: usize = 400;

/// What a walk may do besides calling the methods of its objects.
#[derive(Clone, Copy)]
struct Moves {
    waits: bool,
    /// Calling any function or constructor.
    strays: bool,
}

pub(super) fn next(search: &mut Search, aim: &Aim<'_>) -> Option<Trial> {
    let moves =
        Moves { waits: search.may_wait && search.uses_time, strays: search.has_shared_state };
    let parent = match aim.parents.choose(&mut search.random) {
        Some(parent) if search.random.random_bool(0.85) => Some(parent.clone()),
        _ if search.random.random_bool(0.8) => search.corpus.choose(&mut search.random),
        _ => None,
    };
    let Some(parent) = parent else {
        let mut draft = Draft::new(search, aim.literals);
        draft.start()?;
        return draft.walked(moves);
    };
    let (way, body) = (search.random.random_range(0..100), parent.body);
    let has_state = body < parent.script.len() || moves.strays;
    let cut = search.random.random_range(1..=body);
    match way {
        0..35 if has_state && body < MAX_STEPS => {
            Draft::after(search, &parent, body, aim.literals).walked(moves)
        }
        35..43 if has_state => Draft::after(search, &parent, cut, aim.literals).walked(moves),
        43..58 if has_state && body < MAX_STEPS => {
            let mut draft = Draft::after(search, &parent, cut, aim.literals);
            draft.walk(1 + way % 3, moves);
            let (added, script) = (draft.steps.script.len() - cut, &mut draft.steps.script);
            editing::append(script, &parent.script[cut..], cut);
            Some(Trial { script: draft.steps.script, body: body + added, lead: None })
        }
        58..63 if body > 2 => {
            let script = editing::without(&parent.script, cut - 1..cut);
            let body = editing::without(&parent.script[..body], cut - 1..cut).len();
            (body > 0).then_some(Trial { script, body, lead: None })
        }
        63..75 if has_state && body < MAX_STEPS => after_another(search, &parent, aim),
        _ => with_other_argument(search, &parent, aim),
    }
}

/// Does to an object with another past what the parent does to its first, since some code matters
/// only after two rare things, as a reset does.
fn after_another(search: &mut Search, parent: &Entry, aim: &Aim<'_>) -> Option<Trial> {
    let results = parent.seen.run.results.iter().take(parent.body).enumerate();
    let (stand_in, class) =
        results.filter_map(|(at, it)| Some((at, &it.object()?.class))).next()?;
    let other = search.corpus.choose(&mut search.random)?;
    let mut draft = Draft::after(search, &other, other.body, aim.literals);
    let object = draft.steps.objects.iter().find(|it| it.1 == *class)?.0;
    if draft.random.random_bool(0.4) {
        draft.walk(1, Moves { waits: false, strays: false });
    }
    let latest = if draft.random.random_bool(0.6) { stand_in + 1 } else { parent.body };
    let start = draft.random.random_range(stand_in + 1..=latest);
    editing::graft(
        &mut draft.steps.script,
        &parent.script[..parent.body],
        start,
        [stand_in, object],
    );
    draft.finish()
}

fn with_other_argument(search: &mut Search, parent: &Rc<Entry>, aim: &Aim<'_>) -> Option<Trial> {
    let places = parent.script[..parent.body].iter().enumerate().flat_map(|(step, it)| {
        let count =
            it.call().map_or(usize::from(matches!(it, Step::Wait(_))), |it| it.arguments.len());
        (0..count).map(move |place| (step, place))
    });
    let places = Vec::from_iter(places);
    let start = if search.random.random_bool(0.4) { places.len().saturating_sub(3) } else { 0 };
    let &(step, place) = places[start..].choose(&mut search.random)?;
    let Draft { random, mut steps } = Draft::after(search, parent, step, aim.literals);
    let mut changed = parent.script[step].clone();
    match &mut changed {
        Step::Call(call) => {
            call.arguments
                .iter()
                .enumerate()
                .filter(|it| it.0 != place)
                .for_each(|it| steps.context.add_as_latest(it.1));
            let (callable, old) = (call.callable, &call.arguments[place]);
            let is_optional = steps.catalogue.callables[callable].inputs[place].is_optional;
            let may_vary = !matches!(old, Datum::Omitted() | Datum::Earlier(_) | Datum::Member(..));
            call.arguments[place] = match random.random_range(0..10) {
                0 if is_optional => Datum::Omitted(),
                0..6 if may_vary => steps.varied(callable, place, old, random),
                _ => steps.argument(callable, place, random)?,
            };
        }
        wait => *wait = Step::Wait(steps.time(random)),
    }
    if changed == parent.script[step] {
        return None;
    }
    // The new argument may have needed steps that make it.
    let (added, mut script) = (steps.script.len() - step, steps.script);
    editing::append(&mut script, &parent.script[step..], step);
    script[step + added] = changed;
    let lead = (added == 0).then(|| Lead { step, place, one: parent.clone(), other: None });
    Some(Trial { script, body: parent.body + added, lead })
}

impl Draft<'_> {
    /// With any callable under test. Those that have seldom run come first.
    fn start(&mut self) -> Option<usize> {
        let (catalogue, habits) = (self.steps.catalogue, self.steps.habits);
        let own =
            Vec::from_iter((0..habits.of.len()).filter(|&it| !catalogue.callables[it].is_helper));
        let weight =
            |&it: &usize| habits.of[it].weight() / f64::from(habits.of[it].calls + 20).sqrt();
        let &callable = own.choose_weighted(self.random, weight).ok()?;
        let is_second = catalogue.callables[callable].is_single && !self.steps.objects.is_empty();
        if is_second { None } else { self.steps.call(callable, None, self.random) }
    }

    fn walked(mut self, moves: Moves) -> Option<Trial> {
        let most = *[1, 1, 2, 2, 3, 4, 4, 8, 8, 16, 32, 64].choose(self.random)?;
        let count = self.random.random_range(most / 2..=most).max(1);
        self.walk(count, moves);
        self.finish()
    }

    /// Each walk favours other methods, since an even mix never fills or empties anything.
    fn walk(&mut self, count: usize, moves: Moves) {
        let (catalogue, habits) = (self.steps.catalogue, self.steps.habits);
        let (taste, mut object): (u64, _) = (self.random.random(), None);
        let weight = |&it: &usize| {
            let liking = [0.05, 1.0, 1.0, 4.0][(taste.rotate_right(2 * it as u32) & 3) as usize];
            let is_minor =
                habits.of[it].only_reads() || catalogue.callables[it].usage == Usage::Setter;
            habits.of[it].weight() * liking * if is_minor { 0.15 } else { 1.0 }
        };
        for _ in 0..count {
            if moves.waits && self.random.random_bool(0.2) {
                let time = self.steps.time(self.random);
                self.steps.script.push(Step::Wait(time));
                continue;
            }
            if object.is_none() || self.random.random_bool(0.15) {
                let usable =
                    self.steps.objects.iter().filter(|it| habits.methods.contains_key(&it.1));
                let usable = Vec::from_iter(usable);
                // A builder has few methods beside what it builds.
                let weight = |it: &&(usize, String)| {
                    let methods = habits.methods[&it.1].iter();
                    let acts = |&&it: &&usize| {
                        !catalogue.callables[it].is_helper && !habits.of[it].only_reads()
                    };
                    1 + 10 * methods.filter(acts).count().min(8)
                };
                object = usable.choose_weighted(self.random, weight).ok().map(|&it| it.clone());
            }
            if moves.strays && (object.is_none() || self.random.random_bool(0.1)) {
                self.start();
                continue;
            }
            let Some((receiver, class)) = &object else { return };
            let Ok(&method) = habits.methods[class].choose_weighted(self.random, weight) else {
                return;
            };
            let Some(place) = self.steps.call(method, Some(*receiver), self.random) else {
                continue;
            };
            if count > 3 && self.random.random_bool(0.3 / count as f64) {
                self.burst(place);
            }
        }
    }

    /// Repeats a call, or two in turn, with the same arguments or with rising numbers.
    fn burst(&mut self, place: usize) {
        let times = *[3, 5, 9, 12, 17, 35, 70].choose(self.random).unwrap_or(&3);
        let (rise, first) =
            (self.random.random_range(0..2), place - self.random.random_range(0..2));
        let calls = self.steps.script[first..].iter().filter_map(Step::call);
        let calls = Vec::from_iter(calls.filter(|it| it.receiver.is_some()).cloned());
        for (round, mut call) in
            (1..times).flat_map(|round| calls.iter().map(move |it| (round, it.clone())))
        {
            let inputs = &self.steps.catalogue.callables[call.callable].inputs;
            for (argument, input) in call.arguments.iter_mut().zip(inputs) {
                if let Datum::Int(whole) = argument {
                    let risen = Datum::Int(whole.saturating_add(rise * round));
                    if crate::values::fits(&input.sort, &risen) {
                        *argument = risen;
                    }
                }
            }
            self.steps.push(call);
        }
    }
}
