//! Prints a class as a Python module.

mod expressions;

use std::collections::BTreeSet;

use sneakpath_model::Model;

use sneakpath_emit::codegen::{Access, Class, ClassPrinter, Code, Line, Method, SourceText, Ty};
use sneakpath_emit::{EmitError, Result, Spelling, Template, commas};

use super::spelling::SPELLING;

const FUNCTIONS: &str = include_str!("../embedded/codegen/functions.py.in");
const CHART: &str = include_str!("../embedded/codegen/chart.py.in");
/// The helpers that name the type variable of items, and those that also name that of keys.
const GENERIC: [&str; 6] =
    ["without", "updated", "index_of", "set_in_order", "value_in", "in_model_order"];
const OF_MAPS: [&str; 3] = ["with_entry", "without_keys", "merged_maps"];

#[derive(Default)]
struct Writer {
    source: SourceText,
    /// The helpers and modules that the text names.
    used: BTreeSet<&'static str>,
}

pub(super) struct PythonClass;

impl ClassPrinter for PythonClass {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn predefined(&self) -> &'static str {
        "bool copy dataclasses dict enum float int list math property set str typing Exception \
         RuntimeError NotImplementedError State Event"
    }

    fn prints_bodies(&self) -> bool {
        true
    }

    fn private_prefix(&self) -> Option<&'static str> {
        Some("_")
    }

    fn has_one_member_scope(&self) -> bool {
        true
    }

    fn check(&self, _: &Model, class: &Class) -> Result<()> {
        if class.has_containers_in_keys() {
            let why = "the keys of a map hold a collection, which a Python `dict` cannot hash";
            return Err(EmitError::Inexpressible(why.to_owned()));
        }
        Ok(())
    }

    fn print(&self, class: &Class, source: &mut SourceText) {
        let mut writer = Writer::default();
        writer.declarations(class);
        writer.class(class);
        let Writer { source: mut body, used } = writer;
        let renamed = class
            .renamed_fields()
            .map(|(field, label)| [&field, label].map(|it| SPELLING.string_literal(it)).join(": "));
        let fields = [("renamed", Vec::from_iter(renamed).join(", "))];
        body.lines(&Template::new(FUNCTIONS, &fields).keeping(|helper| used.contains(helper)));
        let uses = |helpers: &[&str]| helpers.iter().any(|helper| used.contains(helper));
        let (has_maps, reads_any_value) =
            (uses(&OF_MAPS), uses(&["output_with", "in_model_order"]));
        let is_generic = has_maps || uses(&GENERIC);
        source.line("from __future__ import annotations\n");
        let imports = [
            ("copy", used.contains("copy")),
            ("dataclasses", !class.records.is_empty()),
            ("enum", !class.enumerations.is_empty() || reads_any_value),
            ("math", used.contains("math")),
            ("typing", is_generic || class.features.contains("chart")),
        ];
        imports
            .iter()
            .filter(|(_, is)| *is)
            .for_each(|(name, _)| source.line(format!("import {name}")));
        if is_generic {
            source.line("\n_T = typing.TypeVar(\"_T\")");
        }
        if has_maps {
            source.line("_K = typing.TypeVar(\"_K\")");
        }
        source.gap(2);
        source.text += body.text.trim_start();
    }
}

fn type_name(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "bool".to_owned(),
        Ty::Int => "int".to_owned(),
        Ty::Real => "float".to_owned(),
        Ty::Text => "str".to_owned(),
        Ty::Enum(name) | Ty::Record(name) => name.clone(),
        Ty::List(element) => format!("list[{}]", type_name(element)),
        Ty::Set(element) => format!("set[{}]", type_name(element)),
        Ty::Optional(inner) => format!("{} | None", type_name(inner)),
        Ty::Map(key, value) => format!("dict[{}, {}]", type_name(key), type_name(value)),
    }
}

