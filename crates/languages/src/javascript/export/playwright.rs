//! Tests of a page, for Playwright.

use indexmap::{IndexMap, IndexSet};
use sneakpath_connect::Kind;
use sneakpath_connect::web::{Gesture, Locator, Options, PAGE_SCRIPT, Pattern, VIEWPORT};
use sneakpath_model::{Call, Model, StateId, Value};

use sneakpath_emit::export::{
    ActiveState, Destination, Expectation, Expected, Exporter, PageLocation, PageUnderTest, Prints,
    Script, ScriptStep, ScriptTest, TestFile, TestLine, block,
};
use sneakpath_emit::{EmitError, Result, Template, commas};

use super::relative_url;
use crate::javascript::spelling::SPELLING;

pub(crate) const PLAYWRIGHT: Exporter =
    Exporter { name: "playwright", title: "Playwright", rank: 7, prints: Prints::Page(print) };

const TEMPLATE: &str = include_str!("../embedded/export/playwright.mjs.in");
/// The tests answer its requests themselves, so nothing needs to listen there.
const ORIGIN_OF_FILES: &str = "http://127.0.0.1";

fn print(
    script: &Script,
    page: &PageUnderTest<'_>,
    destination: &Destination<'_>,
) -> Result<TestFile> {
    let PageUnderTest { model, web, .. } = *page;
    let gaps = script.gaps.iter().chain(&script.unheard).cloned().collect();
    let mut writer =
        Writer { model, web, gaps, states: IndexSet::new(), observers: IndexMap::new() };
    let mut titles = IndexSet::new();
    let mut tests = String::new();
    for test in &script.tests {
        // Playwright refuses two tests of one title.
        let mut title = test.title.clone();
        for number in 2.. {
            if titles.insert(title.clone()) {
                break;
            }
            title = format!("{} ({number})", test.title);
        }
        let body = block(&SPELLING, &writer.lines(script, test)?, "  ");
        tests += &format!("\ntest({}, async ({{ app }}) => {{\n{body}}});\n", text(&title));
    }
    let states = writer.state_table()?;
    let outputs = web.output_conditions().map(|(name, lines)| entry(name, &list(&lines, "  ")));
    let outputs: String = outputs.collect();
    if states.is_empty() && writer.observers.is_empty() && outputs.is_empty() {
        let why = "no state has `shows`, and [web] names no state, observer or output";
        return Err(EmitError::NothingToCheck { why });
    }
    let optional = |value: Option<&str>| value.map_or("undefined".to_owned(), text);
    let (origin, start, folder) = match &page.location {
        PageLocation::Served { origin, path } => (origin.as_deref(), path.clone(), None),
        PageLocation::File { root, path } => (
            Some(ORIGIN_OF_FILES),
            relative_url(&path.to_string_lossy()).replacen("./", "/", 1),
            Some(relative_url(&(destination.way_to)(root))),
        ),
    };
    let indented = |line: &str| format!("{}{line}\n", if line.is_empty() { "" } else { "  " });
    let timers = web.clone().for_model(model.wait.is_some()).timer_script();
    let fields = [
        ("start", text(&start)),
        ("origin", optional(origin)),
        ("folder", optional(folder.as_deref())),
        ("width", VIEWPORT.0.to_string()),
        ("height", VIEWPORT.1.to_string()),
        ("tests", tests),
        ("states", states),
        ("observers", writer.observers.into_values().collect()),
        ("outputs", outputs),
        ("reader", PAGE_SCRIPT.lines().map(indented).collect()),
        ("timers", timers.lines().map(indented).collect()),
    ];
    let gaps = Vec::from_iter(writer.gaps);
    Ok(TestFile::new(&SPELLING, script, Template::new(TEMPLATE, &fields), gaps))
}

struct Writer<'a> {
    model: &'a Model,
    web: &'a Options,
    gaps: IndexSet<String>,
    /// Those that the tests name.
    states: IndexSet<StateId>,
    /// The same, each with its entry in the table.
    observers: IndexMap<String, String>,
}

