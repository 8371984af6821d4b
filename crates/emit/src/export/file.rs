//! Puts tests together as a file.

use sneakpath_model::counted;

use super::class::ClassUnderTest;
use super::printer::{Printer, TestLine, TestText};
use super::script::Script;
use super::steps::StepWriter;
use crate::identifiers::MethodNames;
use crate::{EmitError, Result, Spelling, Template};

/// Longer titles are cut to make a function's name.
const MAX_TITLE_LETTERS: usize = 70;
/// Comments line up, unless the code reaches past this column.
const MAX_REMARK_COLUMN: usize = 72;

/// The source code of exported tests.
pub struct TestFile {
    pub text: String,
    /// What the model predicts and the tests do not check.
    pub gaps: Vec<String>,
}

impl TestFile {
    /// The parts of the template that its tests use, below comments on their size and their gaps.
    pub fn new(
        spelling: &Spelling,
        script: &Script,
        template: Template<'_>,
        gaps: Vec<String>,
    ) -> Self {
        let steps = script.count_steps();
        let size = format!("{}, {}", counted(script.tests.len(), "test"), counted(steps, "step"));
        let title = format!("Tests of the model {}: {size}.", script.model);
        let heading =
            [title].into_iter().chain(gaps.iter().map(|gap| format!("Not checked: {gap}.")));
        let heading: String = heading.map(|line| spelling.comment(&line) + "\n").collect();
        Self { text: heading + &template.keeping_what_is_used(), gaps }
    }
}

/// The tests of a class, in the printer's framework.
pub fn class_tests(
    script: &Script,
    subject: &ClassUnderTest,
    printer: &dyn Printer,
) -> Result<TestFile> {
    if subject.needs_clock && subject.settings.has_server() {
        return Err(subject.no_clock("is the client of a server, which no virtual clock reaches"));
    }
    let mut writer = StepWriter::new(script, subject, printer);
    let mut names = MethodNames::new(printer.spelling(), &[]);
    let mut tests = Vec::new();
    for test in &script.tests {
        let short_title = String::from_iter(test.title.chars().take(MAX_TITLE_LETTERS));
        tests.push(TestText {
            title: test.title.clone(),
            // The prefix keeps tests apart from keywords and helpers.
            identifier: names.claim(&format!("test {short_title}")),
            lines: writer.lines(test)?,
            handles: writer.named.iter().cloned().collect(),
        });
    }
    if !writer.has_assertion {
        let why = "there is no output, result, observer, state or check method to compare";
        return Err(EmitError::NothingToCheck { why });
    }
    let text: String = tests.iter().map(|test| printer.test(test)).collect();
    let mut fields = printer.fields(&tests, &text)?;
    fields.push(("tests", text));
    let unheard = if printer.hears_outputs() { &[][..] } else { &script.unheard };
    let gaps = [&script.gaps, unheard, &unseen(script, subject)].concat();
    let mut template = Template::new(printer.template(), &fields);
    if subject.needs_clock {
        template.want("+clock");
    }
    if writer.has_patterns {
        template.want(if script.outputs_have_parts { "+parts" } else { "+words" });
    }
    if writer.has_handles_in_outputs {
        template.want("+handles");
    }
    Ok(TestFile::new(printer.spelling(), script, template, gaps))
}

/// What the class has no member for.
fn unseen(script: &Script, subject: &ClassUnderTest) -> Vec<String> {
    let binding = &subject.binding;
    let mut gaps = indexmap::IndexSet::new();
    for step in script.tests.iter().flat_map(|test| &test.steps) {
        for (name, _) in &step.observed {
            if binding.observers.iter().all(|(bound, ..)| bound != name) {
                gaps.insert(format!("the observer `{name}`, which the class does not have"));
            }
        }
        let is_shown = !script.observes_state || binding.state.is_some();
        for state in step.states.iter().filter(|state| state.is_atomic && !is_shown) {
            if binding.checks.is_empty() {
                gaps.insert("the state, which the class does not show".to_owned());
            } else if binding.checks.iter().all(|(bound, _)| *bound != state.name) {
                gaps.insert(format!("the state `{}`, which has no check method", state.name));
            }
        }
    }
    gaps.into_iter().collect()
}

/// The lines as text, each with its line break.
pub fn block(spelling: &Spelling, lines: &[TestLine], indent: &str) -> String {
    let width = |line: &TestLine| unicode_width::UnicodeWidthStr::width(line.code.as_str());
    let widths = lines.iter().filter(|line| line.remark.is_some()).map(width);
    let column = widths.filter(|&width| width <= MAX_REMARK_COLUMN).max().unwrap_or(0);
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        text.extend((line.starts_paragraph && index > 0).then_some('\n'));
        text += &format!("{indent}{}", line.code);
        if let Some(remark) = &line.remark {
            text += &" ".repeat(column.saturating_sub(width(line)) + 2);
            text += &spelling.comment(remark);
        }
        text.push('\n');
    }
    text
}
