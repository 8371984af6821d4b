//! The flag that shows long lists whole.

use sneakpath_app::commands::Listed;

use crate::terminal::Out;

/// How much of a long list is shown without `--all`.
const SHOWN: usize = 20;

#[derive(clap::Args, Clone, Copy)]
pub struct Listing {
    /// List everything, not just the first 20 of each kind
    #[arg(long, display_order = 60)]
    all: bool,
}

impl Listing {
    pub const ALL: Self = Self { all: true };

    pub fn is_whole(self) -> bool {
        self.all
    }

    /// The most items of a list that are shown.
    pub fn limit(self) -> usize {
        if self.all { usize::MAX } else { SHOWN }
    }

    /// For a list that the result holds whole.
    pub fn show<T>(self, out: &mut Out, items: &[T], mut show: impl FnMut(&mut Out, &T)) {
        out.list(&Listed::of(items, self.limit(), |item| item), |out, item| show(out, item));
    }
}
