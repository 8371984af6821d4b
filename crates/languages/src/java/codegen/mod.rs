//! Prints a class as a Java file.

mod expressions;

use std::collections::BTreeSet;

use sneakpath_model::{Model, grouped};

use sneakpath_emit::codegen::{
    Access, Class, ClassPrinter, Code, Enumeration, Line, MAX_MEMBERS, Method, Record, SourceText,
    Ty,
};
use sneakpath_emit::{EmitError, Result, Spelling, Template, commas};

use self::expressions::changer;
use super::spelling::SPELLING;

/// A class has room for 65,535 constants, of which a text takes two.
const MAX_NAMES: usize = 25_000;
/// A method holds 64 KB, and a statement or an operand takes at most about a dozen bytes.
const MAX_METHOD_SIZE: usize = 2_000;

const FUNCTIONS: &str = include_str!("../embedded/codegen/functions.java.in");
const CHART: &str = include_str!("../embedded/codegen/chart.java.in");
/// Each with what follows its name where it is used.
const IMPORTS: [(&str, char); 13] = [
    ("ArrayList", '<'),
    ("Arrays", '.'),
    ("Collection", '<'),
    ("Collections", '.'),
    ("EnumMap", '<'),
    ("EnumSet", '.'),
    ("LinkedHashMap", '<'),
    ("List", '<'),
    ("Map", '<'),
    ("Optional", '<'),
    ("Set", '<'),
    ("TreeSet", '<'),
    ("stream.LongStream", '.'),
];

#[derive(Default)]
struct Writer {
    source: SourceText,
    helpers: BTreeSet<&'static str>,
}

pub(super) struct JavaClass;

impl ClassPrinter for JavaClass {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn predefined(&self) -> &'static str {
        "wait ArrayList Arrays Boolean Collection Collections Double Enum EnumMap EnumSet Event \
         Iterable IllegalStateException LinkedHashMap List Long LongStream Map Math Move Node \
         Object Optional Override Runnable RuntimeException Set State String TreeSet UnsupportedOperationException"
    }

    fn prints_bodies(&self) -> bool {
        true
    }

    fn names_file_after_class(&self) -> bool {
        true
    }

    fn max_method_size(&self) -> Option<usize> {
        Some(MAX_METHOD_SIZE)
    }

    fn check(&self, model: &Model, class: &Class) -> Result<()> {
        let is_crowded = class.enumerations.iter().any(|own| own.members.len() > MAX_MEMBERS + 1);
        if is_crowded || model.states.len() + model.outputs.len() > MAX_NAMES {
            return Err(EmitError::TooLarge(format!(
                "the model is too large for a Java class, which holds {} states and outputs, or {} \
                 states or events of a statechart; Python has no such limit",
                grouped(MAX_NAMES),
                grouped(MAX_MEMBERS)
            )));
        }
        Ok(())
    }

    fn print(&self, class: &Class, source: &mut SourceText) {
        let mut writer = Writer::default();
        writer.class(class);
        let body = writer.source.text;
        for (path, next) in IMPORTS {
            let name = path.trim_start_matches("stream.");
            let is_used = |next| body.contains(&format!("{name}{next}"));
            if is_used(next) || ["List", "Map", "Optional"].contains(&name) && is_used('.') {
                source.line(format!("import java.util.{path};"));
            }
        }
        source.gap(1);
        source.text += &body;
    }
}

fn type_name(ty: &Ty) -> String {
    let boxed = |ty: &Ty| match ty {
        Ty::Bool => "Boolean".to_owned(),
        Ty::Int => "Long".to_owned(),
        Ty::Real => "Double".to_owned(),
        other => type_name(other),
    };
    match ty {
        Ty::Bool => "boolean".to_owned(),
        Ty::Int => "long".to_owned(),
        Ty::Real => "double".to_owned(),
        Ty::Text => "String".to_owned(),
        Ty::Enum(name) | Ty::Record(name) => name.clone(),
        Ty::List(element) => format!("List<{}>", boxed(element)),
        Ty::Set(element) => format!("Set<{}>", boxed(element)),
        Ty::Optional(inner) => format!("Optional<{}>", boxed(inner)),
        Ty::Map(key, value) => format!("Map<{}, {}>", boxed(key), boxed(value)),
    }
}

impl Writer {
    fn class(&mut self, class: &Class) {
        self.source.line(format!("public final class {} {{", class.name));
        self.source.depth += 1;
        class.enumerations.iter().for_each(|enumeration| self.enumeration(enumeration));
        class.records.iter().for_each(|record| self.record(record));
        for exception in &class.exceptions {
            self.source
                .line(format!("public static final class {exception} extends RuntimeException {{"));
            self.source.line("    private static final long serialVersionUID = 1L;");
            self.source.line("}\n");
        }
        for (modifiers, fields) in
            [("static final ", &class.constants), ("private ", &class.fields)]
        {
            for (name, ty, value) in fields {
                let value = self.bare(value).0;
                self.source.line(format!("{modifiers}{} {name} = {value};", type_name(ty)));
            }
            if !fields.is_empty() {
                self.source.gap(1);
            }
        }
        if !class.constructor.is_empty() {
            self.braced(format!("public {}()", class.name), &class.constructor);
            self.source.line("}\n");
        }
        class.methods.iter().for_each(|method| self.method(method));
        let renamed = class.renamed_fields().map(|(field, label)| {
            let [field, label] = [&field, label].map(|it| SPELLING.string_literal(it));
            format!("Map.entry({field}, {label})")
        });
        let fields = [("renamed", commas(renamed))];
        self.source
            .lines(&Template::new(FUNCTIONS, &fields).keeping(|it| self.helpers.contains(it)));
        if class.features.contains("chart") {
            self.source.lines(&Template::new(CHART, &[]).keeping(|it| class.features.contains(it)));
        }
        self.source.gap(0);
        self.source.text += "}\n";
    }

