//! The JSON of steps. A large suite takes the same few steps over and over, so each is made once.

use indexmap::IndexMap;
use sneakpath_engine::Simulation;
use sneakpath_model::Stimulus;

use super::Step;

/// A configuration, by its number.
#[derive(Clone, Copy)]
pub(super) struct Place(usize);

pub(super) const START: Place = Place(0);

/// Past these, all is forgotten, to keep memory in bounds.
const MAX_PLACES: usize = 20_000;
const MAX_BYTES: usize = 64 << 20;

struct Known<'a> {
    simulation: Simulation<'a>,
    /// Sorted, each with its text and the place after it.
    steps: Vec<(Stimulus, Box<str>, Place)>,
}

pub(super) struct StepTexts<'a> {
    places: IndexMap<Vec<i64>, Known<'a>>,
    bytes: usize,
}

impl<'a> StepTexts<'a> {
    pub fn new(start: Simulation<'a>) -> Self {
        let mut texts = Self { places: IndexMap::new(), bytes: 0 };
        texts.place_of(start);
        texts
    }

    /// A step's text and the place after it, if the model takes it. Of earlier places, only
    /// [`START`] stays valid.
    pub fn step(&mut self, mut from: Place, stimulus: &Stimulus) -> Option<(&str, Place)> {
        if self.places.len() > MAX_PLACES || self.bytes > MAX_BYTES {
            from = self.forget_all_but(from);
        }
        let found = self.places[from.0].steps.binary_search_by(|(known, ..)| known.cmp(stimulus));
        if let Err(at) = found {
            let mut simulation = self.places[from.0].simulation.clone();
            simulation.step(stimulus).ok()?;
            let step = Step::new(simulation.model().call(stimulus), simulation.reply());
            let text = serde_json::to_string(&step).expect("a step has only texts as keys");
            self.bytes += text.len();
            let next = self.place_of(simulation);
            self.places[from.0].steps.insert(at, (stimulus.clone(), text.into(), next));
        }
        let (_, text, next) = &self.places[from.0].steps[found.unwrap_or_else(|at| at)];
        Some((text, *next))
    }

    fn place_of(&mut self, simulation: Simulation<'a>) -> Place {
        Place(self.places.get_index_of(simulation.config()).unwrap_or_else(|| {
            self.bytes += 3 * size_of_val(simulation.config());
            let config = simulation.config().to_vec();
            self.places.insert_full(config, Known { simulation, steps: Vec::new() }).0
        }))
    }

    fn forget_all_but(&mut self, place: Place) -> Place {
        let [start, kept] = [START, place].map(|place| self.places[place.0].simulation.clone());
        *self = Self::new(start);
        self.place_of(kept)
    }
}

#[cfg(test)]
mod tests {
    use sneakpath_model::{Machine, Source};

    use super::*;

    #[test]
    fn texts_are_those_of_a_plain_run_even_after_forgetting() {
        let text = "var n: 0..99999 = 0\ninput up, stay\nobserver count: 0..99999 = n\n\
                    otherwise ignore\nA -> A : up [n < 99999] / n += 1";
        let model = sneakpath_formats::load(vec![Source::new("model.sneak", text)]).unwrap();
        let machine = Machine::new(&model);
        let start = Simulation::start(&machine).unwrap();
        let round = ["stay", "stay", "up"].map(|name| model.parse_step(name).unwrap());
        let long: Vec<_> = round.iter().cycle().take(3 * MAX_PLACES + 9).cloned().collect();
        let mut texts = StepTexts::new(start.clone());
        for stimuli in [&long[..], &round] {
            let mut place = START;
            for (stimulus, plain) in stimuli.iter().zip(super::super::steps(&start, stimuli)) {
                let (text, next) = texts.step(place, stimulus).unwrap();
                assert_eq!(text, serde_json::to_string(&plain).unwrap());
                place = next;
            }
        }
        assert!(texts.places.len() < 10);
    }
}
