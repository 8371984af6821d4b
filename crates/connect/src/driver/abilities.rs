//! What not every driver can do. A driver is never given a job that asks for more than it has.

use sneakpath_process::BuildError;

use super::is_expression;
use crate::{Code, Settings};

/// By default a driver has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    /// Passes a table of `arguments` to the constructor by name.
    pub keywords: bool,
    /// Evaluates `construct`, and the expressions under `[methods]`.
    pub expressions: bool,
}

impl Abilities {
    pub const ALL: Self = Self { keywords: true, expressions: true };

    /// Refuses the first thing that is asked for and missing.
    pub(crate) fn check(self, code: &Code, settings: &Settings) -> Result<(), BuildError> {
        let refuse = |what: String| {
            Err(BuildError::Unfit(format!("the driver for {} {what}", code.language)))
        };
        if !self.keywords && !settings.keywords.is_empty() {
            return refuse("passes no arguments by name: write `arguments` as a list".to_owned());
        }
        let mut mapped = settings.methods.values().filter(|text| is_expression(text));
        if let Some(text) = settings.construct.as_ref().or(mapped.next())
            && !self.expressions
        {
            return refuse(format!(
                "evaluates no expressions, such as `{text}`: put it in a function, and name that"
            ));
        }
        Ok(())
    }
}
