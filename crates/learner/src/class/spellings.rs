//! The texts that a driver gives for members of enums, where those are not their names.

use indexmap::IndexMap;
use sneakpath_connect::calls::Datum;
use sneakpath_engine::{Failure, Symptom};
use sneakpath_model::{Model, Value};

use super::observe::Trace;

#[derive(Default)]
pub struct Spellings(IndexMap<String, String>);

impl Spellings {
    /// Takes each text that was got in place of another for its spelling. Tells whether any is new.
    pub fn note(&mut self, model: &Model, failures: &[Failure]) -> bool {
        let text = |it: Option<&Value>| {
            if let Some(Value::Text(text)) = it { Some(text.clone()) } else { None }
        };
        let known = self.0.len();
        for Failure { expected, symptom, .. } in failures {
            let pairs = match symptom {
                Symptom::Outputs(got) if got.len() == expected.outputs.len() => {
                    expected.outputs.iter().cloned().zip(got.clone()).collect()
                }
                Symptom::Value(got) => {
                    Vec::from_iter(text(expected.value.as_ref()).zip(text(got.as_ref())))
                }
                Symptom::Observer(observer, got) => Vec::from_iter(
                    text(expected.observed.get(&model[*observer].name)).zip(text(Some(got))),
                ),
                _ => Vec::new(),
            };
            for (name, spelling) in pairs.into_iter().filter(|it| it.0 != it.1) {
                self.0.entry(name).or_insert(spelling);
            }
        }
        self.0.len() > known
    }

    pub fn apply_to(&self, traces: &mut [Trace]) {
        for moment in
            traces.iter_mut().flat_map(|it| &mut it.moments).filter(|_| !self.0.is_empty())
        {
            let all =
                [&mut moment.result, &mut moment.fields].into_iter().chain(&mut moment.observed);
            for datum in all.chain(moment.probed.iter_mut().flatten()) {
                datum.visit_mut(&mut |it| {
                    if let Datum::Member(_, name) = it
                        && let Some(spelling) = self.0.get(name)
                    {
                        *it = Datum::Text(spelling.clone());
                    }
                });
            }
        }
    }
}
