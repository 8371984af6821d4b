//! All the ways out of a state node: `on`, `always`, `after`, `onDone` and `invoke`.

use sneakpath_model::Diagnostic;
use sneakpath_model::draft::{Event, Expr, ExprKind, Name, Transition, Trigger};

use super::behaviour::type_name;
use super::tree::{ROOT, members, text};
use super::{Builder, items};
use crate::diagram::read::MAX_TRANSITIONS;
use crate::diagram::read::guard::Formula;
use crate::syntax::json::{Json, JsonKind};

const TRANSITION_KEYS: &str =
    "target actions guard cond in reenter internal event delay id description meta";
const INVOKE_KEYS: &str =
    "src id systemId input data autoForward onDone onError onSnapshot description meta";

/// A transition that has yet to get its trigger and its guard.
#[derive(Clone)]
struct Candidate {
    transition: Transition,
    guard: Option<Formula>,
}

/// The entries of `on`, each with its event. Version 4 also has them as a list.
pub(super) fn handlers(node: &Json) -> Result<Vec<(Name, &Json)>, Diagnostic> {
    let Some(Json { kind: JsonKind::Array(list), .. }) = node.get("on") else {
        return Ok(members(node.get("on"))?.iter().map(|(key, it)| (key.clone(), it)).collect());
    };
    let event = |item: &Json| Some(Name::new(text(item.get("event")?)?, item.span));
    let named =
        |item| Ok((event(item).ok_or_else(|| item.expected("an object with an `event`"))?, item));
    list.iter().map(named).collect()
}

/// What the events that `*` or `mouse.*` stands for begin with.
pub(super) fn wildcard(event: &str) -> Option<&str> {
    event.strip_suffix('*').filter(|prefix| prefix.is_empty() || prefix.ends_with('.'))
}

