//! A graph as a `.sneak` model that people can read.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use sneakpath_model::{backticked, quoted};

use super::fold::Graph;
use super::masks::{texts, without};
use super::recorded_runs::{RecordedRuns, is_overlay, role};

const MAX_FEATURES: usize = 3;
const MAX_WORDS: usize = 4;
const MAX_WORD_LENGTH: usize = 14;
/// About how long a row of names is.
const WIDTH: usize = 90;

/// The nodes that have one GUI state.
struct Twins<'a> {
    lines: &'a [String],
    nodes: Vec<usize>,
}

#[derive(Default)]
struct Writer {
    text: String,
    depth: usize,
    taken: HashSet<String>,
    /// Of the nodes.
    names: HashMap<usize, String>,
}

pub fn model(name: &str, recorded: &RecordedRuns, graph: &Graph) -> String {
    let mut chart = Writer::default();
    let twins = twins(recorded, graph);
    let mut views = IndexMap::<String, Vec<&Twins<'_>>>::new();
    twins.values().for_each(|each| views.entry(view(each.lines)).or_default().push(each));
    let everywhere = common(twins.values());
    let page = chart.fresh("Page");
    chart.open(&format!("state {page}"), &everywhere, &[]);
    for (view, members) in &views {
        let is_enclosed = members.len() > 1 && views.len() > 1;
        let around = if is_enclosed { common(members.iter().copied()) } else { everywhere.clone() };
        if is_enclosed {
            let name = chart.fresh(&format!("In{}", if view.is_empty() { "Main" } else { view }));
            chart.open(&format!("state {name}"), &around, &everywhere);
        }
        for each in members {
            let features = match each.nodes[0] {
                0 => IndexSet::from(["Start".to_owned()]),
                _ => features(each.lines, twins[0].lines, &around),
            };
            let name = chart.name(view, features);
            chart.state(&name, each, &around, graph);
        }
        if is_enclosed {
            chart.close();
        }
    }
    chart.close();

    let mut text = format!("machine {}\n\n", quoted(name));
    let actions = BTreeSet::from_iter(graph.nodes.iter().flat_map(|node| node.edges.keys()));
    text.extend(actions.into_iter().map(|action| format!("input {}\n", quoted(action))));
    text += &format!("\ninitial {}\n\n{}\n", chart.names[&0], chart.text);
    for (index, node) in graph.nodes.iter().enumerate() {
        for (action, target) in &node.edges {
            let [from, to] = [&index, target].map(|node| &chart.names[node]);
            text += &format!("{from} -> {to} : {}\n", quoted(action));
        }
    }
    text
}

fn twins<'a>(recorded: &'a RecordedRuns, graph: &Graph) -> IndexMap<usize, Twins<'a>> {
    let mut twins = IndexMap::new();
    for (index, node) in graph.nodes.iter().enumerate() {
        let first = Twins { lines: &recorded.screens[node.screen].lines, nodes: Vec::new() };
        twins.entry(node.screen).or_insert(first).nodes.push(index);
    }
    twins
}

/// The lines that all show, as often as all do.
fn common<'a>(mut all: impl Iterator<Item = &'a Twins<'a>>) -> Vec<String> {
    let first = all.next().map_or_else(Vec::new, |first| first.lines.to_vec());
    all.fold(first, |common, each| {
        let missing = Vec::from_iter(without(&common, each.lines).into_iter().cloned());
        without(&common, &missing).into_iter().cloned().collect()
    })
}

/// A name for the open dialog or menu, or else for the heading and the location.
fn view(lines: &[String]) -> String {
    if let Some(overlay) = lines.iter().rfind(|line| is_overlay(line)) {
        return camel(texts(overlay)) + &camel([role(overlay)]);
    }
    let first = |wanted| lines.iter().find(|line| role(line) == wanted).into_iter();
    let place = first("location").flat_map(|line| texts(line));
    let place = place.map(|path| path.rsplit(['/', '#']).next().unwrap_or_default());
    let place = place.map(|last| last.trim_end_matches(".html").trim_start_matches("index"));
    camel(first("heading").flat_map(|line| texts(line)).chain(place))
}

