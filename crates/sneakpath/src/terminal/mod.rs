//! Standard output and standard error. All text passes through here, and is made harmless.

mod bar;
mod out;
mod stderr;

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
pub use out::Out;
use sneakpath_app::messages::harmless;
use sneakpath_model::{Diagnostic, Source};
pub use stderr::{Stderr, start_log, tell_error};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const HEADING: Style = Style::new().bold();

fn rendered(diagnostic: &Diagnostic, sources: &[Source], coloured: bool) -> String {
    // Among colours, a control character of the user's could not be told from ours.
    match harmless(&diagnostic.render(sources, false)) {
        Cow::Borrowed(_) if coloured => diagnostic.render(sources, true),
        plain => plain.into_owned(),
    }
}
