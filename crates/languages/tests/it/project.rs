//! A user's folder, and short ways to run what is in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sneakpath_connect::{InputSignature, Interface, Program, Settings, Shape, Target};
use sneakpath_engine::{Implementation, ImplementationError, StepRequest};
use sneakpath_languages::{LANGUAGES, parse_target};
use sneakpath_model::{Call, Value};
use tempfile::TempDir;
use toml::de::ValueDeserializer;

pub type Launched = Result<Box<dyn Implementation + Send>, ImplementationError>;

/// A deadline that a test waits out. It leaves a shell time to answer on a busy machine.
pub const SHORT: Duration = Duration::from_secs(1);

/// The start of a shell adapter: its greeting and its first reset.
pub const READY: &str = r#"read -r _; echo '{"protocol":1}'; read -r _; echo '{}'"#;

pub struct Project {
    folder: TempDir,
    pub settings: Settings,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let settings = Settings { folder: folder.path().into(), ..Settings::default() };
        Self { folder, settings }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, words: &[&str]) -> Launched {
        launch(&command(words), &self.settings, &Interface::default())
    }

    pub fn shell(&self, script: &str) -> Launched {
        self.command(&["sh", "-c", script])
    }

    /// A shell adapter that has been reset, and goes on with `script`.
    pub fn ready(&self, script: &str) -> Box<dyn Implementation + Send> {
        fs::write(self.path("adapter.sh"), format!("{READY}\n{script}")).unwrap();
        after_reset(self.command(&["sh", "adapter.sh"]))
    }

    pub fn python(&self, class: &str, inputs: &[(&str, usize)]) -> Launched {
        launch(&target(class), &self.settings, &signatures(inputs))
    }
}

pub fn target(text: &str) -> Target {
    parse_target(text, Path::new("no such folder")).unwrap()
}

/// Gives a language its table of `sneakpath.toml`.
pub fn configure(settings: &mut Settings, key: &str, table: serde_json::Value) {
    let text = toml::Value::try_from(table).unwrap().to_string();
    let language = LANGUAGES.iter().find(|language| language.options.key == key).unwrap();
    language.options.read(ValueDeserializer::parse(&text).unwrap(), settings).unwrap();
}

pub fn launch(target: &Target, settings: &Settings, interface: &Interface) -> Launched {
    Program::build(target, settings, interface)?.start()
}

pub fn command(words: &[&str]) -> Target {
    Target::Command(words.iter().map(|&word| word.to_owned()).collect())
}

pub fn signatures(inputs: &[(&str, usize)]) -> Interface {
    let inputs = inputs.iter().map(|&(name, arity)| InputSignature {
        name: name.into(),
        parameters: vec![Shape::default(); arity],
        parameter_names: Vec::new(),
        returns: None,
    });
    Interface { inputs: inputs.collect(), ..Interface::default() }
}

pub fn after_reset(launched: Launched) -> Box<dyn Implementation + Send> {
    let mut subject = launched.unwrap();
    subject.reset().unwrap();
    subject
}

pub fn call(name: &str, args: &[(&str, Value)]) -> Call {
    let args = args.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect();
    Call::Input { name: name.to_owned(), args }
}

#[track_caller]
pub fn outputs(subject: &mut dyn Implementation, input: &str) -> Vec<String> {
    let reply = subject.step(StepRequest::of(&call(input, &[]))).unwrap();
    assert_eq!(reply.error, None);
    reply.outputs
}

/// Asserts an error of this kind whose message has all the parts.
#[track_caller]
pub fn assert_breaks<T>(
    result: Result<T, ImplementationError>,
    kind: fn(String) -> ImplementationError,
    parts: &[&str],
) {
    let error = result.err().expect("an error");
    let message = error.to_string();
    assert_eq!(error, kind(message.clone()));
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in:\n{message}");
    }
}
