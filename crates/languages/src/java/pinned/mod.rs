//! Writes the tests that a search has found, for JUnit 4 or Jupiter.

mod assertions;
mod calls;
mod handle;
mod helpers;
mod literals;
mod project;
mod scope;

use std::collections::{BTreeMap, HashMap, HashSet};

use sneakpath_connect::calls::{Callable, Datum, Raised};
use sneakpath_emit::pinned::{Lines, Printer, Setting, Source};
use sneakpath_emit::{EmitError, Result};

use self::assertions::{ASSERTIONS, assertion};
use self::handle::{Form, Handle, Notes, Type, read};
use self::literals::Literals;
use self::project::{Framework, Project};
use self::scope::Scope;
use super::spelling::SPELLING;

/// Of a statement, which makes 100 with its indentation.
const WIDTH: usize = 92;
/// The names of loops, lambdas and exceptions, and those that would hide a package.
const RESERVED: [&str; 8] = ["e", "expected", "i", "java", "org", "x", "y", "z"];

struct JunitPrinter {
    project: Project,
    scope: Scope,
    owners: BTreeMap<String, Type>,
    /// The static type of each variable and call so far, by its code.
    types: HashMap<String, Type>,
    /// What the calls of this test have declared, by their code.
    throws: Vec<(String, String)>,
    methods: HashSet<String>,
}

pub(super) fn printer<'a>(setting: &Setting<'a>) -> Result<Box<dyn Printer + 'a>> {
    let Notes { owners, packages } = read(&setting.catalogue.notes)?;
    let project = Project::of(setting, &packages)?;
    let own =
        Vec::from_iter(owners.values().filter(|it| it.standard().is_empty() && it.dimensions == 0));
    let class = &project.class;
    if own.iter().any(|it| it.name == *class) {
        let why = format!("`{class}` is a class under test: write to {class}Test.java");
        return Err(EmitError::Inexpressible(why));
    }
    let itself = Type::of(&format!("{}/{class}", project.package));
    let scope = Scope::new(project.package.clone(), [&itself].into_iter().chain(own));
    if packages.iter().all(String::is_empty) && !packages.is_empty() {
        scope.require_package("", "the code")?;
    }
    let methods = ASSERTIONS
        .iter()
        .chain(&["mapOf", "serialized", "wait"])
        .map(|&it| it.to_owned())
        .collect();
    Ok(Box::new(JunitPrinter {
        project,
        scope,
        owners,
        types: HashMap::new(),
        throws: Vec::new(),
        methods,
    }))
}

fn indented(lines: impl IntoIterator<Item = String>) -> Lines {
    lines.into_iter().map(|it| if it.is_empty() { it } else { format!("    {it}") }).collect()
}

fn declared(of: Source<'_>) -> Result<Type> {
    Ok(match of {
        Source::Result(callable) => read::<Handle>(&callable.handle)?.result,
        Source::Argument(callable, place) => {
            read::<Handle>(&callable.handle)?.parameters.swap_remove(place).declared
        }
    })
}

impl JunitPrinter {
    fn literals<'a>(
        &'a mut self,
        earlier: Option<&'a [String]>,
        is_explicit: bool,
    ) -> Literals<'a> {
        let is_explicit = is_explicit || !self.project.has_lambdas;
        Literals { scope: &mut self.scope, class: &self.project.class, earlier, is_explicit }
    }

    /// JUnit 4 finds only what is public.
    fn access(&self) -> &'static str {
        if self.project.framework == Framework::Jupiter { "" } else { "public " }
    }
}

impl Printer for JunitPrinter {
    fn nests(&self, callable: &Callable) -> bool {
        // Inferred type arguments may be narrower than the caller's, unless a variable tells them.
        let is_steady =
            |it: Handle| !it.needs_variable && (it.witness.is_empty() || !it.is_inferred);
        read(&callable.handle).is_ok_and(is_steady)
    }

    fn reserves(&self, name: &str) -> bool {
        SPELLING.is_keyword(name) || RESERVED.contains(&name)
    }

    fn argument(&mut self, of: Source<'_>, value: &Datum, earlier: &[String]) -> Result<String> {
        match of {
            Source::Argument(callable, place) => self.write_argument(
                &read::<Handle>(&callable.handle)?.parameters[place],
                value,
                earlier,
            ),
            Source::Result(_) => self.literals(Some(earlier), false).write(&declared(of)?, value),
        }
    }

    fn call(
        &mut self,
        callable: &Callable,
        receiver: Option<&str>,
        arguments: &[Option<String>],
    ) -> Result<String> {
        let handle: Handle = read(&callable.handle)?;
        let arguments = arguments.iter().flatten().cloned().collect();
        let code =
            self.write_call(&callable.name, &handle, receiver.unwrap_or_default(), arguments)?;
        if let Some(thrown) = handle.throws {
            // A variable's declaration may leave out type arguments.
            self.throws.push((
                if handle.form == Form::New { "new ".to_owned() } else { code.clone() },
                thrown,
            ));
        }
        if handle.form != Form::Contents {
            self.types.insert(code.clone(), handle.result);
        }
        Ok(code)
    }

