//! One caller's process, and its line to the runtime in it.

use std::rc::Rc;

use sneakpath_connect::calls::{Catalogue, Loss, Script, Session};
use sneakpath_connect::mutant_switch::{Control, Orders, Trace, VARIABLE};
use sneakpath_process::{Environment, Invocation, TemporaryFolder};

use super::variables::Variable;
use super::{Built, CallTarget, Seen};
use crate::harness::HarnessError;
use crate::weaving::Build;

pub(super) struct Worker<'a> {
    target: &'a CallTarget,
    session: Option<Session>,
    environment: Environment,
    /// Those of the code's own that its next process gets otherwise than the user has them.
    pub variables: Vec<Variable>,
    control: Control,
    /// That of `control`.
    _folder: TemporaryFolder,
    build: Rc<Build<Built>>,
}

impl<'a> Worker<'a> {
    pub fn new(
        target: &'a CallTarget,
        build: Rc<Build<Built>>,
        mut environment: Environment,
    ) -> Result<Self, HarnessError> {
        let folder = build.copy.isolation().apply(TemporaryFolder::new);
        let folder = folder.map_err(HarnessError::Control)?;
        let control = Control::in_folder(folder.path()).map_err(HarnessError::Control)?;
        environment.push((VARIABLE, folder.path().into()));
        let variables = Vec::new();
        Ok(Self { target, session: None, environment, variables, control, _folder: folder, build })
    }

    pub fn is_running(&self) -> bool {
        self.session.is_some()
    }

    pub fn stop(&mut self) {
        self.session = None;
    }

    /// Starts a process, which loads under these orders. Also gives what the runtime saw of that.
    pub fn start(&mut self, orders: &Orders<'_>) -> Result<(Catalogue, Trace), HarnessError> {
        self.stop();
        self.order(orders)?;
        let Build { program, copy, .. } = &*self.build;
        let vary = |all: Invocation, it: &Variable| all.env_or_none(&it.name, it.value.as_ref());
        let invocation = self.variables.iter().fold(program.invocation.clone(), vary);
        let invocation = invocation.envs(&self.environment);
        let deadline = self.target.settings.greeting_deadline;
        let started = copy.isolation().apply(|| Session::start(&invocation, deadline));
        let (mut session, catalogue) =
            started.map_err(|why| HarnessError::Caller(copy.as_original(&why.to_string())))?;
        // The runtime hands over what it saw when the first script is about to run.
        if let (_, Some(loss)) = session.run(&[&Script::new()], true, deadline) {
            let why = session.close_with(format!("the caller runs no script: {loss}"));
            return Err(HarnessError::Caller(why));
        }
        self.session = Some(session);
        Ok((catalogue, self.control.drain().map_err(HarnessError::Control)?.swap_remove(0)))
    }

    /// Stops after a script that loses the process. A new one loads with no mutant.
    pub fn run(
        &mut self,
        scripts: &[&Script],
        orders: &Orders<'_>,
        keeps_state: bool,
    ) -> Result<Vec<Seen>, HarnessError> {
        if !self.is_running() {
            self.start(&Orders::default())?;
        }
        self.order(orders)?;
        let session = self.session.as_mut().expect("it was just started");
        let (runs, mut loss) = session.run(scripts, keeps_state, self.target.deadline);
        if let Some(session) = self.session.take_if(|_| loss.is_some())
            && let Some(Loss::Death(why)) = &mut loss
        {
            *why = self.build.copy.as_original(&session.close_with(std::mem::take(why)));
        }
        // The first part is what came before the scripts.
        let mut traces = self.control.drain().map_err(HarnessError::Control)?.into_iter().skip(1);
        let ends = runs.into_iter().map(|run| (run, None));
        let ends = ends.chain(loss.map(|loss| (Default::default(), Some(loss))));
        Ok(ends
            .map(|(run, loss)| Seen { run, loss, trace: traces.next().unwrap_or_default() })
            .collect())
    }

    /// In as many processes as that takes.
    pub fn run_all(
        &mut self,
        scripts: &[&Script],
        orders: &Orders<'_>,
        keeps_state: bool,
    ) -> Result<Vec<Seen>, HarnessError> {
        let mut seen = Vec::with_capacity(scripts.len());
        while seen.len() < scripts.len() {
            seen.extend(self.run(&scripts[seen.len()..], orders, keeps_state)?);
        }
        Ok(seen)
    }

    fn order(&mut self, orders: &Orders<'_>) -> Result<(), HarnessError> {
        let ordered = self.control.order(orders).and_then(|()| self.control.drain());
        ordered.map(drop).map_err(HarnessError::Control)
    }
}
