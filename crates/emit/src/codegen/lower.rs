//! From a model to a class: the declarations, and the methods of a flat model.

use std::collections::HashMap;

use sneakpath_model::{
    BinaryOp, Guard, InputId, LocalId, Model, Op, Otherwise, StateId, TransitionId, Type,
};

use super::class::{Access, Class, Code, Enumeration, Line, Method, Operation, Ty};
use super::names::{Names, Scope, can_declare};
use super::printer::ClassPrinter;
use super::statements::Ending;

/// Not every language can hold a much longer enumeration. Past this, a flat model's states are texts.
pub const MAX_MEMBERS: usize = 2_000;

/// How much of a class is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Stub,
}

pub struct Lowering<'m> {
    pub model: &'m Model,
    pub names: Names,
    pub class: Class,
    extent: Extent,
    /// By the names in the model. One that is missing is held as texts.
    pub enumerations: HashMap<&'m str, (String, Vec<String>)>,
    /// The place of each among those of the class, by its name in the model.
    pub records: HashMap<&'m str, usize>,
    /// For each type of handle, the method that makes one.
    pub handle_makers: Vec<String>,
    pub constants: Vec<String>,
    pub variables: Vec<String>,
    pub functions: Vec<String>,
    pub exceptions: Vec<String>,
    pub states: Vec<Code>,
    /// In a statechart, those that the model sends to itself.
    pub events: HashMap<InputId, Code>,
    /// In a statechart, the field that keeps an input's result until its step ends.
    pub results: HashMap<InputId, Code>,
    /// The constant that lists all texts in the order that they have in a set.
    pub text_order: Option<String>,
    /// The names within the method at hand.
    pub scope: Scope,
    pub parameters: Vec<String>,
    pub locals: HashMap<LocalId, String>,
}

impl<'m> Lowering<'m> {
    /// With the types that the public methods name.
    pub fn new(
        model: &'m Model,
        printer: &'static dyn ClassPrinter,
        class: &str,
        extent: Extent,
    ) -> Self {
        let mut names = Names::of(model, printer, class);
        let mut class = Class { name: names.class.clone(), ..Class::default() };
        class.exceptions = model.exceptions.iter().map(|name| names.type_name(name)).collect();
        let mut enumerations = HashMap::new();
        for own in model.enums.iter().filter(|own| can_declare(own)) {
            let (name, mut scope) = (names.type_name(&own.name), Scope::default());
            let members = Vec::from_iter(own.members.iter().map(|it| names.member(it, &mut scope)));
            let labelled = members.iter().cloned().zip(own.members.iter().cloned()).collect();
            class.enumerations.push(Enumeration { name: name.clone(), members: labelled });
            enumerations.insert(own.name.as_str(), (name, members));
        }
        let mut lowering = Self {
            model,
            extent,
            records: HashMap::new(),
            handle_makers: Vec::new(),
            names,
            exceptions: class.exceptions.clone(),
            class,
            enumerations,
            constants: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            states: Vec::new(),
            events: HashMap::new(),
            results: HashMap::new(),
            text_order: None,
            scope: Scope::default(),
            parameters: Vec::new(),
            locals: HashMap::new(),
        };
        lowering.declare_records();
        lowering
    }

    pub fn implement(&mut self) {
        let model = self.model;
        self.declare_data();
        self.declare_handles();
        self.functions =
            model.functions.iter().map(|it| self.names.private_method(&it.name)).collect();
        if model.is_flat() {
            self.implement_flat()
        } else {
            self.implement_chart()
        }
        for (observer, name) in model.observers.iter().zip(self.names.observers.clone()) {
            let body = vec![Line::Return(Some(self.exported(&observer.value)))];
            self.add(name, Access::Getter, Vec::new(), Some(self.ty(&observer.ty)), body);
        }
        for (function, name) in model.functions.iter().zip(self.functions.clone()) {
            self.begin_method(None);
            let parameters = function.parameters.iter().map(|&it| self.declare(it)).collect();
            let body = self.block(&model[function.body].statements, Ending::Function);
            self.add(name, Access::Function, parameters, Some(self.ty(&function.returns)), body);
        }
        self.class.methods.sort_by_key(|method| method.access as u8);
    }

