//! From a draft to a model: resolves names, checks types and evaluates constants.

mod calls;
mod composites;
mod declarations;
mod expr;
mod locals;
mod named_types;
mod scenarios;
mod statements;
mod states;
mod transitions;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};

use self::named_types::NamedType;
use crate::code::expr::Expr;
use crate::diagnostic::Diagnostic;
use crate::draft::{Draft, Name};
use crate::machine::{Effects, Halt, LeftOut, MAX_OUTCOMES, Machine, Program};
use crate::model::id::{ExceptionId, FunctionId, InputId, LocalId, OutputId, StateId, TimerId};
use crate::model::{Initial, Model, Otherwise, Rejection};
use crate::source::{Source, Span};

/// More errors than this help nobody, and each costs a search for similar names.
const MAX_ERRORS: usize = 20;

/// An error has been recorded. What depends on the faulty part is passed over in silence.
struct Reported;

type Checked<T> = Result<T, Reported>;

/// What a name in an expression stands for. It is faulty if its declaration was.
type Binding = Option<Expr>;

struct Checker {
    model: Model,
    bindings: FxHashMap<String, (Binding, Span)>,
    /// Every constant and variable of the draft, to tell a use too early from a slip of the pen.
    declared: FxHashSet<String>,
    /// The locals in scope, innermost last.
    locals: Vec<LocalId>,
    /// The enumerations and the other declared types.
    types: FxHashMap<String, (NamedType, Span)>,
    /// How many of them are waiting for another to be resolved.
    types_in_progress: usize,
    /// Whether the statements of a transition or a state are being checked.
    in_action: bool,
    /// Each with the depth of the calls that it makes, itself included.
    functions: FxHashMap<String, (FunctionId, usize)>,
    outputs: FxHashMap<String, OutputId>,
    exceptions: FxHashMap<String, ExceptionId>,
    states: FxHashMap<String, StateId>,
    /// Of events that are raised with a delay.
    timers: FxHashMap<InputId, TimerId>,
    /// The slots of the variables declared so far.
    start_values: Vec<i64>,
    errors: Vec<Diagnostic>,
}

/// The one way from a draft to a model: it resolves names, checks types and compiles the code.
pub fn check(mut draft: Draft, sources: Vec<Source>) -> Result<Model, Rejection> {
    let mut checker = Checker::new(&mut draft, sources);
    checker.declarations(&draft);
    if checker.errors.is_empty() && checker.state_tree(&draft).is_ok() {
        checker.behaviour(draft);
    }
    let Checker { mut model, mut errors, .. } = checker;
    if errors.is_empty() {
        Program::install(&mut model);
        errors.extend(error_at_start(&model));
    }
    if errors.is_empty() {
        Ok(model)
    } else {
        Err(Rejection { sources: model.sources, diagnostics: errors })
    }
}

/// Everything later relies on a model having a first configuration.
fn error_at_start(model: &Model) -> Option<Diagnostic> {
    let (mut effects, span) = (Effects::default(), model[model.initial.targets[0]].span);
    for _ in 0..MAX_OUTCOMES {
        let error = match Machine::new(model).start(&mut effects) {
            _ if effects.overflowed => {
                Diagnostic::error(span, "a number or a loop outgrows its limit")
            }
            Err(Halt::Fault(fault)) => fault.diagnostic(model),
            _ if effects.choices.left_out != LeftOut::Nothing => break,
            _ if effects.choices.advance() => continue,
            _ => return None,
        };
        return Some(error.note("this happens as the model starts"));
    }
    Some(Diagnostic::error(span, "the model can start in too many ways"))
}

fn file_stem(path: &str) -> &str {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

impl Checker {
    fn new(draft: &mut Draft, sources: Vec<Source>) -> Self {
        let constants = draft.constants.iter().map(|constant| &constant.name);
        let variables = draft.variables.iter().map(|variable| &variable.name);
        let declared = constants.chain(variables).map(|name| name.text.clone()).collect();
        let model = Model {
            name: draft.name.take().unwrap_or_else(|| file_stem(sources[0].name()).to_owned()),
            sources,
            enums: Vec::new(),
            records: Vec::new(),
            handles: Vec::new(),
            constants: Vec::new(),
            functions: Vec::new(),
            locals: Vec::new(),
            variables: Vec::new(),
            inputs: Vec::new(),
            signals: Vec::new(),
            outputs: Vec::new(),
            exceptions: Vec::new(),
            observers: Vec::new(),
            invariants: Vec::new(),
            postconditions: Vec::new(),
            states: Vec::new(),
            initial: Initial::default(),
            transitions: Vec::new(),
            actions: Vec::new(),
            timers: Vec::new(),
            scenarios: Vec::new(),
            otherwise: Otherwise::Impossible,
            otherwise_span: draft.otherwise_span,
            priority: draft.priority,
            catch_all: None,
            wait: None,
            eventless: None,
            warnings: std::mem::take(&mut draft.warnings),
            observes_state: draft.observes_state
                || draft.states.iter().any(|state| !state.shows.is_empty()),
            events_by_name: FxHashMap::default(),
            program: Program::default(),
        };
        Self {
            model,
            bindings: FxHashMap::default(),
            declared,
            locals: Vec::new(),
            types: FxHashMap::default(),
            types_in_progress: 0,
            in_action: false,
            functions: FxHashMap::default(),
            outputs: FxHashMap::default(),
            exceptions: FxHashMap::default(),
            states: FxHashMap::default(),
            timers: FxHashMap::default(),
            start_values: Vec::new(),
            errors: Vec::new(),
        }
    }

    fn behaviour(&mut self, mut draft: Draft) {
        for observer in &draft.observers {
            let _ = self.observer(observer);
        }
        for state in &draft.states {
            let _ = self.state_code(state);
        }
        let _ = self.initial(None, &draft.initial);
        self.default_entries();
        self.transitions(std::mem::take(&mut draft.transitions));
        let _ = self.otherwise(&draft.otherwise);
        self.contracts(&draft);
        for scenario in &draft.scenarios {
            let _ = self.scenario(scenario);
        }
        self.model.catch_all = draft.catch_all.and_then(|name| self.event(&name).ok());
        let model = &mut self.model;
        model.observes_state |= model.outputs.is_empty()
            && model.exceptions.is_empty()
            && model.observers.is_empty()
            && model.inputs.iter().all(|input| input.returns.is_none());
    }

    fn fail<T>(&mut self, error: impl FnOnce(&Self) -> Diagnostic) -> Checked<T> {
        if self.errors.len() < MAX_ERRORS {
            let error = error(self);
            self.errors.push(error);
        }
        Err(Reported)
    }

    fn refuse<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        self.fail(|_| Diagnostic::error(span, message))
    }

    fn declared_twice<T>(&mut self, name: &Name, first: Span) -> Checked<T> {
        self.fail(|_| {
            Diagnostic::error(name.span, format!("`{}` is declared twice", name.text))
                .related(first, "first declared here")
        })
    }
}
