//! The lines that Mermaid and PlantUML write alike: states, regions and arrows.

mod labels;

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::draft::{Priority, StateKind};
use sneakpath_model::{Guard, Initial, Model, Otherwise, StateId, Transition};

use self::labels::{event_name, is_plain_event, output_name};
use crate::script::write::Script;
use crate::syntax::outline::Outline;
use crate::write::losses::Losses;
use crate::write::names::{Names, word};

/// Where the two languages differ.
pub(crate) struct Dialect {
    /// The words that cannot be a state's id, with spaces between.
    pub keywords: &'static str,
    /// What stands before the id of a plain state.
    pub declaration: &'static str,
    pub always_escaped: &'static str,
    pub escape: fn(char) -> String,
    /// Whether it draws `<<history>>` and `<<end>>`.
    pub has_pseudostates: bool,
}

/// The state in whose braces a line stands, or `None` for the top.
type Scope = Option<StateId>;

struct Writer<'a> {
    model: &'a Model,
    dialect: &'a Dialect,
    ids: Names,
    script: Script<'a>,
    events: Vec<String>,
    outputs: Vec<String>,
    /// For each state, in the order written.
    transitions: Vec<Vec<&'a Transition>>,
    /// The states whose transitions stand in each scope.
    sources: FxHashMap<Scope, Vec<StateId>>,
    out: Outline,
    losses: &'a mut Losses,
}

pub(crate) fn body(model: &Model, dialect: &Dialect, losses: &mut Losses) -> String {
    if model.otherwise != Otherwise::Impossible {
        losses.add_otherwise(model, "impossible");
    }
    let mut ids = Names::default();
    let states = model.states.iter().map(|it| it.name.as_str());
    let states = ids.respell(states, |name| word(name, dialect.keywords));
    let mut transitions = vec![Vec::new(); states.len()];
    model.transitions.iter().for_each(|it| transitions[it.source.index()].push(it));
    let mut sources: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (state, own) in model.state_ids().zip(&transitions) {
        sources.entry(scope_of(model, state, own)).or_default().push(state);
    }
    let events = model.event_ids().map(|event| model[event].name.as_str());
    let outputs = model.outputs.iter().map(|it| it.name.as_str());
    let mut writer = Writer {
        model,
        dialect,
        ids,
        script: Script::new(model, states, ""),
        events: Names::default().respell(events, event_name),
        outputs: Names::default().respell(outputs, output_name),
        transitions,
        sources,
        out: Outline::default(),
        losses,
    };
    let top: Vec<_> = model.state_ids().filter(|&state| model[state].parent.is_none()).collect();
    let starts =
        writer.script.variables().map(|(name, start)| format!("{name} = {start}")).collect();
    writer.scope(None, &top, &model.initial, starts);
    writer.out.text
}

/// A state's arrows stay together to keep their order, where all that they name is declared.
fn scope_of(model: &Model, source: StateId, transitions: &[&Transition]) -> Scope {
    let targets = || transitions.iter().flat_map(|it| &it.targets);
    model.lineage(source).skip(1).find(|&outer| {
        model[outer].is_compound() && targets().all(|&target| model.is_inside(target, Some(outer)))
    })
}

