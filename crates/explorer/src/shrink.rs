//! Cuts a script down to the fewest steps and the plainest arguments that still show something.

use sneakpath_connect::calls::{Callback, Catalogue, Datum, Input, Script, Sort, Step};

use crate::budget::Budget;
use crate::values::fits;
use crate::{Result, editing};

/// Each is a run or two, so this bounds the time that one test takes.
const MAX_ATTEMPTS: usize = 600;
/// A lost process costs a new one, or a deadline, so shrinking ends after so many.
const MAX_LOSSES: u32 = 4;
/// People count from one. A test with zeros also tells fewer mistakes apart.
const PLAIN_NUMBERS: [i64; 10] = [1, 2, 3, 0, 4, 5, 10, -1, 100, 1000];
const PLAIN_TEXTS: [&str; 4] = ["a", "b", "abc", ""];

/// `shows` gives how many of a script's steps it needs, if it still shows the thing.
pub fn shrink(
    (catalogue, budget): (&Catalogue, &Budget),
    script: Script,
    mut shows: impl FnMut(&Script) -> Result<Option<usize>>,
) -> Result<Script> {
    let (mut attempts, most_losses) = (0..MAX_ATTEMPTS, budget.losses() + MAX_LOSSES);
    let shows = |script: &Script| match attempts.next() {
        Some(_) if budget.losses() < most_losses => shows(script),
        _ => Ok(None),
    };
    let mut shrinker = Shrinker { catalogue, best: script, shows };
    loop {
        let before = shrinker.best.clone();
        shrinker.remove_steps()?;
        shrinker.simplify_arguments()?;
        if shrinker.best == before {
            return Ok(before);
        }
    }
}

struct Shrinker<'a, F> {
    catalogue: &'a Catalogue,
    best: Script,
    shows: F,
}

