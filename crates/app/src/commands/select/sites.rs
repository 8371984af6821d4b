//! Where tests go. A site is a transition, or an input that a state does not handle; for the user's
//! own tests it is a line of code, or a way out of a condition.

use std::hash::Hash;

use indexmap::IndexSet;
use sneakpath_engine::{self as engine, Cell, Simulation};

use super::candidates::{Candidates, Kind, revived};
use crate::runs::characteristics::by_test;
use crate::runs::record::{Place, Record};

#[derive(Clone, Copy)]
pub struct Visit {
    pub site: usize,
    /// Stands for the configuration and the arguments with which it came.
    pub setting: usize,
    /// Stands for the site together with the next step's input, which may show a wrong state.
    pub sequel: Option<usize>,
}

pub type Route = Vec<Visit>;

/// Numbers the sites alike for the candidates and for the tests of earlier runs.
pub struct SiteMap<'a> {
    /// Where the candidates are the model's tests.
    start: Option<Simulation<'a>>,
    sites: IndexSet<String>,
    settings: IndexSet<(usize, Vec<i64>, Vec<i64>)>,
    sequels: IndexSet<(usize, usize)>,
    /// For each candidate.
    pub routes: Vec<Route>,
}

impl<'a> SiteMap<'a> {
    pub fn new(candidates: &Candidates<'_>, start: Option<Simulation<'a>>) -> Self {
        let (sites, settings, sequels, routes) = Default::default();
        let mut site_map = Self { start, sites, settings, sequels, routes };
        site_map.routes = match &candidates.kind {
            Kind::Model(tests) => tests.iter().map(|test| site_map.through_model(test)).collect(),
            Kind::Stored(run, columns) => {
                site_map.start = None;
                let routes = site_map.through_code(&run.record);
                columns.iter().map(|&column| routes[column].clone()).collect()
            }
        };
        site_map
    }

    /// The sites of each candidate.
    pub fn coverage(&self) -> Vec<Vec<usize>> {
        self.routes.iter().map(sites_of).collect()
    }

    /// For each test of a run. One of the other kind than the candidates may have an empty route.
    pub fn routes_in(&mut self, record: &Record) -> Vec<Route> {
        let Some(start) = self.start.clone() else { return self.through_code(record) };
        record.tests.iter().map(|test| self.through_model(&revived(&start, test))).collect()
    }

    fn through_model(&mut self, test: &engine::Test) -> Route {
        let mut simulation = self.start.clone().expect("the model's tests come with the model");
        let mut route = Vec::new();
        for (place, step) in test.steps.iter().enumerate() {
            let (state, config) = (simulation.state(), simulation.config().to_vec());
            simulation.step(step).expect("the model allows the test");
            let mut names = Vec::from_iter(simulation.fired().map(|it| it.index().to_string()));
            if names.is_empty() {
                names.push(format!("{state:?} {}", step.input.index()));
            }
            for name in names {
                let site = number(&mut self.sites, name);
                let setting =
                    number(&mut self.settings, (site, config.clone(), step.args.to_vec()));
                let next = test.steps.get(place + 1).map(|next| (site, next.input.index()));
                route.push(Visit {
                    site,
                    setting,
                    sequel: next.map(|it| number(&mut self.sequels, it)),
                });
            }
        }
        route
    }

    /// An imported report has no coverage but the mutants that each test reaches.
    fn through_code(&mut self, record: &Record) -> Vec<Route> {
        let mut site = |place: &Place, branch: Option<u16>| {
            number(&mut self.sites, format!("{}:{} {branch:?}", place.file, place.line))
        };
        let (sites, hits): (Vec<_>, _) = if record.probes.is_empty() {
            let reached = by_test(record, &record.code_mutants, |cell| cell != Cell::NotReached);
            let places =
                record.code_mutants.iter().map(|it| it.changes.first().map(|it| &it.place));
            (places.map(|it| site(it.unwrap_or(&Place::default()), None)).collect(), reached)
        } else {
            let hits = record.tests.iter().map(|test| test.hits.clone()).collect();
            (record.probes.iter().map(|it| site(&it.place, it.branch)).collect(), hits)
        };
        let route = |hits: &Vec<usize>| {
            let own = IndexSet::<usize>::from_iter(hits.iter().map(|&hit| sites[hit]));
            own.into_iter().map(|site| Visit { site, setting: site, sequel: None }).collect()
        };
        hits.iter().map(route).collect()
    }

    /// A bound on the numbers of sites, settings and sequels so far.
    pub fn bound(&self) -> usize {
        self.sites.len().max(self.settings.len()).max(self.sequels.len())
    }

    pub fn site_count(&self) -> usize {
        self.sites.len()
    }
}

fn number<T: Hash + Eq>(known: &mut IndexSet<T>, item: T) -> usize {
    known.insert_full(item).0
}

pub fn sites_of(route: &Route) -> Vec<usize> {
    let mut sites = Vec::from_iter(route.iter().map(|visit| visit.site));
    sites.sort_unstable();
    sites.dedup();
    sites
}

/// For each site: a suite's visits, their distinct settings, and their distinct sequels.
pub fn exposures(site_map: &SiteMap<'_>, routes: &[Route], suite: &[usize]) -> Vec<[u32; 3]> {
    let mut counts = vec![[0; 3]; site_map.site_count()];
    let (mut settings, mut sequels) =
        (vec![false; site_map.bound()], vec![false; site_map.bound()]);
    let is_new = |seen: &mut bool| u32::from(!std::mem::replace(seen, true));
    for &test in suite {
        for visit in &routes[test] {
            let count = &mut counts[visit.site];
            count[0] += 1;
            count[1] += is_new(&mut settings[visit.setting]);
            count[2] += visit.sequel.map_or(0, |sequel| is_new(&mut sequels[sequel]));
        }
    }
    counts
}
