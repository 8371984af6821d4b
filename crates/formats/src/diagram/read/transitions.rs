//! Decides what sets off each arrow out of a state.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::draft::{Event, Expr, ExprKind, Guard, Name, Transition, Trigger};
use sneakpath_model::{BinaryOp, Diagnostic, Span};

use super::MAX_TRANSITIONS;
use super::drawing::NodeId;
use super::guard::Formula;
use super::label::{Label, Timer};
use super::routes::{Route, Router};

/// An arrow, or a line in a state that reacts without leaving it.
#[derive(Clone, Copy)]
pub(super) struct Departure<'d> {
    pub label: &'d Label,
    pub to: Option<NodeId>,
    pub awaits: &'d [NodeId],
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cause<'d> {
    Event(&'d str),
    Timer(Timer),
    /// There is a guard and no event.
    Change,
    Unlabelled,
}

pub(super) struct Transitions<'d> {
    pub router: Router<'d>,
    pub all: Vec<Transition>,
    /// The transitions, and the guards and actions in them.
    pub size: usize,
}

impl<'d> Transitions<'d> {
    fn name(&self, node: NodeId) -> &'d Name {
        &self.router.drawing.nodes[node].name
    }

    /// A state that `finishes` has an end inside it.
    pub fn leave_state(
        &mut self,
        source: NodeId,
        departures: &[Departure<'d>],
        finishes: bool,
    ) -> Result<(), Diagnostic> {
        let mut by_cause: IndexMap<_, Vec<_>> = IndexMap::new();
        let mut seen = FxHashSet::default();
        for departure @ Departure { label, to, .. } in departures {
            for cause in causes(departure) {
                if seen.insert((cause, &label.guard, &label.actions, to)) {
                    by_cause.entry(cause).or_default().push(*departure);
                }
            }
        }
        for (cause, mut rivals) in by_cause {
            let guard =
                |it: &Departure<'d>| if it.label.is_otherwise() { "" } else { &*it.label.guard };
            let mut uses: FxHashMap<_, usize> = FxHashMap::default();
            rivals.iter().for_each(|departure| *uses.entry(guard(departure)).or_default() += 1);
            rivals.sort_by_key(|departure| guard(departure).is_empty());
            let mut routes = Vec::new();
            for departure in &rivals {
                let ways = self.follow(departure)?;
                let needs_input = match cause {
                    Cause::Unlabelled => !finishes,
                    Cause::Change => departure.to.is_none(),
                    _ => false,
                };
                if needs_input || uses[guard(departure)] > 1 {
                    let input = self.own_input(source, cause, departure);
                    self.add_on_input(source, &input, ways);
                } else {
                    routes.extend(ways);
                }
            }
            self.add_caused(source, cause, routes, finishes);
        }
        Ok(())
    }

    pub fn leave_choice(&mut self, choice: NodeId) -> Result<(), Diagnostic> {
        let mut routes = Vec::new();
        for branch in self.router.branches(choice).iter() {
            routes.extend(self.follow_leg(branch.clone())?);
        }
        self.add_caused(choice, Cause::Change, routes, false);
        Ok(())
    }

    fn follow(&mut self, departure: &Departure) -> Result<Vec<Route>, Diagnostic> {
        let mut leg = self.router.leg(departure.label, departure.to, departure.span);
        let active = |&state: &NodeId| Formula::active(self.name(state).clone(), departure.span);
        leg.guards.extend(departure.awaits.iter().map(active));
        self.follow_leg(leg)
    }

    fn follow_leg(&mut self, leg: Route) -> Result<Vec<Route>, Diagnostic> {
        let span = leg.span;
        let routes = self.router.follow(leg);
        let size =
            |route: &Route| route.targets.len().max(1) + route.guards.len() + route.action.len();
        self.size += routes.iter().map(size).sum::<usize>();
        if self.size > MAX_TRANSITIONS {
            let message =
                format!("the diagram has more than {MAX_TRANSITIONS} arrows, guards and actions");
            return Err(Diagnostic::error(span, message));
        }
        Ok(routes)
    }

    fn own_input(&mut self, source: NodeId, cause: Cause, departure: &Departure) -> String {
        let (origin, message) = match cause {
            Cause::Event(event) => (
                event,
                "this event leads several ways from one state, so this way is an input of its own, `{}`",
            ),
            _ => (
                &*self.name(source).text,
                "no event tells this arrow apart, so it is an input of its own, `{}`",
            ),
        };
        let wish = format!("{origin}_to_{}", self.name(departure.to.unwrap_or(source)).text);
        self.invent(&wish, message, departure.span)
    }

    fn invent(&mut self, wish: &str, message: &'static str, span: Span) -> String {
        let behaviour = &mut self.router.behaviour;
        let input = behaviour.alphabet.names.fresh(wish);
        behaviour.assumptions.add(span, message, &input);
        input
    }

    fn add_caused(&mut self, source: NodeId, cause: Cause, routes: Vec<Route>, finishes: bool) {
        let Some(span) = routes.first().map(|route| route.span) else { return };
        let name = self.name(source);
        let (trigger, wish) = match cause {
            Cause::Event(event) => return self.add_on_input(source, event, routes),
            Cause::Timer(Timer { ms, repeats }) => {
                let delay = Box::new(Expr { kind: ExprKind::Int(ms), span });
                let trigger = if repeats { Trigger::Every(delay) } else { Trigger::After(delay) };
                (trigger, format!("{}_after_{ms}ms", name.text))
            }
            _ => {
                let done = finishes.then(|| Trigger::On(vec![Event::Done(name.clone())]));
                (done.unwrap_or(Trigger::Eventless), format!("leave_{}", name.text))
            }
        };
        if routes.iter().flat_map(|route| &route.guards).all(|guard| guard.conditions.is_empty()) {
            return routes.into_iter().for_each(|route| self.add(source, trigger.clone(), route));
        }
        let message =
            "only a step can set this arrow's condition, so the input `{}` takes the arrow";
        let input = self.invent(&wish, message, span);
        self.add_on_input(source, &input, routes);
    }

    fn add_on_input(&mut self, source: NodeId, input: &str, routes: Vec<Route>) {
        let unguarded = routes.iter().position(|route| route.guards.is_empty());
        let ends_in_else = routes.len() > 1 && unguarded == Some(routes.len() - 1);
        for route in routes {
            let conditions: Vec<_> =
                route.guards.iter().flat_map(|it| it.conditions.clone()).collect();
            let trigger =
                self.router.behaviour.alphabet.on(Name::new(input, route.span), &conditions);
            self.add(source, trigger, route);
        }
        // Its place alone says so, but a drawing of the model would not.
        if let Some(last) = self.all.last_mut().filter(|_| ends_in_else) {
            last.guard = Guard::Else(last.span);
        }
    }

    fn add(&mut self, source: NodeId, trigger: Trigger, route: Route) {
        let Route { guards, action, targets, span } = route;
        let name = |node| Name::new(&self.name(node).text, span);
        self.all.push(Transition {
            source: name(source),
            targets: targets.into_iter().map(name).collect(),
            trigger,
            guard: Formula::into_guard(Formula::join(BinaryOp::And, guards)),
            action,
            local: false,
            tags: Vec::new(),
            span,
        });
    }
}

fn causes<'d>(&Departure { label, awaits, .. }: &Departure<'d>) -> Vec<Cause<'d>> {
    match label.timer() {
        Some(timer) => vec![Cause::Timer(timer)],
        None if !label.trigger.is_empty() => label.events().into_iter().map(Cause::Event).collect(),
        None if label.guard.is_empty() && awaits.is_empty() => vec![Cause::Unlabelled],
        None => vec![Cause::Change],
    }
}
