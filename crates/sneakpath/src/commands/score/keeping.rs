//! Where a run's results go, besides the terminal.

use std::borrow::Cow;

use sneakpath_app::error::{Error, Result};
use sneakpath_app::runs::exchange::MatrixFile;
use sneakpath_app::runs::record::Record;
use sneakpath_app::runs::store::Store;
use sneakpath_app::terminal;

#[derive(clap::Args)]
pub struct Keeping {
    /// Also write the kill matrix, as FILE.csv or as FILE.json (mutation-testing-elements)
    #[arg(long, value_name = "FILE")]
    pub matrix: Option<MatrixFile>,

    /// Run every test again, and reuse no stored result
    #[arg(long)]
    pub fresh: bool,
}

impl Keeping {
    /// A suite that is a command is kept under its label, since its name may hold a secret.
    pub fn keep(
        &self,
        store: Option<&Store>,
        record: &Record,
        labels: &[Option<String>],
    ) -> Result<()> {
        let mut record = Cow::Borrowed(record);
        for (suite, label) in labels.iter().enumerate() {
            if let Some(label) = label.as_ref().filter(|&it| *it != record.suites[suite].name) {
                record.to_mut().suites[suite].name = label.clone();
            }
        }
        let record = &*record;
        if let Some(Err(Error::Input(why))) = store.map(|store| store.save(record)) {
            terminal::warn(&format!("the run is not saved: {why}"));
        }
        self.matrix.iter().try_for_each(|file| file.write(record))
    }
}
