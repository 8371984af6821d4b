//! What is ripped: a page in a browser, or a stand-in for one in tests.

use std::collections::HashMap;

use sneakpath_engine::ImplementationError;

use super::masks::texts;
use super::recorded_runs::role;
use crate::web::{Action, Gui, Page, Widget};

const WORLD_SCRIPT: &str = include_str!("../embedded/world.js");
/// 400 days, 13 hours, 31 minutes and 29 seconds, so that each part of a date and a time differs.
const SHIFT_MS: u64 = (((400 * 24 + 13) * 60 + 31) * 60 + 29) * 1000;

/// What the page's clock and `Math.random` give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum World {
    /// The true time, and the same numbers in each run.
    Seeded,
    /// Another date and time, and other numbers.
    Shifted,
    /// As in a test.
    Real,
}

/// Why an event can be in no model.
pub struct Refusal {
    pub reason: String,
    pub is_hang: bool,
}

pub trait Application {
    fn reset(&mut self, world: World) -> Result<Gui, ImplementationError>;

    fn perform(&mut self, action: &str) -> Result<Result<Gui, Refusal>, ImplementationError>;
}

pub struct Browser {
    page: Page,
    /// Each shifted run has numbers of its own, so a text that agrees by chance does so only once.
    shifted_runs: u64,
}

impl Browser {
    pub fn new(page: Page) -> Self {
        Self { page, shifted_runs: 0 }
    }

    /// Texts become widgets too, since they can be double-clicked.
    fn gui(&mut self) -> Result<Gui, ImplementationError> {
        let mut gui = self.page.gui()?;
        let mut counts = HashMap::<String, usize>::new();
        for line in gui.lines.iter().filter(|line| role(line) == "text") {
            let text = texts(line).next().unwrap_or_default();
            let name: String = serde_json::from_str(&format!("\"{text}\"")).unwrap_or_default();
            let nth = *counts.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1);
            let item = line.rsplit_once(" item ").and_then(|(_, place)| place.parse().ok());
            let role = "text".to_owned();
            gui.widgets.push(Widget {
                role,
                name,
                nth,
                item,
                is_enabled: true,
                ..Widget::default()
            });
        }
        Ok(gui)
    }
}

impl Application for Browser {
    fn reset(&mut self, world: World) -> Result<Gui, ImplementationError> {
        self.shifted_runs += u64::from(world == World::Shifted);
        let script = |shift, seed| format!("{WORLD_SCRIPT}\nsneakpathWorld({shift}, {seed});");
        self.page.set_prelude(&match world {
            World::Seeded => script(0, 0),
            World::Shifted => script(SHIFT_MS, self.shifted_runs),
            World::Real => String::new(),
        })?;
        self.page.reset()?;
        self.gui()
    }

    fn perform(&mut self, action: &str) -> Result<Result<Gui, Refusal>, ImplementationError> {
        let action = action
            .parse::<Action>()
            .map_err(|error| ImplementationError::Harness(error.to_string()))?;
        let (reason, is_hang) = match self.page.perform(&action) {
            Ok(None) => return self.gui().map(Ok),
            Ok(Some(error)) => (format!("uncaught error: {error}"), false),
            Err(ImplementationError::Crash(why)) => (why, false),
            Err(ImplementationError::Hang(why)) => (why, true),
            Err(error) => return Err(error),
        };
        Ok(Err(Refusal { reason, is_hang }))
    }
}
