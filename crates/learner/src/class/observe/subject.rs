//! The class, as a model will see it.

use sneakpath_connect::calls::{Call, Datum, Sort, Step};

use super::unsteady::Unsteady;
use crate::class::LeftOpen;
use crate::class::value::{Kind, Val};

/// Of a collection that is an argument.
const MAX_ITEMS: usize = 3;

#[derive(Clone)]
pub struct Subject {
    pub name: String,
    /// It is the first input too, if a test has to choose its arguments.
    pub constructor: Input,
    pub inputs: Vec<Input>,
    pub observers: Vec<Input>,
    /// Inputs that only read, and show a collection item by item.
    pub probes: Vec<usize>,
    pub unsteady: Unsteady,
    pub left_open: Vec<LeftOpen>,
}

/// A callable, with the arguments that it is given.
#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub callable: usize,
    /// What the parameters do not fill in.
    pub fixed: Vec<Datum>,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    /// Among the callable's inputs.
    pub place: usize,
    pub domain: Domain,
    /// Whether a collection of the object takes it in.
    pub is_stored: bool,
}

#[derive(Clone, PartialEq)]
pub enum Domain {
    /// With both ends, and whether the code wants them as reals.
    Numbers {
        least: i64,
        most: i64,
        are_real: bool,
    },
    Among(Vec<Datum>),
    /// A set of the numbers up to that one, and whether the code wants it as a set.
    Items {
        most: i64,
        is_set: bool,
    },
}

impl Subject {
    pub fn is_constructor(&self, input: usize) -> bool {
        input == 0 && self.is_made_by_an_input()
    }

    pub fn is_made_by_an_input(&self) -> bool {
        !self.constructor.parameters.is_empty()
    }
}

impl Input {
    /// The object is what the first step of a script gives. `None` for a value outside its domain.
    pub fn call(&self, has_object: bool, values: &[Val]) -> Option<Step> {
        let mut arguments = self.fixed.clone();
        for (parameter, value) in self.parameters.iter().zip(values) {
            arguments[parameter.place] = parameter.domain.datum(value)?;
        }
        Some(Step::Call(Call {
            callable: self.callable,
            receiver: has_object.then_some(0),
            arguments,
        }))
    }

    pub fn values_in(&self, call: &Call) -> Option<Vec<Val>> {
        let value = |it: &Parameter| match Val::of(&call.arguments[it.place])? {
            Val::List(items) => Some(Val::set(items.iter().take(MAX_ITEMS).cloned().collect())),
            Val::Set(items) => Some(Val::set(items.iter().take(MAX_ITEMS).cloned().collect())),
            value => it.domain.datum(&value).and(Some(value)),
        };
        self.parameters.iter().map(value).collect()
    }
}

impl Domain {
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Numbers { .. } => Some(Kind::Int),
            Self::Among(_) => Kind::of_all(&self.values()),
            Self::Items { .. } => Some(Kind::Set),
        }
    }

    /// The first few, where there are many.
    pub fn values(&self) -> Vec<Val> {
        match self {
            Self::Numbers { least, most, .. } => (*least..=*most).take(40).map(Val::Int).collect(),
            Self::Among(values) => values.iter().filter_map(Val::of).collect(),
            Self::Items { .. } => vec![Val::set(Vec::new())],
        }
    }

    fn datum(&self, value: &Val) -> Option<Datum> {
        Some(match self {
            Self::Numbers { least, most, are_real } => {
                let whole = value.int().filter(|it| (least..=most).contains(&it))?;
                if *are_real { (whole as f64).into() } else { Datum::Int(whole) }
            }
            Self::Among(values) => {
                values.iter().find(|it| Val::of(it).as_ref() == Some(value))?.clone()
            }
            Self::Items { is_set, .. } => {
                let items = value.items()?.iter().filter_map(Val::int).map(Datum::Int).collect();
                if *is_set { Datum::Set(items) } else { Datum::List(items) }
            }
        })
    }

    /// What the explorer is to draw from.
    pub fn sort(&self) -> Sort {
        match *self {
            Self::Numbers { least, most, are_real: false } => Sort::Int(least, most),
            Self::Items { most, is_set: true } => Sort::Set(Sort::Int(0, most).into()),
            Self::Items { most, is_set: false } => Sort::List(Sort::Int(0, most).into()),
            _ => Sort::Among(self.values().iter().filter_map(|it| self.datum(it)).collect()),
        }
    }

    /// As a model declares it.
    pub fn type_name(&self) -> String {
        match self {
            Self::Numbers { least, most, .. } => format!("{least}..{most}"),
            Self::Among(_) if self.kind() == Some(Kind::Bool) => "bool".to_owned(),
            Self::Among(_) => Val::Set(self.values().into()).to_string(),
            Self::Items { most, .. } => format!("set(0..{most}, {MAX_ITEMS})"),
        }
    }
}
