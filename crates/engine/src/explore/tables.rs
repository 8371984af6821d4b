//! A model's collections, with those that grow and shrink together joined into one table.

use sneakpath_model::{Collection, Model, Type, VariableId};

use super::space::StateSpace;

/// What steps do with a table is read off a sample of about twice so many edges.
pub(crate) const SAMPLED_EDGES: usize = 10_000;
/// Nothing is read off a table with more rows, since comparing them takes time in their square.
const LONGEST: usize = 64;
/// Lengths are compared in this many configurations, the nearest to the start.
const COMPARED: usize = 4096;

pub(crate) struct Table<'m> {
    pub columns: Vec<VariableId>,
    /// The type of each column.
    pub types: Vec<&'m Collection>,
    /// An array, whose length stays the same.
    pub is_fixed: bool,
}

impl Table<'_> {
    pub fn is_set(&self) -> bool {
        self.types[0].is_set
    }

    pub fn is_long(&self, model: &Model, config: &[i64]) -> bool {
        model.items_of(self.columns[0], config).len() > LONGEST
    }

    pub fn capacity(&self) -> usize {
        self.types[0].capacity
    }

    /// The column that tells rows apart best: the first of those with the most values.
    pub fn key(&self) -> usize {
        let values = |&column: &usize| match &self.types[column].element {
            Type::Text(texts) => texts.len() as u64 - 1,
            ty => ty.bounds().1.abs_diff(ty.bounds().0),
        };
        (0..self.columns.len()).rev().max_by_key(values).unwrap_or(0)
    }
}

pub(crate) fn has_collections(model: &Model) -> bool {
    model.variables.iter().any(|variable| variable.ty.collection().is_some())
}

pub(crate) fn tables<'m>(space: &StateSpace<'m>) -> Vec<Table<'m>> {
    let model = space.model();
    let compared = if has_collections(model) { COMPARED } else { 0 };
    let configs: Vec<_> = space.nodes().take(compared).map(|node| space.config(node)).collect();
    let mut tables: Vec<(Table<'m>, Vec<usize>)> = Vec::new();
    for id in model.variable_ids() {
        let Some(ty) = model[id].ty.collection() else { continue };
        let lengths: Vec<_> = configs.iter().map(|it| model.items_of(id, it).len()).collect();
        let is_fixed = lengths.iter().all(|&length| length == ty.capacity);
        let varies = lengths.iter().any(|&length| length != lengths[0]);
        let twin = tables
            .iter_mut()
            .find(|(table, theirs)| varies && !ty.is_set && !table.is_set() && *theirs == lengths);
        match twin {
            Some((table, _)) => {
                table.columns.push(id);
                table.types.push(ty);
            }
            None => tables.push((Table { columns: vec![id], types: vec![ty], is_fixed }, lengths)),
        }
    }
    tables.into_iter().map(|(table, _)| table).collect()
}
