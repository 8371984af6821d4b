//! The expressions of a learned model, and their values.

use std::rc::Rc;

use super::value::Val;

/// By the variable. One has no value where the object lacks its field.
pub type State = Rc<[Option<Val>]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Value(Val),
    Constant(Rc<str>, i64),
    Variable(usize),
    Argument(usize),
    /// Code that is only written, such as the name of a local.
    Code(Rc<str>),
    Call(Op, Rc<[Term]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    /// On numbers or collections, as in a model.
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Min,
    Max,
    Len,
    Sum,
    /// By an index or a key.
    At,
    Last,
    IndexOf,
    /// How many items are at most the value.
    Rank,
    /// Without the first item.
    Tail,
    /// Without the last.
    Front,
    /// Each of these three takes a list and an index.
    Without,
    Inserted,
    Updated,
    /// A map, a key and a value.
    Put,
    ListOf,
    SetOf,
    ToList,
    ToSet,
    Not,
    And,
    Or,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    In,
    /// `a ? b : c`
    Choice,
}

impl Op {
    pub fn of<const N: usize>(self, operands: [&Term; N]) -> Term {
        Term::Call(self, operands.into_iter().cloned().collect())
    }

    /// The only one, or all of them with this between.
    pub fn between(self, terms: Vec<Term>) -> Option<Term> {
        terms.into_iter().reduce(|left, right| self.of([&left, &right]))
    }

    pub fn opposite(self) -> Option<Self> {
        let pairs = [(Self::Eq, Self::Ne), (Self::Lt, Self::Ge), (Self::Le, Self::Gt)];
        let mut both_ways = pairs.into_iter().flat_map(|(one, two)| [(one, two), (two, one)]);
        both_ways.find(|it| it.0 == self).map(|it| it.1)
    }

    pub fn on_numbers(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Sub => left.checked_sub(right),
            Self::Mul => left.checked_mul(right),
            Self::Div => left.checked_div(right),
            Self::Rem => left.checked_rem(right),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            _ => None,
        }
    }

    fn on_one(self, value: &Val) -> Option<Val> {
        let list = |items: &[Val]| Val::List(items.into());
        Some(match (self, value) {
            (Self::Not, Val::Bool(truth)) => Val::Bool(!truth),
            (Self::Len, _) => Val::Int(value.size()? as i64),
            (Self::Sum, _) => Val::Int(
                value.items()?.iter().try_fold(0, |sum: i64, it| sum.checked_add(it.int()?))?,
            ),
            (Self::Min, _) => value.items()?.iter().min()?.clone(),
            (Self::Max, _) => value.items()?.iter().max()?.clone(),
            (Self::Last, _) => value.items()?.last()?.clone(),
            (Self::Tail, Val::List(items)) => list(items.split_first()?.1),
            (Self::Front, Val::List(items)) => list(items.split_last()?.1),
            (Self::ToList, _) => {
                Val::List(value.size().and(Some(value))?.members().cloned().collect())
            }
            (Self::ToSet, _) => {
                Val::set(value.size().and(Some(value))?.members().cloned().collect())
            }
            _ => return None,
        })
    }

    fn on_two(self, left: &Val, right: &Val) -> Option<Val> {
        let order = || Some(left.int()?.cmp(&right.int()?));
        let index = || usize::try_from(right.int()?).ok().filter(|&it| Some(it) < left.size());
        let is_kept = |it: &Val| !right.members().any(|other| other == it);
        Some(match (self, left, right) {
            (Self::Eq, ..) => Val::Bool(left == right),
            (Self::Ne, ..) => Val::Bool(left != right),
            (Self::Lt, ..) => Val::Bool(order()?.is_lt()),
            (Self::Le, ..) => Val::Bool(order()?.is_le()),
            (Self::Gt, ..) => Val::Bool(order()?.is_gt()),
            (Self::Ge, ..) => Val::Bool(order()?.is_ge()),
            (_, Val::Int(left), Val::Int(right)) => Val::Int(self.on_numbers(*left, *right)?),
            (Self::In, Val::Missing, _) | (_, Val::Missing, _) | (_, _, Val::Missing) => {
                return None;
            }
            (Self::In, ..) => Val::Bool(right.members().any(|it| it == left)),
            (Self::Add, Val::List(one), Val::List(two)) => {
                Val::List([&**one, &**two].concat().into())
            }
            (Self::Add, Val::Set(one), Val::Set(two)) => Val::set([&**one, &**two].concat()),
            (Self::Sub, Val::List(items), Val::List(gone)) => {
                let mut items = items.to_vec();
                for one in gone.iter() {
                    items.iter().position(|it| it == one).map(|at| items.remove(at));
                }
                Val::List(items.into())
            }
            (Self::Sub, Val::Set(items), Val::Set(_)) => {
                Val::Set(items.iter().filter(|it| is_kept(it)).cloned().collect())
            }
            (Self::Sub, Val::Map(entries), Val::Set(_)) => {
                Val::Map(entries.iter().filter(|it| is_kept(&it.0)).cloned().collect())
            }
            (Self::At, Val::Map(entries), _) => entries.iter().find(|it| it.0 == *right)?.1.clone(),
            (Self::At, ..) => left.items()?[index()?].clone(),
            (Self::IndexOf, ..) => {
                Val::Int(left.items()?.iter().position(|it| it == right).map_or(-1, |it| it as i64))
            }
            (Self::Rank, ..) => {
                Val::Int(left.items()?.iter().filter(|&it| it <= right).count() as i64)
            }
            (Self::Without, Val::List(items), _) => {
                Val::List([&items[..index()?], &items[index()? + 1..]].concat().into())
            }
            _ => return None,
        })
    }

    fn on_three(self, whole: &Val, place: Val, value: Val) -> Option<Val> {
        if let (Self::Put, Val::Map(entries)) = (self, whole) {
            let others = Vec::from_iter(entries.iter().filter(|it| it.0 != place).cloned());
            return (place != Val::Missing)
                .then(|| Val::map([others, vec![(place, value)]].concat()));
        }
        let (mut items, at) = (whole.items()?.to_vec(), usize::try_from(place.int()?).ok()?);
        match self {
            Self::Inserted if at <= items.len() => items.insert(at, value),
            Self::Updated => *items.get_mut(at)? = value,
            _ => return None,
        }
        Some(Val::List(items.into()))
    }
}

