//! One attempt at a short complete suite: it confirms the transitions one by one, always near
//! where the last tests ended, and uses each for routes and evidence from then on.
//!
//! It builds exactly what `checker` asks for. The ideas are those of the H, SPY and S methods
//! (Dorofeeva et al., 2005; Simão et al., 2012; Soucha and Bogdanov, 2018).

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::draft::{Draft, Place, Tests};
use super::evidence::{Node, Relocation};
use super::identifiers::{Identifiers, harmonised};
use super::mealy::{Exit, Input, State, Word};
use super::problem::{Problem, extensions};
use super::separating_search::WordSearch;
use super::tuning::Tuning;

/// The tests, and the work that they took. Once that is past the budget, it searches for no more
/// words, and sends the harmonised identifiers.
pub(super) fn attempt(problem: &Problem, tuning: &Tuning, budget: usize) -> (Tests, usize) {
    let Problem { mealy, separation, .. } = problem;
    let mut rng = ChaCha8Rng::seed_from_u64(tuning.identifier_seed);
    let (identifiers, work) = harmonised(mealy, separation, tuning.merge_cost, &mut rng);
    let mut draft = Draft::new(mealy, separation);
    for state in mealy.states() {
        for word in &identifiers[state.index()] {
            draft.send(state, word);
        }
    }
    let mut open = vec![Vec::new(); mealy.len()];
    mealy.chords().for_each(|(from, input)| open[from.index()].push(input));
    let mut rng = ChaCha8Rng::seed_from_u64(tuning.order_seed);
    open.iter_mut().for_each(|inputs| inputs.shuffle(&mut rng));
    let mut busy: Vec<_> = mealy.states().filter(|state| !open[state.index()].is_empty()).collect();
    busy.shuffle(&mut rng);

    let mut attempt = Attempt {
        problem,
        tuning,
        identifiers,
        draft,
        open,
        busy,
        begun: Vec::new(),
        may_search: true,
        work,
    };
    attempt.begun = mealy
        .chords()
        .filter(|&(from, input)| attempt.draft.evidence.child(Node::core(from), input).is_some())
        .collect();
    let mut moved = Vec::new();
    while let Some(exit) = attempt.next(&moved) {
        attempt.may_search = attempt.work + attempt.draft.evidence.work <= budget;
        attempt.gather_evidence(exit);
        moved = attempt.draft.confirm(exit);
    }
    (attempt.draft.tests, attempt.work + attempt.draft.evidence.work)
}

struct Attempt<'a> {
    problem: &'a Problem,
    tuning: &'a Tuning,
    identifiers: Identifiers,
    draft: Draft<'a>,
    /// For each state, the inputs that are not confirmed.
    open: Vec<Vec<Input>>,
    /// The states that have some.
    busy: Vec<State>,
    /// Transitions below which a test ends. Confirming them sets it free.
    begun: Vec<Exit>,
    may_search: bool,
    work: usize,
}

