//! A model as a Mermaid state diagram: all that is not shared with PlantUML.

use super::diagram::{self, Dialect};
use super::losses::Losses;
use crate::model::Model;

const DIALECT: Dialect = Dialect {
    keywords: "state note direction class classDef style click title scale hide end as default \
               accTitle accDescr stateDiagram root",
    declaration: "",
    always_escaped: "#;:\"\\`{}",
    escape: |character| format!("#{};", u32::from(character)),
    has_pseudostates: false,
};

pub(super) fn write(model: &Model, losses: &mut Losses) -> String {
    format!("stateDiagram-v2\n{}", diagram::body(model, &DIALECT, losses))
}