impl Term {
    pub fn int(whole: i64) -> Self {
        Self::Value(Val::Int(whole))
    }

    /// `None` where the model would meet an error, as at an index that is not there.
    pub fn value(&self, state: &[Option<Val>], arguments: &[Val]) -> Option<Val> {
        let of = |it: &Self| it.value(state, arguments);
        let holds = |it: &Self| Some(of(it)? == Val::Bool(true));
        let (op, operands) = match self {
            Self::Value(value) => return Some(value.clone()),
            Self::Constant(_, whole) => return Some(Val::Int(*whole)),
            Self::Variable(place) => return state[*place].clone(),
            Self::Argument(place) => return Some(arguments[*place].clone()),
            Self::Code(_) => return None,
            Self::Call(op, operands) => (*op, &operands[..]),
        };
        match (op, operands) {
            (Op::ListOf, _) => Some(Val::List(operands.iter().map(of).collect::<Option<_>>()?)),
            (Op::SetOf, _) => Some(Val::set(operands.iter().map(of).collect::<Option<_>>()?)),
            (Op::And, [left, right]) => Some(Val::Bool(holds(left)? && holds(right)?)),
            (Op::Or, [left, right]) => Some(Val::Bool(holds(left)? || holds(right)?)),
            (Op::Choice, [condition, yes, no]) => of(if holds(condition)? { yes } else { no }),
            (_, [only]) => op.on_one(&of(only)?),
            (_, [left, right]) => op.on_two(&of(left)?, &of(right)?),
            (_, [whole, place, value]) => op.on_three(&of(whole)?, of(place)?, of(value)?),
            _ => None,
        }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Call(Op::Not, inner) => inner[0].clone(),
            Self::Call(op, both) if let Some(other) = op.opposite() => {
                Self::Call(other, both.clone())
            }
            _ => Op::Not.of([self]),
        }
    }

    /// Itself, and all within it.
    pub fn parts(&self) -> Vec<&Self> {
        let operands = if let Self::Call(_, operands) = self { &operands[..] } else { &[] };
        [self].into_iter().chain(operands.iter().flat_map(Self::parts)).collect()
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.parts()
            .into_iter()
            .filter_map(|it| if let Self::Variable(place) = it { Some(*place) } else { None })
    }

    pub fn has_arguments(&self) -> bool {
        self.parts().into_iter().any(|it| matches!(it, Self::Argument(_)))
    }

    /// The outermost parts go first.
    pub fn replaced(&self, by: &impl Fn(&Self) -> Option<Self>) -> Self {
        by(self).unwrap_or_else(|| match self {
            Self::Call(op, operands) => {
                Self::Call(*op, operands.iter().map(|it| it.replaced(by)).collect())
            }
            _ => self.clone(),
        })
    }
}
