//! Where the inputs to learn over come from.

use sneakpath_connect::{Requests, Target};
use sneakpath_engine::Silent;
use sneakpath_model::Model;

use super::alphabet::{Alphabet, Vocabulary};
use super::{Job, LeftOpen};
use crate::error::{Error, Result};
use crate::files;
use crate::project::load_model;
use crate::project::options::first_given;
use crate::project::subject::Subject;

/// Those of the flags, or else of `[learn]`, or else all that are known and need no arguments. The
/// others are named.
pub fn chosen(job: &Job<'_>) -> Result<(Alphabet, Vec<LeftOpen>)> {
    let Job { request, config, subject, .. } = job;
    let (requests, is_class) = match subject {
        Subject::Program { target, .. } => {
            (config.run.requests(target), matches!(target, Target::Code(_)))
        }
        Subject::Model(_) => (Requests::default(), false),
    };
    let model = known_model(job)?;
    let vocabulary = Vocabulary { model: model.as_ref(), requests: &requests, is_class };
    let given = first_given([&request.inputs, &config.inputs_to_learn]);
    if !given.is_empty() {
        return Ok((Alphabet::of(&given, &vocabulary)?, Vec::new()));
    }

    let declared = model.iter().flat_map(|model| model.sendable().map(move |input| &model[input]));
    let declared = declared.map(|input| {
        let parameters = input.parameters.iter().map(|it| it.name.clone());
        let open = parameters.filter(|name| Some(name) != requests.chooser.as_ref());
        (input.name.clone(), open.collect::<Vec<_>>())
    });
    let mut known = indexmap::IndexMap::<_, _>::from_iter(requests.inputs.iter().cloned());
    known.extend(declared);
    let (plain, open): (Vec<_>, Vec<_>) = known.into_iter().partition(|(_, it)| it.is_empty());
    if plain.is_empty() {
        return Err(Error::Input(
            "there are no inputs to learn over: name each with --input, or list them as `inputs` \
             under [learn] in sneakpath.toml"
                .to_owned(),
        ));
    }
    let left_open = open.into_iter().map(|(name, needed)| {
        let why = format!("it was not sent, since it needs `{}`", needed.join("` and `"));
        LeftOpen { name, why: why + "; name the inputs with their arguments" }
    });
    let texts = Vec::from_iter(plain.into_iter().map(|(name, _)| format!("`{name}`")));
    Ok((Alphabet::of(&texts, &vocabulary)?, left_open.collect()))
}

/// One that has the implementation's inputs: itself, or the one that is configured.
fn known_model(Job { request, config, subject, .. }: &Job<'_>) -> Result<Option<Model>> {
    if let Subject::Model(place) = subject {
        return load_model(place, &Silent).map(Some);
    }
    // What an earlier run wrote has only that run's inputs.
    let configured = config.model.as_ref().filter(|it| !files::is_same(it, &request.output));
    Ok(configured.and_then(|file| load_model(file, &Silent).ok()))
}