impl<F: FnMut(&Script) -> Result<Option<usize>>> Shrinker<'_, F> {
    fn attempt(&mut self, mut script: Script) -> Result<bool> {
        if script.is_empty() || script == self.best {
            return Ok(false);
        }
        let Some(needed) = (self.shows)(&script)? else { return Ok(false) };
        script.truncate(needed);
        self.best = script;
        Ok(true)
    }

    fn remove_steps(&mut self) -> Result<()> {
        let mut size = self.best.len().div_ceil(2);
        while size > 0 {
            let mut end = self.best.len();
            while end > 0 {
                let gone = end.saturating_sub(size)..end;
                if !self.attempt(editing::without(&self.best, gone.clone()))? && size == 1 {
                    self.bypass(gone.start)?;
                }
                end = gone.start.min(self.best.len());
            }
            // Two steps that undo each other go only together.
            size = if size == 3 { 2 } else { size / 2 };
        }
        Ok(())
    }

    /// Those that use the step's result get its receiver, as in a chain of calls.
    fn bypass(&mut self, place: usize) -> Result<bool> {
        let Some(receiver) = self.best[place].call().and_then(|it| it.receiver) else {
            return Ok(false);
        };
        let mut script = self.best.clone();
        script.iter_mut().for_each(|it| it.renumber(|it| if it == place { receiver } else { it }));
        Ok(script != self.best && self.attempt(editing::without(&script, place..place + 1))?)
    }

    fn simplify_arguments(&mut self) -> Result<()> {
        let mut step = 0;
        while let Some(own) = self.best.get(step) {
            match own {
                Step::Call(call) => {
                    let inputs = &self.catalogue.callables[call.callable].inputs;
                    for (place, input) in inputs.iter().enumerate().rev() {
                        while self.simplify(step, place, input)? {}
                    }
                }
                &Step::Wait(time) => {
                    for shorter in plainer_numbers(time as i64).into_iter().filter(|&it| it > 0) {
                        let mut script = self.best.clone();
                        script[step] = Step::Wait(shorter as u64);
                        if self.attempt(script)? {
                            break;
                        }
                    }
                }
                Step::Inspect(_) => {}
            }
            step += 1;
        }
        Ok(())
    }

    fn simplify(&mut self, step: usize, place: usize, input: &Input) -> Result<bool> {
        let call = self.best.get(step).and_then(Step::call);
        let Some(old) = call.map(|it| it.arguments[place].clone()) else { return Ok(false) };
        let omitted = (input.is_optional && old != Datum::Omitted()).then_some(Datum::Omitted());
        let others = plainer(&old).into_iter().filter(|it| fits(&input.sort, it));
        let others = others.filter(|_| !matches!(input.sort, Sort::Among(_)));
        for new in omitted.into_iter().chain(others) {
            let (mut here, mut everywhere) = (self.best.clone(), self.best.clone());
            if let Step::Call(call) = &mut here[step] {
                call.arguments[place] = new.clone();
            }
            // A key has to stay the same in all calls.
            self.replace_all(&mut everywhere, &old, &new);
            if everywhere != here && self.attempt(everywhere)? || self.attempt(here)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn replace_all(&self, script: &mut Script, old: &Datum, new: &Datum) {
        for step in script {
            let Step::Call(call) = step else { continue };
            let inputs = &self.catalogue.callables[call.callable].inputs;
            for (argument, input) in call.arguments.iter_mut().zip(inputs) {
                if argument == old && *new != Datum::Omitted() && fits(&input.sort, new) {
                    *argument = new.clone();
                }
            }
        }
    }
}

/// The plainest first.
fn plainer(value: &Datum) -> Vec<Datum> {
    let of_parts = || {
        let parts = value.parts().into_iter().enumerate();
        parts.flat_map(|(place, part)| plainer(part).into_iter().take(4).map(move |it| (place, it)))
    };
    let with_part = |(place, part): (usize, Datum)| {
        let mut whole = value.clone();
        *whole.parts_mut().swap_remove(place) = part;
        whole
    };
    let fewer = match value {
        Datum::Int(whole) => plainer_numbers(*whole).into_iter().map(Datum::Int).collect(),
        Datum::Real(real) => plainer_reals(real.get()).into_iter().map(Datum::from).collect(),
        Datum::Text(text) => {
            let plain = PLAIN_TEXTS.into_iter().take_while(|it| it != text).map(str::to_owned);
            let letters = Vec::from_iter(text.chars()).into_boxed_slice();
            let cuts = shorter(&letters).into_iter().filter(|_| !PLAIN_TEXTS.contains(&&**text));
            let runs = with_plainer_runs(&letters).filter(|_| !PLAIN_TEXTS.contains(&&**text));
            plain.chain(cuts.map(String::from_iter)).chain(runs).map(Datum::Text).collect()
        }
        Datum::Callback(Callback::Throws) => {
            let results =
                [Datum::Int(1), Datum::Bool(true), Datum::Text("a".to_owned()), Datum::Null];
            results.map(|it| Datum::Callback(Callback::Gives(it.into()))).into()
        }
        Datum::Bytes(bytes) => shorter(bytes).into_iter().map(Datum::Bytes).collect(),
        Datum::List(items) => shorter(items).into_iter().map(Datum::List).collect(),
        Datum::Set(items) => shorter(items).into_iter().map(Datum::Set).collect(),
        Datum::Map(entries) => shorter(entries).into_iter().map(Datum::Map).collect(),
        Datum::Record(fields) => shorter(fields).into_iter().map(Datum::Record).collect(),
        _ => Vec::new(),
    };
    fewer.into_iter().chain(of_parts().map(with_part)).collect()
}

/// With `1` or `2` for one of its numbers, or `a` for one of its words.
fn with_plainer_runs(letters: &[char]) -> impl Iterator<Item = String> {
    let kind = |it: &char| (it.is_ascii_digit(), it.is_alphabetic());
    let runs =
        Vec::from_iter(letters.chunk_by(|one, two| kind(one) == kind(two)).map(String::from_iter));
    (0..runs.len()).flat_map(move |place| {
        let plain: &[&str] = match runs[place].chars().next().as_ref().map(kind) {
            Some((true, _)) => &["1", "2", "0"],
            Some((_, true)) => &["a"],
            _ => &[],
        };
        let plainer = plain.iter().take_while(|&&it| it != runs[place]);
        Vec::from_iter(plainer.map(|it| runs[..place].concat() + it + &runs[place + 1..].concat()))
    })
}

fn plainer_numbers(whole: i64) -> Vec<i64> {
    let plain = PLAIN_NUMBERS.into_iter().take_while(|&it| it != whole);
    let plain = plain.filter(|it| it.unsigned_abs() <= whole.unsigned_abs().max(3));
    if PLAIN_NUMBERS.contains(&whole) {
        return plain.collect();
    }
    let tens = (1..whole.unsigned_abs().ilog10() + 1).rev().map(|it| 10_i64.pow(it));
    let round = tens.map(|unit| whole / unit * unit).filter(|&it| it != whole);
    let halves = [whole / 10, whole / 2].into_iter().filter(|it| !PLAIN_NUMBERS.contains(it));
    plain.chain(round).chain(halves).collect()
}

fn plainer_reals(real: f64) -> Vec<f64> {
    if real.fract() == 0.0 && real.abs() < 1e15 {
        return plainer_numbers(real as i64).into_iter().map(|it| it as f64).collect();
    }
    let rounded = [1.0, 10.0, 100.0].map(|scale| (real * scale).round() / scale);
    let short = (0..3).filter_map(|digits| format!("{real:.digits$e}").parse().ok());
    [1.0, 0.5]
        .into_iter()
        .chain(rounded)
        .chain(short)
        .take_while(|&it| it.to_bits() != real.to_bits())
        .collect()
}

/// Without a half, a quarter and so on, down to single items.
fn shorter<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let sizes = std::iter::successors(Some(items.len().div_ceil(2)), |it| Some(it / 2));
    let cuts = sizes.take_while(|&it| it > 0).flat_map(|size| {
        (0..items.len()).step_by(size).map(move |start| start..items.len().min(start + size))
    });
    cuts.map(|cut| [&items[..cut.start], &items[cut.end..]].concat()).collect()
}
