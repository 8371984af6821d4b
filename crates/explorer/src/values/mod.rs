//! Arguments: made for a sort, or varied from others.

mod guesses;
mod literals;
mod numbers;
mod patterns;
mod texts;

use rand::RngExt;
use rand::seq::IndexedRandom;
use sneakpath_connect::calls::{Callback, Datum, Input, Sort};

pub use self::guesses::Guesses;
pub use self::literals::{Literals, Pool};
use crate::Random;

const MAX_DEPTH: usize = 3;

/// Whether the value is one of the sort's. An earlier result is taken to be.
pub fn fits(sort: &Sort, value: &Datum) -> bool {
    let all = |sort: &Sort, items: &[Datum]| items.iter().all(|it| fits(sort, it));
    match (sort, value) {
        (Sort::OneOf(sorts), _) => sorts.iter().any(|it| fits(it, value)),
        (Sort::Among(values), _) => values.contains(value),
        (Sort::Any, _) | (Sort::Object(_), Datum::Earlier(_)) => true,
        (Sort::Null, Datum::Null) | (Sort::Bool, Datum::Bool(_)) => true,
        (Sort::Real, Datum::Real(_)) | (Sort::Text, Datum::Text(_)) => true,
        (Sort::Bytes, Datum::Bytes(_)) => true,
        (Sort::Int(least, most), Datum::Int(whole)) => (least..=most).contains(&whole),
        (Sort::Letter, Datum::Text(text)) => text.chars().count() == 1,
        (Sort::List(item), Datum::List(items)) => all(item, items),
        (Sort::Set(item), Datum::Set(items)) => all(item, items) && are_distinct(items.iter()),
        (Sort::Tuple(sorts), Datum::Tuple(items)) => {
            sorts.len() == items.len() && sorts.iter().zip(items).all(|(sort, it)| fits(sort, it))
        }
        (Sort::Map(key, item), Datum::Map(entries)) => {
            entries.iter().all(|(own, it)| fits(key, own) && fits(item, it))
                && are_distinct(entries.iter().map(|it| &it.0))
        }
        (Sort::Record(inputs), Datum::Record(fields)) => inputs.iter().all(|input| {
            let field = fields.iter().find(|it| it.0 == input.name);
            field.map_or(input.is_optional, |it| fits(&input.sort, &it.1))
        }),
        (Sort::Callback(result), Datum::Callback(Callback::Gives(it))) => fits(result, it),
        (Sort::Callback(_), Datum::Callback(_)) => true,
        _ => false,
    }
}

fn are_distinct<'a>(items: impl Iterator<Item = &'a Datum>) -> bool {
    let mut seen = rustc_hash::FxHashSet::default();
    items.into_iter().all(|it| seen.insert(it))
}

/// Makes the values of one script.
pub struct Maker<'a> {
    pub random: &'a mut Random,
    /// Of the function that is called or aimed at, and of all the code.
    pub literals: [&'a Pool; 2],
    /// What the script has sent and been given, and what its objects hold.
    pub context: &'a Pool,
    /// Plain numbers are below it. Few make keys meet, and many fill a collection.
    pub breadth: i64,
    /// Whether large numbers have made the callable hang.
    pub is_wary: bool,
    /// Gives a step whose result is of one of these classes, and may add that to the script.
    pub object_of: &'a mut dyn FnMut(&[String], &mut Random) -> Option<usize>,
}