/// Words for what a state shows that the start does not, the most telling first.
fn features(lines: &[String], start: &[String], around: &[String]) -> IndexSet<String> {
    let rank = |line: &&String| match role(line) {
        "alert" | "status" => 0,
        "heading" => 1,
        _ if line.contains("\" value \"") || line.contains("\" checked") => 2,
        "text" if line.contains("\" item ") => 3,
        "text" => 4,
        _ => 5,
    };
    let mut new = without(lines, around);
    new.retain(|line| !is_overlay(line) && role(line) != "location" && !start.contains(line));
    new.sort_by_key(rank);
    let words = |line: &String| {
        let flags = line.rsplit('"').next().unwrap_or_default().split(" item ").take(1);
        camel(texts(line)) + &camel(flags)
    };
    new.into_iter().map(words).filter(|words| !words.is_empty()).collect()
}

fn camel<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let words = texts.into_iter().flat_map(|text| text.split(|it: char| !it.is_alphanumeric()));
    let capitalised = |word: &str| {
        let mut letters = word.chars().take(MAX_WORD_LENGTH);
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    let words = IndexSet::<String>::from_iter(words.filter(|it| !it.is_empty()).map(capitalised));
    words.into_iter().take(MAX_WORDS).collect()
}

impl Writer {
    /// The view's name, with as many features as set it apart.
    fn name(&mut self, view: &str, features: IndexSet<String>) -> String {
        let mut parts = Vec::from_iter(Some(view.to_owned()).filter(|it| !it.is_empty()));
        for feature in features.into_iter().filter(|it| !view.starts_with(it)).take(MAX_FEATURES) {
            parts.push(feature);
            if !self.taken.contains(&parts.join("_")) {
                break;
            }
        }
        self.unused(&if parts.is_empty() { "Main".to_owned() } else { parts.join("_") })
    }

    /// A node that no event was tried in is final.
    fn state(&mut self, name: &str, twins: &Twins<'_>, around: &[String], graph: &Graph) {
        let keyword =
            |node: usize| if graph.nodes[node].edges.is_empty() { "final" } else { "state" };
        if let [only] = twins.nodes[..] {
            self.open(&format!("{} {}", keyword(only), quoted(name)), twins.lines, around);
            self.names.insert(only, quoted(name).into_owned());
            return self.close();
        }
        self.open(&format!("state {}", quoted(name)), twins.lines, around);
        for (number, &node) in (1..).zip(&twins.nodes) {
            let name = self.fresh(&format!("{name}_via{number}"));
            self.names.insert(node, name);
        }
        let per_row = (WIDTH / (name.len() + "_via00, ".len())).max(1);
        let alike = twins.nodes.chunk_by(|&a, &b| keyword(a) == keyword(b));
        for row in alike.flat_map(|nodes| nodes.chunks(per_row)) {
            let names = Vec::from_iter(row.iter().map(|node| self.names[node].as_str()));
            self.line(&format!("{} {}", keyword(row[0]), names.join(", ")));
        }
        self.close();
    }

    fn unused(&mut self, name: &str) -> String {
        let (mut candidate, mut number) = (name.to_owned(), 1);
        while !self.taken.insert(candidate.clone()) {
            number += 1;
            candidate = format!("{name}_{number}");
        }
        candidate
    }

    /// An unused name, as the language spells it.
    fn fresh(&mut self, name: &str) -> String {
        quoted(&self.unused(name)).into_owned()
    }

    fn open(&mut self, head: &str, lines: &[String], around: &[String]) {
        self.line(&format!("{head} {{"));
        self.depth += 1;
        match &without(lines, around)[..] {
            [] => {}
            [line] => self.line(&format!("shows {}", backticked(line))),
            lines => {
                self.line("shows {");
                self.depth += 1;
                lines.iter().for_each(|line| self.line(&backticked(line)));
                self.close();
            }
        }
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn line(&mut self, line: &str) {
        self.text.extend([&"  ".repeat(self.depth), line, "\n"]);
    }
}
