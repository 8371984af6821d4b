//! From a draft to a model: resolves names, checks types and evaluates constants.

mod code;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::draft::{self, Draft, Name};
use crate::id::{ActionId, ConstantId, InputId, OutputId, StateId, TransitionId, VariableId};
use crate::machine::Program;
use crate::model::{
    Action, Constant, Guard, Model, Otherwise, Owner, Parameter, Rejection, Signature, State,
    Transition, Variable,
};
use crate::source::{Source, Span};
use crate::types::Type;
use code::Scope;

/// More errors than this help nobody, and each costs a search for similar names.
const MAX_ERRORS: usize = 20;
const MAX_PARAMETERS: usize = 64;

/// An error has been recorded. What depends on the faulty part is passed over in silence.
struct Reported;

type Checked<T> = Result<T, Reported>;

/// What a name in an expression stands for.
#[derive(Clone, Copy)]
enum Binding {
    Constant(ConstantId),
    Variable(VariableId),
    /// Its declaration was wrong, so its uses are not worth reporting.
    Faulty,
}

struct Checker {
    model: Model,
    bindings: FxHashMap<String, (Binding, Span)>,
    /// Every constant and variable of the draft, to tell a use too early from a slip of the pen.
    declared: FxHashSet<String>,
    outputs: FxHashMap<String, OutputId>,
    states: FxHashMap<String, StateId>,
    errors: Vec<Diagnostic>,
}

