//! Models, their readers and their semantics. Internal to Sneakpath: nothing here is stable.

pub mod diagnostic;
pub mod draft;
mod operator;
pub mod read;
mod source;
mod value;

pub use diagnostic::{Diagnostic, Severity};
pub use operator::{BinaryOp, UnaryOp};
pub use source::{MAX_FILE_BYTES, Source, Span};
pub use value::{Call, Value, applied};
