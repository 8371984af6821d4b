//! One writer per file format. Each turns a [`Model`] into text, and names what it had to leave out.

mod caption;
mod diagram;
mod dot;
mod losses;
mod markup;
mod mermaid;
mod names;
mod outline;
mod plantuml;
mod read_back;
mod script;
mod scxml;
mod sneak;

pub use caption::{action_caption, event_caption};
pub use dot::in_quotes as dot_text;
pub use losses::Loss;
pub use markup::{printable, xml_text};

use self::losses::Losses;
use crate::model::Model;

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
            Self::Sneak => &["sneak"],
            Self::Scxml => &["scxml"],
            Self::Dot => &["dot", "gv"],
            Self::Mermaid => &["mmd", "mermaid"],
            Self::PlantUml => &["puml", "plantuml", "pu", "iuml", "wsd"],
        }
    }

    pub fn convert(self, model: &Model) -> Conversion {
        let write = match self {
            Self::Sneak => return Conversion { text: sneak::write(model), losses: Vec::new() },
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