    fn enumeration(&mut self, Enumeration { name, members }: &Enumeration) {
        let has_labels = members.iter().any(|(member, label)| member != label);
        self.source.line(format!("public enum {name} {{"));
        self.source.depth += 1;
        for (index, (member, label)) in members.iter().enumerate() {
            let label = has_labels.then(|| format!("({})", SPELLING.string_literal(label)));
            let end = if has_labels && index + 1 == members.len() { ";\n" } else { "," };
            self.source.line(format!("{member}{}{end}", label.unwrap_or_default()));
        }
        if has_labels {
            let members = format!(
                "private final String label;\n\n{name}(String label) {{\n    this.label = label;\n}}\
                 \n\n@Override\npublic String toString() {{\n    return label;\n}}"
            );
            self.source.lines(&members);
        }
        self.source.depth -= 1;
        self.source.line("}\n");
    }

    fn record(&mut self, Record { name, fields, assigned, .. }: &Record) {
        let typed = |(field, ty): &(String, Ty)| format!("{} {field}", type_name(ty));
        let names = commas(fields.iter().map(|(field, _)| field.clone()));
        let changers = fields.iter().filter(|(field, _)| assigned.contains(field)).map(|field| {
            let head = format!("{name} {}({})", changer(&field.0), typed(field));
            format!("\n    {head} {{\n        return new {name}({names});\n    }}\n")
        });
        let (list, body) = (commas(fields.iter().map(typed)), String::from_iter(changers));
        self.source.lines(&format!("public record {name}({list}) {{{body}}}\n\n"));
    }

    fn method(&mut self, Method { name, access, parameters, returns, body }: &Method) {
        let modifiers = match access {
            Access::Public | Access::Getter => "public",
            Access::Private => "private",
            Access::Function => "private static",
        };
        let parameters =
            commas(parameters.iter().map(|(name, ty)| format!("{} {name}", type_name(ty))));
        let returns = returns.as_ref().map_or_else(|| "void".to_owned(), type_name);
        self.braced(format!("{modifiers} {returns} {name}({parameters})"), body);
        self.source.line("}\n");
    }

    /// Without the closing brace, which an `else` may share a line with.
    fn braced(&mut self, head: String, body: &[Line]) {
        self.source.line(head + " {");
        self.source.depth += 1;
        body.iter().for_each(|line| self.line(line));
        self.source.depth -= 1;
    }

    fn line(&mut self, line: &Line) {
        let text = match line {
            Line::Comment(text) => return self.source.line(SPELLING.comment(text)),
            Line::Let(name, ty, value) => {
                format!("{} {name} = {}", type_name(ty), self.bare(value).0)
            }
            Line::StartOutputs => "List<String> outputs = new ArrayList<>()".to_owned(),
            Line::Append(list, item) => format!("{}.add({})", self.text(list), self.text(item)),
            Line::Assign(target, value) => match Line::update(target, value) {
                Some((op, by)) => {
                    format!("{} {}= {}", self.text(target), op.symbol(), self.bare(by).0)
                }
                None => format!("{} = {}", self.text(target), self.bare(value).0),
            },
            Line::Do(code) => self.text(code),
            Line::If(condition, then, otherwise) => {
                return self.branch("if", condition, then, otherwise);
            }
            Line::For(name, ty, over, body) => {
                let head = format!("for ({} {name} : {})", type_name(ty), self.text(over));
                self.braced(head, body);
                return self.source.line("}");
            }
            Line::Return(None) => "return".to_owned(),
            Line::Return(Some(value)) => format!("return {}", self.bare(value).0),
            Line::Throw(exception) => format!("throw {}", self.text(exception)),
            Line::Refuse(why) => {
                format!("throw new IllegalStateException({})", SPELLING.string_literal(why))
            }
            Line::Unimplemented => {
                "throw new UnsupportedOperationException(\"not implemented\")".to_owned()
            }
        };
        self.source.line(text + ";");
    }

    fn branch(&mut self, keyword: &str, condition: &Code, then: &[Line], otherwise: &[Line]) {
        let head = format!("{keyword} ({})", self.text(condition));
        self.braced(head, then);
        match otherwise {
            [] => {}
            [Line::If(condition, then, otherwise)] => {
                return self.branch("} else if", condition, then, otherwise);
            }
            _ => self.braced("} else".to_owned(), otherwise),
        }
        self.source.line("}");
    }
}
