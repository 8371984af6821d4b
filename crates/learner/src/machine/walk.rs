//! A random test in the making, which follows a hypothesis.

use std::iter;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::Word;
use super::chart::Chart;

/// The odds of an input that leads into a sink, against one that keeps all states within reach.
const SINK_ODDS: f64 = 0.1;

pub(super) struct Walk<'a> {
    chart: &'a Chart<'a>,
    pub rng: &'a mut ChaCha8Rng,
    pub word: Word,
    pub state: usize,
}

impl<'a> Walk<'a> {
    pub fn start(chart: &'a Chart<'a>, rng: &'a mut ChaCha8Rng) -> Self {
        Self { chart, rng, word: Word::new(), state: 0 }
    }

    /// At least 1, and geometric. The mean is now and then far larger, so that long ways get found.
    pub fn count(&mut self, mean: f64) -> usize {
        let mean = if self.rng.random_ratio(1, 32) { 5.0 * mean } else { mean };
        1 + iter::repeat_with(|| self.rng.random_bool(1.0 / mean)).take_while(|&it| !it).count()
    }

    pub fn any_input(&mut self) -> usize {
        self.rng.random_range(0..self.chart.machine.inputs())
    }

    pub fn take(&mut self, word: &[usize]) {
        self.word.extend(word);
        self.state = self.chart.machine.after(self.state, word);
    }

    /// Takes so many random inputs, but seldom one after which few states can be reached.
    pub fn wander(&mut self, steps: usize) {
        let chart = self.chart;
        for _ in 0..steps {
            let reach = chart.reachable(self.state).len() as f64;
            let odds = |input| {
                let target = chart.machine.target(self.state, input);
                (chart.reachable(target).len() as f64 / reach).powi(2).max(SINK_ODDS)
            };
            let inputs = 0..chart.machine.inputs();
            let mut left = self.rng.random::<f64>() * inputs.clone().map(odds).sum::<f64>();
            let drawn = inputs.into_iter().find(|&input| {
                left -= odds(input);
                left <= 0.0
            });
            self.take(drawn.as_slice());
        }
    }

    /// Goes to a state by any shortest way, if there is one.
    pub fn travel(&mut self, goal: usize) {
        while let Some(input) = self.chart.inputs_toward(self.state, goal).choose(self.rng) {
            self.take(&[input]);
        }
    }

    /// Goes to any state within reach.
    pub fn roam(&mut self) {
        if let Some(&goal) = self.chart.reachable(self.state).choose(self.rng) {
            self.travel(goal);
        }
    }

    /// Takes a word that shows whether it is where the hypothesis says.
    pub fn identify(&mut self) {
        let chart = self.chart;
        if let Some(word) = chart.identifiers[self.state].choose(self.rng) {
            self.take(word);
        }
    }
}
