//! The model's results and the code's, together.

use serde_json::json;
use sneakpath_app::error::Result;
use sneakpath_app::runs::record::Record;
use sneakpath_app::terminal::Out;

use super::code_report::CodeReport;
use super::overlap;
use super::report::Report;

pub fn as_json(
    record: &Record,
    model: Option<&Report<'_>>,
    code: Option<&CodeReport<'_>>,
) -> Result<serde_json::Value> {
    let mut object = model.map(Report::as_json).transpose()?;
    let object =
        object.get_or_insert_with(|| json!({ "suites": vec![json!({}); record.suites.len()] }));
    for (index, suite) in record.suites.iter().enumerate() {
        let own = &mut object["suites"][index];
        (own["name"], own["tests"]) = (json!(suite.name), json!(record.test_count(index)));
        own["steps"] = json!((!record.is_imported).then(|| record.cost(index)));
    }
    if let Some(model) = model {
        let pairs = overlap::model_pairs(record, model.scoring);
        object["model_complementarity"] = overlap::as_json(&pairs);
    }
    if let Some(code) = code {
        code.add_to(object);
        let pairs = overlap::pairs(record, &record.code_mutants, &code.scores);
        object["code_complementarity"] = overlap::as_json(&pairs);
    }
    Ok(object.take())
}

pub fn show(
    out: &mut Out,
    record: &Record,
    model: Option<&Report<'_>>,
    code: Option<&CodeReport<'_>>,
) {
    if let Some(model) = model {
        model.show_scores(out);
        overlap::show(out, "model", &overlap::model_pairs(record, model.scoring), model.listing);
        model.show_what_is_left(out);
    }
    let Some(code) = code else { return };
    if model.is_some() {
        out.line("");
    }
    code.show_mutants(out);
    out.line("");
    code.show_suites(out);
    out.line("");
    code.show_operators(out);
    let pairs = overlap::pairs(code.record, &code.record.code_mutants, &code.scores);
    overlap::show(out, "code", &pairs, code.listing);
    (0..code.record.suites.len()).for_each(|suite| code.show_survivors(out, suite));
}
