//! The facts about a language that are plain data.

/// How a language writes the things that operators write or look for.
#[derive(Debug)]
pub struct Spelling {
    /// False, and true.
    pub truths: [&'static str; 2],
    /// The value that stands for nothing.
    pub null: &'static str,
    /// What may be written for a type, and says nothing of it.
    pub untyped: &'static [&'static str],
    /// With a space after it, if it needs one.
    pub not: &'static str,
    /// The operator that flips each bit.
    pub complement: &'static str,
    /// The binary operators that may stand for each other.
    pub arithmetic: &'static [&'static str],
    /// Equal, and not equal.
    pub equality: [&'static str; 2],
    /// What stands in the place of a deleted statement.
    pub empty_statement: &'static str,
    /// What stands in the place of a deleted method.
    pub empty_member: &'static str,
    /// The type of a collection's length.
    pub length_type: &'static str,
    /// The types whose arithmetic gives an `int`, which cannot stand in their place.
    pub narrow_types: &'static [&'static str],
    /// The name of the method that constructs, if the language has its own word for it.
    pub constructor: Option<&'static str>,
    /// The methods that every class inherits.
    pub inherited_methods: &'static [&'static str],
}

impl Spelling {
    /// As most languages with braces have it.
    pub const USUAL: Self = Self {
        truths: ["false", "true"],
        null: "null",
        untyped: &[],
        not: "!",
        complement: "~",
        arithmetic: &["+", "-", "*", "/", "%"],
        equality: ["==", "!="],
        empty_statement: ";",
        empty_member: "",
        length_type: "int",
        narrow_types: &[],
        constructor: None,
        inherited_methods: &[],
    };

    pub(crate) fn truth(&self, value: bool) -> &'static str {
        self.truths[usize::from(value)]
    }
}

/// A way in which a language differs from the plain case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Types are only checked as the program runs, and reading a member may run code.
    DynamicTypes,
    /// No compiler checks the type or the number of values.
    AnyValueFits,
    /// Arithmetic makes a number of any operand, and `~` takes any number.
    CoercesToNumber,
    /// Both operands have the same type of number, so one tells the other's, and `1` is no real.
    ExactNumberTypes,
    /// `n / 1` is a real even if `n` is whole, and that can be seen.
    DivisionChangesType,
    /// The operands of `&&` and `||` are always booleans.
    BooleanConnectives,
    /// `+` and `-` also apply to what is no number, such as a pointer or a time.
    ObjectArithmetic,
    /// A pointer may be another name for a local variable.
    Pointers,
    /// A whole number that starts with `0` is octal.
    OctalAfterZero,

    /// A name means one variable throughout its function, whatever block assigns it.
    FunctionScope,
    /// Members are named without `this`.
    ImplicitThis,
    /// Methods of one name are told apart by the types of their parameters.
    Overloading,
    /// Statements outside any function initialise a class, and are mutated as a function's are.
    InitializerBlocks,
    /// A decorator is any expression, so a switch can stand in it.
    DecoratorsAreValues,
    /// A lambda takes the name that it is declared under.
    NamedLambdas,

    /// A block has the value of its last expression. Jumps, loops and `if` are expressions, and an
    /// assignment has no value.
    BlocksHaveValues,
    /// An assignment is no expression.
    AssignmentIsStatement,
    /// A choice is written `b if a else c`.
    ConditionInMiddle,
    /// `==` binds as tightly as `<`.
    ComparisonsRankAlike,
    /// A line that starts with a bracket or a sign continues one that has no semicolon.
    OptionalSemicolons,
}
