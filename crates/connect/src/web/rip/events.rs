//! The events that a GUI state offers, and those that must never be performed.

use std::str::FromStr;

use regex::{Regex, RegexBuilder};

use super::masks::Masks;
use crate::web::tokens::quoted;
use crate::web::{Action, Gesture, Gui, Locator, Pattern, Widget};

const WORDS: [&str; 3] = ["Alpha", "Beta", "Gamma"];
const USUALLY_AVOIDED: [&str; 11] = [
    "log out",
    "log-out",
    "logout",
    "log off",
    "sign out",
    "sign-out",
    "signout",
    "sign off",
    "delete*account",
    "close*account",
    "deactivate*account",
];
/// Of a longer list, the first are chosen.
const MAX_OPTIONS: usize = 4;
/// The weight of an event that mostly leads to more states of the same kind.
const MINOR: f64 = 0.3;

/// Widgets whose name contains a text, in any case. It may be given a role: `link "Help"`.
#[derive(Clone, Debug)]
pub struct Avoid {
    written: String,
    role: Option<String>,
    name: Regex,
}

/// Why a text is no [`Avoid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AvoidError {
    #[error("give a part of a widget's name, or `*` after a role")]
    NoName,
    #[error("this pattern is too long")]
    TooLong,
}

/// What is tried on a page.
pub struct Repertoire {
    pub avoided: Vec<Avoid>,
    /// With none, each field gets samples that suit its type.
    pub texts: Vec<String>,
}

/// An event by the place of its widget, which stays the same where names vary.
#[derive(Clone)]
pub struct Deed {
    pub widget: usize,
    verb: Verb,
}

#[derive(Clone)]
enum Verb {
    Click,
    DoubleClick,
    Toggle,
    Select(String),
    Type(String, Sample),
    Submit(String, Sample),
}

/// How a typed text stands to the page.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sample {
    New,
    Shown,
    Empty,
    /// The user's own, by its place.
    Given(usize),
}

pub struct Event {
    pub deed: Deed,
    pub action: String,
    /// Shared by events that differ only in numbers, sample texts and which of several equals.
    pub kind: String,
    pub weight: f64,
}

impl Avoid {
    /// Logging out, and giving up an account.
    pub fn usual() -> Vec<Self> {
        USUALLY_AVOIDED.iter().filter_map(|text| text.parse().ok()).collect()
    }

    /// As the user wrote it.
    pub fn as_str(&self) -> &str {
        &self.written
    }
}

impl FromStr for Avoid {
    type Err = AvoidError;

    fn from_str(text: &str) -> Result<Self, AvoidError> {
        let written = text.trim();
        let is_role = |role: &str| role.chars().all(|it| it.is_ascii_lowercase());
        let parts = written.strip_suffix('"').and_then(|it| it.split_once('"'));
        let (role, name) = match parts {
            Some((role, name)) if is_role(role.trim_end()) => (role.trim_end(), name),
            _ => ("", written),
        };
        if name.is_empty() {
            return Err(AvoidError::NoName);
        }
        let name = Vec::from_iter(name.split_whitespace()).join(" ");
        let pieces = Vec::from_iter(name.split('*').map(regex::escape));
        let name = RegexBuilder::new(&pieces.join(".*")).case_insensitive(true).build();
        Ok(Self {
            written: written.to_owned(),
            role: Some(role.to_owned()).filter(|role| !role.is_empty()),
            name: name.map_err(|_| AvoidError::TooLong)?,
        })
    }
}

impl Deed {
    pub fn presses_enter(&self) -> bool {
        matches!(self.verb, Verb::Submit(..))
    }
}

