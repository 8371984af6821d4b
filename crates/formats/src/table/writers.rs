//! The table of writers. Each turns a [`Model`] into text, and names what it had to leave out.

use sneakpath_model::Model;

use super::read_back;
use crate::diagram::{mermaid, plantuml};
use crate::write::losses::{Loss, Losses};
use crate::{dot, scxml, sneak};

/// A format that a model can be written in.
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

    /// Writes the model, and reads the text back to find what did not carry over.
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
