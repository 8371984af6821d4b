//! A model as a Mermaid state diagram: all that is not shared with PlantUML.

use sneakpath_model::Model;

use crate::diagram::write::{Dialect, body};
use crate::write::losses::Losses;

const DIALECT: Dialect = Dialect {
    keywords: "state note direction class classDef style click title scale hide end as default \
               accTitle accDescr stateDiagram root",
    declaration: "",
    always_escaped: "#;:\"\\`{}",
    escape: |character| format!("#{};", u32::from(character)),
    has_pseudostates: false,
};

pub(crate) fn write(model: &Model, losses: &mut Losses) -> String {
    format!("stateDiagram-v2\n{}", body(model, &DIALECT, losses))
}
