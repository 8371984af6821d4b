//! States, transitions and data.

use roxmltree::Node;
use rustc_hash::FxHashSet;
use sneakpath_model::Diagnostic;
use sneakpath_model::draft::{
    Event, Expr, ExprKind, Guard, Initial, Name, State, StateKind, Statement, StatementKind,
    Transition, Trigger,
};

use super::{Reader, find_all, tag};
use crate::read::MAX_ERRORS;
use crate::script;
use crate::syntax::text::excerpt;
use crate::syntax::xml;

const STATES: [&str; 4] = ["state", "parallel", "final", "history"];

/// The ids of the states, and how many have been made up.
struct Ids {
    written: FxHashSet<String>,
    invented: usize,
}

impl Ids {
    fn invent(&mut self, stem: &str) -> String {
        loop {
            self.invented += 1;
            let id = format!("{stem}{}", self.invented);
            if !self.written.contains(&id) {
                return id;
            }
        }
    }
}

impl Reader<'_> {
    pub(super) fn read_chart(&mut self) {
        let root = self.xml.root();
        let states = find_all(self.xml, &STATES);
        let written = states.iter().filter_map(|&state| self.xml.attribute(state, "id"));
        let mut ids = Ids { written: written.map(|id| id.text).collect(), invented: 0 };
        let mut initial = self.initial(root, &ids);
        let mut scripts = Vec::new();
        for child in root.children() {
            match tag(child) {
                None | Some("initial") => {}
                Some("state" | "parallel" | "final") => self.state(child, None, &mut ids),
                Some("datamodel") => {
                    let data = self.data(child);
                    self.draft.initial.action.extend(data);
                }
                Some("script") => scripts.extend(self.script(child)),
                Some(_) => self.misplaced(child, root),
            }
        }
        if states.is_empty() {
            self.errors.push(Diagnostic::error(self.xml.span(root), "the chart has no state"));
        }
        self.draft.initial.action.extend(scripts.into_iter().chain(initial.action.drain(..)));
        if initial.targets.is_empty() {
            initial.targets.extend(self.draft.states.first().map(|first| first.name.clone()));
        }
        self.draft.initial.targets = initial.targets;
    }

    fn state(&mut self, node: Node, parent: Option<&Name>, ids: &mut Ids) {
        let element = node.tag_name().name();
        let name = (self.xml.attribute(node, "id"))
            .unwrap_or_else(|| Name::new(ids.invent(element), self.xml.span(node)));
        let kind = match element {
            "parallel" => StateKind::Parallel,
            "final" => StateKind::Final,
            "history" if self.is_set(node, "type", ["shallow", "deep"]) => StateKind::DeepHistory,
            "history" => StateKind::ShallowHistory,
            _ => StateKind::Plain,
        };
        let mut state = State { parent: parent.cloned(), kind, ..State::new(name.clone()) };
        if element == "history" {
            state.initial = self.default_transition(node, ids);
            return self.draft.states.push(state);
        }
        if kind == StateKind::Plain {
            state.initial = self.initial(node, ids);
        }
        let index = self.draft.states.len();
        self.draft.states.push(state);
        let (mut binding, mut entry, mut exit) = (Vec::new(), Vec::new(), Vec::new());
        for child in node.children() {
            match tag(child) {
                None | Some("initial") => {}
                Some(element) if STATES.contains(&element) => self.state(child, Some(&name), ids),
                Some("transition") => self.transition(child, &name, ids),
                Some("onentry") => entry.extend(self.content(child)),
                Some("onexit") => exit.extend(self.content(child)),
                Some("datamodel") => binding.extend(self.data(child)),
                Some("invoke") => self.invoke(child),
                Some("donedata") => self.warn(child, "the data of a done event is left out"),
                Some(_) => self.misplaced(child, node),
            }
        }
        if !binding.is_empty() && self.is_set(self.xml.root(), "binding", ["early", "late"]) {
            entry.insert(0, on_first_entry(&name, binding));
        } else {
            self.draft.initial.action.extend(binding);
        }
        let state = &mut self.draft.states[index];
        (state.entry, state.exit) = (entry, exit);
    }

    /// Whether an attribute has the second of its two values; the first is the default.
    fn is_set(&mut self, node: Node, attribute: &str, [default, other]: [&str; 2]) -> bool {
        let Some(value) = self.xml.attribute(node, attribute) else { return false };
        let is_other = value.text.eq_ignore_ascii_case(other);
        if !is_other && !value.text.eq_ignore_ascii_case(default) {
            let message = format!("`{attribute}` is `{default}` or `{other}` here");
            self.errors.push(Diagnostic::error(value.span, message));
        }
        is_other
    }

    fn initial(&mut self, node: Node, ids: &Ids) -> Initial {
        match node.children().find(|&child| tag(child) == Some("initial")) {
            Some(element) => self.default_transition(element, ids),
            None => Initial { targets: self.targets(node, "initial", ids), action: Vec::new() },
        }
    }

    /// The one inside `<initial>` or `<history>`.
    fn default_transition(&mut self, node: Node, ids: &Ids) -> Initial {
        let mut transitions = node.children().filter(|&child| tag(child) == Some("transition"));
        let Some(transition) = transitions.next() else { return Initial::default() };
        let second = transitions.next().map(|second| self.xml.span(second));
        if let Some(span) = second.or(self.xml.attribute(transition, "cond").map(|c| c.span)) {
            let element = node.tag_name().name();
            let message = format!("`<{element}>` holds one transition, which has no condition");
            self.errors.push(Diagnostic::error(span, message));
        }
        let targets = self.targets(transition, "target", ids);
        Initial { targets, action: self.content(transition) }
    }

    fn targets(&mut self, node: Node, attribute: &str, ids: &Ids) -> Vec<Name> {
        let Some(list) = self.xml.attribute(node, attribute) else { return Vec::new() };
        // Editors let an id hold spaces, although the standard does not.
        let targets = if ids.written.contains(&list.text) { vec![list] } else { xml::words(&list) };
        for target in targets.iter().filter(|target| !ids.written.contains(&target.text)) {
            if self.errors.len() < MAX_ERRORS {
                let message = format!("there is no state `{}`", excerpt(&target.text));
                let known = ids.written.iter().map(String::as_str);
                self.errors
                    .push(Diagnostic::error(target.span, message).suggest(&target.text, known));
            }
        }
        targets
    }

    /// Its events are still the descriptors as written.
    fn transition(&mut self, node: Node, source: &Name, ids: &Ids) {
        let trigger = self.xml.attribute(node, "event").map_or(Trigger::Eventless, |list| {
            Trigger::On(xml::words(&list).into_iter().map(Event::Named).collect())
        });
        let condition = self.xml.attribute(node, "cond");
        let guard =
            condition.and_then(|code| self.attempt(script::condition(&code.text, code.span)));
        let transition = Transition {
            source: source.clone(),
            targets: self.targets(node, "target", ids),
            trigger,
            guard: guard.map_or(Guard::Always, |guard| Guard::When(Box::new(guard))),
            action: self.content(node),
            local: self.is_set(node, "type", ["external", "internal"]),
            tags: Vec::new(),
            span: self.xml.span(node),
        };
        self.draft.transitions.push(transition);
    }

    fn data(&mut self, model: Node) -> Vec<Statement> {
        let mut block = Vec::new();
        for child in model.children() {
            match tag(child) {
                None => {}
                Some("data") => block.extend(self.assignment(child, "id")),
                Some(_) => self.misplaced(child, model),
            }
        }
        block
    }

    fn invoke(&mut self, node: Node) {
        self.warn(node, "the invoked service is not run: the test sends its events instead");
        let finalize = node.children().find(|&child| tag(child) == Some("finalize"));
        if let Some(finalize) = finalize.filter(|&finalize| !self.content(finalize).is_empty()) {
            self.unsupported(finalize, "`<finalize>`");
        }
    }
}

fn on_first_entry(state: &Name, mut block: Vec<Statement>) -> Statement {
    let span = state.span;
    let flag = format!("{}.entered", state.text);
    let truth = Expr { kind: ExprKind::Bool(true), span };
    block.push(script::assignment(Name::new(&flag, span), Some(truth)));
    let condition = Box::new(Expr { kind: ExprKind::Name(flag), span });
    Statement { kind: StatementKind::If { condition, then: Vec::new(), otherwise: block }, span }
}
