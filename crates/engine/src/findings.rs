//! What `check` reports of a model.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use sneakpath_model::{
    Diagnostic, Expr, Guard, Mark, Model, Op, Priority, Span, StateId, Statement, StatementKind,
    Stimulus, TransitionId, diagnostic::closest,
};

use crate::space::{FaultTrace, Node, StateSpace};
use crate::structure::Reachable;

/// Names are compared in search of a typing slip only where there are few enough.
const MAX_COMPARED_NAMES: usize = 1000;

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
    findings.extend(unused(model).into_iter().map(Finding::from));
    findings.sort_by_key(|Finding { diagnostic, .. }| (diagnostic.severity, diagnostic.span));
    findings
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
    /// The states that only a faulty step is known to lead to.
    behind_faults: FxHashSet<StateId>,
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
        let behind_faults = in_faults.iter().map(|&transition| model[transition].target).collect();
        let enabled = space
            .labels()
            .flat_map(|label| label.marks.iter().filter_map(fired))
            .chain(in_faults)
            .collect();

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
        for node in space.nodes() {
            let is_stuck = space
                .edges(node)
                .is_some_and(|edges| !edges.iter().any(|edge| moves[edge.label.index()]));
            space.load(node, &mut config);
            for state in model.active_states(&config) {
                keep_nearer(&mut nearest[state.index()], node);
                if is_stuck && !space.is_incomplete(node) {
                    keep_nearer(&mut stuck[state.index()], node);
                }
            }
        }
        Self {
            space,
            model,
            by_arrows: Reachable::of(model),
            nearest,
            stuck,
            enabled,
            behind_faults,
        }
    }

    /// Says `never` only where the exploration proves it.
    fn absence(&self, span: Span, never: String, unseen: String) -> Diagnostic {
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
        if self.nearest[state.index()].is_some() || self.behind_faults.contains(&state) {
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
        .note(format!("no transition is enabled in {config}"));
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
        let node =
            self.nearest[written.source.index()].filter(|_| !self.enabled.contains(&transition))?;
        let state = &self.model[written.source].name;
        let (span, what) = match &written.guard {
            Guard::When(condition) => {
                (condition.span, format!("the guard `{}`", self.model.show_expr(condition)))
            }
            Guard::Else => (written.span, "the guard `else`".to_owned()),
            Guard::Always => (written.span, "the transition".to_owned()),
        };
        let rivals = self.model.transitions_from(written.source, written.input);
        let never = match self.model.priority == Priority::FirstWins && rivals[0] != transition {
            true => format!("{what} never holds in `{state}` unless an earlier transition wins"),
            false => format!("{what} never holds in `{state}`"),
        };
        let diagnostic =
            self.absence(span, never, format!("{what} was not seen to hold in `{state}`"));
        Some(Finding::traced(
            self.model,
            diagnostic,
            &format!(" to `{state}`"),
            self.space.stimuli_to(node),
        ))
    }
}

fn unused(model: &Model) -> Vec<Diagnostic> {
    let statements = || model.actions.iter().flat_map(|action| &action.statements);
    let guards = model.transitions.iter().filter_map(|transition| transition.guard.condition());
    let exprs = guards.chain(statements().flat_map(Statement::exprs));
    let named: FxHashSet<_> = exprs.flat_map(Expr::walk).map(|expr| expr.op).collect();
    let taken: FixedBitSet =
        model.transitions.iter().map(|transition| transition.input.index()).collect();
    let emitted = statements().filter_map(|statement| match statement.kind {
        StatementKind::Emit { output, .. } => Some(output.index()),
        StatementKind::Assign { .. } => None,
    });
    let emitted: FixedBitSet = emitted.collect();

    let mut warnings = Vec::new();
    let mut warn = |span, kind: &str, name: &str, why: &str| {
        warnings.push(Diagnostic::warning(span, format!("unused {kind} `{name}`: {why}")));
    };
    for constant in model.constants.iter().filter(|constant| !constant.used) {
        warn(constant.span, "constant", &constant.name, "nothing names it");
    }
    for variable in model.variable_ids().filter(|&id| !named.contains(&Op::Variable(id))) {
        warn(model[variable].span, "variable", &model[variable].name, "it is never read");
    }
    for input in model.input_ids() {
        if !taken.contains(input.index()) {
            warn(model[input].span, "input", &model[input].name, "no transition takes it");
            continue;
        }
        for (position, parameter) in model[input].parameters.iter().enumerate() {
            if !named.contains(&Op::Parameter(input, position)) {
                warn(parameter.span, "parameter", &parameter.name, "it is never read");
            }
        }
    }
    for output in model.output_ids().filter(|id| !emitted.contains(id.index())) {
        warn(model[output].span, "output", &model[output].name, "it is never emitted");
    }
    warnings
}
