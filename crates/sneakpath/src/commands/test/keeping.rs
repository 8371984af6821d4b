//! Saves a run for the report.

use sneakpath_app::error::Error;
use sneakpath_app::messages::test_name;
use sneakpath_app::project::Project;
use sneakpath_app::runs::record;
use sneakpath_app::runs::record::Text;
use sneakpath_app::runs::store::Store;
use sneakpath_app::runs::test_record::{TestRecord, Trace, Verdict};
use sneakpath_app::terminal;
use sneakpath_connect::Secrets;

use super::Run;

/// If the run cannot be saved, its verdicts still stand.
pub fn keep(project: &Project, run: &Run, mut failures: Vec<Trace>, secrets: &Secrets) {
    for Trace { got, extra, .. } in &mut failures {
        extra.iter_mut().chain([got]).for_each(|text| *text = secrets.hide_in(text));
    }
    let Project { model, config, .. } = project;
    let texts = model.sources.iter();
    let texts = texts.map(|it| Text { file: it.name().to_owned(), text: it.text().to_owned() });
    let tests = run.tests().zip(&run.verdicts.passed).map(|(test, &passed)| Verdict {
        name: test_name(model, test),
        steps: record::steps(model, test),
        passed,
    });
    let record = TestRecord { model: texts.collect(), tests: tests.collect(), failures };
    if let Err(Error::Input(why)) =
        Store::open(config.folder()).and_then(|it| it.save_test(&record))
    {
        terminal::warn(&format!("the run is not saved: {why}"));
    }
}
