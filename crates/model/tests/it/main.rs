mod checker;
mod machine;
mod statecharts;

use sneakpath_model::{Model, Rejection, Source};

fn load(text: &str) -> Result<Model, Rejection> {
    Model::load(vec![Source::new("model.sneak", text)])
}
