//! What the uses of a value say about its type, and the sort that follows from that.

use indexmap::IndexMap;
use sneakpath_connect::calls::{Input, Sort};

use super::sorts::{self, NEVER, dictionary, union};
use super::types::Types;

const OF_TEXTS: &str = "charAt charCodeAt codePointAt endsWith localeCompare match matchAll \
    normalize padEnd padStart repeat replace replaceAll search split startsWith substr substring \
    toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase trim trimEnd trimStart";
const OF_ARRAYS: &str = "every filter find findIndex flat flatMap forEach join map pop push reduce \
    reduceRight reverse shift some sort splice toSorted unshift";
const OF_BOTH: &str = "at concat includes indexOf lastIndexOf length slice";
const OF_NUMBERS: &str = "toFixed toPrecision";
const OF_DATES: &str = "getDate getDay getFullYear getHours getMinutes getMonth getTime \
    getUTCDate getUTCDay getUTCFullYear getUTCMonth toISOString";
const OF_ALL: &str = "constructor hasOwnProperty toString valueOf prototype __proto__";

const NUMBERS: &str = "amount capacity count depth end height i index length limit max min ms n \
    num number offset price quantity size start timeout ttl width";
const TEXTS: &str = "char id key label message name path prefix s separator sku str string \
    suffix text title url word";
const FUNCTIONS: &str = "callback cb fn func handler listener predicate";

#[derive(Default)]
pub(super) struct Evidence {
    /// What it must be for some use to make sense.
    pub needed: Vec<Sort>,
    /// What it may well be.
    pub likely: Vec<Sort>,
    /// What the code asks whether it is.
    pub tested: Vec<Sort>,
    /// Whether the code asks for its `typeof`.
    pub is_guarded: bool,
    /// Whether the code asks whether it is there.
    pub is_optional: bool,
    /// Whether it is indexed or looped over.
    pub is_sequence: bool,
    /// Whether its keys are looked at.
    pub is_keyed: bool,
    pub item: Option<Box<Evidence>>,
    /// Of the result, if it is called.
    pub result: Option<Box<Evidence>>,
    pub properties: IndexMap<String, Evidence>,
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|it| it == word)
}

impl Evidence {
    pub fn property(&mut self, name: &str) -> &mut Self {
        self.properties.entry(name.to_owned()).or_default()
    }

    pub fn item(&mut self) -> &mut Self {
        self.item.get_or_insert_default()
    }

    /// Its sort is `Any` unless some use needs a type.
    pub fn input(&self, name: &str, types: &Types<'_>) -> Input {
        let needed = self.needed_sort(types);
        let (sort, hints) = match needed == NEVER {
            false => (union([needed].into_iter().chain(self.tested.clone())), Vec::new()),
            true => {
                let all = self.tested.iter().chain(&self.likely).cloned().chain(by_name(name));
                (Sort::Any, sorts::options(union(all)))
            }
        };
        Input {
            name: name.to_owned(),
            sort,
            is_optional: self.is_optional,
            hints,
            ..Input::default()
        }
    }

    fn needed_sort(&self, types: &Types<'_>) -> Sort {
        let is_called = |name: &str| self.properties[name].result.is_some();
        let is_of =
            |name: &str, words| is_among(name, words) && (is_called(name) || name == "length");
        let uses = |words| self.properties.keys().any(|it| is_of(it, words));
        let part = |part: &Self| match part.input("", types) {
            Input { sort: Sort::Any, hints, .. } if !hints.is_empty() => union(hints),
            input => input.sort,
        };
        let item = self.item.as_deref().map(part).unwrap_or_default();
        let mut sorts = self.needed.clone();
        sorts.extend(self.result.as_deref().map(|it| Sort::Callback(part(it).into())));
        sorts.extend(uses(OF_TEXTS).then_some(Sort::Text));
        sorts.extend(uses(OF_NUMBERS).then(sorts::number));
        sorts.extend(uses(OF_DATES).then(|| sorts::object("Date")));
        let is_sequence = self.is_sequence || uses(OF_BOTH);
        let is_text = sorts.contains(&Sort::Text);
        let has_list = sorts.iter().any(|it| matches!(it, Sort::List(_)));
        if uses(OF_ARRAYS) || has_list || is_sequence && !is_text {
            sorts.retain(|it| !matches!(it, Sort::List(_)));
            sorts.push(sorts::list(item.clone()));
            let may_be_text =
                !uses(OF_ARRAYS) && !has_list && matches!(item, Sort::Any | Sort::Text);
            sorts.extend(may_be_text.then_some(Sort::Text));
        }
        let standard = [OF_TEXTS, OF_ARRAYS, OF_BOTH, OF_NUMBERS, OF_DATES];
        let is_own = |name: &str| {
            !is_among(name, OF_ALL) && !standard.iter().any(|words| is_of(name, words))
        };
        let own =
            Vec::from_iter(self.properties.keys().map(String::as_str).filter(|it| is_own(it)));
        if !own.is_empty() && !is_sequence && !is_text {
            sorts.retain(|it| !matches!(it, Sort::Map(..)));
            sorts.push(self.with_properties(&own, types));
        } else if self.is_keyed && !is_sequence && !is_text {
            sorts.retain(|it| !matches!(it, Sort::Map(..)));
            sorts.push(dictionary(item));
        }
        union(sorts)
    }

    /// An object of a class that has them all, or else a record.
    fn with_properties(&self, names: &[&str], types: &Types<'_>) -> Sort {
        let has_methods = names.iter().any(|it| self.properties[*it].result.is_some());
        let has = |text: &str, name: &str| {
            let forms = [format!("this.{name}"), format!("get {name}("), format!("  {name}(")];
            forms.iter().any(|it| text.contains(it))
        };
        let has_all = |text: &str| names.iter().all(|name| has(text, name));
        let classes = types.classes.iter().filter(|(_, node)| has_all(node.text()));
        let classes = Vec::from_iter(classes.map(|(name, _)| (*name).to_owned()));
        let fields = names.iter().map(|name| self.properties[*name].input(name, types));
        let fields = Vec::from_iter(fields);
        let are_options = self.is_optional || fields.iter().any(|it| it.is_optional);
        let is_hidden = names.iter().any(|it| it.starts_with(['#', '_']));
        match names {
            _ if !classes.is_empty() && (has_methods || is_hidden) => Sort::Object(classes),
            ["test" | "exec"] if has_methods => sorts::object("RegExp"),
            _ if are_options => Sort::Record(
                fields.into_iter().map(|it| Input { is_optional: true, ..it }).collect(),
            ),
            _ if classes.is_empty() => Sort::Record(fields),
            _ => union([Sort::Object(classes), Sort::Record(fields)]),
        }
    }
}

/// By its last word.
fn by_name(name: &str) -> Option<Sort> {
    let word = name[name.rfind(char::is_uppercase).unwrap_or(0)..].to_lowercase();
    let callback = Sort::Callback(Sort::Any.into());
    let table = [(NUMBERS, sorts::WHOLE), (TEXTS, Sort::Text), (FUNCTIONS, callback)];
    table.into_iter().find(|(words, _)| is_among(&word, words)).map(|(_, sort)| sort)
}
