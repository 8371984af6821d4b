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

use crate::server::{http, process, socket};
use crate::{Target, web};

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
    /// Whether an adapter with no clean-up is reset as soon as a test ends, so that a crash there
    /// fails that test. It costs a reset after each batch.
    pub resets_early: bool,
    /// For a built-in driver, the member or expression that stands for an input, an observer, a state or `wait`.
    pub methods: IndexMap<String, String>,
    /// For the constructor.
    pub arguments: Vec<serde_json::Value>,
    /// For the constructor, by name: `arguments` as a table.
    pub keywords: serde_json::Map<String, serde_json::Value>,
    /// An expression that makes the object, in place of a call of the constructor.
    pub construct: Option<String>,
    /// Runs once, before anything else.
    pub build: Option<Words>,
    /// For a test command with `{test}`: a file of names, or a command that prints them.
    pub test_list: Option<Words>,
    pub languages: LanguageOptions,
    pub server: process::Options,
    pub tcp: Arc<socket::Options>,
    pub udp: Arc<socket::Options>,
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
            resets_early: true,
            methods: IndexMap::new(),
            arguments: Vec::new(),
            keywords: serde_json::Map::new(),
            construct: None,
            build: None,
            test_list: None,
            languages: LanguageOptions::default(),
            server: process::Options::default(),
            tcp: Arc::default(),
            udp: Arc::default(),
            http: None,
            web: web::Options::default(),
            progress: &Silent,
        }
    }
}

impl Settings {
    /// The keys and tables of `sneakpath.toml` that [`Self::read`] takes.
    pub const KEYS: &[&str] =
        &["arguments", "construct", "build", "test_list", "server", "tcp", "udp", "http", "web"];

    /// Whether the target is tested in a browser.
    pub fn is_page(&self, target: &Target) -> bool {
        match target {
            Target::Server(address) => address.scheme.is_web() && self.http.is_none(),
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

    /// The constructor's, whether they go in order or by name.
    pub fn all_arguments(&self) -> impl Iterator<Item = &serde_json::Value> {
        self.arguments.iter().chain(self.keywords.values())
    }

    /// Takes the value of one of the [`Self::KEYS`].
    pub fn read<'de, D: Deserializer<'de>>(&mut self, key: &str, value: D) -> Result<(), D::Error> {
        match key {
            "arguments" => match Deserialize::deserialize(value)? {
                serde_json::Value::Array(items) => self.arguments = items,
                serde_json::Value::Object(fields) => self.keywords = fields,
                _ => return Err(D::Error::custom("expected a list, or a table of keywords")),
            },
            "construct" => self.construct = Some(Deserialize::deserialize(value)?),
            "build" => self.build = Some(Deserialize::deserialize(value)?),
            "test_list" => self.test_list = Some(Deserialize::deserialize(value)?),
            "server" => self.server = Deserialize::deserialize(value)?,
            "tcp" => self.tcp = Arc::new(Deserialize::deserialize(value)?),
            "udp" => self.udp = Arc::new(Deserialize::deserialize(value)?),
            "http" => self.http = Some(Arc::new(Deserialize::deserialize(value)?)),
            "web" => self.web = Deserialize::deserialize(value)?,
            _ => return Err(D::Error::unknown_field(key, Self::KEYS)),
        }
        if self.construct.is_some() && self.all_arguments().next().is_some() {
            return Err(D::Error::custom("give either `arguments` or `construct`, not both"));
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
