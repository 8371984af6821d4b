//! Watches for a transition to take one member of an enum, a boolean or a set of texts.

use sneakpath_model::{InputId, Items, Mark, Model, Parameter, Stimulus, TransitionId, Type};

use crate::explore::space::{Edge, Label, Node, Walker};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub transition: TransitionId,
    pub input: InputId,
    /// Of the parameter, which is the member or holds it at any depth.
    pub position: usize,
    /// Which of the parameter's [leaves](Self::leaves) it is a member of.
    pub leaf: usize,
    pub value: i64,
}

impl Member {
    /// The types in a type that have no parts, as they are written.
    pub fn leaves(ty: &Type) -> Vec<&Type> {
        match ty.is_composite() {
            true => ty.part_types().into_iter().flat_map(Self::leaves).collect(),
            false => vec![ty],
        }
    }

    pub fn parameter(self, model: &Model) -> &Parameter {
        &model[self.input].parameters[self.position]
    }

    fn is_taken(self, label: &Label) -> bool {
        label.stimulus.input == self.input && label.marks.contains(&Mark::Fired(self.transition))
    }

    pub fn is_sent(self, model: &Model, label: &Label) -> bool {
        let parameter = self.parameter(model);
        self.is_taken(label) && self.is_in(&parameter.ty, parameter.items(&label.stimulus.args))
    }

    /// A step like this one that sends the member. The exploration has no such step where the
    /// model does not look at the value.
    pub fn put_into(self, walker: &mut Walker<'_>, from: Node, edge: Edge) -> Option<Edge> {
        let (model, label) = (walker.model(), walker.label(edge.label));
        if !self.is_taken(label) {
            return None;
        }
        if self.is_sent(model, label) {
            return Some(edge);
        }
        let (parameter, args) = (self.parameter(model), label.stimulus.args.clone());
        self.put(&parameter.ty, parameter.items(&args)).into_iter().find_map(|items| {
            let mut stimulus = Stimulus { input: self.input, args: args.clone() };
            let slots = stimulus.args[parameter.slot..].iter_mut();
            slots.zip(parameter.ty.slots(&items)).for_each(|(slot, value)| *slot = value);
            walker.step(from, &stimulus).filter(|edge| self.is_taken(walker.label(edge.label)))
        })
    }

    /// Which part of an entry has the leaf, and the member as that part sees it.
    fn within(mut self, ty: &Type) -> (usize, Self) {
        for (at, part) in ty.part_types().into_iter().enumerate() {
            match self.leaf.checked_sub(Self::leaves(part).len()) {
                Some(later) => self.leaf = later,
                None => return (at, self),
            }
        }
        unreachable!("a member's leaf is one of its parameter's")
    }

    fn is_in(self, ty: &Type, items: &[i64]) -> bool {
        if !ty.is_nested() {
            return items.contains(&self.value);
        }
        let (at, inner) = self.within(ty);
        let mut parts = ty.parts(items).skip(at).step_by(ty.part_types().len());
        parts.any(|(ty, part)| inner.is_in(ty, part))
    }

    /// Values like this one that hold the member: with an entry more, or else with the last changed.
    fn put(self, ty: &Type, items: &[i64]) -> Vec<Items> {
        if !ty.is_composite() {
            return vec![Items::from_slice(&[self.value])];
        }
        let ((at, inner), types) = (self.within(ty), ty.part_types());
        let entries: Vec<_> = ty.entries(items).collect();
        let plainest = ty.joined(types.iter().map(|it| it.plainest_items()));
        let grown = (entries.len() < ty.capacity().unwrap_or(1)).then_some((&plainest[..], items));
        let changed = entries.last().map(|&last| (last, &items[..items.len() - last.len()]));
        let values = grown.into_iter().chain(changed).flat_map(|(entry, kept)| {
            let old = ty.parts(entry).nth(at).map_or(&[][..], |(_, part)| part);
            let with = move |new: Items| [kept, &ty.with_part(entry, at, &new)].concat();
            inner.put(types[at], old).into_iter().map(with)
        });
        values.map(|items| ty.tidied(items.into())).collect()
    }
}
