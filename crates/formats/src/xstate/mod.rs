//! XState machines as JSON, of versions 4 and 5.

mod behaviour;
mod transitions;
mod tree;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::draft::{Draft, Initial, Name, Otherwise, Priority, State, StateKind};
use sneakpath_model::{Diagnostic, Span};

use self::transitions::{handlers, wildcard};
use self::tree::{Node, ROOT, Tree, members, text};
use crate::diagram::read::alphabet::{Alphabet, Names};
use crate::diagram::read::assumptions::Assumptions;
use crate::diagram::read::guard::Conditions;
use crate::diagram::read::label::milliseconds;
use crate::read::unknown::UnknownKeys;
use crate::syntax::json;
use crate::syntax::json::{Json, JsonKind};

/// Keys that version 5 no longer has.
const VERSION_4: [&str; 9] = [
    "cond",
    "internal",
    "in",
    "",
    "onEntry",
    "onExit",
    "activities",
    "predictableActionArguments",
    "preserveActionOrder",
];

const STATE_KEYS: &str = "id key type initial states on always after onDone invoke entry exit \
    onEntry onExit activities history target parallel tags meta description context output data \
    version types schema schemas tsTypes strict order delays predictableActionArguments \
    preserveActionOrder";

struct Builder<'j> {
    text: &'j str,
    tree: &'j Tree<'j>,
    is_version_4: bool,
    delays: FxHashMap<&'j str, i64>,
    /// All that a wildcard can stand for.
    events: BTreeSet<String>,
    draft: Draft,
    /// The transitions, and the guards and actions in them.
    size: usize,
    alphabet: Alphabet,
    conditions: Conditions,
    inline_guards: Names,
    assumptions: Assumptions,
    unknown: UnknownKeys,
}

pub(super) fn read(file: u32, text: &str) -> Result<Draft, Vec<Diagnostic>> {
    json::parse(file, text).and_then(|root| interpret(text, &root)).map_err(|error| vec![error])
}

pub(super) fn recognises(text: &str) -> bool {
    json::sections(text).iter().any(|key| key == "states")
}

fn interpret(text: &str, root: &Json) -> Result<Draft, Diagnostic> {
    let tree = Tree::new(root)?;
    let delays = members(root.get("delays"))?.iter();
    let delays =
        delays.filter_map(|(key, it)| Some((&*key.text, milliseconds(&text[it.span.range()])?)));
    let mut builder = Builder {
        text,
        tree: &tree,
        is_version_4: is_version_4(root),
        delays: delays.collect(),
        events: BTreeSet::new(),
        draft: Draft {
            name: root.get("id").and_then(tree::text).map(str::to_owned),
            otherwise: Otherwise::Ignore,
            priority: Priority::FirstWins,
            observes_state: true,
            ..Draft::default()
        },
        size: 0,
        alphabet: Alphabet::default(),
        conditions: Conditions::default(),
        inline_guards: Names::default(),
        assumptions: Assumptions::default(),
        unknown: UnknownKeys::default(),
    };
    builder.collect_events()?;
    for node in 0..tree.nodes.len() {
        builder.add_state(node)?;
        builder.add_transitions(node)?;
    }
    let Builder { mut draft, alphabet, mut assumptions, unknown, .. } = builder;
    settle_root(&mut draft);
    alphabet.declare(&mut draft, &mut assumptions);
    draft.warnings = assumptions.into_warnings();
    draft.warnings.extend(unknown.warnings);
    Ok(draft)
}

fn items(json: Option<&Json>) -> &[Json] {
    json.map_or(&[], Json::items)
}

fn is_version_4(json: &Json) -> bool {
    match &json.kind {
        JsonKind::Array(items) => items.iter().any(is_version_4),
        JsonKind::Object(members) => {
            members.iter().any(|(key, value)| match (&*key.text, &value.kind) {
                ("context" | "meta" | "params" | "input" | "output", _) => false,
                // These keys are the user's own names.
                ("states" | "on", JsonKind::Object(named)) => {
                    named.iter().any(|(name, value)| name.text.is_empty() || is_version_4(value))
                }
                (key, _) => VERSION_4.contains(&key) || is_version_4(value),
            })
        }
        _ => false,
    }
}

