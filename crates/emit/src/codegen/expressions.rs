//! Lowers values and expressions.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use sneakpath_model::{BinaryOp, Builtin, Expr, Op, Type, Value};

use super::class::{Code, Operation, Ty};
use super::lower::Lowering;

impl Lowering<'_> {
    pub fn value(&self, ty: &Type, items: &[i64]) -> Code {
        if ty.is_composite() {
            let parts = ty.parts(items).map(|(ty, part)| self.value(ty, part));
            return self.assembled(ty, parts.collect());
        }
        if ty.is_handle() {
            return Code::Int(items[0]);
        }
        if let Type::Enum(own) = ty
            && let Some((name, members)) = self.enumerations.get(own.name.as_str())
        {
            return Code::Member(name.clone(), members[items[0] as usize].clone());
        }
        match ty.decode(items) {
            Value::Bool(value) => Code::Bool(value),
            Value::Int(value) => Code::Int(value),
            Value::Real(value) => Code::Real(value),
            text => Code::Text(text.to_string()),
        }
    }

    /// For where the model predicts nothing.
    pub fn any_value(&self, ty: &Type) -> Code {
        self.value(ty, &ty.plainest_items())
    }

    pub fn expr(&mut self, expr: &Expr) -> Code {
        let operands: Vec<_> = expr.operands.iter().map(|operand| self.expr(operand)).collect();
        let first = self.ty(expr.operands.first().map_or(&expr.ty, |first| &first.ty));
        if let Some(code) = self.on_map(expr, &operands) {
            return code;
        }
        let operation = match expr.op {
            Op::Literal(slot) => return self.value(&expr.ty, &[slot]),
            Op::Wildcard => return self.any_value(&expr.ty),
            // `{}` and `none` take the type of their place.
            Op::Constant(id) if self.model[id].value.is_empty() && expr.ty.is_nested() => {
                return self.value(&expr.ty, &[]);
            }
            Op::Constant(id) => return Code::Name(self.constants[id.index()].clone()),
            Op::Variable(id) => return Code::Field(self.variables[id.index()].clone()),
            Op::Local(id) => return Code::Name(self.locals[&id].clone()),
            Op::Parameter(_, position) => return self.parameter(position, &expr.ty),
            Op::Active(state) => {
                return self.call("is_active", [self.states[state.index()].clone()]);
            }
            Op::Observer(_) | Op::Result | Op::Old => unreachable!("contracts are no behaviour"),
            Op::Field(at) => Operation::Field(self.field(&expr.operands[0].ty, at)),
            Op::WithField(at) => Operation::WithField(self.assigned_field(&expr.ty, at)),
            Op::Unwrap => Operation::Unwrap(self.ty(&expr.ty)),
            Op::New => self.new_handle(&expr.ty),
            Op::Collect if operands.len() < 2 => return self.assembled(&expr.ty, operands),
            Op::Collect => return self.tidied(self.assembled(&expr.ty, operands), &expr.ty),
            Op::Binary(BinaryOp::Subtract) if first.is_collection() => Operation::Helper("without"),
            Op::Binary(op) => {
                let result = Code::Apply(Operation::Binary(op, first), operands);
                return self.tidied(result, &expr.ty);
            }
            Op::Builtin(Builtin::ToSet) => return self.tidied(operands[0].clone(), &expr.ty),
            Op::Builtin(Builtin::Round) => Operation::Helper("rounded"),
            Op::Builtin(Builtin::IndexOf) => Operation::Helper("index_of"),
            Op::Builtin(Builtin::Updated) => Operation::Helper("updated"),
            Op::Builtin(builtin) => match (builtin, &operands[0]) {
                (Builtin::Real, &Code::Int(value)) => return Code::Real(value as f64),
                _ => Operation::Builtin(builtin, first),
            },
            Op::Unary(op) => Operation::Unary(op),
            Op::Conditional => Operation::Conditional,
            Op::Index => Operation::Index(self.ty(&expr.ty)),
            Op::Call(id) => Operation::Function(self.functions[id.index()].clone()),
        };
        Code::Apply(operation, operands)
    }

    /// A collection is copied, since its owner may change it.
    fn parameter(&mut self, position: usize, ty: &Type) -> Code {
        let name = Code::Name(self.parameters[position].clone());
        match ty.collection() {
            Some(own) if own.is_set => self.tidied(name, ty),
            _ => self.copied(name, ty),
        }
    }

    /// If the type is a set: its elements once each, in the model's order.
    pub fn tidied(&mut self, items: Code, ty: &Type) -> Code {
        let Some(set) = ty.collection().filter(|own| own.is_set) else { return items };
        self.in_order(items, &set.element)
    }

    /// The items, which have this type, once each and in the model's order.
    pub fn in_order(&mut self, items: Code, element: &Type) -> Code {
        let order = match (element, self.ty(element)) {
            (_, own) if element.is_composite() => {
                let has_texts = self.class.holds(&own, &|part| *part == Ty::Text);
                let texts = if has_texts { self.text_order() } else { Code::list([]) };
                return Code::helper("in_model_order", vec![items, texts]);
            }
            (_, Ty::Enum(name)) => Code::Members(name),
            (Type::Text(_), _) => self.text_order(),
            (own @ Type::Enum(_), _) => {
                Code::list(own.members().chunks(1).map(|member| self.value(own, member)))
            }
            (_, own) => {
                return items.apply(Operation::Builtin(Builtin::ToSet, Ty::List(Box::new(own))));
            }
        };
        Code::helper("set_in_order", vec![items, order])
    }

    /// Texts have no order of their own, but an index or a loop shows the one that the model uses.
    fn text_order(&mut self) -> Code {
        if let Some(name) = &self.text_order {
            return Code::Name(name.clone());
        }
        let model = self.model;
        let of_inputs = model.inputs.iter().flat_map(|input| &input.parameters).map(|it| &it.ty);
        let types = model.exprs().flat_map(Expr::walk).map(|part| &part.ty).chain(of_inputs);
        let mut pending = Vec::from_iter(types);
        let (mut texts, mut members) = (BTreeMap::new(), IndexSet::new());
        while let Some(ty) = pending.pop() {
            match ty {
                Type::Text(own) => texts.extend(ty.members().into_iter().zip(own.iter())),
                Type::Enum(own) if self.ty(ty) == Ty::Text => members.extend(&own.members),
                _ => pending.extend(ty.part_types()),
            }
        }
        let name = self.names.constant("text order");
        let texts = IndexSet::<_>::from_iter(texts.into_values().chain(members));
        let order = Code::list(texts.into_iter().cloned().map(Code::Text));
        self.class.constants.push((name.clone(), Ty::texts(), order));
        Code::Name(self.text_order.insert(name).clone())
    }
}
