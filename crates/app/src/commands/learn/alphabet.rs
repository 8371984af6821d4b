//! The inputs to learn over, from the texts that name them.
//!
//! `pin(1234)` is a call, but `SYN(V,V,0)` is one name. So brackets hold arguments where those are
//! all values, or where the implementation is known to have an input of the name before them.

use indexmap::IndexMap;
use sneakpath_connect::{Binding, Requests};
use sneakpath_model::{Call, Model, Type, Value, applied, quoted};

use super::names::camel;
use super::types::{self, literal, type_of};
use crate::error::{Error, Result};
use crate::project::pauses;

/// An input of a model with its arguments. The learner knows it by its place.
#[derive(Clone, PartialEq)]
pub struct Symbol {
    pub name: String,
    pub args: IndexMap<String, Value>,
}

/// What tells the names and the parameters of an implementation's inputs.
pub struct Vocabulary<'a> {
    pub model: Option<&'a Model>,
    pub requests: &'a Requests,
    /// Whether every input is a method, so that no name has brackets.
    pub is_class: bool,
}

pub struct Alphabet {
    pub symbols: Vec<Symbol>,
    /// By name.
    pub inputs: IndexMap<String, Input>,
}

/// The symbols that share a name.
pub struct Input {
    pub symbols: Vec<usize>,
    pub types: Vec<Type>,
}

impl Symbol {
    pub fn call(&self) -> Call {
        Call::Input { name: self.name.clone(), args: self.args.clone() }
    }

    pub fn shown(&self) -> String {
        applied(&self.name, self.args.values())
    }

    /// For the store, in which `f(1)` is not `f("1")`.
    pub fn key(&self) -> String {
        serde_json::json!([self.name, self.args]).to_string()
    }
}

impl Vocabulary<'_> {
    fn symbol(&self, text: &str) -> Symbol {
        let whole = |name: &str| Symbol { name: name.to_owned(), args: IndexMap::new() };
        if let Some(name) = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
            return whole(name);
        }
        if self.parameters(text).is_some() {
            return whole(text);
        }
        let wait = pauses::parse(text).map(|wait| whole(&wait.to_string()));
        wait.or_else(|| self.call(text)).unwrap_or_else(|| whole(text))
    }

    fn call(&self, text: &str) -> Option<Symbol> {
        let (name, inside) = text.strip_suffix(')')?.split_once('(')?;
        let (name, pieces) = (name.trim_end(), pieces(inside));
        let mut known = self.parameters(name);
        let is_known = known.is_some() || self.is_class || self.requests.chooser.is_some();
        if !is_known && (!is_word(name) || pieces.is_empty()) {
            return None;
        }
        if let Some(chooser) = &self.requests.chooser {
            let known = known.get_or_insert_default();
            if pieces.len() > known.len() && known.iter().all(|(name, _)| name != chooser) {
                known.insert(0, (chooser.clone(), false));
            }
        }
        let mut args = IndexMap::new();
        for (place, piece) in pieces.into_iter().enumerate() {
            let named = piece.split_once('=').filter(|(name, _)| is_word(name.trim()));
            let usual = known.iter().flatten().nth(place).cloned();
            let (parameter, is_text) = match named {
                Some((name, _)) => (name.trim().to_owned(), false),
                None => usual.unwrap_or_else(|| (unnamed(place), false)),
            };
            let piece = named.map_or(piece, |(_, value)| value.trim());
            let value = match serde_json::from_str(piece) {
                Ok(Value::Int(_) | Value::Real(_)) if is_text => Value::Text(piece.to_owned()),
                Ok(value) => value,
                Err(_) if piece == "none" && !is_text => Value::Null,
                Err(_) if is_known || named.is_some() => Value::Text(piece.to_owned()),
                Err(_) => return None,
            };
            args.insert(parameter, value);
        }
        Some(Symbol { name: name.to_owned(), args })
    }

    /// Each with whether it takes only texts. `None` for an input that is not known.
    fn parameters(&self, name: &str) -> Option<Vec<(String, bool)>> {
        let declared = self.model.and_then(|model| {
            let parameters = model[model.input_named(name).ok()?].parameters.iter();
            Some(parameters.map(|it| (it.name.clone(), matches!(it.ty, Type::Text(_)))).collect())
        });
        declared.or_else(|| {
            let (_, needed) = self.requests.inputs.iter().find(|(own, _)| own == name)?;
            Some(needed.iter().map(|name| (name.clone(), false)).collect())
        })
    }
}

