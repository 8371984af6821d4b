//! What `check` reports of a model.

mod unused;

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::{
    Diagnostic, Guard, Mark, Model, Priority, Span, StateId, StateKind, Stimulus, TransitionId,
    closest,
};

use super::space::{FaultTrace, Node, StateSpace};
use super::structure::Reachable;

/// Names are compared in search of a typing slip only where there are few enough.
const MAX_COMPARED_NAMES: usize = 1000;

/// An error in a model, or a warning about it.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Its notes already show the trace.
    pub diagnostic: Diagnostic,
    /// The shortest way to see it, where there is one.
    pub trace: Option<Vec<Stimulus>>,
}

impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, trace: None }
    }
}

impl Finding {
    fn traced(model: &Model, diagnostic: Diagnostic, what: &str, trace: Vec<Stimulus>) -> Self {
        let steps = if trace.is_empty() {
            "none, it is the start".to_owned()
        } else {
            model.show_steps(&trace)
        };
        Self {
            diagnostic: diagnostic.note(format!("shortest trace{what}: {steps}")),
            trace: Some(trace),
        }
    }
}

impl FaultTrace {
    pub fn finding(&self, model: &Model) -> Finding {
        Finding::traced(model, self.fault.diagnostic(model), "", self.trace.clone())
    }
}

/// The errors, and then the warnings, each in the order of the file.
pub fn findings(space: &StateSpace<'_>) -> Vec<Finding> {
    let (model, survey) = (space.model(), Survey::of(space));
    let mut findings: Vec<_> = space.faults().iter().map(|fault| fault.finding(model)).collect();
    findings.extend(
        model
            .state_ids()
            .filter_map(|state| survey.unreached(state).or_else(|| survey.dead_end(state))),
    );
    findings.extend(model.transition_ids().filter_map(|transition| survey.never_taken(transition)));
    findings.extend(unused::unused(model).into_iter().map(Finding::from));
    findings.extend(endless_loops(space));
    findings.sort_by_key(|Finding { diagnostic, .. }| (diagnostic.severity, diagnostic.span));
    findings
}

/// One for each transition at which a chain was cut off.
fn endless_loops(space: &StateSpace<'_>) -> Vec<Finding> {
    let cut_off = |marks: &[Mark]| {
        marks.iter().find_map(|mark| match *mark {
            Mark::CutOff(transition) => Some(transition),
            _ => None,
        })
    };
    let mut traces: FxHashMap<_, _> = cut_off(space.start_marks())
        .map(|transition| (transition, Vec::new()))
        .into_iter()
        .collect();
    if space.labels().any(|label| cut_off(&label.marks).is_some()) {
        for (node, edge) in space
            .nodes()
            .flat_map(|node| space.edges(node).into_iter().flatten().map(move |edge| (node, edge)))
        {
            let label = space.label(edge.label);
            if let Some(transition) = cut_off(&label.marks) {
                traces.entry(transition).or_insert_with(|| {
                    [space.stimuli_to(node), vec![label.stimulus.clone()]].concat()
                });
            }
        }
    }
    let finding = |(transition, trace): (TransitionId, _)| {
        let error = Diagnostic::error(
            space.model()[transition].span,
            "an endless loop of transitions that need no input",
        )
        .note("other commands cut it off, and go on from where it then is");
        Finding::traced(space.model(), error, "", trace)
    };
    traces.into_iter().map(finding).collect()
}

struct Survey<'s> {
    space: &'s StateSpace<'s>,
    model: &'s Model,
    by_arrows: Reachable<'s>,
    /// For each state, the nearest node in it, and the nearest from which no transition fires.
    nearest: Vec<Option<Node>>,
    stuck: Vec<Option<Node>>,
    /// The transitions that fired, or that took part in an error.
    enabled: FxHashSet<TransitionId>,
    /// The states that a step passes through, or that only a faulty one is known to lead to.
    passed: FxHashSet<StateId>,
}

impl<'s> Survey<'s> {
    fn of(space: &'s StateSpace<'s>) -> Self {
        let model = space.model();
        let fired = |mark: &Mark| match *mark {
            Mark::Fired(transition) => Some(transition),
            _ => None,
        };
        let in_faults = space
            .faults()
            .iter()
            .flat_map(|each| each.marks.iter().filter_map(fired).chain(each.fault.transitions()));
        let in_faults: Vec<_> = in_faults.collect();
        let marks = || space.labels().flat_map(|label| &label.marks).chain(space.start_marks());
        let entered = marks().filter_map(|mark| match *mark {
            Mark::Entered(state) => Some(state),
            _ => None,
        });
        let behind_faults =
            in_faults.iter().flat_map(|&transition| model[transition].targets.iter().copied());
        let passed = entered.chain(behind_faults).collect();
        let enabled = marks().filter_map(fired).chain(in_faults).collect();

        let moves: Vec<_> = space
            .labels()
            .map(|label| label.marks.iter().any(|mark| fired(mark).is_some()))
            .collect();
        let (mut nearest, mut stuck) =
            (vec![None; model.states.len()], vec![None; model.states.len()]);
        let keep_nearer = |known: &mut Option<Node>, node| {
            *known = known.filter(|&known| space.depth(known) <= space.depth(node)).or(Some(node));
        };
        let mut config = Vec::new();
        let mut unseen = model.states.iter().filter(|state| !state.is_history()).count();
        // No state's nearest node is deeper than this.
        let mut deepest = 0;
        for node in space.nodes() {
            let is_stuck = space
                .edges(node)
                .is_some_and(|edges| !edges.iter().any(|edge| moves[edge.label.index()]));
            if unseen == 0 && !is_stuck && space.depth(node) >= deepest {
                continue;
            }
            space.load(node, &mut config);
            let states = model.active_states(&config);
            let has_ended = states.iter().any(|&state| model[state].kind == StateKind::Final);
            let resting = states
                .iter()
                .copied()
                .find(|&state| model[state].is_atomic())
                .filter(|_| is_stuck && !has_ended);
            for state in states {
                if nearest[state.index()].is_none() {
                    unseen -= 1;
                    deepest = deepest.max(space.depth(node));
                }
                keep_nearer(&mut nearest[state.index()], node);
                if resting == Some(state)
                    && !space.is_incomplete(node)
                    && !space.is_at_handle_limit(node)
                {
                    keep_nearer(&mut stuck[state.index()], node);
                }
            }
        }
        Self { space, model, by_arrows: Reachable::of(model), nearest, stuck, enabled, passed }
    }

