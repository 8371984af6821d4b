//! A script that is being made, with what is known of its objects.

use rand::RngExt;
use rand::seq::IndexedRandom;
use sneakpath_connect::calls::{Call, Catalogue, Datum, Script, Step, Usage};

use super::habits::Habits;
use super::{Entry, Search};
use crate::Random;
use crate::values::{Literals, Maker, Pool, fits};

/// How deep one object's making may need others.
const MAX_DEPTH: usize = 3;

pub(super) struct Draft<'a> {
    pub random: &'a mut Random,
    pub steps: Steps<'a>,
}

/// It is apart from the random numbers, so that both can be lent at once.
pub(super) struct Steps<'a> {
    pub catalogue: &'a Catalogue,
    pub habits: &'a Habits,
    literals: &'a Literals,
    /// The literals of the code that is aimed at.
    aim: Option<&'a Pool>,
    pub script: Script,
    /// The steps that give an object, or are expected to, with its class.
    pub objects: Vec<(usize, String)>,
    pub context: Pool,
    breadth: i64,
    depth: usize,
}

impl<'a> Draft<'a> {
    pub fn new(search: &'a mut Search, aim: &'a [Pool]) -> Self {
        let Search { catalogue, random, literals, habits, .. } = search;
        let steps = Steps {
            aim: aim.choose(random),
            script: Script::new(),
            objects: Vec::new(),
            context: Pool::default(),
            breadth: *[2, 3, 4, 4, 6, 9, 17, 40].choose(random).unwrap_or(&4),
            depth: 0,
            catalogue,
            habits,
            literals,
        };
        Self { random, steps }
    }

    /// It starts with the first steps of one that has run.
    pub fn after(search: &'a mut Search, entry: &Entry, steps: usize, aim: &'a [Pool]) -> Self {
        let mut draft = Self::new(search, aim);
        let own = &mut draft.steps;
        own.script = entry.script[..steps].to_vec();
        for (place, (step, result)) in entry.script.iter().zip(&entry.seen.run.results).enumerate()
        {
            // The last steps tell most of what the next will meet.
            if place + 12 >= steps || place < 2 {
                own.context.add(result);
                step.call().iter().flat_map(|it| &it.arguments).for_each(|it| own.context.add(it));
            }
            let object = result.object().filter(|it| it.same_as.is_none() && place < steps);
            own.objects.extend(object.map(|it| (place, it.class.clone())));
        }
        draft
    }
}