    fn bind(&mut self, name: &str, of: Source<'_>, code: &str, value: &Datum) -> Result<Lines> {
        let declared = declared(of)?;
        let owner =
            if let Datum::Object(object) = value { self.owners.get(&object.class) } else { None };
        let held = owner.filter(|it| it.raw() != declared.raw() && declared.standard() != "String");
        let held = held.unwrap_or(&declared).clone();
        let written = self.scope.write(&held)?;
        let made = code.strip_prefix(&format!("new {written}(")).filter(|_| {
            let is_new = matches!(of, Source::Result(it) if it.name == "new");
            is_new && !held.arguments.is_empty() && self.project.has_lambdas && !code.contains('\n')
        });
        let code = match made {
            Some(rest) => format!("new {}<>({rest}", self.scope.write(&held.raw())?),
            None if held == declared => {
                code.strip_prefix(&format!("({written}) ")).unwrap_or(code).to_owned()
            }
            None => format!("({written}) {code}"),
        };
        self.types.insert(name.to_owned(), held);
        let line = format!("{written} {name} = {code};");
        Ok(match line.len() > WIDTH && !code.contains('\n') {
            true => vec![format!("{written} {name} ="), format!("        {code};")],
            false => line.lines().map(str::to_owned).collect(),
        })
    }

    fn perform(&mut self, callable: &Callable, call: &str) -> Result<Lines> {
        match read::<Handle>(&callable.handle)?.form {
            Form::StaticField | Form::Field | Form::Contents | Form::Length | Form::Index => {
                match call.contains('(') {
                    true => Err(EmitError::Inexpressible(format!("`{call}` is no statement"))),
                    false => Ok(Lines::new()),
                }
            }
            _ => Ok(format!("{call};").lines().map(str::to_owned).collect()),
        }
    }

    fn expect(
        &mut self,
        of: Source<'_>,
        code: &str,
        is_variable: bool,
        expected: &Datum,
    ) -> Result<Lines> {
        match self.types.get(code).cloned().filter(|_| is_variable) {
            Some(held) => self.assert_value(&held, code, expected),
            None => self.assert_value(&declared(of)?, code, expected),
        }
    }

    fn expect_same(&mut self, code: &str, earlier: &str) -> Result<Lines> {
        Ok(assertion("assertSame", &[earlier, code]))
    }

    fn expect_raised(
        &mut self,
        _: &Callable,
        call: &str,
        raised: &Raised,
        checks_message: bool,
    ) -> Result<Lines> {
        self.assert_throws(call, raised, checks_message)
    }

    fn wait(&mut self, _: u64) -> Result<Lines> {
        Err(EmitError::Inexpressible("a JUnit test cannot move the JDK's clock".to_owned()))
    }

    fn repeat(&mut self, times: usize, body: Lines) -> Lines {
        [
            vec![format!("for (int i = 0; i < {times}; i++) {{")],
            indented(body),
            vec!["}".to_owned()],
        ]
        .concat()
    }

    fn test(&mut self, words: &str, body: Lines) -> String {
        let plain = SPELLING.method_name(words);
        let mut names = [plain.clone()].into_iter().chain((2..).map(|it| format!("{plain}_{it}")));
        let name = names.find(|it| self.methods.insert(it.clone())).unwrap_or_default();
        let is_made = |code: &str| {
            body.iter().any(|it| it.contains(code) && !it.contains(&format!("() -> {code}")))
        };
        let thrown = self.throws.drain(..).filter(|(code, _)| is_made(code)).map(|it| it.1).max();
        let throws = thrown.map(|it| format!(" throws {it}")).unwrap_or_default();
        let test = if self.project.framework == Framework::Jupiter {
            "org.junit.jupiter.api/Test"
        } else {
            "org.junit/Test"
        };
        let head = [
            format!("@{}", self.scope.class(test).unwrap_or_default()),
            format!("{}void {name}(){throws} {{", self.access()),
        ];
        indented([head.into(), indented(body), vec!["}".to_owned()]].concat()).join("\n")
    }

    fn file(&mut self, header: &[String], tests: &[String]) -> Result<String> {
        let mut members = tests.to_vec();
        members.extend(helpers::methods_for(&tests.concat(), &mut self.scope)?);
        members.extend(self.scope.declarations(&tests.concat()));
        let body = members.join("\n\n");
        let home = if self.project.framework == Framework::Jupiter {
            "jupiter.api.Assertions"
        } else {
            "Assert"
        };
        let used = ASSERTIONS.iter().filter(|it| body.contains(&format!(" {it}(")));
        let Project { package, class, .. } = &self.project;
        let parts = [
            header.iter().map(|line| SPELLING.comment(line)).collect(),
            Vec::from_iter((!package.is_empty()).then(|| format!("package {package};"))),
            used.map(|it| format!("import static org.junit.{home}.{it};")).collect(),
            self.scope.imports(&body),
            vec![format!("{}class {class} {{\n{body}\n}}\n", self.access())],
        ];
        let parts = parts.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n"));
        Ok(Vec::from_iter(parts).join("\n\n"))
    }
}