    /// Says `never` only where the exploration proves it.
    fn absence(&self, span: Span, never: String, unseen: String) -> Diagnostic {
        if let Some(limit) = self.space.handle_limit().filter(|_| self.space.is_exhaustive()) {
            return Diagnostic::warning(span, unseen)
                .note(format!("a test makes {limit}, and that may be the cause"))
                .help("a greater number in the `handle` declaration goes further");
        }
        match (self.space.is_exhaustive(), self.space.faults()) {
            (true, []) => Diagnostic::warning(span, never),
            (true, _) => {
                Diagnostic::warning(span, never).note("that may change once the errors are mended")
            }
            (false, _) => Diagnostic::warning(span, unseen)
                .note("the exploration was not exhaustive, so this is unknown"),
        }
    }

    fn unreached(&self, state: StateId) -> Option<Finding> {
        if self.nearest[state.index()].is_some()
            || self.passed.contains(&state)
            || self.model[state].is_history()
        {
            return None;
        }
        let (name, span) = (&self.model[state].name, self.model[state].span);
        let never = format!("the state `{name}` is unreachable");
        let diagnostic = match self.by_arrows.contains(state) {
            true => self.absence(span, never, format!("the state `{name}` was not reached")),
            false => Diagnostic::warning(span, never)
                .note("no chain of transitions leads to it from the start"),
        };
        Some(self.with_similar_state(diagnostic, name).into())
    }

    fn dead_end(&self, state: StateId) -> Option<Finding> {
        let (node, name) = (self.stuck[state.index()]?, &self.model[state].name);
        let config = self.model.show_configuration(&self.space.config(node));
        let diagnostic = Diagnostic::warning(
            self.model[state].span,
            format!("the state `{name}` is a dead end"),
        )
        .note(format!("no transition is enabled in {config}"))
        .note(format!(
            "if that is meant, declare it with `final {}`",
            sneakpath_model::quoted(name)
        ));
        Some(Finding::traced(
            self.model,
            self.with_similar_state(diagnostic, name),
            "",
            self.space.stimuli_to(node),
        ))
    }

    /// States need no declaration, so a misspelt one shows as unreachable or as a dead end.
    fn with_similar_state(&self, diagnostic: Diagnostic, name: &str) -> Diagnostic {
        let numbered = name.ends_with(|last: char| last.is_ascii_digit());
        let names =
            self.model.states.iter().map(|state| state.name.as_str()).take(MAX_COMPARED_NAMES);
        match closest(name, names.filter(|_| name.len() > 3 && !numbered)) {
            Some(similar) => diagnostic.help(format!("did you mean `{similar}`?")),
            None => diagnostic,
        }
    }

    fn never_taken(&self, transition: TransitionId) -> Option<Finding> {
        let written = &self.model[transition];
        let node = self.nearest[written.source.index()];
        if self.enabled.contains(&transition)
            || node.is_none() && !self.passed.contains(&written.source)
        {
            return None;
        }
        let state = &self.model[written.source].name;
        let (span, what) = match &written.guard {
            Guard::When(condition) => {
                (condition.span, format!("the guard `{}`", self.model.show_expr(condition)))
            }
            Guard::Else => (written.span, "the guard `else`".to_owned()),
            Guard::Always => (written.span, "the transition".to_owned()),
        };
        let is_first =
            self.model.transitions_from(written.source, written.triggers[0])[0] == transition;
        let may_lose =
            !self.model.is_flat() || self.model.priority == Priority::FirstWins && !is_first;
        let (never, unseen) = match (&written.guard, may_lose) {
            (Guard::Always, _) => {
                (format!("{what} is never taken"), format!("{what} was not seen to be taken"))
            }
            (_, may_lose) => {
                let unless = if may_lose { " where this transition could be taken" } else { "" };
                (
                    format!("{what} never holds in `{state}`{unless}"),
                    format!("{what} was not seen to hold in `{state}`"),
                )
            }
        };
        let diagnostic = self.absence(span, never, unseen);
        Some(match node {
            Some(node) => Finding::traced(
                self.model,
                diagnostic,
                &format!(" to `{state}`"),
                self.space.stimuli_to(node),
            ),
            None => diagnostic.into(),
        })
    }
}