/// The name of a parameter that nothing has named.
pub fn unnamed(place: usize) -> String {
    format!("arg{}", place + 1)
}

fn is_word(text: &str) -> bool {
    text.starts_with(|it: char| it.is_alphabetic() || it == '_')
        && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

/// The texts between the commas that lie outside brackets and quotes.
fn pieces(text: &str) -> Vec<&str> {
    let (mut depth, mut in_quotes, mut is_escaped) = (0, false, false);
    let pieces = text.split(|letter| {
        match letter {
            '"' if !is_escaped => in_quotes = !in_quotes,
            '[' | '{' | '(' if !in_quotes => depth += 1,
            ']' | '}' | ')' if !in_quotes => depth -= 1,
            _ => {}
        }
        is_escaped = letter == '\\' && !is_escaped;
        letter == ',' && depth == 0 && !in_quotes
    });
    pieces.filter(|_| !text.trim().is_empty()).map(str::trim).collect()
}

impl Alphabet {
    pub fn of(texts: &[String], vocabulary: &Vocabulary<'_>) -> Result<Self> {
        let (mut symbols, mut by_name) = (Vec::new(), IndexMap::<_, Vec<_>>::new());
        for symbol in texts.iter().map(|text| vocabulary.symbol(text.trim())) {
            if symbol.name.trim().is_empty() {
                return Err(Error::Input("an input needs a name".to_owned()));
            }
            if !symbols.contains(&symbol) {
                by_name.entry(symbol.name.clone()).or_default().push(symbols.len());
                symbols.push(symbol);
            }
        }
        let input = |(name, own): (String, Vec<usize>)| {
            let all = Vec::from_iter(own.iter().map(|&place| &symbols[place]));
            let ty = |parameter: &String| {
                let values = Vec::from_iter(all.iter().map(|it| &it.args[parameter]));
                type_of(&values, &camel(&format!("{name} {parameter}")))
            };
            let is_regular = all.iter().all(|it| it.args.keys().eq(all[0].args.keys()));
            match is_regular.then(|| all[0].args.keys().map(ty).collect()).flatten() {
                Some(types) => Ok((name, Input { symbols: own, types })),
                None => Err(Error::Input(format!(
                    "a model has one list of parameters for `{name}`, so give it the same number \
                     and kinds of argument each time"
                ))),
            }
        };
        let inputs = by_name.into_iter().map(input).collect::<Result<_>>()?;
        Ok(Self { symbols, inputs })
    }

    /// Takes the names that a class has for the parameters which nothing else has named.
    pub fn name_parameters(&mut self, binding: &Binding) {
        for Symbol { name, args } in &mut self.symbols {
            let bound = binding.inputs.iter().filter(|it| it.signature.name == *name);
            for (place, own) in bound.flat_map(|it| it.member.parameters.iter().enumerate()) {
                if args.get_index_of(&unnamed(place)) == Some(place) && is_word(&own.name) {
                    // A name that is taken already is refused, and the other stays.
                    let _ = args.replace_index(place, own.name.clone());
                }
            }
        }
    }

    /// `pin(code: 0..1234)`
    pub fn signature(&self, name: &str) -> String {
        let Input { symbols, types } = &self.inputs[name];
        let parameters = self.symbols[symbols[0]].args.keys().zip(types);
        let parameters = Vec::from_iter(parameters.map(|(it, ty)| format!("{}: {ty}", quoted(it))));
        match parameters.join(", ") {
            none if none.is_empty() => quoted(name).into_owned(),
            some => format!("{}({some})", quoted(name)),
        }
    }

    /// What holds for just these symbols of one input. `None` if they are all that its types allow.
    pub fn guard(&self, name: &str, symbols: &[usize]) -> Option<String> {
        let types = &self.inputs[name].types;
        let mut sizes = types.iter().map(types::size);
        if sizes.try_fold(1, |all: u64, it| all.checked_mul(it?)) == Some(symbols.len() as u64) {
            return None;
        }
        let condition = |&symbol: &usize| {
            let args = self.symbols[symbol].args.iter().zip(types);
            let open = args.filter(|(_, ty)| types::size(ty) != Some(1));
            let parts =
                open.map(|((name, it), ty)| format!("{} == {}", quoted(name), literal(ty, it)));
            Vec::from_iter(parts).join(" && ")
        };
        Some(Vec::from_iter(symbols.iter().map(condition)).join(" || "))
    }

    /// Whether the types allow no arguments but those that are learned.
    pub fn is_closed(&self) -> bool {
        self.inputs.iter().all(|(name, input)| self.guard(name, &input.symbols).is_none())
    }
}
