//! What the labels of edges and nodes say about inputs and outputs.

use super::graph::{Id, Node};
use super::html;
use crate::syntax::text::is_blank;

/// Inputs that share an output. An empty text stands for one that is not given.
pub(super) struct Exchange {
    pub inputs: Vec<String>,
    /// `None` if the label has no place for one.
    pub output: Option<String>,
}

/// A node's label, as `name`, `name/output`, `name|output` or `{ name | output }`.
pub(super) struct Caption {
    pub name: String,
    pub output: Option<String>,
}

/// Everything an edge's label lists: nothing if it is blank.
pub(super) fn exchanges(label: &Id) -> Vec<Exchange> {
    if label.html {
        return html::rows(&label.text).iter().flat_map(|row| html_exchanges(row)).collect();
    }
    let exchange = |line: String| {
        let (input, output) = split(&line, '/');
        Exchange { inputs: vec![trimmed(input)], output: output.map(trimmed) }
    };
    lines(&unescape(&label.text, None)).into_iter().map(exchange).collect()
}

fn html_exchanges(row: &[String]) -> Vec<Exchange> {
    let exchange = |inputs: &str, output: Option<&str>| {
        let listed = inputs.split(['|', '\n']).map(html_symbol).filter(|input| !input.is_empty());
        let mut inputs = listed.collect::<Vec<_>>();
        if inputs.is_empty() {
            inputs.push(String::new());
        }
        Exchange { inputs, output: output.map(html_symbol) }
    };
    match row {
        [inputs, slash, output] if slash == "/" => return vec![exchange(inputs, Some(output))],
        [inputs, output] if !inputs.contains('/') && !output.starts_with('/') => {
            return vec![exchange(inputs, Some(output))];
        }
        _ => {}
    }
    match &lines(&row.join(" "))[..] {
        // The inputs above the output, in which a slash is then an ordinary character.
        [inputs, output] if !inputs.contains('/') => vec![exchange(inputs, Some(output))],
        lines => {
            let halves = lines.iter().map(|line| split(line, '/'));
            halves.map(|(inputs, output)| exchange(inputs, output)).collect()
        }
    }
}

/// The lines that are not blank. A break right beside the slash of `in/out` starts no new one.
fn lines(text: &str) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    let mut slash = None;
    for line in text.lines().map(|line| line.trim_matches(is_blank)).filter(|l| !l.is_empty()) {
        match (lines.last_mut(), slash, line.find('/')) {
            (Some(last), None, Some(0)) => {
                slash = Some(last.len());
                last.push_str(line);
            }
            (Some(last), Some(at), None) if at + 1 == last.len() => last.push_str(line),
            (_, _, found) => {
                slash = found;
                lines.push(line.to_owned());
            }
        }
    }
    lines
}

pub(super) fn caption(node: &Node) -> Caption {
    let label = node.attributes.label.as_deref().unwrap_or(&node.id);
    let text = if label.html {
        let mut cells = html::rows(&label.text).concat();
        cells.retain(|cell| cell != "/");
        cells.join("|")
    } else {
        unescape(&label.text, Some(&node.id.text))
    };
    let first_separator = text.chars().find(|c| matches!(c, '{' | '|' | '/'));
    let record = text.contains('|') && first_separator != Some('/');
    let (name, output) = split(&text, if record { '|' } else { '/' });
    let symbol = |field: &str| {
        let field = if record { record_field(field) } else { field };
        if label.html { html_symbol(field) } else { trimmed(&field.replace('\n', " ")) }
    };
    match output {
        // A path such as `/login` is a name.
        Some(_) if !record && name.is_empty() => Caption { name: symbol(&text), output: None },
        _ => Caption { name: symbol(name), output: output.map(symbol) },
    }
}

/// A field of a record without the braces around it and its `<port>`.
fn record_field(field: &str) -> &str {
    let field = field.trim_matches(|c| is_blank(c) || c == '{' || c == '}');
    let text = field.strip_prefix('<').and_then(|port| port.split_once('>'));
    text.map_or(field, |(_, text)| text)
}

/// The symbols of `a, b`. A comma inside brackets separates nothing.
pub(super) fn comma_separated(text: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let separates = |c| {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    };
    let symbols = text.split(separates).map(trimmed).collect::<Vec<_>>();
    if symbols.iter().any(String::is_empty) { vec![text.to_owned()] } else { symbols }
}

/// Resolves the escapes of a plain label. `\N` is the node's name, taken once so that a label
/// cannot multiply it.
fn unescape(label: &str, mut node: Option<&str>) -> String {
    let mut text = String::with_capacity(label.len());
    let mut chars = label.chars();
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            None => text.push(c),
            Some('n' | 'l' | 'r') => text.push('\n'),
            Some('N') if node.is_some() => text.extend(node.take()),
            Some('\\') => text.push('\\'),
            Some(other) => text.extend([c, other]),
        }
    }
    text
}

fn split(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
}

fn trimmed(text: &str) -> String {
    text.trim_matches(is_blank).to_owned()
}

fn html_symbol(text: &str) -> String {
    trimmed(&html::decode(text).replace('\n', " "))
}