impl Steps<'_> {
    /// Adds a call with new arguments, after whatever makes its objects. Gives its place.
    pub fn call(
        &mut self,
        callable: usize,
        receiver: Option<usize>,
        random: &mut Random,
    ) -> Option<usize> {
        let own = &self.catalogue.callables[callable];
        let receiver = match receiver {
            None if own.needs_object() => {
                Some(self.object(std::slice::from_ref(&own.owner), 0.9, random)?)
            }
            receiver => receiver,
        };
        let optional = own.inputs.iter().filter(|it| it.is_optional).count();
        let share_given =
            if random.random_bool(0.3) { 0.0 } else { (1.5 / optional.max(1) as f64).min(0.7) };
        let argument = |place: usize| {
            let value = match own.inputs[place].is_optional {
                true if !random.random_bool(share_given) => Datum::Omitted(),
                true => self.argument(callable, place, random).unwrap_or(Datum::Omitted()),
                false => self.argument(callable, place, random)?,
            };
            self.context.add_as_latest(&value);
            Some(value)
        };
        let arguments = (0..own.inputs.len()).map(argument).collect::<Option<_>>()?;
        Some(self.push(Call { callable, receiver, arguments }))
    }

    pub fn push(&mut self, call: Call) -> usize {
        let (place, callable) = (self.script.len(), &self.catalogue.callables[call.callable]);
        call.arguments.iter().for_each(|it| self.context.add(it));
        // A method often gives its own object, or none, so it is trusted only once it has run.
        let is_sure = !callable.needs_object() || self.depth > 0;
        let class = self.habits.of[call.callable].gives.clone().filter(|_| is_sure);
        self.objects.extend(class.map(|it| (place, it)));
        self.script.push(Step::Call(call));
        place
    }

    pub fn argument(
        &mut self,
        callable: usize,
        place: usize,
        random: &mut Random,
    ) -> Option<Datum> {
        let input = &self.habits.of[callable].inputs[place];
        if !input.known.is_empty() && random.random_bool(0.4) {
            let known = &input.known[random.random_range(0..input.known.len())];
            return Some(match random.random_bool(0.5) {
                true => self.varied(callable, place, known, random),
                false => known.clone(),
            });
        }
        let sort = input.guesses.choose(random);
        self.with_maker(Some(callable), random, |maker| maker.make(sort))
    }

    pub fn varied(
        &mut self,
        callable: usize,
        place: usize,
        value: &Datum,
        random: &mut Random,
    ) -> Datum {
        let new = self.with_maker(Some(callable), random, |maker| maker.vary(value));
        let is_fit = fits(&self.catalogue.callables[callable].inputs[place].sort, &new);
        if is_fit { new } else { value.clone() }
    }

    /// Code counts in seconds, minutes or milliseconds.
    pub fn time(&mut self, random: &mut Random) -> u64 {
        let count = self.with_maker(None, random, |maker| maker.whole(0, 100_000));
        let unit = [1000, 1000, 1000, 1000, 1, 100, 60_000].choose(random).unwrap_or(&1);
        let beside = [0, 0, 0, 1, -1].choose(random).unwrap_or(&0);
        (count * unit + beside).max(1) as u64
    }

    fn with_maker<T>(
        &mut self,
        callable: Option<usize>,
        random: &mut Random,
        make: impl FnOnce(&mut Maker<'_>) -> T,
    ) -> T {
        let name = callable.map_or("", |it| &self.catalogue.callables[it].name);
        let near = self.aim.filter(|_| random.random_bool(0.6)).unwrap_or(self.literals.of(name));
        let (literals, breadth) = ([near, &self.literals.all], self.breadth);
        let is_wary =
            callable.is_some_and(|it| self.habits.of[it].overruns >= 2) && random.random_bool(0.99);
        let context = std::mem::take(&mut self.context);
        let object_of =
            &mut |classes: &[String], random: &mut Random| self.object(classes, 0.5, random);
        let made =
            make(&mut Maker { random, literals, context: &context, breadth, is_wary, object_of });
        self.context = context;
        made
    }

    /// One that the script has, with that chance, or else a new one.
    pub fn object(&mut self, classes: &[String], reuse: f64, random: &mut Random) -> Option<usize> {
        let own = self.objects.iter().filter(|it| classes.contains(&it.1));
        let old = Vec::from_iter(own.map(|it| it.0)).choose(random).copied();
        let is_single = |it: &usize| {
            self.script[*it]
                .call()
                .is_some_and(|it| self.catalogue.callables[it.callable].is_single)
        };
        if self.depth >= MAX_DEPTH
            || old.is_some_and(|it| is_single(&it) || random.random_bool(reuse))
        {
            return old;
        }
        let gives =
            |&it: &usize| self.habits.of[it].gives.as_ref().is_some_and(|it| classes.contains(it));
        let makers = Vec::from_iter((0..self.habits.of.len()).filter(gives));
        let weight = |&it: &usize| {
            let usual = match self.catalogue.callables[it].usage {
                Usage::Constructor | Usage::Function => 1.0,
                _ => 0.05,
            };
            usual * self.habits.of[it].weight().powi(3)
        };
        let Ok(&maker) = makers.choose_weighted(random, weight) else { return old };
        self.depth += 1;
        let new = self.call(maker, None, random);
        self.depth -= 1;
        new.or(old)
    }
}
