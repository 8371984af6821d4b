//! Reads and writes models in each file format. Internal to Sneakpath: nothing here is stable.
//!
//! [`load`] turns files into a model, and [`Format::convert`] turns a model into text. A reader only
//! says what a file holds, as a [`Draft`](sneakpath_model::draft::Draft); one checker, in
//! `sneakpath_model`, then serves every format.
//!
//! Each format has a folder, with its reader beside its writer. PlantUML and Mermaid share
//! `diagram`. `script` is the subset of ECMAScript in which other tools write guards and actions,
//! and `syntax` is JSON, XML and markup. A new format is a folder and a row in `table`.

mod diagram;
mod dot;
mod graphwalker;
mod kiss2;
mod read;
mod script;
mod scxml;
mod sneak;
mod syntax;
mod table;
mod write;
mod xstate;

pub use dot::write::in_quotes as dot_text;
pub use syntax::markup::{printable, xml_text};
pub use syntax::xml::Xml;
pub use table::readers::{can_join, holds_model, is_document, is_model_file, load};
pub use table::writers::{Conversion, Format};
pub use write::caption::{action_caption, event_caption};
pub use write::losses::Loss;