    fn declare_data(&mut self) {
        for constant in &self.model.constants {
            let name = self.names.constant(&constant.name);
            let value = self.value(&constant.ty, &constant.value);
            self.class.constants.push((name.clone(), self.ty(&constant.ty), value));
            self.constants.push(name);
        }
        for variable in &self.model.variables {
            let name = self.names.field(&variable.name);
            let start = self.value(&variable.ty, &variable.start);
            self.class.fields.push((name.clone(), self.ty(&variable.ty), start));
            self.variables.push(name);
        }
    }

    fn implement_flat(&mut self) {
        let model = self.model;
        let ty = if model.states.len() <= MAX_MEMBERS {
            self.declare_states(Scope::default(), Vec::new());
            Ty::Enum("State".to_owned())
        } else {
            self.states = model.states.iter().map(|state| Code::Text(state.name.clone())).collect();
            Ty::Text
        };
        let field = self.names.run_time("state");
        let start = self.states[model.initial.targets[0].index()].clone();
        self.class.fields.insert(0, (field.clone(), ty.clone(), start));
        let field = Code::Field(field);
        if let Some(action) = model.initial.action {
            self.begin_method(None);
            self.class.constructor = self.block(&model[action].statements, Ending::Constructor);
        }
        let is_in = |state: &Code| field.clone().binary(BinaryOp::Equal, ty.clone(), state.clone());
        for input in model.input_ids() {
            let mut body = Vec::new();
            let parameters = self.begin_method(Some(input));
            for (state, id) in model.state_ids().flat_map(|it| candidates(model, it, input)) {
                let targets = model[id].targets.iter().filter(|&&target| target != state);
                let moves =
                    targets.map(|it| Line::Assign(field.clone(), self.states[it.index()].clone()));
                let mut lines: Vec<_> = moves.collect();
                let condition = is_in(&self.states[state.index()]).and(self.guard(id));
                lines.extend(self.answer(&model[model[id].action].statements, input));
                body.push(Line::when(condition, lines));
            }
            self.add_input(input, parameters, body);
        }
        if let (Some(wait), Some(name)) = (model.wait, self.names.wait.clone()) {
            let parameters = self.begin_wait();
            let mut body = self.count_down();
            body.extend(self.result_type(wait).map(|_| Line::Return(Some(Code::list([])))));
            self.add(name, Access::Public, parameters, self.result_type(wait), body);
        }
        let renamed = model.states.iter().zip(&self.states).filter_map(|(state, code)| {
            let label = Code::Text(state.shown_as.clone()?);
            Some(Line::when(is_in(code), vec![Line::Return(Some(label))]))
        });
        let mut body: Vec<_> = renamed.collect();
        let label = Code::Apply(Operation::Label, vec![field.clone()]);
        body.push(Line::Return(Some(if ty == Ty::Text { field.clone() } else { label })));
        if let Some(name) = self.names.state.clone() {
            self.add(name, Access::Getter, Vec::new(), Some(Ty::Text), body);
        }
    }

    /// `members` come before the model's own.
    pub fn declare_states(&mut self, mut scope: Scope, mut members: Vec<(String, String)>) {
        for state in &self.model.states {
            let member = self.names.member(&state.name, &mut scope);
            self.states.push(Code::Member("State".to_owned(), member.clone()));
            let label = if self.model.is_flat() { state.name.clone() } else { member.clone() };
            members.push((member, label));
        }
        self.class.enumerations.push(Enumeration { name: "State".to_owned(), members });
    }

    /// Ends the method of an input with what happens where no transition takes it.
    pub fn add_input(
        &mut self,
        input: InputId,
        parameters: Vec<(String, Ty)>,
        mut body: Vec<Line>,
    ) {
        let model = self.model;
        body.extend(match model.otherwise {
            Otherwise::Ignore => self.answer(&[], input),
            Otherwise::Answer(action) => self.answer(&model[action].statements, input),
            Otherwise::Impossible => {
                vec![Line::Refuse(format!("{} is not allowed now", model[input].name))]
            }
        });
        if matches!(body.last(), Some(Line::Return(None))) {
            body.pop();
        }
        let name = self.names.inputs[input.index()].clone();
        self.add(name, Access::Public, parameters, self.result_type(input), body);
    }

