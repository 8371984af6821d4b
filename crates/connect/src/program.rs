//! A target that is built once, and started as often as needed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::json;
use sneakpath_engine::{Implementation, ImplementationError};
use sneakpath_process::{BuildCache, BuildError, Environment, Invocation, abridged};

use crate::adapter::{Adapter, Recipe, protocol};
use crate::driver::{Binding, Built, Job, path_in_object};
use crate::server::with_client::{ClientAndServer, ClientArguments};
use crate::server::{Server, has_mutants};
use crate::web::Application;
use crate::{Code, Interface, Settings, Target};

/// A built target. Each [`ImplementationError`] here says that it cannot be run at all.
pub struct Program {
    way: Way,
    is_single: bool,
}

/// How an instance is reached.
enum Way {
    Adapter(Arc<Recipe>),
    /// An adapter with a server beside it.
    Client(Arc<ClientAndServer>),
    Server(Arc<Server>),
    Page(Arc<Application>),
}

impl Program {
    /// In the error, long output of a compiler is abridged.
    pub fn build(
        target: &Target,
        settings: &Settings,
        interface: &Interface,
    ) -> Result<Self, ImplementationError> {
        Self::build_verbosely(target, settings, interface)
            .map_err(|error| ImplementationError::Harness(abridged(&error.to_string())))
    }

    /// The error holds all that a compiler said.
    pub fn build_verbosely(
        target: &Target,
        settings: &Settings,
        interface: &Interface,
    ) -> Result<Self, BuildError> {
        let way = Way::of(target, settings, interface)?;
        Ok(Self { way, is_single: settings.has_one_server(target) })
    }

    /// Starts one more instance, and waits until it is ready.
    pub fn start(&self) -> Result<Box<dyn Implementation + Send>, ImplementationError> {
        self.start_with(Environment::new())
    }

    /// The same, with more variables for this instance.
    pub fn start_with(
        &self,
        environment: Environment,
    ) -> Result<Box<dyn Implementation + Send>, ImplementationError> {
        match &self.way {
            Way::Adapter(recipe) if recipe.settings.server.is_left_out => {
                Ok(Box::new(start_without_server(recipe, environment)?))
            }
            Way::Adapter(recipe) => Ok(Box::new(Adapter::start(recipe.clone(), environment)?)),
            Way::Client(both) => both.start(environment),
            Way::Server(server) => server.start(environment),
            Way::Page(application) => application.start(environment),
        }
    }

    /// The members that a built-in driver calls. They are known once an instance has started.
    pub fn binding(&self) -> Option<&Binding> {
        match &self.way {
            Way::Adapter(recipe) => recipe.binding.get(),
            Way::Client(both) => both.client.binding.get(),
            Way::Server(_) | Way::Page(_) => None,
        }
    }

    /// Whether a second instance could not run beside the first: a server on a fixed port.
    pub fn is_single(&self) -> bool {
        self.is_single
    }
}

impl Way {
    fn of(target: &Target, settings: &Settings, interface: &Interface) -> Result<Self, BuildError> {
        let folder = &working_folder(&settings.folder)?;
        let builds = BuildCache::open(settings.cache.as_deref(), settings.build_deadline)?;
        if let Some(build) = &settings.build {
            builds.run(&Invocation::of_words(folder, &build.0)?)?;
        }
        let in_folder = || Settings { folder: folder.clone(), ..settings.clone() };
        let (name, Built { invocation, binding }, arguments) = match target {
            Target::Server(address) if !settings.is_page(target) => {
                return Ok(Self::Server(Arc::new(Server::new(address, in_folder(), interface))));
            }
            Target::Server(_) | Target::Page(_) => {
                let application = Application::new(target, in_folder(), interface)
                    .map_err(|error| BuildError::Settings(error.to_string()))?;
                return Ok(Self::Page(Arc::new(application)));
            }
            Target::Command(words) => {
                let invocation = Invocation::of_words(folder, words)?;
                let name = crate::command_outline(words, folder).join(" ");
                (
                    name,
                    Built { invocation, binding: None },
                    ClientArguments::Command { folder: folder.clone(), words: words.clone() },
                )
            }
            Target::Code(code) => {
                let file = code.file().map_or_else(|| folder.clone(), |file| folder.join(file));
                if code.file().is_some() && !file.is_file() {
                    return Err(BuildError::Settings(format!(
                        "there is no file {}",
                        file.display()
                    )));
                }
                code.driver.abilities().check(code, settings)?;
                let built = code.driver.build(&Job {
                    code,
                    folder,
                    file,
                    settings,
                    interface,
                    builds: &builds,
                })?;
                let driver = driver_greeting(code, settings, interface);
                (code.to_string(), built, ClientArguments::Driver(driver))
            }
        };
        let driver = match &arguments {
            ClientArguments::Driver(driver) => Some(driver.clone()),
            ClientArguments::Command { .. } => None,
        };
        let client = Recipe {
            name,
            invocation,
            driver: if let Target::Code(code) = target { Some(code.driver) } else { None },
            ignores_end: OnceLock::new(),
            lists_members: driver.is_some() && binding.is_none(),
            hello: protocol::hello(driver),
            binding: binding.map(OnceLock::from).unwrap_or_default(),
            settings: settings.clone(),
            interface: interface.clone(),
            _builds: Arc::new(builds),
        };
        Ok(match Server::beside_client(in_folder(), interface) {
            Some(server) => Self::Client(Arc::new(ClientAndServer { server, client, arguments })),
            None => Self::Adapter(Arc::new(client)),
        })
    }
}

/// What a built-in driver is told of its subject.
fn driver_greeting(code: &Code, settings: &Settings, interface: &Interface) -> serde_json::Value {
    let mapped = settings.methods.values().map(String::as_str);
    json!({
        "library": code.library(),
        "name": code.name,
        "arguments": settings.arguments,
        "keywords": settings.keywords,
        "construct": settings.construct,
        "interface": interface,
        "paths": Vec::from_iter(mapped.clone().chain(mapped.filter_map(path_in_object))),
    })
}

/// If it cannot make its first object, the cause may be that it is the server's client after all.
fn start_without_server(
    recipe: &Arc<Recipe>,
    environment: Environment,
) -> Result<Adapter, ImplementationError> {
    // A driver makes that object before its greeting, and an adapter in its first reset.
    let needs_reset = recipe.driver.is_none() && !has_mutants(&environment);
    let started = Adapter::start(recipe.clone(), environment)
        .and_then(|mut it| if needs_reset { it.reset().map(|()| it) } else { Ok(it) });
    started.map_err(|why| {
        ImplementationError::Harness(format!(
            "{why}\n[server] was not started, since it belongs to the address in `impl`. If this is \
             its client, write {{port}} in `arguments` or in the adapter's command"
        ))
    })
}

fn working_folder(folder: &Path) -> Result<PathBuf, BuildError> {
    // The parent of a bare file name is the empty path, which the system refuses.
    match std::path::absolute(Path::new(".").join(folder)) {
        Ok(absolute) if absolute.is_dir() => Ok(absolute),
        _ => Err(BuildError::Settings(format!(
            "the working folder {} does not exist",
            folder.display()
        ))),
    }
}