impl Maker<'_> {
    pub fn make(&mut self, sort: &Sort) -> Option<Datum> {
        self.make_at(sort, 0)
    }

    fn make_at(&mut self, sort: &Sort, depth: usize) -> Option<Datum> {
        Some(match sort {
            Sort::Void | Sort::Null => Datum::Null,
            Sort::Bool => Datum::Bool(self.random.random()),
            Sort::Any => Datum::Int(self.whole(i64::MIN, i64::MAX)),
            Sort::Int(least, most) => Datum::Int(self.whole(*least, *most)),
            Sort::Real => self.real().into(),
            Sort::Text => Datum::Text(self.text()),
            Sort::Letter => Datum::Text(self.letter().to_string()),
            Sort::Bytes => Datum::Bytes(self.bytes()),
            Sort::Among(values) => values.choose(self.random)?.clone(),
            Sort::OneOf(sorts) => {
                let weight = |it: &Sort| if *it == Sort::Null { 1 } else { 6 };
                let sort = sorts.choose_weighted(self.random, weight).ok()?;
                let null = sorts.contains(&Sort::Null).then_some(Datum::Null);
                self.make_at(sort, depth).or(null)?
            }
            Sort::Object(classes) => Datum::Earlier((self.object_of)(classes, self.random)?),
            Sort::Callback(result) => Datum::Callback(match self.random.random_range(0..6) {
                0 | 1 => Callback::Throws,
                2 if **result == Sort::Any => Callback::Echoes,
                _ => Callback::Gives(self.make_at(result, depth + 1)?.into()),
            }),
            Sort::List(item) => Datum::List(self.items(item, depth)),
            Sort::Set(item) => Datum::Set(self.distinct_items(item, depth)),
            Sort::Map(key, item) => {
                let keys = self.distinct_items(key, depth).into_iter();
                let entry = |key| Some((key, self.make_at(item, depth + 1)?));
                Datum::Map(keys.filter_map(entry).collect())
            }
            Sort::Tuple(sorts) => Datum::Tuple(
                sorts.iter().map(|it| self.make_at(it, depth + 1)).collect::<Option<_>>()?,
            ),
            Sort::Record(inputs) => Datum::Record(self.fields(inputs, depth)?),
        })
    }

    fn fields(&mut self, inputs: &[Input], depth: usize) -> Option<Vec<(String, Datum)>> {
        let mut fields = Vec::new();
        for input in inputs {
            let share = (2.0 / inputs.len() as f64).min(0.6);
            if input.is_optional && (depth > MAX_DEPTH || !self.random.random_bool(share)) {
                continue;
            }
            let sort = input.hints.choose(self.random).unwrap_or(&input.sort);
            match self.make_at(sort, depth + 1) {
                Some(value) => fields.push((input.name.clone(), value)),
                None if input.is_optional => {}
                None => return None,
            }
        }
        Some(fields)
    }

    fn items(&mut self, sort: &Sort, depth: usize) -> Vec<Datum> {
        let most = match self.random.random_range(0..20) {
            _ if depth >= MAX_DEPTH => 0,
            0 if depth == 0 => 20,
            1..=4 if depth == 0 => 8,
            _ => 3,
        };
        let count = self.random.random_range(0..=most);
        (0..count).filter_map(|_| self.make_at(sort, depth + 1)).collect()
    }

    fn distinct_items(&mut self, sort: &Sort, depth: usize) -> Vec<Datum> {
        indexmap::IndexSet::<_>::from_iter(self.items(sort, depth)).into_iter().collect()
    }

    /// One that is a little different. It may not fit the sort.
    pub fn vary(&mut self, value: &Datum) -> Datum {
        let mut varied = value.clone();
        match &mut varied {
            Datum::Int(whole) => *whole = self.near(*whole),
            Datum::Real(real) => return self.near_real(real.get()).into(),
            Datum::Bool(truth) => *truth ^= true,
            Datum::Text(text) => *text = self.varied_text(text),
            Datum::Bytes(bytes) => {
                *bytes = self.varied_text(&String::from_utf8_lossy(bytes)).into_bytes();
            }
            Datum::List(items) if !items.is_empty() && self.random.random_bool(0.5) => {
                let [one, two] = [(); 2].map(|()| self.random.random_range(0..items.len()));
                match self.random.random_range(0..4) {
                    0 => drop(items.remove(one)),
                    1 => items.swap(one, two),
                    2 => items.sort(),
                    _ => items.insert(one, items[two].clone()),
                }
            }
            whole => {
                let mut parts = whole.parts_mut();
                if !parts.is_empty() {
                    let part = parts.swap_remove(self.random.random_range(0..parts.len()));
                    *part = self.vary(part);
                }
            }
        }
        varied
    }

    /// Mostly the nearer of the two.
    fn literal<T: Clone>(&mut self, of: impl Fn(&Pool) -> &Vec<T>) -> Option<T> {
        let [near, all] = self.literals.map(of);
        let pool = if !near.is_empty() && self.random.random_bool(0.6) { near } else { all };
        pool.choose(self.random).cloned()
    }
}
