//! A Rust value in the role of the implementation.

use sneakpath_engine::{Breakdown, Implementation};
use sneakpath_model::Call;

use super::panics::catch;
use super::{Reply, Step};

pub struct Subject<'a, T> {
    pub new: &'a mut dyn FnMut() -> T,
    pub step: &'a mut dyn FnMut(&mut T, &Step) -> Reply,
    pub current: Option<T>,
}

impl<T> Implementation for Subject<'_, T> {
    fn reset(&mut self) -> Result<(), Breakdown> {
        let blame = |act: &str, why| Breakdown::Harness(format!("{act} the subject {why}"));
        // The old one goes first, as it may hold a lock or a file.
        catch(|| self.current = None).map_err(|why| blame("dropping", why))?;
        self.current = Some(catch(&mut self.new).map_err(|why| blame("making", why))?);
        Ok(())
    }

    fn step(&mut self, call: &Call) -> Result<sneakpath_engine::Reply, Breakdown> {
        let subject = self.current.as_mut().expect("every test starts with a reset");
        let reply = catch(|| (self.step)(subject, &Step(call.clone())).0);
        if reply.is_err() {
            // A second panic, from what the first left half done, would hide the first.
            let _ = catch(|| self.current = None);
        }
        reply
    }
}

impl<T> Drop for Subject<'_, T> {
    fn drop(&mut self) {
        // The verdicts are in, and a panic here would hide them.
        let _ = catch(|| self.current = None);
    }
}
