//! The kinds of a model's mutants.

use crate::named::named_enum;

named_enum! {
    /// A kind of mistake.
    Operator, "model mutation operator" {
        Transfer = "transfer",
        Output = "output",
        OutputParameter = "output-parameter",
        Assignment = "assignment",
        Guard = "guard",
        Missing = "missing",
        Sneak = "sneak",
        Initial = "initial",
        Collection = "collection",
    }
}