pub(crate) fn check(mut draft: Draft, sources: Vec<Source>) -> Result<Model, Rejection> {
    let mut checker = Checker::new(&mut draft, sources);
    checker.declarations(&draft);
    if checker.errors.is_empty() {
        checker.behaviour(draft);
    }
    let Checker { mut model, errors, .. } = checker;
    if !errors.is_empty() {
        return Err(Rejection { sources: model.sources, diagnostics: errors });
    }
    model.program = Program::compile(&model);
    Ok(model)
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
            constants: Vec::new(),
            variables: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            states: Vec::new(),
            transitions: Vec::new(),
            actions: Vec::new(),
            initial: StateId::new(0),
            otherwise: Otherwise::Impossible,
            otherwise_span: draft.otherwise_span,
            priority: draft.priority,
            warnings: std::mem::take(&mut draft.warnings),
            inputs_by_name: FxHashMap::default(),
            program: Program::default(),
        };
        Self {
            model,
            bindings: FxHashMap::default(),
            declared,
            outputs: FxHashMap::default(),
            states: FxHashMap::default(),
            errors: Vec::new(),
        }
    }

    fn fail<T>(&mut self, error: impl FnOnce(&Self) -> Diagnostic) -> Checked<T> {
        if self.errors.len() < MAX_ERRORS {
            let error = error(self);
            self.errors.push(error);
        }
        Err(Reported)
    }

    fn declared_twice<T>(&mut self, name: &Name, first: Span) -> Checked<T> {
        self.fail(|_| {
            Diagnostic::error(name.span, format!("`{}` is declared twice", name.text))
                .related(first, "first declared here")
        })
    }

    fn declarations(&mut self, draft: &Draft) {
        for constant in &draft.constants {
            let binding = self.constant(constant).map(Binding::Constant);
            let _ = self.bind(&constant.name, binding);
        }
        for variable in &draft.variables {
            let binding = self.variable(variable).map(Binding::Variable);
            let _ = self.bind(&variable.name, binding);
        }
        for input in &draft.inputs {
            let _ = self.input(input);
        }
        for output in &draft.outputs {
            let _ = self.output(output);
        }
    }

    fn behaviour(&mut self, draft: Draft) {
        for state in &draft.states {
            self.state(&state.name);
        }
        let mut else_guards = FxHashMap::default();
        for transition in draft.transitions {
            let _ = self.transition(&transition, &mut else_guards);
        }
        let _ = self.otherwise(&draft.otherwise);
        let _ = self.initial(draft.initial.as_ref());
    }

    fn bind(&mut self, name: &Name, binding: Checked<Binding>) -> Checked<()> {
        if let Some(&(_, first)) = self.bindings.get(&name.text) {
            return self.declared_twice(name, first);
        }
        self.bindings.insert(name.text.clone(), (binding.unwrap_or(Binding::Faulty), name.span));
        Ok(())
    }

    fn constant(&mut self, constant: &draft::Constant) -> Checked<ConstantId> {
        let expr = self.expr(&constant.value, Scope::Constants)?;
        let value = self.evaluate(&expr)?;
        let Name { text: name, span } = constant.name.clone();
        self.model.constants.push(Constant { name, ty: expr.ty, value, used: false, span });
        Ok(ConstantId::new(self.model.constants.len() - 1))
    }

    fn variable(&mut self, variable: &draft::Variable) -> Checked<VariableId> {
        let ty = self.ty(&variable.ty)?;
        let expr = self.expr_of(&ty, &variable.start, Scope::Variables)?;
        let start = self.evaluate(&expr)?;
        let Name { text: name, span } = variable.name.clone();
        let (min, max) = ty.bounds();
        if !(min..=max).contains(&start) {
            let message = format!("`{name}` starts at {start}, outside its range {ty}");
            return self.fail(|_| Diagnostic::error(expr.span, message));
        }
        self.model.variables.push(Variable { name, ty, start, span });
        Ok(VariableId::new(self.model.variables.len() - 1))
    }

    fn ty(&mut self, ty: &draft::Type) -> Checked<Type> {
        match ty {
            draft::Type::Named(name) => match name.text.as_str() {
                "bool" => Ok(Type::Bool),
                "int" => Ok(Type::Int),
                unknown => self.fail(|_| {
                    Diagnostic::error(name.span, format!("there is no type `{unknown}`"))
                        .help("a type is `bool`, `int` or a range such as `0..9`")
                        .suggest(unknown, ["bool", "int"])
                }),
            },
            draft::Type::Range(low, high) => {
                let mut end = |expr| {
                    let expr = self.expr_of(&Type::Int, expr, Scope::Constants)?;
                    self.evaluate(&expr)
                };
                let (min, max) = (end(low)?, end(high)?);
                if min > max {
                    let message = format!("the range {min}..{max} is empty");
                    return self.fail(|_| Diagnostic::error(low.span.to(high.span), message));
                }
                Ok(Type::Range { min, max })
            }
        }
    }

    fn signature(&mut self, signature: &draft::Signature) -> Checked<Signature> {
        let Name { text: name, span } = signature.name.clone();
        if signature.parameters.len() > MAX_PARAMETERS {
            let message = format!("`{name}` has more than {MAX_PARAMETERS} parameters");
            return self.fail(|_| Diagnostic::error(span, message));
        }
        let mut parameters: Vec<Parameter> = Vec::new();
        for parameter in &signature.parameters {
            if let Some(first) = parameters.iter().find(|first| first.name == parameter.name.text) {
                return self.declared_twice(&parameter.name, first.span);
            }
            let Name { text: name, span } = parameter.name.clone();
            parameters.push(Parameter { name, ty: self.ty(&parameter.ty)?, span });
        }
        Ok(Signature { name, parameters, span })
    }

    fn input(&mut self, input: &draft::Signature) -> Checked<()> {
        if let Some(&first) = self.model.inputs_by_name.get(&input.name.text) {
            return self.declared_twice(&input.name, self.model[first].span);
        }
        for Name { text, span } in input.parameters.iter().map(|parameter| &parameter.name) {
            if let Some(&(_, first)) = self.bindings.get(text) {
                return self.fail(|_| {
                    Diagnostic::error(
                        *span,
                        format!("the parameter `{text}` would hide another `{text}`"),
                    )
                    .related(first, "declared here")
                    .help("rename one of them")
                });
            }
        }
        let signature = self.signature(input)?;
        let id = InputId::new(self.model.inputs.len());
        self.model.inputs_by_name.insert(signature.name.clone(), id);
        self.model.inputs.push(signature);
        Ok(())
    }

    fn output(&mut self, output: &draft::Signature) -> Checked<()> {
        if let Some(&first) = self.outputs.get(&output.name.text) {
            return self.declared_twice(&output.name, self.model[first].span);
        }
        let signature = self.signature(output)?;
        self.outputs.insert(signature.name.clone(), OutputId::new(self.model.outputs.len()));
        self.model.outputs.push(signature);
        Ok(())
    }

    /// Naming a state is enough to declare it.
    fn state(&mut self, name: &Name) -> StateId {
        if let Some(&state) = self.states.get(&name.text) {
            return state;
        }
        let state = StateId::new(self.model.states.len());
        self.states.insert(name.text.clone(), state);
        self.model.states.push(State { name: name.text.clone(), span: name.span });
        state
    }

    fn transition(
        &mut self,
        transition: &draft::Transition,
        else_guards: &mut FxHashMap<(StateId, InputId), Span>,
    ) -> Checked<()> {
        let (source, target) = (self.state(&transition.source), self.state(&transition.target));
        let Name { text, span } = &transition.input;
        let Some(&input) = self.model.inputs_by_name.get(text) else {
            return self.fail(|checker| {
                Diagnostic::error(*span, format!("there is no input `{text}`"))
                    .help(format!("declare it: `input {text}`"))
                    .suggest(text, checker.model.inputs.iter().map(|input| input.name.as_str()))
            });
        };
        let scope = Scope::Parameters(input);
        let guard = match &transition.guard {
            draft::Guard::Always => Ok(Guard::Always),
            draft::Guard::When(condition) => {
                self.expr_of(&Type::Bool, condition, scope).map(|expr| Guard::When(Box::new(expr)))
            }
            draft::Guard::Else(span) => match else_guards.insert((source, input), *span) {
                None => Ok(Guard::Else),
                Some(first) => self.fail(|_| {
                    Diagnostic::error(
                        *span,
                        format!("`{text}` has two `[else]` guards in one state"),
                    )
                    .related(first, "the first is here")
                }),
            },
        };
        let owner = Owner::Transition(TransitionId::new(self.model.transitions.len()));
        let action = self.action(&transition.action, scope, owner)?;
        let span = transition.span;
        self.model.transitions.push(Transition {
            source,
            target,
            input,
            guard: guard?,
            action,
            span,
        });
        Ok(())
    }

    fn action(
        &mut self,
        body: &[draft::Statement],
        scope: Scope,
        owner: Owner,
    ) -> Checked<ActionId> {
        let statements = self.statements(body, scope)?;
        self.model.actions.push(Action { statements, owner });
        Ok(ActionId::new(self.model.actions.len() - 1))
    }

    fn otherwise(&mut self, otherwise: &draft::Otherwise) -> Checked<()> {
        self.model.otherwise = match otherwise {
            draft::Otherwise::Ignore => Otherwise::Ignore,
            draft::Otherwise::Impossible => Otherwise::Impossible,
            draft::Otherwise::Answer(statement) => {
                let body = std::slice::from_ref(statement);
                Otherwise::Answer(self.action(body, Scope::Variables, Owner::Otherwise)?)
            }
        };
        Ok(())
    }

    fn initial(&mut self, initial: Option<&Name>) -> Checked<()> {
        let Some(first) = self.model.states.first() else {
            let span = initial.map_or_else(Span::default, |name| name.span);
            return self.fail(|_| {
                Diagnostic::error(span, "the model has no transitions")
                    .help("a transition is written `From -> To : input`")
            });
        };
        let Some(Name { text, span }) = initial else {
            let message = format!("no state is marked initial, so the first is: `{}`", first.name);
            self.model.warnings.push(Diagnostic::warning(first.span, message));
            return Ok(());
        };
        let Some(&state) = self.states.get(text) else {
            return self.fail(|checker| {
                Diagnostic::error(*span, format!("there is no state `{text}`"))
                    .suggest(text, checker.model.states.iter().map(|state| state.name.as_str()))
            });
        };
        self.model.initial = state;
        Ok(())
    }
}
