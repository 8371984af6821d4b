//! Lowers a statechart. The methods choose transitions, and the run-time part takes them.

use std::cmp::Reverse;

use indexmap::IndexSet;
use sneakpath_model::{
    ActionId, BinaryOp, InputId, SignalKind, State, StateId, StateKind, StatementKind, Transition,
    TransitionId, Type,
};

use super::class::{Access, Code, Enumeration, Line, Operation, Ty};
use super::lower::{Lowering, candidates};
use super::names::Scope;
use super::statements::Ending;

fn kind_of(state: &State) -> &'static str {
    match state.kind {
        StateKind::Plain if state.children.is_empty() => "atomic",
        StateKind::Plain => "compound",
        StateKind::Parallel => "parallel",
        StateKind::Final => "final",
        StateKind::ShallowHistory => "history",
        StateKind::DeepHistory => "deep history",
    }
}

impl Lowering<'_> {
    pub fn implement_chart(&mut self) {
        let model = self.model;
        let mut scope = Scope::default();
        let top = self.names.member("top", &mut scope);
        self.declare_states(scope, vec![(top.clone(), top)]);
        let events = self.declare_events();
        let has_parallel = model.states.iter().any(|state| state.kind == StateKind::Parallel);
        let has_countdowns = model.variables.iter().any(|it| it.ty.holds(Type::is_timer));
        let features = [
            ("chart", true),
            ("parallel", has_parallel),
            ("sequential", !has_parallel),
            ("history", model.states.iter().any(State::is_history)),
            ("done", model.states.iter().any(|state| state.done.is_some())),
            ("events", !events.is_empty()),
            ("timers", !model.timers.is_empty()),
            ("countdowns", has_countdowns),
            ("waits", model.wait.is_some()),
        ];
        self.class.features.extend(features.iter().filter(|(_, is)| *is).map(|(name, _)| name));
        model.input_ids().for_each(|input| self.chart_input(input));
        if let (Some(wait), Some(name)) = (model.wait, self.names.wait.clone()) {
            let mut body = vec![Line::Do(self.call("pass_time", [Code::Name("ms".to_owned())]))];
            let returns = self.result_type(wait);
            body.extend(returns.is_some().then(|| Line::Return(Some(self.emitted()))));
            self.add(name, Access::Public, vec![("ms".to_owned(), Ty::Int)], returns, body);
        }
        if let Some(name) = self.names.state.clone() {
            let body = vec![Line::Return(Some(self.call("active_labels", [])))];
            self.add(name, Access::Getter, Vec::new(), Some(Ty::texts()), body);
        }
        if has_countdowns {
            self.declare_count_down();
        }
        self.chart_constructor();
        self.state_hooks();
        self.event_hooks(&events);
    }

    /// Those of timers come first, in the order in which they are served.
    fn declare_events(&mut self) -> IndexSet<InputId> {
        let model = self.model;
        let raised = model.statements().filter_map(|statement| match statement.kind {
            StatementKind::Raise(event) => Some(event),
            _ => None,
        });
        let done = model.states.iter().filter_map(|state| state.done);
        let timed = model.timers.iter().map(|timer| timer.event);
        let events: IndexSet<_> = timed.chain(raised).chain(done).collect();
        let (mut scope, mut members) = (Scope::default(), Vec::new());
        for &event in &events {
            let owner = match model.signal(event) {
                Some(SignalKind::Timeout(timer)) => {
                    model.states.iter().find(|state| state.timers.contains(&timer))
                }
                _ => None,
            };
            let name = format!("{} {}", owner.map_or("", |state| &state.name), model[event].name);
            let member = self.names.member(&name, &mut scope);
            self.events.insert(event, Code::Member("Event".to_owned(), member.clone()));
            members.push((member.clone(), member));
        }
        if !events.is_empty() {
            self.class.enumerations.push(Enumeration { name: "Event".to_owned(), members });
        }
        events
    }

    fn chart_input(&mut self, input: InputId) {
        let signature = &self.model[input];
        let mut result = self.result_type(input).map(|_| self.emitted());
        if let Some(ty) = &signature.returns {
            let field = self.names.field(&format!("{} result", signature.name));
            self.class.fields.push((field.clone(), self.ty(ty), self.any_value(ty)));
            self.results.insert(input, result.insert(Code::Field(field)).clone());
        }
        let mut body = match self.events.get(&input) {
            Some(event) => vec![Line::Do(self.call("on_event", [event.clone()]))],
            None => self.choices(input),
        };
        body.push(Line::when(self.call("take_step", []), vec![Line::Return(result)]));
        let parameters = self.begin_method(Some(input));
        self.add_input(input, parameters, body);
    }

    /// Inner states come first, so that an outer one gets only what they leave.
    fn choices(&mut self, event: InputId) -> Vec<Line> {
        let model = self.model;
        let mut states: Vec<_> = model.state_ids().collect();
        states.sort_by_cached_key(|&state| Reverse(model.lineage(state).count()));
        let mut lines = Vec::new();
        for (source, id) in states.into_iter().flat_map(|state| candidates(model, state, event)) {
            let transition = &model[id];
            let action = self.transition_action(id, event);
            self.begin_method(Some(event));
            let is_open = self.call("can_choose", [self.state(Some(source))]);
            let (domain, targets) = (self.domain(transition), self.targets(&transition.targets));
            let choice =
                self.call("choose_move", [self.state(Some(source)), domain, targets, action]);
            lines.push(Line::Comment(model.show_transition(id)));
            lines.push(Line::when(is_open.and(self.guard(id)), vec![Line::Do(choice)]));
        }
        lines
    }

    fn transition_action(&mut self, id: TransitionId, event: InputId) -> Code {
        let (model, transition) = (self.model, &self.model[id]);
        let name = format!("{} on {}", model[transition.source].name, model[event].name);
        match self.action(transition.action, &name) {
            Some(call) => Code::Apply(Operation::Later, vec![call]),
            None => Code::Nothing,
        }
    }

    /// The state that a transition stays within. A history may yet widen it as the chart runs.
    fn domain(&self, Transition { source, targets, local, .. }: &Transition) -> Code {
        let model = self.model;
        if targets.is_empty() {
            return self.state(Some(*source));
        }
        let holds_all = |&outer: &StateId| {
            let is_held =
                |&it: &StateId| model[it].is_history() || model.is_inside(it, Some(outer));
            model[outer].is_compound() && targets.iter().all(is_held)
        };
        self.state(model.lineage(*source).skip(usize::from(!local)).find(holds_all))
    }

    /// A call of a new method, unless the action is empty.
    fn action(&mut self, action: ActionId, name: &str) -> Option<Code> {
        let input = self.model.input_of(action);
        let parameters = self.begin_method(input);
        let mut body = self.block(&self.model[action].statements, Ending::Action(input));
        if matches!(body.last(), Some(Line::Return(None))) {
            body.pop();
        }
        if body.is_empty() {
            return None;
        }
        let name = self.names.private_method(name);
        let arguments = self.parameters.iter().cloned().map(Code::Name).collect();
        self.add(name.clone(), Access::Private, parameters, None, body);
        Some(Code::Apply(Operation::Method(name), arguments))
    }

    fn state(&self, state: Option<StateId>) -> Code {
        let top = || Code::Member("State".to_owned(), "TOP".to_owned());
        state.map_or_else(top, |state| self.states[state.index()].clone())
    }

    fn targets(&self, targets: &[StateId]) -> Code {
        Code::list(targets.iter().map(|&target| self.state(Some(target))))
    }

    fn chart_constructor(&mut self) {
        let model = self.model;
        let declarations = model.state_ids().map(|id| {
            let state = &model[id];
            let [kind, label] =
                [kind_of(state), state.shown_name()].map(|it| Code::Text(it.into()));
            let (own, parent) = (self.state(Some(id)), self.state(state.parent));
            let initial = self.targets(&state.initial.targets);
            Line::Do(self.call("add_state", [own, parent, kind, label, initial]))
        });
        let (body, name) = (declarations.collect(), self.names.private_method("add states"));
        self.add(name.clone(), Access::Private, Vec::new(), None, body);
        let mut calls =
            vec![self.call("clear_chart", []), Code::Apply(Operation::Method(name), vec![])];
        calls.extend(model.initial.action.and_then(|action| self.action(action, "at start")));
        calls.push(self.call("start_chart", [self.targets(&model.initial.targets)]));
        self.class.constructor = calls.into_iter().map(Line::Do).collect();
    }

    fn state_hooks(&mut self) {
        let model = self.model;
        self.state_hook("on_entry", |own, state| {
            let entry = state.entry.and_then(|it| own.action(it, &format!("enter {}", state.name)));
            let arms = state.timers.iter().filter_map(|&timer| model[timer].arm);
            entry.map(Line::Do).into_iter().chain(arms.flat_map(|arm| own.arming(arm))).collect()
        });
        self.state_hook("on_exit", |own, state| {
            let exit = state.exit.and_then(|it| own.action(it, &format!("exit {}", state.name)));
            let events = state.timers.iter().map(|&timer| own.events[&model[timer].event].clone());
            let stops = events.map(|event| own.call("stop_timer", [event]));
            exit.into_iter().chain(stops).map(Line::Do).collect()
        });
        self.state_hook("on_default", |own, state| {
            let name = format!("start {}", state.name);
            Vec::from_iter(state.initial.action.and_then(|it| own.action(it, &name)).map(Line::Do))
        });
        if self.class.features.contains("done") {
            self.state_hook("on_done", |own, state| {
                let raise = |done| Line::Do(own.call("raise_event", [own.events[&done].clone()]));
                Vec::from_iter(state.done.map(raise))
            });
        }
    }

    fn arming(&mut self, arm: ActionId) -> Vec<Line> {
        self.block(&self.model[arm].statements, Ending::Action(None))
    }

    fn state_hook(&mut self, name: &str, lines: impl Fn(&mut Self, &State) -> Vec<Line>) {
        let states = self.model.states.iter().zip(self.states.clone());
        let cases = states.map(|(state, code)| (code, lines(self, state))).collect();
        self.hook(name, "State", cases);
    }

    fn event_hooks(&mut self, events: &IndexSet<InputId>) {
        let model = self.model;
        let mut cases = Vec::new();
        for &event in events {
            let periodic = model.timers.iter().find(|timer| timer.event == event && timer.periodic);
            let arm = periodic.and_then(|timer| timer.arm);
            let mut lines = arm.map_or_else(Vec::new, |arm| self.arming(arm));
            lines.extend(self.choices(event));
            cases.push((self.events[&event].clone(), lines));
        }
        if !events.is_empty() {
            self.hook("on_event", "Event", cases);
        }
        let body = model.eventless.map_or_else(Vec::new, |event| self.choices(event));
        let name = self.names.run_time("on_no_event");
        self.add(name, Access::Private, Vec::new(), None, body);
    }

    /// A method that the run-time part calls with a member of an enumeration.
    fn hook(&mut self, name: &str, enumeration: &str, cases: Vec<(Code, Vec<Line>)>) {
        let (parameter, ty) = (enumeration.to_lowercase(), Ty::Enum(enumeration.to_owned()));
        let is = |member| Code::Name(parameter.clone()).binary(BinaryOp::Equal, ty.clone(), member);
        let cases = cases.into_iter().filter(|(_, lines)| !lines.is_empty());
        let body = cases.map(|(member, lines)| Line::when(is(member), lines)).collect();
        let name = self.names.run_time(name);
        self.add(name, Access::Private, vec![(parameter, ty)], None, body);
    }
}
