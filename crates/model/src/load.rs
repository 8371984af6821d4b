//! From files to a model.

use crate::model::{Model, Rejection};
use crate::source::Source;
use crate::{check, read};

impl Model {
    /// Reads and checks a model from its files.
    pub fn load(sources: Vec<Source>) -> Result<Model, Rejection> {
        match read::draft(&sources) {
            Ok(draft) => check::check(draft, sources),
            Err(diagnostics) => Err(Rejection { sources, diagnostics }),
        }
    }
}
