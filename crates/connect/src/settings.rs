//! How to run a target.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use sneakpath_engine::{Progress, Silent, StepCost};
use sneakpath_process::Words;

use crate::server::{http, process, tcp};
use crate::{Scheme, Target, web};

/// What `sneakpath.toml` and the flags say about building and running it.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The child's working folder, and the start of the target's relative paths.
    pub folder: PathBuf,
    /// Where builds are kept between runs.
    pub cache: Option<PathBuf>,
    /// The time for one compiler or build command.
    pub build_deadline: Duration,
    /// The time from the start of a child to its greeting.
    pub greeting_deadline: Duration,
    /// The time for one step or one reset.
    pub step_deadline: Duration,
    /// Whether an input that has hung gets less time from then on. Not where mutants share a child.
    pub remembers_hangs: bool,
    /// For a built-in driver, the member that stands for an input, an observer, a state or `wait`.
    pub methods: IndexMap<String, String>,
    /// For the constructor.
    pub arguments: Vec<serde_json::Value>,
    /// Runs once, before anything else.
    pub build: Option<Words>,
    /// For a test command with `{test}`: a file of names, or a command that prints them.
    pub test_list: Option<Words>,
    pub languages: LanguageOptions,
    pub server: process::Options,
    pub tcp: Arc<tcp::Options>,
    pub http: Option<Arc<http::Options>>,
    pub web: web::Options,
    /// Hears the warnings of a running target, which may outlive any caller's borrow.
    pub progress: &'static dyn Progress,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            folder: ".".into(),
            cache: None,
            build_deadline: Duration::from_secs(600),
            greeting_deadline: Duration::from_secs(30),
            step_deadline: Duration::from_secs(10),
            remembers_hangs: false,
            methods: IndexMap::new(),
            arguments: Vec::new(),
            build: None,
            test_list: None,
            languages: LanguageOptions::default(),
            server: process::Options::default(),
            tcp: Arc::default(),
            http: None,
            web: web::Options::default(),
            progress: &Silent,
        }
    }
}

impl Settings {
    /// The keys and tables of `sneakpath.toml` that [`Self::read`] takes.
    pub const KEYS: &[&str] = &["arguments", "build", "test_list", "server", "tcp", "http", "web"];

    /// Whether the target is tested in a browser.
    pub fn is_page(&self, target: &Target) -> bool {
        match target {
            Target::Server(address) => address.scheme != Scheme::Tcp && self.http.is_none(),
            target => matches!(target, Target::Page(_)),
        }
    }

    /// What the target will declare once it runs.
    pub fn step_cost(&self, target: &Target) -> StepCost {
        if self.is_page(target) { StepCost::High } else { StepCost::Low }
    }

    /// Whether `[server]` describes one.
    pub fn has_server(&self) -> bool {
        !self.server.is_empty()
    }

    /// Takes the value of one of the [`Self::KEYS`].
    pub fn read<'de, D: Deserializer<'de>>(&mut self, key: &str, value: D) -> Result<(), D::Error> {
        match key {
            "arguments" => self.arguments = Deserialize::deserialize(value)?,
            "build" => self.build = Some(Deserialize::deserialize(value)?),
            "test_list" => self.test_list = Some(Deserialize::deserialize(value)?),
            "server" => self.server = Deserialize::deserialize(value)?,
            "tcp" => self.tcp = Arc::new(Deserialize::deserialize(value)?),
            "http" => self.http = Some(Arc::new(Deserialize::deserialize(value)?)),
            "web" => self.web = Deserialize::deserialize(value)?,
            _ => return Err(D::Error::unknown_field(key, Self::KEYS)),
        }
        Ok(())
    }
}

/// The table of one language in `sneakpath.toml`. Only that language knows its type.
pub trait LanguageTable: Any + Debug + Send + Sync {
    /// The files and folders that it names for the program to use, as they are written.
    fn inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// The tables that were given, by their keys. A stored result depends on their `Debug` text.
#[derive(Clone, Debug, Default)]
pub struct LanguageOptions(BTreeMap<&'static str, Arc<dyn LanguageTable>>);

impl LanguageOptions {
    /// Replaces any table of that key.
    pub fn set(&mut self, key: &'static str, options: Arc<dyn LanguageTable>) {
        self.0.insert(key, options);
    }

    /// As [`LanguageTable::inputs`], of all tables.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.0.values().flat_map(|table| table.inputs()).collect()
    }

    /// The table of this type, or its defaults.
    pub fn get<T: LanguageTable + Clone + Default>(&self) -> T {
        let given = self.0.values().find_map(|it| (&**it as &dyn Any).downcast_ref::<T>());
        given.cloned().unwrap_or_default()
    }
}
