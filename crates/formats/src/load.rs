//! From files to a model.

use sneakpath_model::{Model, Rejection, Source};

use crate::read;

/// Reads and checks a model from its files.
pub fn load(sources: Vec<Source>) -> Result<Model, Rejection> {
    match read::draft(&sources) {
        Ok(draft) => sneakpath_model::check(draft, sources),
        Err(diagnostics) => Err(Rejection { sources, diagnostics }),
    }
}
