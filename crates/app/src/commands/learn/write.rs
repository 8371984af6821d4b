//! A learned machine as a `.sneak` file, which says what was seen and no more.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use sneakpath_model::{Type, Value, quoted, quoted_field};

use super::alphabet::Alphabet;
use super::answer::Answer;
use super::names::{self, camel};
use super::table::Table;
use super::types::{literal, records_in, type_of};

/// Lists are broken up past this many bytes.
const WIDTH: usize = 100;
/// What stands for a secret in an answer.
pub const GAP: &str = "...";

pub struct Writer<'a> {
    table: &'a Table,
    alphabet: &'a Alphabet,
    states: Vec<String>,
    /// Of the inputs that return values, if one type holds them.
    results: IndexMap<&'a str, Option<Type>>,
    /// Each with whether it is declared with an argument that tests do not compare.
    outputs: IndexMap<&'a str, bool>,
    /// The texts in which a secret was hidden.
    gapped: &'a HashSet<String>,
}

/// A model that has only the inputs, which is enough to start an implementation.
pub fn interface(alphabet: &Alphabet) -> String {
    let types = alphabet.inputs.values().flat_map(|input| &input.types);
    let inputs = alphabet.inputs.keys().map(|name| alphabet.signature(name));
    let names = alphabet.inputs.keys().map(|name| quoted(name).into_owned());
    records(types) + &listed("input ", inputs, "") + "initial S\n" + &listed("S : ", names, "")
}

impl<'a> Writer<'a> {
    pub fn new(table: &'a Table, alphabet: &'a Alphabet, gapped: &'a HashSet<String>) -> Self {
        let results = alphabet.inputs.iter().filter_map(|(name, input)| {
            let answers = input.symbols.iter().flat_map(|&symbol| table.answers_to(symbol));
            Some((name.as_str(), result_type(name, answers)?))
        });
        let outputs = table.rows.iter().flatten().flat_map(|(answer, _)| match answer {
            Answer::Reply { outputs, .. } => &outputs[..],
            _ => &[],
        });
        let texts = IndexSet::<_>::from_iter(outputs.map(String::as_str));
        let outputs = texts.iter().map(|&text| match before_gap(text, gapped) {
            Some(name) if !texts.contains(name) => (name, true),
            _ => (text, false),
        });
        let (results, outputs) = (results.collect(), outputs.collect());
        Self {
            table,
            alphabet,
            states: names::of_states(table, alphabet),
            results,
            outputs,
            gapped,
        }
    }

    /// Whether a test of the model would compare anything.
    pub fn shows_anything(&self) -> bool {
        let mut cells = self.table.rows.iter().flat_map(|row| row.iter().enumerate());
        cells
            .any(|(input, (answer, _))| self.action(input, answer).is_some_and(|it| !it.is_empty()))
    }

    /// The inputs whose results fit no one type, and so are not in the model.
    pub fn untyped(&self) -> impl Iterator<Item = &str> {
        self.results.iter().filter(|(_, ty)| ty.is_none()).map(|(name, _)| *name)
    }

    pub fn text(&self, name: &str) -> String {
        let Self { alphabet, results, outputs, .. } = self;
        let types = alphabet.inputs.values().flat_map(|input| &input.types);
        let inputs = alphabet.inputs.keys().map(|name| match results.get(name.as_str()) {
            Some(Some(ty)) => format!("{}: {ty}", alphabet.signature(name)),
            _ => alphabet.signature(name),
        });
        let outputs = outputs.iter().map(|(name, is_open)| match is_open {
            true => format!("{}(hidden: {{\"{GAP}\"}})", quoted(name)),
            false => quoted(name).into_owned(),
        });
        let usual = self.usual_action();
        let otherwise = usual.as_ref().map(|action| match action.as_str() {
            "" => "otherwise ignore\n".to_owned(),
            action => format!("otherwise {action}\n"),
        });
        let head = [
            format!("machine {}\n", quoted(name)),
            records(types.chain(results.values().flatten())),
            listed("input ", inputs, "") + &listed("output ", outputs, ""),
            format!("initial {}\n{}", quoted(&self.states[0]), otherwise.unwrap_or_default()),
        ];
        let states = (0..self.states.len()).map(|state| self.transitions(state, usual.as_deref()));
        Vec::from_iter(head.into_iter().chain(states).filter(|it| !it.is_empty())).join("\n")
    }

    /// The commonest action of a step that stays in its state. There is none where `otherwise` would
    /// also answer a step that was not learned, or that must not be sent.
    fn usual_action(&self) -> Option<String> {
        let mut counts = IndexMap::<_, usize>::new();
        for (state, row) in self.table.rows.iter().enumerate() {
            for (input, (answer, target)) in row.iter().enumerate() {
                let action = self.action(input, answer)?;
                if *target == state && action.len() < 2 && !returns(&action) {
                    *counts.entry(action.concat()).or_default() += 1;
                }
            }
        }
        let commonest = counts.into_iter().rev().max_by_key(|&(_, count)| count);
        commonest.filter(|_| self.alphabet.is_closed()).map(|(action, _)| action)
    }

