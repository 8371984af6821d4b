//! Watches for a transition to take one member of an enum, a boolean or a set of texts.

use sneakpath_model::{InputId, Items, Mark, Model, Parameter, Stimulus, TransitionId};

use crate::explore::space::{Edge, Label, Node, Walker};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub transition: TransitionId,
    pub input: InputId,
    /// Of the parameter, which is the member or a collection that holds it.
    pub position: usize,
    pub value: i64,
}

impl Member {
    pub fn parameter(self, model: &Model) -> &Parameter {
        &model[self.input].parameters[self.position]
    }

    fn is_taken(self, label: &Label) -> bool {
        label.stimulus.input == self.input && label.marks.contains(&Mark::Fired(self.transition))
    }

    pub fn is_sent(self, model: &Model, label: &Label) -> bool {
        self.is_taken(label)
            && self.parameter(model).items(&label.stimulus.args).contains(&self.value)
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
        let (old, collection) = (parameter.items(&args), parameter.ty.collection());
        // A collection gains an element, or else has its last one replaced.
        let grown = collection.filter(|own| old.len() < own.capacity).map(|_| old);
        let kept = grown.into_iter().chain(old.split_last().map(|(_, others)| others));
        kept.into_iter().find_map(|kept| {
            let mut items: Items = kept.iter().copied().chain([self.value]).collect();
            if collection.is_some_and(|own| own.is_set) {
                items.sort_unstable();
            }
            let mut stimulus = Stimulus { input: self.input, args: args.clone() };
            let slots = stimulus.args[parameter.slot..].iter_mut();
            slots.zip(parameter.ty.slots(&items)).for_each(|(slot, value)| *slot = value);
            walker.step(from, &stimulus).filter(|edge| self.is_taken(walker.label(edge.label)))
        })
    }
}
