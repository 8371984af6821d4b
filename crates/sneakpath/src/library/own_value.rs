//! A Rust value in the role of the implementation.

use sneakpath_engine::{Implementation, ImplementationError, StepRequest};

use super::panics::catch;
use super::{Reply, Step};

pub struct OwnValue<'a, T> {
    pub new: &'a mut dyn FnMut() -> T,
    pub step: &'a mut dyn FnMut(&mut T, &Step) -> Reply,
    pub current: Option<T>,
}

impl<T> Implementation for OwnValue<'_, T> {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        // One that is still there has failed its test. It goes first, as it may hold a lock or a file.
        let _ = self.clean_up();
        let unmade = |why| ImplementationError::Harness(format!("making the subject {why}"));
        self.current = Some(catch(&mut self.new).map_err(unmade)?);
        Ok(())
    }

    fn step(
        &mut self,
        request: StepRequest<'_>,
    ) -> Result<sneakpath_engine::Reply, ImplementationError> {
        let subject = self.current.as_mut().expect("every test starts with a reset");
        let reply = catch(|| (self.step)(subject, &Step(request.call.clone())).0);
        if reply.is_err() {
            // A second panic, from what the first left half done, would hide the first.
            let _ = catch(|| self.current = None);
        }
        reply
    }

    fn clean_up(&mut self) -> Result<(), ImplementationError> {
        let dropped = catch(|| self.current = None);
        dropped.map_err(|why| ImplementationError::Crash(format!("dropping the subject {why}")))
    }
}

impl<T> Drop for OwnValue<'_, T> {
    fn drop(&mut self) {
        // The verdicts are in, and a panic here would hide them.
        let _ = catch(|| self.current = None);
    }
}
