//! Lowers optional values, records, maps and handles.

use std::collections::BTreeSet;

use sneakpath_model::{self as model, BinaryOp, Builtin, Expr, Op, Type};

use super::class::{Access, Code, Line, Operation, Record, Ty};
use super::lower::Lowering;
use super::names::Scope;

impl Lowering<'_> {
    pub fn declare_records(&mut self) {
        let mut records = Vec::from_iter(&self.model.records);
        records.sort_by_cached_key(|record| depth(&Type::Record((*record).clone())));
        for record in records {
            let (name, mut scope) = (self.names.type_name(&record.name), Scope::default());
            let fields = record.fields.iter();
            let fields = fields.map(|it| (self.names.local(&it.name, &mut scope), self.ty(&it.ty)));
            let labels = record.fields.iter().map(|it| it.name.clone()).collect();
            let declared =
                Record { name, fields: fields.collect(), labels, assigned: BTreeSet::new() };
            self.records.insert(&record.name, self.class.records.len());
            self.class.records.push(declared);
        }
    }

    /// The handles of each type are the integers from 1.
    pub fn declare_handles(&mut self) {
        for handle in &self.model.handles {
            let field = self.names.field(&format!("last {}", handle.name));
            self.class.fields.push((field.clone(), Ty::Int, Code::Int(0)));
            let last = Code::Field(field);
            let next = last.clone().binary(BinaryOp::Add, Ty::Int, Code::Int(1));
            let body = vec![Line::Assign(last.clone(), next), Line::Return(Some(last))];
            let name = self.names.private_method(&format!("new {}", handle.name));
            self.add(name.clone(), Access::Private, Vec::new(), Some(Ty::Int), body);
            self.handle_makers.push(name);
        }
    }

    pub fn new_handle(&self, ty: &Type) -> Operation {
        let Type::Handle(handle) = ty else { unreachable!("`new` makes only handles") };
        Operation::Method(self.handle_makers[handle.index].clone())
    }

    pub fn record(&self, record: &model::Record) -> &Record {
        &self.class.records[self.records[record.name.as_str()]]
    }

    fn place_of_record(&self, ty: &Type) -> usize {
        let Type::Record(record) = ty else { unreachable!("only a record has fields") };
        self.records[record.name.as_str()]
    }

    pub fn field(&self, record: &Type, at: usize) -> String {
        self.class.records[self.place_of_record(record)].fields[at].0.clone()
    }

    pub fn assigned_field(&mut self, record: &Type, at: usize) -> String {
        let (place, field) = (self.place_of_record(record), self.field(record, at));
        self.class.records[place].assigned.insert(field.clone());
        field
    }

    /// The value of this type that has these parts.
    pub fn assembled(&self, ty: &Type, parts: Vec<Code>) -> Code {
        let operation = match ty {
            Type::Optional(_) => Operation::Optional,
            Type::Record(own) => Operation::Record(self.record(own).name.clone()),
            Type::Map(_) => Operation::Map,
            _ => Operation::List,
        };
        Code::Apply(operation, parts)
    }

    pub fn copied(&self, value: Code, ty: &Type) -> Code {
        match self.ty(ty) {
            own if !self.class.holds(&own, &Ty::is_container) => value,
            own if ty.is_nested() => value.apply(Operation::Copy(own)),
            own => value.apply(Operation::Builtin(Builtin::ToList, own)),
        }
    }

    /// Those of a collection, or a map's keys, as a list in the model's order.
    pub fn elements(&mut self, whole: &Expr) -> Code {
        let code = self.expr(whole);
        match &whole.ty {
            Type::Map(map) => self.in_order(code.apply(Operation::Keys), &map.key),
            _ => code,
        }
    }

    /// Nothing, unless it is an operation on a map that differs from the same on a list.
    pub fn on_map(&mut self, expr: &Expr, operands: &[Code]) -> Option<Code> {
        let whole = expr.operands.first()?;
        let Type::Map(map) = &whole.ty else { return None };
        let helper = |name| Code::helper(name, operands.to_vec());
        let without = |keys| Code::helper("without_keys", vec![operands[0].clone(), keys]);
        let with_rest = |first: Code| [&[first], &operands[1..]].concat();
        Some(match expr.op {
            Op::Index => Code::Apply(Operation::Lookup(self.ty(&expr.ty)), operands.to_vec()),
            Op::Builtin(Builtin::Updated) => helper("with_entry"),
            Op::Binary(BinaryOp::Add) => helper("merged_maps"),
            Op::Binary(BinaryOp::Subtract) => without(self.elements(&expr.operands[1])),
            Op::Builtin(Builtin::ToSet | Builtin::ToList) => self.elements(whole),
            Op::Builtin(Builtin::IndexOf) => {
                Code::helper("index_of", with_rest(self.elements(whole)))
            }
            Op::Builtin(Builtin::Slice) => {
                let (keys, list) = (self.elements(whole), Ty::List(Box::new(self.ty(&map.key))));
                let slice = Operation::Builtin(Builtin::Slice, list);
                let kept = Code::Apply(slice, with_rest(keys.clone()));
                without(Code::helper("without", vec![keys, kept]))
            }
            _ => return None,
        })
    }
}

fn depth(ty: &Type) -> usize {
    ty.part_types().into_iter().map(|part| 1 + depth(part)).max().unwrap_or(0)
}