    fn transitions(&self, state: usize, usual: Option<&str>) -> String {
        let (source, mut text) = (quoted(&self.states[state]), String::new());
        let (mut groups, mut remarks) = (IndexMap::<_, IndexMap<_, Vec<_>>>::new(), String::new());
        let is_usual = |state: usize, input: usize| {
            let (answer, target) = &self.table.rows[state][input];
            *target == state
                && self.action(input, answer).is_some_and(|it| usual == Some(&it.concat()))
        };
        let is_always_usual = |input| (0..self.states.len()).all(|state| is_usual(state, input));
        for (input, (answer, target)) in self.table.rows[state].iter().enumerate() {
            let symbol = &self.alphabet.symbols[input];
            match self.action(input, answer) {
                // An input that no transition names would look forgotten.
                _ if is_usual(state, input) && (state > 0 || !is_always_usual(input)) => {}
                Some(action) => {
                    let group = groups.entry((*target, action)).or_default();
                    group.entry(symbol.name.as_str()).or_default().push(input);
                }
                None if *answer == Answer::Impossible => {}
                None => remarks += &format!("# {source} : {} {answer}\n", quoted(&symbol.shown())),
            }
        }
        for ((target, action), inputs) in groups {
            let head = match target == state {
                true => format!("{source} : "),
                false => format!("{source} -> {} : ", quoted(&self.states[target])),
            };
            let tail =
                if action.is_empty() { String::new() } else { format!(" / {}", action.join("; ")) };
            // Inputs that share a transition have no parameters in scope, and cannot return.
            let mut sharing = Vec::new();
            for (name, symbols) in inputs {
                match self.alphabet.guard(name, &symbols) {
                    Some(guard) => text += &format!("{head}{} [{guard}]{tail}\n", quoted(name)),
                    None if returns(&action) => text += &format!("{head}{}{tail}\n", quoted(name)),
                    None => sharing.push(quoted(name).into_owned()),
                }
            }
            text += &listed(&head, sharing, &tail);
        }
        text + &remarks
    }

    /// The statements that give the answer. `None` for one that no test may meet.
    fn action(&self, input: usize, answer: &Answer) -> Option<Vec<String>> {
        let Answer::Reply { outputs, value, exception } = answer else { return None };
        let emit = |output: &String| match before_gap(output, self.gapped) {
            Some(name) if self.outputs.get(name) == Some(&true) => {
                format!("emit {}(_)", quoted(name))
            }
            _ => format!("emit {}", quoted(output)),
        };
        let ty = self.results.get(self.alphabet.symbols[input].name.as_str());
        let end = match (exception, value, ty.and_then(Option::as_ref)) {
            (Some(exception), ..) => Some(format!("throw {}", quoted(exception))),
            (_, Some(value), Some(_)) if self.has_gap(value) => Some("return _".to_owned()),
            (_, Some(value), Some(ty)) => Some(format!("return {}", literal(ty, value))),
            (_, None, Some(Type::Optional(_))) => Some("return none".to_owned()),
            _ => None,
        };
        Some(outputs.iter().map(emit).chain(end).collect())
    }

    fn has_gap(&self, value: &Value) -> bool {
        let whole = value.to_string();
        self.gapped.iter().any(|text| whole.contains(text))
    }
}

fn returns(action: &[String]) -> bool {
    action.last().is_some_and(|statement| statement.starts_with("return "))
}

/// `welcome` of `welcome(...)`, where a secret stood among the arguments.
fn before_gap<'t>(output: &'t str, gapped: &HashSet<String>) -> Option<&'t str> {
    let (name, _) = output.strip_suffix(')')?.split_once('(')?;
    (gapped.contains(output) && !name.is_empty() && !name.contains(GAP)).then_some(name)
}

/// `None` if it never returns a value.
fn result_type<'v>(input: &str, answers: impl Iterator<Item = &'v Answer>) -> Option<Option<Type>> {
    let mut values = Vec::from_iter(answers.filter_map(|answer| match answer {
        Answer::Reply { value, exception: None, .. } => {
            Some(value.as_ref().unwrap_or(&Value::Null))
        }
        _ => None,
    }));
    // For an optional type, a server's pattern would read this text as the missing value.
    if values.contains(&&Value::Text("none".to_owned())) {
        values.retain(|value| **value != Value::Null);
    }
    let name = camel(&format!("{input} result"));
    values.iter().any(|value| **value != Value::Null).then(|| type_of(&values, &name))
}

fn records<'t>(types: impl Iterator<Item = &'t Type>) -> String {
    let lines = types.flat_map(records_in).map(|record| {
        let fields =
            record.fields.iter().map(|it| format!("{}: {}", quoted_field(&it.name), it.ty));
        format!("record {} {{ {} }}\n", quoted(&record.name), Vec::from_iter(fields).join(", "))
    });
    lines.collect()
}

/// As many lines as the items take, each between `head` and `tail`.
fn listed(head: &str, items: impl IntoIterator<Item = String>, tail: &str) -> String {
    let (mut text, mut items) = (String::new(), items.into_iter().peekable());
    while let Some(mut line) = items.next() {
        let room = WIDTH.saturating_sub(head.len() + tail.len()).max(WIDTH / 2);
        while let Some(next) = items.next_if(|next| line.len() + next.len() + 2 <= room) {
            line.extend([", ", &next]);
        }
        text.extend([head, &line, tail, "\n"]);
    }
    text
}
