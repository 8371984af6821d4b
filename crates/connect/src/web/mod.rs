//! The driver for pages in a browser.

mod action;
mod busy;
mod chromium;
mod connection;
mod devtools;
mod files;
mod gestures;
mod host;
mod keys;
mod page;
mod page_runtime;
mod pattern;
pub mod rip;
mod session;
mod tab;
mod table;
mod tokens;

use serde::Deserialize;

pub use self::action::{Action, Gesture, Locator};
pub use self::page::Page;
pub use self::pattern::{Pattern, check_shows};
pub(crate) use self::session::Application;
pub use self::tab::VIEWPORT;
pub use self::table::{Options, TableError};
pub use self::tokens::SyntaxError;

/// Reads the GUI state and finds widgets. Its first lines say how it is called.
pub const PAGE_SCRIPT: &str = include_str!("embedded/page.js");

/// What a page shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Gui {
    /// One for each visible widget or run of text, in the order of the document.
    pub lines: Vec<String>,
    pub widgets: Vec<Widget>,
}

/// Something that can be acted on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Widget {
    /// An ARIA role, or `clickable` for what only looks or acts like a button.
    pub role: String,
    pub name: String,
    /// Which among those of this role and name, from 1.
    pub nth: usize,
    /// The place of its list item or table row, from 1.
    pub item: Option<usize>,
    pub is_enabled: bool,
    pub is_checked: bool,
    pub is_read_only: bool,
    pub value: String,
    /// Those of a `<select>` that can be chosen.
    pub options: Vec<String>,
    /// The `type` of an `<input>`, and else empty.
    pub input_type: String,
    /// Whether it is a link, or submits a form, to another origin.
    pub leaves_origin: bool,
    /// The name of the button that Enter in this field presses.
    pub submits: Option<String>,
}
