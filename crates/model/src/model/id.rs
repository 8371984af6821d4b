//! Typed indices into a model.

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(ActionId, ConstantId, ExceptionId, FunctionId, InputId, LocalId, ObserverId, OutputId);
ids!(StateId, StatementId, TimerId, TransitionId, VariableId);