impl Builder<'_> {
    pub(super) fn add_transitions(&mut self, node: usize) -> Result<(), Diagnostic> {
        let json = self.tree.nodes[node].json;
        let mut handlers = handlers(json)?;
        handlers
            .sort_by_key(|(event, _)| wildcard(&event.text).map(|it| std::cmp::Reverse(it.len())));
        for (event, handler) in handlers {
            self.add_handler(node, event, handler)?;
        }
        if let Some(always) = json.get("always") {
            self.add_automatic(node, always, Trigger::Eventless, "always")?;
        }
        if let Some(done) = json.get("onDone").filter(|_| node == ROOT) {
            let message = "the machine has ended by then, so its own `onDone` is left out";
            self.assumptions.add(done.span, message, "");
        } else if let Some(done) = json.get("onDone") {
            let trigger = Trigger::On(vec![Event::Done(self.name(node, done.span))]);
            self.add_automatic(node, done, trigger, "done")?;
        }
        if let Some(Json { kind: JsonKind::Array(list), .. }) = json.get("after") {
            for item in list {
                let delay =
                    item.get("delay").ok_or_else(|| item.expected("an object with a `delay`"))?;
                self.add_delayed(
                    node,
                    Name::new(&self.text[delay.span.range()], delay.span),
                    item,
                )?;
            }
        } else {
            for (delay, handler) in members(json.get("after"))? {
                self.add_delayed(node, delay.clone(), handler)?;
            }
        }
        items(json.get("invoke")).iter().try_for_each(|invoke| self.add_invoke(node, invoke))
    }

    fn add_handler(&mut self, node: usize, event: Name, handler: &Json) -> Result<(), Diagnostic> {
        if event.text.is_empty() {
            return self.add_automatic(node, handler, Trigger::Eventless, "always");
        }
        let done = event.text.trim_start_matches("xstate.").strip_prefix("done.state.");
        if let Some(state) = done.and_then(|id| self.tree.below(ROOT, &format!("#{id}"))) {
            let trigger = Trigger::On(vec![Event::Done(self.name(state, event.span))]);
            return self.add_automatic(node, handler, trigger, "done");
        }
        let candidates = self.candidates(node, handler)?;
        let Some(prefix) = wildcard(&event.text) else {
            return self.add_on_input(event, candidates);
        };
        let events = self.events.range(prefix.to_owned()..).take_while(|it| it.starts_with(prefix));
        let bare = prefix.strip_suffix('.').and_then(|bare| self.events.get(bare));
        let events: Vec<_> =
            bare.into_iter().chain(events).map(|it| Name::new(it, event.span)).collect();
        events.into_iter().try_for_each(|event| self.add_on_input(event, candidates.clone()))
    }

    fn add_delayed(&mut self, node: usize, delay: Name, handler: &Json) -> Result<(), Diagnostic> {
        if let Some(ms) = self.delay(&delay.text) {
            let trigger =
                Trigger::After(Box::new(Expr { kind: ExprKind::Int(ms), span: delay.span }));
            return self.add_automatic(node, handler, trigger, &format!("after_{ms}ms"));
        }
        let input = self.alphabet.names.fresh(&format!("after_{}", delay.text));
        let message = "the file does not say how long this delay is, so the input `{}` ends it";
        self.assumptions.add(delay.span, message, &input);
        let candidates = self.candidates(node, handler)?;
        self.add_on_input(Name::new(input, delay.span), candidates)
    }

    /// The test plays the invoked actor.
    fn add_invoke(&mut self, node: usize, invoke: &Json) -> Result<(), Diagnostic> {
        self.unknown.check_object(invoke, "an `invoke`", INVOKE_KEYS);
        let names = ["id", "src"].into_iter().filter_map(|key| type_name(invoke.get(key)?));
        let actor =
            names.into_iter().find(|name| !name.contains(':')).unwrap_or(self.tree.nodes[node].key);
        for (key, outcome) in [("onDone", "done"), ("onError", "error"), ("onSnapshot", "snapshot")]
        {
            if let Some(handler) = invoke.get(key) {
                let input = self.alphabet.names.fresh(&format!("{actor}_{outcome}"));
                let candidates = self.candidates(node, handler)?;
                self.add_on_input(Name::new(input, handler.span), candidates)?;
            }
        }
        Ok(())
    }

    /// Transitions that need no input, unless one has a condition for the test to set.
    fn add_automatic(
        &mut self,
        node: usize,
        handler: &Json,
        trigger: Trigger,
        kind: &str,
    ) -> Result<(), Diagnostic> {
        let candidates = self.candidates(node, handler)?;
        if candidates.iter().all(|it| Formula::conditions_of(it.guard.as_ref()).is_empty()) {
            return candidates
                .into_iter()
                .try_for_each(|candidate| self.add(candidate, trigger.clone()));
        }
        let input = self.alphabet.names.fresh(&format!("{}_{kind}", self.tree.nodes[node].key));
        let message =
            "only a step can set these conditions, so the machine waits for the input `{}`";
        self.assumptions.add(candidates[0].transition.span, message, &input);
        self.add_on_input(Name::new(input, handler.span), candidates)
    }

    fn add_on_input(&mut self, input: Name, candidates: Vec<Candidate>) -> Result<(), Diagnostic> {
        candidates.into_iter().try_for_each(|candidate| {
            let trigger =
                self.alphabet.on(input.clone(), Formula::conditions_of(candidate.guard.as_ref()));
            self.add(candidate, trigger)
        })
    }

    fn add(
        &mut self,
        Candidate { transition, guard }: Candidate,
        trigger: Trigger,
    ) -> Result<(), Diagnostic> {
        self.size += 1 + transition.action.len() + Formula::conditions_of(guard.as_ref()).len();
        if self.size > MAX_TRANSITIONS {
            let message = format!(
                "the machine has more than {MAX_TRANSITIONS} transitions, guards and actions"
            );
            return Err(Diagnostic::error(transition.span, message));
        }
        self.draft.transitions.push(Transition {
            trigger,
            guard: Formula::into_guard(guard),
            ..transition
        });
        Ok(())
    }

    fn candidates(&mut self, node: usize, handler: &Json) -> Result<Vec<Candidate>, Diagnostic> {
        handler.items().iter().map(|item| self.candidate(node, item)).collect()
    }

    fn candidate(&mut self, node: usize, json: &Json) -> Result<Candidate, Diagnostic> {
        self.unknown.check_object(json, "a transition", TRANSITION_KEYS);
        let written = match json.kind {
            JsonKind::Text(_) => json.items(),
            JsonKind::Object(_) | JsonKind::Null => items(json.get("target")),
            _ => return Err(json.expected("a target or a transition")),
        };
        let written: Vec<_> = written.iter().filter(|target| text(target) != Some("")).collect();
        let span = written.first().map_or(json.span, |target| target.span);
        let mut targets: Vec<_> =
            written.iter().map(|it| self.tree.target(node, it)).collect::<Result<_, _>>()?;
        let is_inside = |&target: &usize| self.tree.lineage(target).any(|outer| outer == node);
        let local = targets.iter().all(is_inside) && !self.reenters(json, &written);
        if local && targets == [node] {
            targets = self.start_of(node)?;
        }
        let guard = self.guard(node, json)?;
        let transition = Transition {
            source: self.name(node, span),
            targets: targets.into_iter().map(|target| self.name(target, span)).collect(),
            trigger: Trigger::Eventless,
            guard: Default::default(),
            action: self.actions(json.get("actions"))?,
            local,
            tags: Vec::new(),
            span,
        };
        Ok(Candidate { transition, guard })
    }

    /// Whether a transition that stays within its source leaves that and enters it again.
    fn reenters(&self, json: &Json, targets: &[&Json]) -> bool {
        let flag = |key| json.get(key).map(|it| matches!(it.kind, JsonKind::Bool(true)));
        let is_relative = targets.iter().any(|it| text(it).is_some_and(|it| it.starts_with('.')));
        let written = flag("reenter").or_else(|| flag("internal").map(|internal| !internal));
        written.unwrap_or(self.is_version_4 && !is_relative)
    }
}
