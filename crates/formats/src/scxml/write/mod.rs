//! A model as SCXML 1.0 with the ECMAScript data model: its states and transitions.

mod content;
mod events;

use sneakpath_model::draft::StateKind;
use sneakpath_model::{
    ActionId, Guard, Initial, Model, Otherwise, Owner, StateId, Statement, StatementKind,
    Transition,
};

use self::events::Events;
use crate::script::write::{Script, literal};
use crate::syntax::markup::{is_printable, xml_text};
use crate::syntax::outline::Outline;
use crate::write::losses::Losses;
use crate::write::names::Names;

const ROOT: &str =
    r#"scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript""#;

struct Writer<'a> {
    model: &'a Model,
    script: Script<'a>,
    events: Events<'a>,
    outputs: Vec<String>,
    /// For each state, with `[else]` last.
    transitions: Vec<Vec<&'a Transition>>,
    out: Outline,
    losses: &'a mut Losses,
}

/// Lists of states and of events are divided at blanks.
fn token(name: &str) -> String {
    name.replace(|c: char| c.is_whitespace() || c == '\u{feff}' || !is_printable(c), "_")
}

/// After a space. An empty value gives nothing.
fn attribute(name: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!(" {name}=\"{}\"", xml_text(value)) }
}

pub(crate) fn write(model: &Model, losses: &mut Losses) -> String {
    if model.otherwise != Otherwise::Ignore {
        losses.add_otherwise(model, "ignored");
    }
    let mut ids = Names::default();
    let states = ids.respell(model.states.iter().map(|it| it.name.as_str()), token);
    let mut transitions = vec![Vec::new(); states.len()];
    model.transitions.iter().for_each(|it| transitions[it.source.index()].push(it));
    transitions.iter_mut().for_each(|own| own.sort_by_key(|it| it.guard == Guard::Else));
    let mut writer = Writer {
        model,
        events: Events::new(model, &states, &mut ids),
        script: Script::new(model, states, "_event.data."),
        outputs: Names::default().respell(model.outputs.iter().map(|it| it.name.as_str()), token),
        transitions,
        out: Outline::default(),
        losses,
    };
    writer.document(&ids.fresh("start"));
    writer.out.text
}