/// The root is a state only if it does something. Its final states end the machine either way.
fn settle_root(draft: &mut Draft) {
    let root = draft.states[ROOT].clone();
    let is_root = |name: &Name| name.text == root.name.text;
    let is_top = |state: &State| state.parent.as_ref().is_some_and(is_root);
    let is_history =
        |it: &State| matches!(it.kind, StateKind::ShallowHistory | StateKind::DeepHistory);
    let is_needed = root.kind != StateKind::Plain
        || draft.states.len() == 1
        || !(root.entry.is_empty() && root.exit.is_empty())
        || draft.states.iter().any(|state| is_top(state) && is_history(state))
        || draft.transitions.iter().any(|it| is_root(&it.source) || it.targets.iter().any(is_root));
    let starts: FxHashSet<_> = root.initial.targets.iter().map(|name| &name.text).collect();
    for state in &mut draft.states {
        let ends = state.kind == StateKind::Final
            && root.kind == StateKind::Plain
            && !starts.contains(&state.name.text);
        if is_top(state) && (ends || !is_needed) {
            state.parent = None;
        }
    }
    draft.initial =
        if is_needed { root.name.clone().into() } else { draft.states.remove(ROOT).initial };
}

impl Builder<'_> {
    fn name(&self, node: usize, span: Span) -> Name {
        Name::new(&self.tree.nodes[node].name.text, span)
    }

    /// Each wildcard also gets an event that the machine does not name, as it is there for those.
    fn collect_events(&mut self) -> Result<(), Diagnostic> {
        let mut prefixes = BTreeSet::new();
        for node in &self.tree.nodes {
            for (event, _) in handlers(node.json)? {
                self.alphabet.names.reserve(&event.text);
                if let Some(prefix) = wildcard(&event.text) {
                    prefixes.insert(prefix.to_owned());
                } else if !event.text.is_empty() && !event.text.contains("done.state.") {
                    self.events.insert(event.text);
                }
            }
        }
        let others =
            prefixes.iter().map(|prefix| self.alphabet.names.fresh(&format!("{prefix}other")));
        self.events.extend(others);
        Ok(())
    }

    fn add_state(&mut self, node: usize) -> Result<(), Diagnostic> {
        let Node { key, ref name, kind, parent, json, .. } = self.tree.nodes[node];
        self.unknown.check_object(json, "a state", STATE_KEYS);
        let either = |new, old| json.get(new).or_else(|| json.get(old));
        let targets = match kind {
            StateKind::Plain => self.start_of(node)?,
            StateKind::ShallowHistory | StateKind::DeepHistory => {
                let targets = items(json.get("target")).iter().map(|it| self.tree.target(node, it));
                targets.collect::<Result<_, _>>()?
            }
            StateKind::Parallel | StateKind::Final => Vec::new(),
        };
        let span = json.get("initial").map_or(name.span, |initial| initial.span);
        let initial = Initial {
            targets: targets.into_iter().map(|target| self.name(target, span)).collect(),
            action: self.actions(json.get("initial").and_then(|initial| initial.get("actions")))?,
        };
        let mut entry = self.actions(either("entry", "onEntry"))?;
        entry.extend(self.actions(json.get("activities"))?);
        let state = State {
            shown_as: (name.text != key).then(|| key.to_owned()),
            parent: (node != ROOT).then(|| self.name(parent, name.span)),
            kind,
            initial,
            entry,
            exit: self.actions(either("exit", "onExit"))?,
            tags: items(json.get("tags")).iter().filter_map(text).map(str::to_owned).collect(),
            ..State::new(name.clone())
        };
        self.draft.states.push(state);
        Ok(())
    }

    /// The children that become active when a node is entered.
    fn start_of(&mut self, node: usize) -> Result<Vec<usize>, Diagnostic> {
        let Node { kind, children, json, .. } = &self.tree.nodes[node];
        let mut states = children.iter().copied().filter(|&child| {
            !matches!(
                self.tree.nodes[child].kind,
                StateKind::ShallowHistory | StateKind::DeepHistory
            )
        });
        if *kind == StateKind::Parallel || children.is_empty() {
            return Ok(states.collect());
        }
        let Some(initial) = json.get("initial") else {
            let first = states.next();
            if let Some(Node { key, name, .. }) = first.map(|first| &self.tree.nodes[first]) {
                let message = "there is no `initial`, so it is the first state, `{}`";
                self.assumptions.add(name.span, message, key);
            }
            return Ok(Vec::from_iter(first));
        };
        let child = |target: &Json| {
            let path = text(target).ok_or_else(|| target.expected("the name of a state"))?;
            let found = self.tree.below(node, path.trim_start_matches('.'));
            found.ok_or_else(|| self.tree.unknown(node, path, target))
        };
        initial.get("target").unwrap_or(initial).items().iter().map(child).collect()
    }
}
