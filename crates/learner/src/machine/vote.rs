//! Settles conflicting answers by asking again (after Ferreira et al., 2023).
//!
//! A glitch does not come back when its query is repeated. An answer that does is part of the
//! implementation's behaviour, which no deterministic machine then describes.

use super::link::Link;
use super::outcome::Stop;
use super::{Conflict, LearnError, Trace};

/// An answer wins with more than so many votes for each against it.
const ODDS: usize = 4;
/// With so many votes against the leader, there is no winner.
const MOST_DISSENT: usize = 5;
/// Nor is there after so many repeats in one vote.
const MOST_REPEATS: usize = 60;
/// Over all votes, this many may have had dissent in their repeats...
const FREE_RELAPSES: u64 = 5;
/// ...or one for so many repeats.
const REPEATS_PER_RELAPSE: u64 = 25;

/// The record of all votes.
#[derive(Default)]
pub(super) struct Votes {
    pub held: u64,
    /// The winner and the loser of the first.
    pub first: Option<Conflict>,
    repeats: u64,
    /// Repeats that gave a losing answer at the disputed step.
    relapses: u64,
}

impl Votes {
    /// The trace that the system usually gives for the inputs of a conflict.
    pub fn settle(&mut self, link: &mut Link<'_>, conflict: Conflict) -> Result<Trace, Stop> {
        let stays = || Stop::Failed(LearnError::Conflict(conflict.clone()));
        let word = &conflict.first.inputs;
        let mut runs = vec![conflict.first.clone(), conflict.second.clone()];
        let mut repeats = 0;
        // Step by step, since a long trace has many chances of another glitch.
        for place in 0..word.len() {
            let winner = loop {
                let (leader, votes) = leader(&runs, place);
                let dissent = runs.len() - votes;
                if votes > ODDS * dissent {
                    break leader.to_owned();
                }
                if dissent >= MOST_DISSENT || repeats == MOST_REPEATS {
                    return Err(stays());
                }
                repeats += 1;
                let run = link.send(word)?;
                if run.outputs[..place] == runs[0].outputs[..place] {
                    runs.push(run);
                }
            };
            let voters = runs.len();
            runs.retain(|run| run.outputs[place] == winner);
            if place + 1 == word.len() {
                self.relapses += (voters - runs.len()).saturating_sub(1) as u64;
            }
        }
        self.held += 1;
        self.repeats += repeats as u64;
        if self.relapses > FREE_RELAPSES.max(self.repeats / REPEATS_PER_RELAPSE) {
            return Err(stays());
        }
        let winner = runs.swap_remove(0);
        let loser = if winner == conflict.first { conflict.second } else { conflict.first };
        self.first = self.first.take().or_else(|| Conflict::between(&winner, &loser));
        Ok(winner)
    }
}

/// The commonest output at a place, and how many runs have it.
fn leader(runs: &[Trace], place: usize) -> (&str, usize) {
    let outputs = || runs.iter().map(|run| run.outputs[place].as_str());
    let tallies = outputs().map(|output| (output, outputs().filter(|&it| it == output).count()));
    tallies.max_by_key(|&(_, votes)| votes).unwrap_or_default()
}

impl Conflict {
    /// Two traces along the same inputs, up to their first different outputs.
    pub(super) fn between(first: &Trace, second: &Trace) -> Option<Self> {
        let steps = first.parting(second)? + 1;
        Some(Self { first: first.prefix(steps), second: second.prefix(steps) })
    }
}