impl Writer<'_> {
    fn id(&self, state: StateId) -> String {
        self.script.states[state.index()].clone()
    }

    /// Whether a reader takes an arrow with no event for the state's completion.
    fn finishes(&self, state: StateId) -> bool {
        let mut children = self.model[state].children.iter();
        match self.model[state].kind {
            StateKind::Parallel => children.all(|&child| self.finishes(child)),
            _ => children.any(|&child| self.model[child].kind == StateKind::Final),
        }
    }

    /// `starts` give the variables their first values.
    fn scope(&mut self, scope: Scope, states: &[StateId], initial: &Initial, starts: Vec<String>) {
        states.iter().for_each(|&state| self.state(state));
        self.default_arrow("[*]", initial, starts);
        for &state in states {
            let (id, model) = (self.id(state), self.model);
            if model[state].is_history() {
                self.default_arrow(&id, &model[state].initial, Vec::new());
            } else if self.ends_with_arrow(state) {
                self.out.line(format!("{id} --> [*]"));
            }
        }
        for source in self.sources.remove(&scope).unwrap_or_default() {
            self.transitions_from(source);
        }
    }

    fn default_arrow(&mut self, from: &str, initial: &Initial, mut actions: Vec<String>) {
        if let Some(&second) = initial.targets.get(1) {
            let message = "a diagram starts in one state, so the start in this one is left out";
            self.losses.add(self.model[second].span, message);
        }
        actions.extend(self.actions(initial.action));
        let label = self.label("", &actions);
        self.out.line(format!("{from} --> {}{label}", self.id(initial.targets[0])));
    }

    /// Whether `A --> [*]` can say that the state is final. Elsewhere that is one more step.
    fn ends_with_arrow(&self, id: StateId) -> bool {
        let model = self.model;
        model[id].kind == StateKind::Final
            && model[id].exit.is_none()
            && self.transitions[id.index()].is_empty()
            && model.lineage(id).all(|outer| model[outer].done.is_none())
    }

    fn state(&mut self, state_id: StateId) {
        let (state, id) = (&self.model[state_id], self.id(state_id));
        let stereotype = match state.kind {
            StateKind::ShallowHistory => " <<history>>",
            StateKind::DeepHistory => " <<history*>>",
            StateKind::Final if !self.ends_with_arrow(state_id) => " <<end>>",
            _ => "",
        };
        if !stereotype.is_empty() && !self.dialect.has_pseudostates {
            self.losses
                .add(state.span, "Mermaid does not draw this kind of state, though it reads back");
        }
        let head = match id == state.shown_name() {
            true => format!("state {id}{stereotype}"),
            false => format!(
                "state \"{}\" as {id}{stereotype}",
                self.dialect.escaped(state.shown_name())
            ),
        };
        if !state.children.is_empty() {
            self.out.open(format!("{head} {{"));
            self.inside(state_id);
            self.out.close("}");
        } else if stereotype.is_empty() && id == state.shown_name() {
            self.out.line(format!("{}{id}", self.dialect.declaration));
        } else {
            self.out.line(head);
        }
        for (keyword, action) in [("entry", state.entry), ("exit", state.exit)] {
            let actions = self.actions(action);
            if !actions.is_empty() {
                self.out.line(format!("{id}{}", self.label(keyword, &actions)));
            }
        }
    }

    fn inside(&mut self, id: StateId) {
        let state = &self.model[id];
        if state.is_compound() {
            let states = [&state.children[..], &state.histories].concat();
            return self.scope(Some(id), &states, &state.initial, Vec::new());
        }
        for (index, &region) in state.children.iter().enumerate() {
            if index > 0 {
                self.out.line("--");
            }
            self.state(region);
            self.out.line(format!("[*] --> {}", self.id(region)));
        }
        for &history in &state.histories {
            self.state(history);
            let message =
                "in a diagram, this history remembers only the region that it is drawn in";
            self.losses.add(self.model[history].span, message);
        }
    }

    /// A reader tries arrows before the lines in a state, and what has no guard last.
    fn transitions_from(&mut self, source: StateId) {
        let has_order = self.model.priority == Priority::FirstWins;
        let (mut settled, mut handled_inside) = (FxHashSet::default(), FxHashSet::default());
        for transition in self.transitions[source.index()].clone() {
            for &event in &transition.triggers {
                let span = transition.span;
                if has_order && settled.contains(&event) {
                    self.losses
                        .add(span, "an earlier transition always wins, so this one is left out");
                    continue;
                }
                let Some(trigger) = self.trigger(transition, event) else {
                    self.losses
                        .add(span, "a diagram has no label for this transition, so it is left out");
                    continue;
                };
                match transition.guard {
                    Guard::Always => _ = settled.insert(event),
                    Guard::When(_) if transition.targets.is_empty() => {
                        _ = handled_inside.insert(event)
                    }
                    Guard::When(_) if has_order && handled_inside.contains(&event) => {
                        self.losses.add(
                            span,
                            "in a diagram, this arrow is tried before the internal transitions",
                        );
                    }
                    _ => {}
                }
                self.transition(transition, &trigger);
            }
        }
    }

    fn transition(&mut self, transition: &Transition, trigger: &str) {
        let Transition { source, targets, action, local, span, .. } = transition;
        let (model, from, actions) = (self.model, self.id(*source), self.actions(Some(*action)));
        let is_region =
            model[*source].parent.is_some_and(|it| model[it].kind == StateKind::Parallel);
        let stays = targets.iter().any(|it| model[*source].subtree.contains(&it.index()));
        if stays && (*local || is_region) {
            self.losses.add(*span, "in a diagram, this transition leaves and enters other states");
        }
        let label = self.label(trigger, &actions);
        match targets[..] {
            [] if !actions.is_empty() && is_plain_event(trigger) => {
                self.out.line(format!("{from}{label}"))
            }
            [] => self.out.line(from + &self.label(&format!("internal: {trigger}"), &actions)),
            [target] => self.out.line(format!("{from} --> {}{label}", self.id(target))),
            _ => {
                let fork = self.ids.fresh("fork");
                self.out.line(format!("state {fork} <<fork>>"));
                self.out.line(format!("{from} --> {fork}{label}"));
                targets.iter().for_each(|&it| self.out.line(format!("{fork} --> {}", self.id(it))));
            }
        }
    }
}