    pub fn add(
        &mut self,
        name: String,
        access: Access,
        parameters: Vec<(String, Ty)>,
        returns: Option<Ty>,
        mut body: Vec<Line>,
    ) {
        if body.iter().any(Line::names_outputs) {
            body.insert(0, Line::StartOutputs);
        }
        self.class.methods.push(Method { name, access, parameters, returns, body });
    }

    /// Starts a new scope, with an input's parameters in it.
    pub fn begin_method(&mut self, input: Option<InputId>) -> Vec<(String, Ty)> {
        self.scope = Scope::of_locals();
        let own = input.map_or(&[][..], |input| &self.model[input].parameters);
        self.parameters =
            own.iter().map(|it| self.names.local(&it.name, &mut self.scope)).collect();
        let types = own.iter().map(|parameter| self.public_ty(&parameter.ty));
        self.parameters.iter().cloned().zip(types).collect()
    }

    pub fn declare(&mut self, local: LocalId) -> (String, Ty) {
        let name = self.names.local(&self.model[local].name, &mut self.scope);
        self.locals.insert(local, name.clone());
        (name, self.ty(&self.model[local].ty))
    }

    pub fn guard(&mut self, transition: TransitionId) -> Option<Code> {
        self.model[transition].guard.condition().map(|condition| self.expr(condition))
    }

    /// What the method of an input or a wait returns: its value, or else its outputs.
    pub fn result_type(&self, input: InputId) -> Option<Ty> {
        match &self.model[input].returns {
            Some(ty) => Some(self.ty(ty)),
            None => (!self.model.outputs.is_empty()).then(Ty::texts),
        }
    }

    pub fn ty(&self, ty: &Type) -> Ty {
        match ty {
            Type::Bool => Ty::Bool,
            Type::Range { .. } | Type::Int | Type::Timer | Type::Handle(_) => Ty::Int,
            Type::Real(_) => Ty::Real,
            Type::Text(_) => Ty::Text,
            Type::Enum(own) => match self.enumerations.get(own.name.as_str()) {
                Some((name, _)) => Ty::Enum(name.clone()),
                None => Ty::Text,
            },
            Type::Collection(_) if self.extent == Extent::Stub => self.public_ty(ty),
            Type::Collection(own) => Ty::List(Box::new(self.ty(&own.element))),
            Type::Optional(inner) => Ty::Optional(Box::new(self.ty(inner))),
            Type::Record(own) => Ty::Record(self.record(own).name.clone()),
            Type::Map(own) => Ty::Map(Box::new(self.ty(&own.key)), Box::new(self.ty(&own.value))),
        }
    }

    /// A set stays a list if its elements hold collections, which not every language can hash.
    pub fn public_ty(&self, ty: &Type) -> Ty {
        let Some(own) = ty.collection() else { return self.ty(ty) };
        let element = Box::new(self.ty(&own.element));
        let is_set = own.is_set && !self.class.holds(&element, &Ty::is_container);
        if is_set { Ty::Set(element) } else { Ty::List(element) }
    }

    /// A value that leaves the object. It is copied, if it could be changed from outside.
    pub fn exported(&mut self, value: &sneakpath_model::Expr) -> Code {
        let code = self.expr(value);
        let is_stored = matches!(value.op, Op::Variable(_) | Op::Constant(_));
        if is_stored || value.walk().any(|part| part.ty.is_nested()) {
            return self.copied(code, &value.ty);
        }
        code
    }
}

/// A state's own transitions on an event, in an order in which the first that is enabled wins.
pub fn candidates(model: &Model, state: StateId, event: InputId) -> Vec<(StateId, TransitionId)> {
    let mut own = model.transitions_from(state, event).to_vec();
    own.sort_by_key(|&id| model[id].guard == Guard::Else);
    let certain = own.iter().position(|&id| model[id].guard.condition().is_none());
    own.truncate(certain.map_or(own.len(), |at| at + 1));
    own.into_iter().map(|id| (state, id)).collect()
}
