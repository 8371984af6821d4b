//! What kinds of node mean, in words that fit every language.

/// An enum, and the list of its variants.
macro_rules! listed_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$own:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$own])* $variant,)* }

        impl $name {
            pub(super) const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

listed_enum! {
    /// What a node is.
    Role {
        /// Whatever holds methods.
        Class,
        Function,
        Lambda,
        Block,
        If,
        Loop,
        Switch,
        Case,
        Try,
        Handler,
        Return,
        Throw,
        Break,
        Continue,
        /// An expression that stands as a statement.
        Effect,
        Assignment,
        /// `++` or `--`.
        Update,
        Call,
        /// Any other expression that may have a side effect.
        Impure,
        Arguments,
        Binary,
        Unary,
        /// `a ? b : c`
        Choice,
        Cast,
        Brackets,
        Index,
        /// `a.b`
        Member,
        Name,
        Number,
        Truth,
        Text,
        /// Every kind that has no role above.
        Other,
    }
}

listed_enum! {
    /// A further fact about a kind of node. Most languages need only a few.
    Mark {
        /// It has no behaviour to mutate, nor has anything in it: an import, say, or a type.
        Inert,
        /// It stands before a declaration, and may make a test of it or leave it out of a build.
        Attribute,
        /// A build may leave out what is in it.
        Conditional,
        /// The body of a macro, which is mutated if it is a number.
        MacroBody,

        /// A statement that has no role, and may be deleted.
        Statement,
        /// It has the role of a statement but is a part of one, as `elif` is.
        Clause,
        /// A statement directly in it gives way to `{}`, and not to an empty statement.
        NeedsBlock,

        /// A statement that checks what the programmer takes for certain.
        Assertion,

        /// It has no role and calls something, as `new` or a macro does.
        Invocation,
        /// A literal regular expression, between slashes.
        Pattern,
        /// A binary expression that compares, whatever its operator.
        Comparison,
        /// It binds its operand tightly, as a unary operator does.
        Await,
        /// An operation that is not [`Role::Binary`], and binds less tightly than arithmetic.
        Loose,
        /// Its child is a condition, though in no field of that name.
        Filter,
        /// It stands where a condition does, and cannot be negated.
        NoCondition,
        /// It only reads each of its children, as a range does.
        ReadsAll,
        /// It only reads its `value`, as a named argument does.
        ReadsValue,
        /// No default value can stand in its place.
        NoDefault,
        /// The `n` of `{ n }`: it uses a variable, but no other text can stand for it.
        Shorthand,

        /// Its `value` is a variable's first.
        Declarator,
        /// It is no declarator, and gives a name to its `value` or its `right`.
        Definition,
        /// It has no role, and names are local to it.
        Scope,
        /// It holds fields and no methods.
        Struct,
        /// A word such as `const`, where the grammar makes a node of it.
        Modifier,
        /// It holds the modifiers of its parent.
        Modifiers,

        /// Among the children of a class, the one that names its superclass.
        Heritage,
        /// The whole declaration of a field of a class.
        Field,
        Constructor,
        /// A constructor's call of another one.
        ConstructorCall,
        /// The parameter that stands for the object.
        Receiver,
        /// A decorator or an annotation, with its `@`.
        Decorator,
        /// It holds a function together with its decorators.
        Decorated,
    }
}
