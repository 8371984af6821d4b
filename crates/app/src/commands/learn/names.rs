//! Names for the states of a machine, from how each is reached.

use std::collections::HashSet;

use sneakpath_model::applied;

use super::alphabet::Alphabet;
use super::answer::Answer;
use super::table::Table;
use super::types::size;

/// A state is named after at most so many of the last inputs that lead to it.
const INPUTS_IN_A_NAME: usize = 3;
/// Fewer inputs are named where it would be longer than this.
const LONG: usize = 28;

/// `SynAck` of `SYN+ACK`, and `ListAll` of `list_all` or `listAll`.
pub fn camel(text: &str) -> String {
    let word = |word: &str| {
        let is_shouted = !word.chars().any(char::is_lowercase);
        let mut letters = word.chars();
        let first = String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase));
        first + &if is_shouted { letters.as_str().to_lowercase() } else { letters.collect() }
    };
    text.split(|letter: char| !letter.is_alphanumeric()).map(word).collect()
}

/// `Start`, `AfterMulti`, `AfterMultiSet`. A state that nothing leaves, and that has one answer to
/// everything, is named after that.
pub fn of_states(table: &Table, alphabet: &Alphabet) -> Vec<String> {
    let words = Vec::from_iter(alphabet.symbols.iter().map(|symbol| {
        let types = &alphabet.inputs[&symbol.name].types;
        let telling = symbol.args.values().zip(types).filter(|(_, ty)| size(ty) != Some(1));
        camel(&applied(&symbol.name, telling.map(|(value, _)| value)))
    }));
    let mut taken = HashSet::new();
    let name = |(state, route): (usize, Vec<usize>)| {
        let after = |count: usize| {
            let last = route[route.len().saturating_sub(count)..].iter();
            format!("After{}", String::from_iter(last.map(|&input| words[input].as_str())))
        };
        let mut longer = (2..=INPUTS_IN_A_NAME).rev().map(after);
        let usual = longer.find(|name| name.len() <= LONG).unwrap_or_else(|| after(1));
        let own = if state == 0 { Some("Start".to_owned()) } else { sink_name(table, state) };
        let numbered = (2..).map(|number| format!("{usual}_{number}"));
        let mut names = own.into_iter().chain([usual.clone()]).chain(numbered);
        names.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    table.routes().into_iter().enumerate().map(name).collect()
}

fn sink_name(table: &Table, state: usize) -> Option<String> {
    let (answer, _) = table.rows[state].first()?;
    let Answer::Reply { outputs, exception, .. } = answer else { return None };
    let name = camel(outputs.last().or(exception.as_ref()).map_or("silent", String::as_str));
    let is_sink = table.rows[state].iter().all(|(own, target)| own == answer && *target == state);
    (is_sink && name.len() <= LONG && name.starts_with(char::is_alphabetic)).then_some(name)
}