impl Writer<'_> {
    /// One with nothing in it takes one line.
    fn element(&mut self, head: &str, fill: impl FnOnce(&mut Self)) {
        self.out.open(format!("<{head}>"));
        let opened = self.out.text.len();
        fill(self);
        let is_empty = self.out.text.len() == opened;
        self.out.close(format!("</{}>", head.split(' ').next().unwrap_or(head)));
        if is_empty {
            self.out.text.replace_range(opened - ">\n".len().., "/>\n");
        }
    }

    fn ids(&self, states: &[StateId]) -> String {
        states.iter().map(|it| &*self.script.states[it.index()]).collect::<Vec<_>>().join(" ")
    }

    fn does_something(&self, action: Option<ActionId>) -> bool {
        action.is_some_and(|action| !self.model[action].statements.is_empty())
    }

    /// The root has no place for an action, so a passing state with the id `start` runs that.
    fn document(&mut self, start: &str) {
        let model = self.model;
        let acts = self.does_something(model.initial.action);
        let initial = if acts { start.to_owned() } else { self.ids(&model.initial.targets) };
        let head = [ROOT, &attribute("name", &model.name), &attribute("initial", &initial)];
        self.out.line(r#"<?xml version="1.0" encoding="UTF-8"?>"#);
        self.element(&head.concat(), |writer| {
            writer.data();
            if acts {
                let head = format!("state{}", attribute("id", start));
                writer.element(&head, |writer| writer.default_transition(&model.initial));
            }
            for state in model.state_ids().filter(|&state| model[state].parent.is_none()) {
                writer.state(state);
            }
        });
    }

    fn data(&mut self) {
        let model = self.model;
        let actions = model.actions.iter().filter(|it| !matches!(it.owner, Owner::Function(_)));
        let locals = actions.flat_map(|it| Statement::walk(&it.statements)).filter_map(|it| {
            let StatementKind::Let(local) = it.kind else { return None };
            let ty = &model[local].ty;
            Some((self.script.target(it)?, literal(ty, &ty.plainest_items())?))
        });
        let element = |(name, start): (&str, String)| {
            format!("<data{}{}/>", attribute("id", name), attribute("expr", &start))
        };
        let data: Vec<_> = self.script.variables().chain(locals).map(element).collect();
        if !data.is_empty() {
            self.element("datamodel", |writer| data.iter().for_each(|it| writer.out.line(it)));
        }
    }

    fn state(&mut self, id: StateId) {
        let state = &self.model[id];
        let mut head = String::from(match state.kind {
            StateKind::Plain => "state",
            StateKind::Parallel => "parallel",
            StateKind::Final => "final",
            StateKind::ShallowHistory => "history",
            StateKind::DeepHistory => r#"history type="deep""#,
        });
        head += &attribute("id", &self.ids(&[id]));
        if state.is_history() {
            return self.element(&head, |writer| writer.default_transition(&state.initial));
        }
        let acts = self.does_something(state.initial.action);
        if !acts {
            head += &attribute("initial", &self.ids(&state.initial.targets));
        }
        self.element(&head, |writer| {
            if acts {
                writer.element("initial", |writer| writer.default_transition(&state.initial));
            }
            writer.entry_and_exit(id);
            for transition in std::mem::take(&mut writer.transitions[id.index()]) {
                writer.transition(transition);
            }
            state.histories.iter().chain(&state.children).for_each(|&inner| writer.state(inner));
        });
    }

    fn default_transition(&mut self, Initial { targets, action }: &Initial) {
        let head = format!("transition{}", attribute("target", &self.ids(targets)));
        self.element(&head, |writer| writer.action(*action));
    }

    fn entry_and_exit(&mut self, id: StateId) {
        let (model, state) = (self.model, &self.model[id]);
        let has_timers = !state.timers.is_empty();
        if has_timers || self.does_something(state.entry) {
            self.element("onentry", |writer| {
                writer.action(state.entry);
                state.timers.iter().for_each(|&timer| writer.action(model[timer].arm));
            });
        }
        if has_timers || self.does_something(state.exit) {
            self.element("onexit", |writer| {
                writer.action(state.exit);
                state.timers.iter().for_each(|&timer| writer.cancel(timer));
            });
        }
        // A period starts again whether or not a guard holds, and before the state can be left.
        for &timer in state.timers.iter().filter(|&&timer| model[timer].periodic) {
            let head = format!("transition{}", attribute("event", self.events.sent_by(timer)));
            self.element(&head, |writer| {
                writer.action(model[timer].arm);
                writer.raise(model[timer].event);
            });
        }
    }

    fn transition(&mut self, transition: &Transition) {
        let Transition { source, targets, triggers, guard, action, local, span, .. } = transition;
        let guard = match guard.condition().map(|it| self.script.expr(it)) {
            Some(None) => {
                let message = "this guard cannot be put into SCXML, so its transition is left out";
                return self.losses.add(*span, message);
            }
            guard => guard.flatten(),
        };
        if self.model[*source].kind == StateKind::Final {
            self.losses.add(*span, "other SCXML tools allow no transition out of a final state");
        }
        let (events, filter) = self.events.descriptors(triggers);
        let condition = match (filter, guard) {
            (Some(filter), Some(guard)) => format!("({filter}) && ({guard})"),
            (filter, guard) => filter.or(guard).unwrap_or_default(),
        };
        let head = [
            "transition",
            &attribute("event", &events),
            &attribute("cond", &condition),
            &attribute("target", &self.ids(targets)),
            &attribute("type", if *local { "internal" } else { "" }),
        ];
        self.element(&head.concat(), |writer| writer.action(Some(*action)));
    }
}
