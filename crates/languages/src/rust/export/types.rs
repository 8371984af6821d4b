//! The crate's types, as exported tests name them.

use sneakpath_connect::Shape;
use sneakpath_emit::Case;
use sneakpath_emit::export::ClassUnderTest;

use crate::rust::driver::items::{Field, Function, Items, Type};
use crate::rust::driver::type_text::{head, inner_types, is_integer, substituted, words};
use crate::rust::spelling::SPELLING;

/// Also ends an alias that has the name of what it stands for.
const DEEPEST_ALIAS: usize = 4;

pub(super) struct Types<'a> {
    pub subject: &'a ClassUnderTest,
    /// None if there is no implementation.
    items: Option<&'a Items>,
}

impl<'a> Types<'a> {
    pub fn of(subject: &'a ClassUnderTest) -> Self {
        let items = subject.binding.declared.as_deref().and_then(|it| it.downcast_ref());
        Self { subject, items }
    }

    /// If the tests can name it.
    pub fn named(&self, name: &str) -> Option<&'a Type> {
        let items = self.items?;
        items.type_named(name).filter(|it| items.path_of(&it.item).is_some())
    }

    pub fn path(&self, ty: &Type) -> String {
        self.items.and_then(|items| items.path_of(&ty.item)).unwrap_or_default()
    }

    /// That which a stub has for a type of the model.
    pub fn usual_path(&self, name: &str) -> String {
        format!("{}::{}", self.subject.stem(&SPELLING), SPELLING.identifier(name, Case::Pascal))
    }

    pub fn functions_of(&self, ty: &Type) -> Vec<&'a Function> {
        self.items.map(|items| items.functions_of(&ty.item.name)).unwrap_or_default()
    }

    /// The type without aliases, or the parameters of the type under test.
    pub fn resolved(&self, ty: &str) -> String {
        let class = &self.subject.binding.class;
        let generics = self.named(head(class)).map_or(&[][..], |own| &own.generics);
        let meaning = |word: &str| {
            let given = generics.iter().zip(inner_types(class)).find(|(name, _)| *name == word);
            let alias = self.items?.type_named(word).filter(|it| it.generics.is_empty());
            given.map(|(_, meant)| meant).or(alias.and_then(|it| it.meaning.as_deref()))
        };
        (0..DEEPEST_ALIAS).fold(ty.to_owned(), |ty, _| substituted(&ty, meaning))
    }

    /// Those that a type names, other than the one under test.
    pub fn all_in(&self, ty: &str) -> Vec<&'a Type> {
        let names = words(ty).filter(|word| !self.subject.is_own(word));
        names.filter_map(|word| self.named(word)).filter(|it| it.meaning.is_none()).collect()
    }

    /// The field of a struct such as `Id(pub u64)`, which stands for that.
    pub fn transparent<'t>(&self, ty: &'t Type) -> Option<&'t Field> {
        let is_plain = |ty: String| is_integer(&ty) || ty == "String";
        ty.wrapped().filter(|it| it.is_public && is_plain(self.resolved(&it.ty)))
    }

    /// Whether a result is compared through the trait `Shown`, and not as it is.
    pub fn needs_showing(&self, ty: &str, shape: &Shape) -> bool {
        let ty = self.resolved(ty);
        !shape.is_flat()
            || shape.has(|part| part.is_timer)
            || words(&ty).any(|word| word == "Duration")
            || self.all_in(&ty).iter().any(|it| self.transparent(it).is_some())
    }
}
