//! A model with variables and guards, learned from the code of a class.

use sneakpath_connect::Code;

use super::{Job, Learned};
use crate::error::{Error, Result};

/// `code` is that of the job's subject. The result's `text` is a whole `.sneak` file, which then gets
/// the head that all learned models have.
pub fn run(_job: &Job<'_>, _code: &Code) -> Result<Learned> {
    Err(Error::Input("learning from a class is not built yet: name its inputs with --input".into()))
}
