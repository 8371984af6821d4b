//! A model as a PlantUML state diagram: all that is not shared with Mermaid.

use sneakpath_model::Model;

use crate::diagram::write::{Dialect, body};
use crate::write::losses::Losses;
use crate::write::names::word;

const DIALECT: Dialect = Dialect {
    keywords: "state note title legend header footer caption hide show scale skin skinparam \
               skinparamlocked mainframe sprite set remove restore allowmixing allow_mixing \
               newpage page url json frame together package end as",
    declaration: "state ",
    always_escaped: "\"\\~$",
    escape: |character| format!("<U+{:04X}>", u32::from(character)),
    has_pseudostates: true,
};

pub(crate) fn write(model: &Model, losses: &mut Losses) -> String {
    let (name, body) = (word(&model.name, ""), body(model, &DIALECT, losses));
    format!("@startuml {name}\nhide empty description\n{body}@enduml\n")
}
