//! The steps at the end of a script, which show what its objects hold.

use rand::RngExt;
use rand::seq::IndexedRandom;
use sneakpath_connect::calls::{Call, Datum, Input, Sort, Step};

use super::Trial;
use super::draft::Draft;

/// The latest objects, and the first, are looked at.
const OBJECTS_LOOKED_AT: usize = 2;
const MAX_GETTERS: usize = 10;
/// Of the objects that are reached through results.
const MAX_DEPTH: usize = 3;

/// A part of a collection that holds objects, and so cannot be asserted whole.
#[derive(Clone, PartialEq)]
pub(super) struct Held {
    /// The indexes or keys that lead to it.
    keys: Vec<Datum>,
    /// Empty for plain data.
    class: String,
}

impl Held {
    pub fn all_in(value: &Datum) -> Vec<Self> {
        let is_object = |it: &Datum| it.object().is_some();
        let keyed: Vec<(Datum, &Datum)> = match value.bare() {
            whole if !whole.any(&is_object) => return Vec::new(),
            Datum::List(items) | Datum::Tuple(items) => (0..).map(Datum::Int).zip(items).collect(),
            Datum::Map(entries) => {
                let plain = entries.iter().filter(|it| !it.0.any(&is_object));
                plain.map(|(key, it)| (key.bare().clone(), it)).collect()
            }
            Datum::Record(fields) => {
                fields.iter().map(|(name, it)| (Datum::Text(name.clone()), it)).collect()
            }
            _ => return Vec::new(),
        };
        let of_part = |(key, part): (Datum, &Datum)| {
            let (inner, class) = (Self::all_in(part), part.object().map(|it| it.class.clone()));
            let own = Self { keys: Vec::new(), class: class.unwrap_or_default() };
            inner.is_empty().then_some(own).into_iter().chain(inner).map(move |mut it| {
                it.keys.insert(0, key.clone());
                it
            })
        };
        keyed.into_iter().flat_map(of_part).collect()
    }
}

impl Draft<'_> {
    /// Adds the steps that look at its objects. `None` if it has no call.
    pub fn finish(mut self) -> Option<Trial> {
        let script = &self.steps.script;
        let body = Some(script.len()).filter(|_| script.iter().any(|it| it.call().is_some()))?;
        let mut objects = std::mem::take(&mut self.steps.objects);
        objects.retain(|(_, class)| self.steps.habits.methods.contains_key(class));
        let latest = objects.len().saturating_sub(OBJECTS_LOOKED_AT);
        if latest > 1 {
            objects.drain(1..latest);
        }
        objects.iter().for_each(|(object, class)| self.look_at(*object, class));
        // These come last, since a script ends at an object or an item that is not there.
        let mut places = Vec::from_iter(body.saturating_sub(2)..self.steps.script.len());
        places.retain(|place| objects.iter().all(|it| it.0 != *place));
        for _ in 0..MAX_DEPTH {
            let start = self.steps.script.len();
            self.look_into_one_of(&places);
            places = Vec::from_iter(start..self.steps.script.len());
        }
        Some(Trial { script: self.steps.script, body, lead: None })
    }

    fn look_at(&mut self, object: usize, class: &str) {
        let Self { random, steps } = self;
        let (habits, callables) = (steps.habits, &steps.catalogue.callables);
        let look = |&callable: &usize| {
            let arguments = vec![Datum::Omitted(); callables[callable].inputs.len()];
            Step::Call(Call { callable, receiver: Some(object), arguments })
        };
        let Some(methods) = habits.methods.get(class) else { return };
        let methods = methods.iter().copied().filter(|&it| {
            let (habit, inputs) = (&habits.of[it], &callables[it].inputs);
            let is_sound = habit.sound * 10 + 10 >= habit.calls * 9;
            is_sound && !habit.is_retired && inputs.iter().all(|it| it.is_optional)
        });
        let getters = Vec::from_iter(methods.clone().filter(|&it| habits.of[it].only_reads()));
        let mut chosen = Vec::from_iter(getters.sample(random, MAX_GETTERS));
        // A getter may tidy up, and so hide what the next would have shown.
        if random.random_bool(0.7) {
            chosen.sort_unstable();
        }
        steps.script.extend(chosen.into_iter().map(look));
        steps.script.push(Step::Inspect(object));
        let doubted = Vec::from_iter(methods.filter(|&it| habits.of[it].is_in_question()));
        if let Some(method) = doubted.choose(random).filter(|_| random.random_bool(0.3)) {
            steps.script.extend([look(method), Step::Inspect(object)]);
        }
    }

    /// Of those steps, at one that is known to give an object or a collection of them.
    fn look_into_one_of(&mut self, places: &[usize]) -> Option<()> {
        let (habits, script) = (self.steps.habits, &self.steps.script);
        let givers = places.iter().filter_map(|&place| {
            let habit = &habits.of[script[place].call()?.callable];
            (habit.gives.is_some() && !habit.is_fluent || !habit.holds.is_empty())
                .then_some((place, habit))
        });
        let &(place, habit) = Vec::from_iter(givers).choose(self.random)?;
        match &habit.gives {
            Some(class) if habit.holds.is_empty() => {
                self.look_at(place, class);
                self.open(place, class)
            }
            _ => {
                let held = &habit.holds[self.early(habit.holds.len())];
                self.take_out(place, held)
            }
        }
    }

    /// Asks an object that only holds others, as a list of Java does, for one of them.
    fn open(&mut self, object: usize, class: &str) -> Option<()> {
        let habits = self.steps.habits;
        let openers = habits.methods.get(class)?.iter().filter(|&&it| habits.of[it].opens());
        let &&callable = Vec::from_iter(openers).choose(self.random)?;
        let arguments = match self.steps.catalogue.callables[callable].inputs.first() {
            None => Vec::new(),
            Some(Input { sort: Sort::Int(..), .. }) => vec![Datum::Int(self.early(4) as i64)],
            Some(_) => vec![self.steps.argument(callable, 0, self.random)?],
        };
        self.steps.script.push(Step::Call(Call { callable, receiver: Some(object), arguments }));
        Some(())
    }

    fn take_out(&mut self, mut object: usize, Held { keys, class }: &Held) -> Option<()> {
        let [length, item] = self.steps.habits.collection_helpers()?;
        let script = &mut self.steps.script;
        for (depth, key) in keys.iter().enumerate() {
            let call = |callable, arguments| {
                Step::Call(Call { callable, receiver: Some(object), arguments })
            };
            script.extend(
                (depth + 1 == keys.len() && matches!(key, Datum::Int(_)))
                    .then(|| call(length, Vec::new())),
            );
            script.push(call(item, vec![key.clone()]));
            object = script.len() - 1;
        }
        self.look_at(object, class);
        Some(())
    }

    /// The first items are there most often.
    fn early(&mut self, count: usize) -> usize {
        self.random.random_range(0..count).min(self.random.random_range(0..count))
    }
}
