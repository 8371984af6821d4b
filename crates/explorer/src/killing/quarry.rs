//! One mutant, and how near the search has come to killing it.

use std::rc::Rc;

use sneakpath_connect::calls::Step;
use sneakpath_mutate::{CallLab, Seen};

use crate::search::{Corpus, Entry};

/// Of each degree of nearness, so many scripts are kept.
const MAX_PARENTS: usize = 24;
/// After so many kills that did not hold, it is given up.
const MAX_FALSE_KILLS: u32 = 12;

#[derive(Default)]
pub(super) struct Quarry {
    pub mutant: usize,
    /// `None` if any script may show it.
    sites: Option<Vec<usize>>,
    pub killer: Option<Rc<Entry>>,
    /// It kills, but with arguments that the code is not likely meant for.
    pub last_resort: Option<Rc<Entry>>,
    pub takes_any_script: bool,
    pub is_unrunnable: bool,
    pub false_kills: u32,
    /// The steps of its turns.
    pub spent: u64,
    pub killers_met: usize,
    pub entries_met: usize,
    pub reaching: Vec<Rc<Entry>>,
    /// In these, it computes another value.
    infecting: Vec<Rc<Entry>>,
    /// After these, an object holds another.
    lasting: Vec<Rc<Entry>>,
    noted: usize,
}

impl Quarry {
    pub fn new(lab: &CallLab<'_>, mutant: usize) -> Self {
        Self { mutant, sites: lab.sites_of(mutant), ..Self::default() }
    }

    pub fn is_open(&self) -> bool {
        self.killer.is_none() && !self.is_unrunnable && self.false_kills < MAX_FALSE_KILLS
    }

    pub fn may_show_in(&self, entry: &Entry) -> bool {
        entry.seen.loss.is_none()
            && self.sites.as_ref().is_none_or(|sites| sites.iter().any(|&it| entry.hits(it)))
    }

    pub fn note(&mut self, lab: &CallLab<'_>, entry: &Rc<Entry>, mutated: &Seen) {
        let usual = &entry.seen;
        if usual.run.results.len() < entry.body {
            return;
        }
        let results = entry.script.iter().zip(usual.run.results.iter().zip(&mutated.run.results));
        let mut states = results.filter(|(step, _)| matches!(step, Step::Inspect(_)));
        let has_other_values = |site: &usize| {
            let [one, two] = [usual, mutated].map(|it| it.trace.hits.get(site).map(|it| it.values));
            lab.tracks_infection(*site) && two.is_some() && one != two
        };
        let kept = if states.any(|(_, (one, two))| one != two) && !self.reaching.is_empty() {
            &mut self.lasting
        } else if self.sites.iter().flatten().any(has_other_values) && !self.reaching.is_empty() {
            &mut self.infecting
        } else {
            &mut self.reaching
        };
        // The first half stay. The others make way for newer ones, so that the search moves on.
        self.noted += 1;
        match kept.len() {
            ..MAX_PARENTS => kept.push(entry.clone()),
            _ if entry.body < 80 => {
                kept[MAX_PARENTS / 2 + self.noted % (MAX_PARENTS / 2)] = entry.clone()
            }
            _ => {}
        }
    }

    /// The nearer count more. For a mutant that nothing reaches, they are those that pass nearest to it.
    pub fn parents(&self, lab: &CallLab<'_>, corpus: &Corpus) -> Vec<Rc<Entry>> {
        let (lasting, infecting) = (&self.lasting[..], &self.infecting[..]);
        let near = [lasting, lasting, lasting, infecting, infecting, &self.reaching].concat();
        let Some(&site) = self.sites.iter().flatten().next().filter(|_| near.is_empty()) else {
            return near;
        };
        let (probes, own) = (lab.probes(), &lab.probes()[site]);
        let before = (0..probes.len()).filter(|&it| {
            probes[it].file == own.file
                && probes[it].range.start <= own.range.start
                && corpus.has_probe(it)
        });
        let nearest = before.max_by_key(|&it| probes[it].range.start);
        let passing =
            corpus.entries.iter().rev().filter(|it| nearest.is_some_and(|probe| it.hits(probe)));
        passing.take(2 * MAX_PARENTS).cloned().collect()
    }
}
