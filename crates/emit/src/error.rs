//! Why no source code is written.

use sneakpath_model::Value;

/// Why a suite or a model cannot be written as source code. The user can mend each of these.
#[derive(Debug, thiserror::Error)]
pub enum EmitError {
    /// The model refuses a step of the suite, with this explanation.
    #[error("{0}")]
    RefusedStep(String),
    #[error("the tests would check nothing: {why}")]
    NothingToCheck { why: &'static str },
    #[error("`{input}` cannot be exported: it has no method")]
    NoMethod { input: String },
    #[error(
        "time cannot be exported: `{class}` {why}; add a method `advance(ms)`, or name another \
         under [methods], as in wait = \"clock.advance\""
    )]
    NoClock { class: String, why: &'static str },
    #[error(
        "the constructor's argument {0} cannot be exported; name a function that makes the object \
         in place of the class"
    )]
    ConstructorArgument(serde_json::Value),
    #[error(
        "the expression `{0}` cannot be exported to this framework; put it in a function, and \
         name that"
    )]
    Expression(String),
    #[error(
        "`{call}` cannot be exported: it sends {handle}, which the model shows only where the \
         tests cannot see it"
    )]
    UnseenHandle { call: String, handle: String },
    #[error("`{call}` has outputs, but calls a constructor")]
    ConstructorWithOutputs { call: String },
    #[error("the model expects {expected}, but `{member}` gives `{returns}`")]
    WrongResultType { expected: Value, member: String, returns: String },
    /// An input or a `shows` line means nothing on a page, for this reason.
    #[error("{0}")]
    NotOnPage(String),
    /// The language has no way to write something. The reason is in its own terms.
    #[error("{0}")]
    Inexpressible(String),
    /// The text would pass a limit of the language, which this names.
    #[error("{0}")]
    TooLarge(String),
}

/// What writing source code gives.
pub type Result<T> = std::result::Result<T, EmitError>;
