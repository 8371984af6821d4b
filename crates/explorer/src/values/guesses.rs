//! Learns what an input with no declared type takes.

use rand::seq::IndexedRandom;
use sneakpath_connect::calls::{Datum, Input, Sort};

use super::fits;
use crate::Random;

const WHOLE: Sort = Sort::Int(i64::MIN, i64::MAX);
/// The weights of what the user's tests pass, what the code suggests, and what the name does.
const USED: f64 = 60.0;
const HINTED: f64 = 30.0;
const NAMED: f64 = 6.0;

/// The sorts that one input may have.
pub struct Guesses(Vec<Guess>);

struct Guess {
    sort: Sort,
    prior: f64,
    tried: u32,
    fitted: u32,
}

impl Guess {
    /// A wrong type often gets by, as where a call returns early. So a few misfits weigh much.
    fn weight(&self) -> f64 {
        self.prior * (f64::from(self.fitted + 2) / f64::from(self.tried + 2)).powi(6)
    }
}

impl Guesses {
    /// `classes` are those under test.
    pub fn of(input: &Input, classes: &[String]) -> Self {
        let mut guesses = Self(Vec::new());
        if input.sort != Sort::Any {
            guesses.add(input.sort.clone(), 1.0);
            return guesses;
        }
        input.hints.iter().for_each(|hint| guesses.add(hint.clone(), HINTED));
        let name = input.name.to_lowercase();
        let is_named = |words: &str| words.split(' ').any(|it| name.ends_with(it));
        let prior = |usual: f64, words: &str| if is_named(words) { NAMED } else { usual };
        guesses.add(WHOLE, prior(2.0, "size count index amount length capacity key"));
        guesses.add(Sort::Text, prior(0.6, "name text str string word path line format sep"));
        guesses.add(Sort::List(WHOLE.into()), prior(0.2, "items values list array iterable"));
        guesses.add(Sort::List(Sort::Text.into()), prior(0.05, "names words lines args"));
        guesses.add(Sort::Map(Sort::Text.into(), WHOLE.into()), prior(0.05, "dict mapping"));
        guesses.add(Sort::Callback(Sort::Any.into()), prior(0.05, "fn func function callback"));
        guesses.add(Sort::Object(classes.into()), prior(0.05, "other"));
        guesses.add(Sort::Real, 0.03);
        guesses.add(Sort::Bytes, 0.02);
        guesses
    }

    fn add(&mut self, sort: Sort, prior: f64) {
        match self.0.iter_mut().find(|it| it.sort == sort) {
            Some(known) => known.prior = known.prior.max(prior),
            None => self.0.push(Guess { sort, prior, tried: 0, fitted: 0 }),
        }
    }

    /// For a value that the user's own tests pass.
    pub fn note_used(&mut self, value: &Datum) {
        if let Some(sort) = sort_of(value) {
            self.add(sort, USED);
        }
    }

    pub fn choose(&self, random: &mut Random) -> &Sort {
        &self.0.choose_weighted(random, Guess::weight).unwrap_or(&self.0[0]).sort
    }

    pub fn note(&mut self, value: &Datum, has_fitted: bool) {
        if let [_, _, ..] = self.0[..] {
            for guess in self.0.iter_mut().filter(|it| fits(&it.sort, value)) {
                guess.tried += 1;
                guess.fitted += u32::from(has_fitted);
            }
        }
    }

    /// Whether the value is of a sort that the input most likely has.
    pub fn trusts(&self, value: &Datum) -> bool {
        let best = self.0.iter().map(Guess::weight).fold(0.0, f64::max);
        let mut likely = self.0.iter().filter(|it| it.weight() >= best / 5.0);
        *value == Datum::Omitted() || likely.any(|it| fits(&it.sort, value))
    }
}

fn sort_of(value: &Datum) -> Option<Sort> {
    Some(match value {
        Datum::Bool(_) => Sort::Bool,
        Datum::Int(_) => WHOLE,
        Datum::Real(_) => Sort::Real,
        Datum::Text(_) => Sort::Text,
        Datum::List(items) => Sort::List(sort_of(items.first()?)?.into()),
        _ => return None,
    })
}
