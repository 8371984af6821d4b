//! The tests that CTest knows, and which of them belong together.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use sneakpath_mutate::own_tests::{Job, run_to_end};
use sneakpath_process::{BuildError, Invocation};

use super::build_folder::BuildFolder;

/// What `ctest --show-only=json-v1` prints. A test's number is its place here, counted from 1.
#[derive(Default, Deserialize)]
pub(super) struct Listing {
    tests: Vec<Test>,
    /// For each test, the place of the first in its unit.
    #[serde(skip)]
    leaders: Vec<usize>,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    /// `None` if its program is not built.
    command: Option<Vec<String>>,
    #[serde(default)]
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: Value,
}

impl Test {
    /// Its own name, and those of the tests and fixtures that it is tied to.
    fn ties(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let named = self.properties.iter().flat_map(|Property { name, value }| {
            let kind = match name.as_str() {
                "DEPENDS" => Some("test"),
                name => name.starts_with("FIXTURES_").then_some("fixture"),
            };
            value.as_array().into_iter().flatten().filter_map(move |it| kind.zip(it.as_str()))
        });
        named.chain([("test", self.name.as_str())])
    }
}

impl Listing {
    pub fn of(build: &BuildFolder, job: &Job) -> Result<Self, BuildError> {
        let ctest = Invocation::new(build.path(), "ctest").args(build.ctest_options());
        let ending = run_to_end(&ctest.arg("--show-only=json-v1"), job.settings.build_deadline)?;
        let json = ending.stdout.find('{').map_or("", |start| &ending.stdout[start..]);
        let mut listing: Self = serde_json::from_str(json).map_err(|_| {
            BuildError::unreadable(format!("`ctest` lists no tests: {}", ending.account()))
        })?;
        listing.leaders = listing.find_leaders();
        Ok(listing)
    }

    /// What a fixture's set-up does may show only in a test that needs it, so they are one unit.
    fn find_leaders(&self) -> Vec<usize> {
        let (mut leaders, mut holders) = (Vec::from_iter(0..self.tests.len()), HashMap::new());
        for (place, test) in self.tests.iter().enumerate() {
            for tie in test.ties() {
                let (one, other) = (leaders[place], leaders[*holders.entry(tie).or_insert(place)]);
                if one != other {
                    let later = leaders.iter_mut().filter(|leader| **leader == one.max(other));
                    later.for_each(|leader| *leader = one.min(other));
                }
            }
        }
        leaders
    }

    pub fn unit_of<'a>(&'a self, test: &'a str) -> &'a str {
        let place = self.tests.iter().position(|it| it.name == test);
        place.map_or(test, |place| &self.tests[self.leaders[place]].name)
    }

    /// The options that run only these units.
    pub fn choice_of(&self, units: &[String]) -> Vec<String> {
        let is_chosen = |place: &usize| units.contains(&self.tests[self.leaders[*place]].name);
        let places = (0..self.tests.len()).filter(is_chosen);
        let numbers = String::from_iter(places.map(|place| format!(",{}", place + 1)));
        vec!["--tests-information".to_owned(), format!("0,0,0{numbers}")]
    }

    pub fn has_unbuilt_tests(&self) -> bool {
        let is_disabled = |test: &Test| test.properties.iter().any(|it| it.name == "DISABLED");
        self.tests.iter().any(|test| test.command.is_none() && !is_disabled(test))
    }
}
