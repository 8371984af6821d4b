//! Chooses the test framework.

use sneakpath_emit::export::Exporter;
use sneakpath_languages::{Language, exporters};

use super::Request;
use super::tested::Tested;
use crate::error::{Error, Result};
use crate::messages::alternatives;

/// That of `--to`, of the output's extension or of the implementation. Those that were typed must
/// agree.
pub fn choose(request: &Request, tested: &Tested) -> Result<&'static Exporter> {
    let all = exporters();
    let of_implementation = match tested {
        Tested::Page(_) => pick(all.iter().copied().filter(|it| it.is_for_pages()), request.to),
        Tested::Code { language, .. } => {
            pick(language.exporters.iter().filter(|it| !it.is_for_pages()), request.to)
        }
        Tested::Unknown => None,
    };
    let language = request.output.as_deref().and_then(Language::of);
    if let Some(language) = language.filter(|it| it.exporters.is_empty()) {
        return Err(Error::Input(format!("export writes no tests in {}", language.name)));
    }
    let of_output =
        language.and_then(|it| pick(it.exporters.iter(), request.to.or(of_implementation)));
    let chosen = request.to.or(of_output).or(of_implementation).ok_or_else(|| {
        let names = Vec::from_iter(all.iter().map(|exporter| exporter.name));
        Error::Input(format!("name a framework with --to: {}", alternatives(&names)))
    })?;
    let of_typed = of_implementation.filter(|_| request.implementation.is_given());
    for (what, fitting) in [("the output's extension", of_output), ("the implementation", of_typed)]
    {
        if let Some(fitting) = fitting.filter(|&fitting| fitting != chosen) {
            let (fitting, chosen) = (fitting.name, chosen.name);
            return Err(Error::Input(format!("{what} calls for {fitting}, not {chosen}")));
        }
    }
    Ok(chosen)
}

/// The one that is wished for if it is a candidate, or else the first.
fn pick(
    mut candidates: impl Iterator<Item = &'static Exporter> + Clone,
    wish: Option<&Exporter>,
) -> Option<&'static Exporter> {
    candidates.clone().find(|&it| Some(it) == wish).or(candidates.next())
}