impl Attempt<'_> {
    fn next(&mut self, moved: &[Relocation]) -> Option<Exit> {
        self.begun.extend(moved.iter().filter_map(|relocation| relocation.below));
        let begun = std::iter::from_fn(|| self.begun.pop())
            .find(|&exit| !self.draft.evidence.is_confirmed(exit));
        let (from, input) = begun.or_else(|| {
            let from = self.nearest_busy_state(moved)?;
            Some((from, *self.open[from.index()].last()?))
        })?;
        self.open[from.index()].retain(|&other| other != input);
        if self.open[from.index()].is_empty() {
            self.busy.retain(|&other| other != from);
        }
        Some((from, input))
    }

    fn nearest_busy_state(&self, moved: &[Relocation]) -> Option<State> {
        let tips: Vec<_> =
            moved.iter().map(|relocation| self.draft.evidence.state(relocation.to)).collect();
        if let [tip] = tips[..]
            && !self.open[tip.index()].is_empty()
        {
            return Some(tip);
        }
        self.busy.iter().copied().min_by_key(|&state| {
            let (distances, by_reset) =
                (self.draft.routes.toward(state), self.draft.cost_by_reset(state));
            let costs = tips.iter().map(|tip| usize::from(distances[tip.index()]).min(by_reset));
            (costs.sum::<usize>(), by_reset)
        })
    }

    fn gather_evidence(&mut self, (from, input): Exit) {
        let target = self.problem.mealy.target(from, input);
        let stops: Vec<_> = self.problem.stops((from, input)).collect();
        let mut nodes = vec![[Node::core(target); 2]; stops.len()];
        // Longer words go first, since they often do the work of their prefixes too.
        for (index, (_, word)) in stops.iter().enumerate().rev() {
            let twin = self.draft.place(target, &word[1..]);
            let is_confirmed = twin.word.is_empty();
            for (side, place) in [self.draft.place(from, word), twin].iter().enumerate() {
                let node = self.draft.send(place.anchor, &place.word);
                nodes[index][side] = node;
                if !self.draft.evidence.is_core(node) {
                    self.tell_apart(
                        place,
                        node,
                        nodes[extensions(&stops, index)].as_flattened(),
                        is_confirmed,
                    );
                }
            }
        }
    }

    /// Tells a node from the core, and from `later` nodes which are told from the core already.
    fn tell_apart(&mut self, place: &Place, node: Node, later: &[Node], is_confirmed: bool) {
        let state = self.draft.evidence.state(node);
        if !self.may_search {
            for word in &self.identifiers[state.index()] {
                self.draft.send(place.anchor, &[&place.word[..], word].concat());
            }
            return;
        }
        let mut rivals = self.draft.evidence.core_rivals(node);
        self.draft.evidence.drop_told_apart(node, &mut rivals);
        rivals.extend(self.draft.evidence.still_alike(node, later));
        while let Some(&last) = rivals.last() {
            // These words make sure that the search finds something.
            let known: Vec<Word> = if self.draft.evidence.is_core(last) {
                self.identifiers[state.index()].clone()
            } else {
                self.draft.evidence.drop_told_apart(last, &mut vec![Node::core(state)])
            };
            let word = self.best_word(place, node, &rivals, &known, is_confirmed);
            self.draft.send(place.anchor, &[&place.word[..], &word].concat());
            self.draft.evidence.drop_told_apart(node, &mut rivals);
        }
    }

    fn best_word(
        &mut self,
        place: &Place,
        node: Node,
        rivals: &[Node],
        known: &[Word],
        is_confirmed: bool,
    ) -> Word {
        let (draft, tuning) = (&self.draft, self.tuning);
        let (distances, by_reset) =
            (draft.routes.toward(place.anchor), draft.cost_by_reset(place.anchor));
        let end_cost = |state: State| {
            let way_back = usize::from(distances[state.index()]).min(by_reset) as f32;
            let share = if self.open[state.index()].is_empty() { 1.0 } else { tuning.beside_work };
            way_back * tuning.way_back * share
        };
        let return_cost = (by_reset + place.word.len()) as f32 + tuning.extra_word;
        let mut search = WordSearch {
            problem: self.problem,
            draft,
            tuning,
            end_cost: &end_cost,
            return_cost,
            best: None,
            work: 0,
        };
        search.run(place, node, rivals, known, is_confirmed);
        let (work, best) = (search.work, search.best);
        self.work += work;
        best.expect("a known word tells some rival apart").1
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::checker::unconfirmed;
    use super::super::mealy::{Mealy, Move, Output};
    use super::*;

    #[test]
    fn an_attempt_is_complete_wherever_its_budget_ends() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for seed in 0..200 {
            let states = rng.random_range(2..12);
            // The first input leads round all states, and only the last step of that is loud.
            let moves = (0..3 * states).map(|slot| {
                let (state, input) = (slot / 3, slot % 3);
                let to =
                    if input == 0 { (state + 1) % states } else { rng.random_range(0..states) };
                let is_loud = if input == 0 { to == 0 } else { rng.random_bool(0.2) };
                Some(Move { output: Output::new(is_loud.into()), to: State::new(to) })
            });
            let mealy = Mealy::new(3, moves.collect(), vec![Output::new(0); states]);
            let problem = Problem::new(mealy, rng.random_range(0..=2));
            let (tests, _) = attempt(&problem, &Tuning::usual(seed), rng.random_range(0..3000));
            assert_eq!(unconfirmed(&problem, &tests).0, []);
        }
    }
}