impl Repertoire {
    pub fn events(&self, gui: &Gui, masks: &Masks) -> Vec<Event> {
        let deeds = gui.widgets.iter().enumerate().flat_map(|(widget, each)| {
            self.verbs(gui, each).into_iter().map(move |verb| Deed { widget, verb })
        });
        let is_steady = |deed: &Deed| match &deed.verb {
            Verb::Select(option) => !masks.varies(&quoted(option)),
            _ => true,
        };
        let deeds = deeds.filter(|deed| self.allows(gui, deed) && is_steady(deed));
        deeds.map(|deed| self.event(gui, deed, masks)).collect()
    }

    pub fn allows(&self, gui: &Gui, deed: &Deed) -> bool {
        let Some(widget) = gui.widgets.get(deed.widget) else { return false };
        let is_avoided_too = match &deed.verb {
            Verb::Select(option) => self.avoids("option", option),
            Verb::Submit(..) => widget.submits.iter().any(|name| self.avoids("button", name)),
            _ => false,
        };
        let is_avoided = is_avoided_too || self.avoids(&widget.role, &widget.name);
        widget.is_enabled && !widget.leaves_origin && !is_avoided
    }

    pub fn avoids(&self, role: &str, name: &str) -> bool {
        let fits =
            |it: &Avoid| it.role.as_ref().is_none_or(|it| it == role) && it.name.is_match(name);
        self.avoided.iter().any(fits)
    }

    fn verbs(&self, gui: &Gui, widget: &Widget) -> Vec<Verb> {
        match widget.role.as_str() {
            "text" if widget.item.is_some() => vec![Verb::DoubleClick],
            "text" => Vec::new(),
            "checkbox" | "switch" | "menuitemcheckbox" => vec![Verb::Toggle],
            "radio" if widget.is_checked => Vec::new(),
            "radio" => vec![Verb::Toggle],
            _ if widget.input_type == "file" || widget.is_read_only => Vec::new(),
            _ if !widget.options.is_empty() => {
                let others =
                    widget.options.iter().take(MAX_OPTIONS).filter(|it| **it != widget.value);
                others.cloned().map(Verb::Select).collect()
            }
            "combobox" | "slider" if widget.input_type.is_empty() => vec![Verb::Click],
            "listbox" => Vec::new(),
            "textbox" | "searchbox" | "spinbutton" | "slider" | "combobox" => {
                self.typing(gui, widget)
            }
            _ => vec![Verb::Click],
        }
    }

    fn typing(&self, gui: &Gui, field: &Widget) -> Vec<Verb> {
        let is_plain = !matches!(&*field.input_type, "range" | "color") && !is_dated(field);
        let takes_any = is_plain && field.input_type != "number";
        let is_shown = |text: &&&str| gui.lines.iter().any(|line| line.contains(**text));
        let samples = samples(field).iter().filter(|it| **it != field.value);
        let mut texts = if self.texts.is_empty() || !takes_any {
            let new = samples.clone().find(|it| !is_shown(it)).map(|it| (*it, Sample::New));
            let shown = samples.clone().find(is_shown).map(|it| (*it, Sample::Shown));
            Vec::from_iter(new.into_iter().chain(shown))
        } else {
            Vec::new()
        };
        let fits = |text: &str| takes_any || is_plain && text.parse::<f64>().is_ok();
        let given = self.texts.iter().enumerate().filter(|(_, text)| fits(text));
        texts.extend(given.map(|(place, text)| (text.as_str(), Sample::Given(place))));
        texts.extend(is_plain.then_some(("", Sample::Empty)));
        let mut verbs = Vec::new();
        for (text, sample) in texts {
            if is_plain && !field.input_type.is_empty() {
                verbs.push(Verb::Submit(text.to_owned(), sample));
            }
            if text != field.value {
                verbs.push(Verb::Type(text.to_owned(), sample));
            }
        }
        verbs
    }

