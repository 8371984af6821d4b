//! Rips random applications whose every path can be tried.

use std::collections::HashSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_engine::{ImplementationError, Silent};
use sneakpath_model::{Source, StateId};

use super::application::{Application, Refusal, World};
use super::masks::Masks;
use super::{Request, RipError, Ripped, rip_application};
use crate::web::{Gui, Pattern, Widget};

const BUTTONS: [&str; 3] = ["Red", "Green", "Blue"];

#[derive(Clone)]
struct Fake {
    targets: Vec<[usize; 3]>,
    /// States with the same look are told apart only by what follows.
    looks: Vec<usize>,
    state: usize,
    minute: usize,
    pressed: HashSet<usize>,
}

impl Fake {
    fn random(seed: u64, states: usize, looks: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let targets = (0..states).map(|_| [(); 3].map(|()| rng.random_range(0..states))).collect();
        let looks = (0..states).map(|state| state % looks).collect();
        Self { targets, looks, state: 0, minute: 0, pressed: HashSet::new() }
    }

    fn gui(&self, state: usize) -> Gui {
        let look = char::from(b'a' + self.looks[state] as u8);
        let mut lines = vec![format!("text \"{look}*\""), format!("text \"At 9:{}\"", self.minute)];
        lines.extend(BUTTONS.map(|name| format!("button \"{name}\"")));
        let button = |name: &str| Widget {
            role: "button".into(),
            name: name.into(),
            nth: 1,
            is_enabled: true,
            ..Widget::default()
        };
        Gui { lines, widgets: BUTTONS.map(button).into() }
    }

    fn rip(&mut self, avoided: &[&str]) -> Result<Ripped, RipError> {
        let avoided = avoided.iter().map(|it| it.parse().unwrap()).collect();
        let request = Request { name: "Fake".into(), budget: 200, avoided, texts: Vec::new() };
        rip_application(self, request, &Silent)
    }

    /// Follows every path of the model, and gives the pairs of a state and a button that it has.
    fn conforming(mut self, ripped: &Ripped) -> Option<HashSet<(usize, usize)>> {
        self.minute = 7;
        let model =
            sneakpath_formats::load(vec![Source::new("fake.sneak", &ripped.model)]).ok().unwrap();
        let (mut seen, mut taken) = (HashSet::new(), HashSet::new());
        let mut open: Vec<(StateId, usize)> = vec![(model.initial.targets[0], 0)];
        while let Some((own, state)) = open.pop() {
            let patterns = Vec::from_iter(model.lineage(own).flat_map(|it| &model[it].shows));
            let lines = self.gui(state).lines;
            let is_shown = |it: &&String| {
                lines.iter().any(|line| it.parse::<Pattern>().unwrap().matches(line))
            };
            if patterns.len() != lines.len() || !patterns.iter().all(is_shown) {
                return None;
            }
            for transition in model.transitions.iter().filter(|it| it.source == own) {
                let button = button_of(&model[transition.triggers[0]].name);
                taken.insert((state, button));
                let next = (transition.targets[0], self.targets[state][button]);
                open.extend(seen.insert(next).then_some(next));
            }
        }
        Some(taken)
    }
}

fn button_of(action: &str) -> usize {
    BUTTONS.iter().position(|name| action == format!("click button \"{name}\"")).unwrap()
}

impl Application for Fake {
    fn reset(&mut self, world: World) -> Result<Gui, ImplementationError> {
        (self.state, self.minute) = (0, if world == World::Shifted { 41 } else { 10 });
        Ok(self.gui(0))
    }

    fn perform(&mut self, action: &str) -> Result<Result<Gui, Refusal>, ImplementationError> {
        self.pressed.insert(button_of(action));
        self.state = self.targets[self.state][button_of(action)];
        Ok(Ok(self.gui(self.state)))
    }
}

#[test]
fn an_application_that_shows_its_state_is_ripped_whole() {
    for seed in 0..20 {
        let mut fake = Fake::random(seed, 8, 8);
        let ripped = fake.rip(&[]).unwrap();
        let mut reachable = HashSet::from([0]);
        for _ in 0..8 {
            reachable.extend(Vec::from_iter(reachable.iter().flat_map(|&it| fake.targets[it])));
        }
        assert_eq!((ripped.states, ripped.is_cut_short), (reachable.len(), false), "seed {seed}");
        assert_eq!(fake.conforming(&ripped).unwrap().len(), 3 * reachable.len(), "seed {seed}");
    }
}

#[test]
fn with_hidden_state_no_path_of_the_model_fails() {
    let mut split = 0;
    for seed in 0..40 {
        let mut fake = Fake::random(seed, 7, 2 + seed as usize % 5);
        let ripped = fake.rip(&[]).unwrap();
        split += usize::from(!ripped.omissions.route_dependent.is_empty());
        assert!(fake.conforming(&ripped).is_some(), "seed {seed}");
    }
    assert!(split >= 20, "only {split} had hidden state");
}

#[test]
fn what_is_avoided_is_never_pressed_and_ripping_again_gives_the_same() {
    let mut fake = Fake::random(1, 7, 3);
    let ripped = fake.rip(&["gr*N", "link \"Red\""]).unwrap();
    assert_eq!(fake.pressed, HashSet::from([0, 2]));
    assert_eq!(ripped.omissions.avoided, ["button \"Green\""]);
    assert_eq!(fake.rip(&["Green"]).unwrap().model, ripped.model);
    assert!(matches!(fake.rip(&["button \"*\""]), Err(RipError::NothingToPress)));
}

#[test]
fn a_mask_covers_a_whole_date_and_no_steady_text() {
    let text = |text: &str| format!("text \"{text}\" item 1");
    for (one, other, later, pattern) in [
        ("Due Mon 3 May, 9:05 AM!", "Due Tue 7 Jun, 1:36 AM!", "Due Wed 1 Jul, 2:00 PM!", "Due *!"),
        ("10:00:01", "23:31:30", "10:00:02", "*"),
        ("* id a1f-77", "* id 9c0-77", "* id 4d4-12", "\\* id *"),
    ] {
        let mut masks = Masks::default();
        assert!(masks.learn(&[text(one), text("12")], &[text(other), text("12")]).is_ok());
        assert_eq!([one, later].map(|it| masks.apply(&text(it))), [text(pattern), text(pattern)]);
        assert!(!masks.varies(&text("12")) && !masks.varies(&text("2 items left")));
        assert!(masks.learn(&[text(one)], &[]).is_err());
    }
}
