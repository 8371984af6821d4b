//! Saves a run for the report, and its failures for replay.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::files;
use crate::messages::test_name;
use crate::project::Project;
use crate::project::suite_file;
use crate::runs::record;
use crate::runs::record::Text;
use crate::runs::setup::Setup;
use crate::runs::store::Store;
use crate::runs::test_record::{TestRecord, Trace, Verdict};
use sneakpath_connect::Secrets;
use sneakpath_engine::{Failure, Progress, Test};

use super::run::Run;

/// If the run cannot be saved, its verdicts still stand.
pub fn keep(
    project: &Project,
    setup: Setup,
    run: &Run,
    mut failures: Vec<Trace>,
    secrets: &Secrets,
) {
    for Trace { got, extra, .. } in &mut failures {
        extra.iter_mut().chain([got]).for_each(|text| *text = secrets.hide_in(text));
    }
    let Project { model, config, progress } = project;
    let texts = model.sources.iter();
    let texts = texts.map(|it| Text { file: it.name().to_owned(), text: it.text().to_owned() });
    let tests = run.tests().zip(&run.verdicts.passed).map(|(test, &passed)| Verdict {
        name: test_name(model, test),
        steps: record::steps(model, test),
        passed,
    });
    let record = TestRecord { setup, model: texts.collect(), tests: tests.collect(), failures };
    if let Err(Error::Input(why)) =
        Store::open(config.folder()).and_then(|it| it.save_test(&record))
    {
        progress.warn(&format!("the run is not saved: {why}"));
    }
}

/// Saves each failure as a suite of its own. Without those files, the verdicts still stand.
pub fn save_failures(project: &Project, failures: &[Failure]) -> Vec<Option<PathBuf>> {
    let mut saved = Vec::new();
    for failure in failures {
        let (asides, observing) = (failure.asides.clone(), failure.observing);
        let test = Test { asides, observing, ..Test::new(failure.steps.clone()) };
        match suite_file::save_failure(&project.model, "test", test) {
            Ok(path) => saved.push(Some(path)),
            Err(error) => {
                if let Error::Input(why) = error {
                    project.progress.warn(&format!("the failures are not saved for replay: {why}"));
                }
                break;
            }
        }
    }
    saved.resize(failures.len(), None);
    saved
}

/// Beside the failure's suite.
pub fn save_screenshot(
    failure: &Failure,
    suite: &Path,
    progress: &dyn Progress,
) -> Option<PathBuf> {
    let (png, path) = (failure.screenshot.as_ref()?, suite.with_extension("png"));
    if let Err(Error::Input(why)) = files::write(&path, |file| file.write_all(png)) {
        progress.warn(&format!("a screenshot is not saved: {why}"));
        return None;
    }
    Some(path)
}