impl Writer {
    fn declarations(&mut self, class: &Class) {
        for enumeration in &class.enumerations {
            self.source.line(format!("class {}(enum.Enum):", enumeration.name));
            for (member, label) in &enumeration.members {
                self.source.line(format!("    {member} = {}", SPELLING.string_literal(label)));
            }
            self.source.gap(2);
        }
        for record in &class.records {
            self.source
                .line(format!("@dataclasses.dataclass(frozen=True)\nclass {}:", record.name));
            for (field, ty) in &record.fields {
                self.source.line(format!("    {field}: {}", type_name(ty)));
            }
            self.source.gap(2);
        }
        for exception in &class.exceptions {
            self.source.line(format!("class {exception}(Exception):\n    pass\n\n"));
        }
        for (name, ty, value) in &class.constants {
            self.line(&Line::Let(name.clone(), ty.clone(), value.clone()));
        }
        self.source.gap(2);
    }

    fn class(&mut self, class: &Class) {
        let (functions, methods): (Vec<_>, Vec<_>) =
            class.methods.iter().partition(|method| method.access == Access::Function);
        self.source.line(format!("class {}:", class.name));
        self.source.depth += 1;
        let field = |(name, ty, start): &(String, Ty, Code)| {
            Line::Let(format!("self.{name}"), ty.clone(), start.clone())
        };
        let start: Vec<_> =
            class.fields.iter().map(field).chain(class.constructor.clone()).collect();
        self.suite("def __init__(self) -> None".to_owned(), &start);
        methods.into_iter().for_each(|method| self.method(method));
        if class.features.contains("chart") {
            self.source.gap(1);
            let chart = Template::new(CHART, &[("class", class.name.clone())]);
            self.source.lines(&chart.keeping(|feature| class.features.contains(feature)));
        }
        self.source.depth -= 1;
        functions.into_iter().for_each(|function| self.method(function));
        self.source.gap(2);
    }

    fn method(&mut self, Method { name, access, parameters, returns, body }: &Method) {
        let is_method = *access != Access::Function;
        self.source.gap(if is_method { 1 } else { 2 });
        if *access == Access::Getter {
            self.source.line("@property");
        }
        let typed = parameters.iter().map(|(name, ty)| format!("{name}: {}", type_name(ty)));
        let parameters = commas(is_method.then(|| "self".to_owned()).into_iter().chain(typed));
        let returns = returns.as_ref().map_or_else(|| "None".to_owned(), type_name);
        self.suite(format!("def {name}({parameters}) -> {returns}"), body);
    }

    fn suite(&mut self, head: String, body: &[Line]) {
        self.source.line(head + ":");
        self.source.depth += 1;
        body.iter().for_each(|line| self.line(line));
        if body.is_empty() {
            self.source.line("pass");
        }
        self.source.depth -= 1;
    }

    fn line(&mut self, line: &Line) {
        let text = match line {
            Line::Comment(text) => SPELLING.comment(&text.replace("type:", "type :")),
            Line::Let(name, ty, value) => {
                format!("{name}: {} = {}", type_name(ty), self.text(value))
            }
            Line::StartOutputs => "outputs: list[str] = []".to_owned(),
            Line::Append(list, item) => format!("{}.append({})", self.text(list), self.text(item)),
            Line::Assign(target, value) => match Line::update(target, value) {
                Some((op, by)) => {
                    format!("{} {}= {}", self.text(target), op.symbol(), self.text(by))
                }
                None => format!("{} = {}", self.text(target), self.text(value)),
            },
            Line::Do(code) => self.text(code),
            Line::If(condition, then, otherwise) => {
                return self.branch("if", condition, then, otherwise);
            }
            Line::For(name, _, over, body) => {
                let head = format!("for {name} in {}", self.text(over));
                return self.suite(head, body);
            }
            Line::Return(None) => "return".to_owned(),
            Line::Return(Some(value)) => format!("return {}", self.text(value)),
            Line::Throw(exception) => format!("raise {}", self.text(exception)),
            Line::Refuse(why) => format!("raise RuntimeError({})", SPELLING.string_literal(why)),
            Line::Unimplemented => "raise NotImplementedError(\"not implemented\")".to_owned(),
        };
        self.source.line(text);
    }

    fn branch(&mut self, keyword: &str, condition: &Code, then: &[Line], otherwise: &[Line]) {
        let head = format!("{keyword} {}", self.text(condition));
        self.suite(head, then);
        match otherwise {
            [] => {}
            [Line::If(condition, then, otherwise)] => {
                self.branch("elif", condition, then, otherwise)
            }
            _ => self.suite("else".to_owned(), otherwise),
        }
    }
}