impl Writer<'_> {
    fn lines(&mut self, script: &Script, test: &ScriptTest) -> Result<Vec<TestLine>> {
        let line = |call: String| TestLine {
            code: format!("await app.{call};"),
            remark: None,
            starts_paragraph: false,
        };
        let mut lines = vec![line(self.expect_state(&script.start))];
        for step in &test.steps {
            let first = lines.len();
            lines.extend(self.gestures(&step.call)?.into_iter().map(line));
            lines[first].starts_paragraph = true;
            let is_mapped = matches!(&step.call, Call::Input { name, .. } if self.web.maps(name));
            lines[first].remark = is_mapped.then(|| step.call.to_string());
            lines.extend(self.expectations(step).into_iter().map(line));
        }
        Ok(lines)
    }

    fn gestures(&self, call: &Call) -> Result<Vec<String>> {
        Ok(match call {
            Call::Wait { ms } => vec![format!("wait({ms})")],
            Call::Input { name, args } => {
                let action = self
                    .web
                    .action(name, args)
                    .map_err(|why| EmitError::NotOnPage(why.to_string()))?;
                action.gestures.iter().map(gesture).collect()
            }
        })
    }

    fn expectations(&mut self, step: &ScriptStep) -> Vec<String> {
        let mut calls = Vec::new();
        match &step.outcome {
            Expectation::Unpredicted => {}
            Expectation::Throws(name) => calls.push(format!("expectError({})", text(name))),
            Expectation::Outputs(names) => {
                calls.push(format!("expectOutputs({})", commas(names.iter().map(|it| text(it)))));
            }
            Expectation::Patterns(_) | Expectation::Returns(_) => {
                self.gaps.insert("results, and outputs with arguments".to_owned());
            }
        }
        if step.is_observed {
            calls.push(self.expect_state(&step.states));
            calls.extend(step.observed.iter().filter_map(|(name, it)| self.expect_value(name, it)));
        }
        calls
    }

    fn expect_state(&mut self, active: &[ActiveState]) -> String {
        let says_something = |state: &&ActiveState| {
            !self.model[state.id].shows.is_empty() || self.web.conditions_of(&state.name).is_some()
        };
        let named = Vec::from_iter(active.iter().filter(|it| it.is_atomic || says_something(it)));
        let silent = named.iter().filter(|_| !active.iter().any(|it| says_something(&it)));
        for state in silent.filter(|_| self.model.observes_state()) {
            self.gaps.insert(format!("the state `{}`, which [web] does not describe", state.name));
        }
        self.states.extend(named.iter().map(|state| state.id));
        format!("expectState({})", commas(named.iter().map(|it| text(&self.model[it.id].name))))
    }

    fn expect_value(&mut self, observer: &str, expected: &Expected) -> Option<String> {
        let Some((pattern, star)) = self.web.reading_of(observer) else {
            self.gaps.insert(format!("the observer `{observer}`, which [web] does not describe"));
            return None;
        };
        self.observers.entry(observer.to_owned()).or_insert_with(|| {
            let star = star.map(|star| format!(", star: {}", star + 1)).unwrap_or_default();
            entry(observer, &format!("{{ line: {}{star} }}", text(&pattern.to_string())))
        });
        let Expected { value, shape, tolerance, .. } = expected;
        let options = match value {
            Value::Real(_) => format!(", {{ tolerance: {tolerance:?} }}"),
            _ if shape.kind == Kind::Collection && shape.is_set => ", { isSet: true }".to_owned(),
            _ => String::new(),
        };
        Some(format!("expectValue({}, {}{options})", text(observer), SPELLING.literal(value)))
    }

    fn state_table(&self) -> Result<String> {
        let mut table = String::new();
        for state in self.states.iter().map(|&id| &self.model[id]) {
            // The helpers read only the usual spelling of a line.
            let usual = |line: &String| match line.parse::<Pattern>() {
                Ok(pattern) => Ok(pattern.to_string()),
                Err(why) => Err(EmitError::NotOnPage(format!("cannot read shows `{line}`: {why}"))),
            };
            let shows = state.shows.iter().map(usual).collect::<Result<Vec<_>>>()?;
            let has = self.web.conditions_of(state.shown_name()).unwrap_or_default();
            let parts = [("has", has), ("shows", shows)].into_iter();
            let parts = parts.filter(|(_, lines)| !lines.is_empty());
            let parts = commas(parts.map(|(key, lines)| format!("{key}: {}", list(&lines, "  "))));
            if !parts.is_empty() {
                table += &entry(&state.name, &format!("{{ {parts} }}"));
            }
        }
        Ok(table)
    }
}

fn gesture(gesture: &Gesture) -> String {
    let (method, first, widget) = match gesture {
        Gesture::Click(widget) => ("click", None, Some(widget)),
        Gesture::DoubleClick(widget) => ("doubleClick", None, Some(widget)),
        Gesture::Hover(widget) => ("hover", None, Some(widget)),
        Gesture::Check(widget) => ("check", None, Some(widget)),
        Gesture::Uncheck(widget) => ("uncheck", None, Some(widget)),
        Gesture::Type(typed, widget) => ("type", Some(typed), Some(widget)),
        Gesture::Press(key, widget) => ("press", Some(key), widget.as_ref()),
        Gesture::Select(option, widget) => ("select", Some(option), Some(widget)),
        Gesture::GoTo(path) => ("goTo", Some(path), None),
    };
    let widget = widget.map(|Locator { role, name, nth }| match nth {
        1 => format!("{}, {}", text(role), text(name)),
        _ => format!("{}, {}, {nth}", text(role), text(name)),
    });
    format!("{method}({})", commas(first.map(|it| text(it)).into_iter().chain(widget)))
}

fn entry(name: &str, value: &str) -> String {
    format!("  [{}, {value}],\n", text(name))
}

/// Several lines stand one below the other.
fn list(lines: &[String], indent: &str) -> String {
    match lines {
        [line] => format!("[{}]", text(line)),
        _ => {
            let rows = lines.iter().map(|line| format!("{indent}  {},\n", text(line)));
            format!("[\n{}{indent}]", String::from_iter(rows))
        }
    }
}

/// In single quotes if that saves escapes, as it does in the lines of a page.
fn text(text: &str) -> String {
    let literal = SPELLING.string_literal(text);
    if !text.contains('"') || text.contains('\'') {
        return literal;
    }
    let parts = text.split('"').map(|part| SPELLING.string_literal(part));
    let parts = Vec::from_iter(parts.map(|part| part[1..part.len() - 1].to_owned()));
    format!("'{}'", parts.join("\""))
}