    pub fn event(&self, gui: &Gui, deed: Deed, masks: &Masks) -> Event {
        let widget = &gui.widgets[deed.widget];
        let at = locator(&gui.widgets[..=deed.widget], masks);
        let name = format!("{} {}", at.role, self.generalised(&at.name));
        let weight =
            |sample| if matches!(sample, Sample::Shown | Sample::Empty) { MINOR } else { 1.0 };
        let (gestures, kind, weight) = match deed.verb.clone() {
            Verb::Click => (vec![Gesture::Click(at)], format!("click {name}"), 1.0),
            Verb::DoubleClick => {
                let is_own = WORDS.iter().copied().chain(self.texts.iter().map(String::as_str));
                let is_own = is_own.into_iter().any(|text| at.name.contains(text));
                (vec![Gesture::DoubleClick(at)], format!("double-click {is_own}"), 1.0)
            }
            Verb::Toggle if widget.is_checked => {
                (vec![Gesture::Uncheck(at)], format!("uncheck {name}"), 1.0)
            }
            Verb::Toggle => (vec![Gesture::Check(at)], format!("check {name}"), 1.0),
            Verb::Select(option) => {
                let kind = format!("select {} in {name}", self.generalised(&option));
                (vec![Gesture::Select(option, at)], kind, 1.0)
            }
            Verb::Type(text, sample) => {
                let share = if widget.input_type.is_empty() { 1.0 } else { MINOR };
                (
                    vec![Gesture::Type(text, at)],
                    format!("type {sample:?} {name}"),
                    weight(sample) * share,
                )
            }
            Verb::Submit(text, sample) => {
                let enter = Gesture::Press("Enter".to_owned(), None);
                (
                    vec![Gesture::Type(text, at), enter],
                    format!("submit {sample:?} {name}"),
                    weight(sample),
                )
            }
        };
        // "OK" means something else in each dialog.
        let dialog =
            gui.lines.iter().rfind(|line| super::recorded_runs::role(line).ends_with("dialog"));
        let kind = kind + &dialog.map_or_else(String::new, |it| self.generalised(&masks.apply(it)));
        Event { deed, action: Action { gestures }.to_string(), kind, weight }
    }

    /// A text without its numbers and typed words.
    pub fn generalised(&self, text: &str) -> String {
        let typed = WORDS.into_iter().chain(self.texts.iter().map(String::as_str));
        let typed = typed.filter(|it| it.len() > 2 && text.contains(it));
        let text = typed.fold(text.to_owned(), |text, typed| text.replace(typed, "_"));
        text.replace(char::is_numeric, "")
    }
}

/// For the last of the widgets. Where its name varies, `*` stands for that part.
fn locator(widgets: &[Widget], masks: &Masks) -> Locator {
    let line = |widget: &Widget| format!("{} {}", widget.role, quoted(&widget.name));
    let own = &widgets[widgets.len() - 1];
    let exact = Locator { role: own.role.clone(), name: own.name.clone(), nth: own.nth };
    if !masks.varies(&line(own)) {
        return exact;
    }
    let masked = masks.apply(&line(own));
    let action = format!("click {masked}").parse().map(|it: Action| it.gestures);
    let (Ok([Gesture::Click(found)]), Ok(pattern)) = (action.as_deref(), masked.parse::<Pattern>())
    else {
        return exact;
    };
    Locator { nth: widgets.iter().filter(|it| pattern.matches(&line(it))).count(), ..found.clone() }
}

fn is_dated(field: &Widget) -> bool {
    matches!(&*field.input_type, "date" | "datetime-local" | "month" | "week" | "time")
}

fn samples(field: &Widget) -> &'static [&'static str] {
    match field.input_type.as_str() {
        "email" => &["Alpha@example.com", "Beta@example.com"],
        "url" => &["https://example.com/Alpha", "https://example.com/Beta"],
        "tel" => &["5550100", "5550199"],
        "password" => &["Alpha-2-Omega!"],
        "number" | "range" => &["3", "7"],
        "color" => &["#336699"],
        "date" => &["2001-02-03"],
        "datetime-local" => &["2001-02-03T04:05"],
        "month" => &["2001-02"],
        "week" => &["2001-W05"],
        "time" => &["04:05"],
        _ => &WORDS,
    }
}
