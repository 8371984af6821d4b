//! Lowers only the signatures of a model.

use sneakpath_model::{Model, StateKind};

use super::class::{Access, Line, Ty};
use super::lower::Lowering;
use crate::Case;

impl Lowering<'_> {
    /// Gives the class every public method, with no body.
    pub fn declare_stub(&mut self) {
        let (model, printer) = (self.model, self.names.printer);
        let spelling = printer.spelling();
        // So far it is spelt as the other types are.
        if spelling.class_case != Case::Pascal {
            self.class.name = spelling.identifier(&self.class.name, spelling.class_case);
        }
        let names = self.names.inputs.iter().chain(&self.names.wait).cloned();
        for (input, name) in model.sendable().zip(Vec::from_iter(names)) {
            let parameters = self.begin_method(Some(input));
            let declared = model[input].returns.as_ref().map(|ty| self.public_ty(ty));
            let outputs = (!model.outputs.is_empty()).then(|| printer.several_texts());
            self.add(
                name,
                Access::Public,
                parameters,
                declared.or(outputs),
                vec![Line::Unimplemented],
            );
        }
        let types = model.observers.iter().map(|observer| self.public_ty(&observer.ty));
        let mut getters: Vec<_> = self.names.observers.iter().cloned().zip(types).collect();
        if let Some(name) = self.names.state.clone().filter(|_| model.observes_state()) {
            getters
                .push((name, if is_parallel(model) { printer.several_texts() } else { Ty::Text }));
        }
        for (name, ty) in getters {
            self.add(name, Access::Getter, Vec::new(), Some(ty), vec![Line::Unimplemented]);
        }
    }
}

fn is_parallel(model: &Model) -> bool {
    model.states.iter().any(|state| state.kind == StateKind::Parallel)
}
