//! The table of writers. Each turns a [`Model`] into text, and names what it had to leave out.

pub(crate) mod caption;
pub(crate) mod losses;
pub(crate) mod names;
mod read_back;

pub use caption::{action_caption, event_caption};
pub use losses::Loss;
use sneakpath_model::Model;

use self::losses::Losses;
use crate::diagram::{mermaid, plantuml};
pub use crate::dot::write::in_quotes as dot_text;
pub use crate::syntax::markup::{printable, xml_text};
use crate::{dot, scxml, sneak};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Sneak,
    Scxml,
    Dot,
    Mermaid,
    PlantUml,
}

/// A model in another format.
pub struct Conversion {
    pub text: String,
    pub losses: Vec<Loss>,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Sneak, Self::Scxml, Self::Dot, Self::Mermaid, Self::PlantUml];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sneak => "sneak",
            Self::Scxml => "scxml",
            Self::Dot => "dot",
            Self::Mermaid => "mermaid",
            Self::PlantUml => "plantuml",
        }
    }

    /// The usual one comes first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Sneak => sneak::EXTENSIONS,
            Self::Scxml => scxml::EXTENSIONS,
            Self::Dot => dot::EXTENSIONS,
            Self::Mermaid => mermaid::EXTENSIONS,
            Self::PlantUml => plantuml::EXTENSIONS,
        }
    }

    pub fn convert(self, model: &Model) -> Conversion {
        let write = match self {
            Self::Sneak => {
                return Conversion { text: sneak::write(model), losses: Vec::new() };
            }
            Self::Scxml => scxml::write,
            Self::Dot => dot::write,
            Self::Mermaid => mermaid::write,
            Self::PlantUml => plantuml::write,
        };
        let mut losses = Losses::default();
        let text = write(model, &mut losses);
        losses.add_what_only_sneak_holds(model);
        read_back::compare(model, self.extensions()[0], &text, &mut losses);
        Conversion { text, losses: losses.finish() }
    }
}
