//! What each part of a model is called in a class, such that the drivers find it again.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use sneakpath_connect::letters;
use sneakpath_model::{Enumeration, Model};

use super::printer::ClassPrinter;
use crate::{Case, Spelling};

/// The members of the run-time parts, and the methods that they call.
const RUN_TIME: &str = "divide remainder rounded inclusive without updated index_of set_in_order \
    output_with length_of item_at sum_of sliced joined sorted_set comma_separated clear_chart \
    add_state start_chart is_active has_kind lies_in active_in leaves_of active_labels can_choose \
    choose_move fire_chosen resolve_history enter_inside enter_children enter_state is_complete \
    raise_event start_timer stop_timer pass_time fire_next settle_chart fail_with throw_failure \
    take_step on_entry on_exit on_default on_done on_event on_no_event value_in map_of with_entry \
    without_keys merged_maps in_model_order rank_of text_of fields_of count_down_timers";
const RUN_TIME_FIELDS: &str =
    "state nodes active_states chosen emitted failure raised timers recorded unrecorded";

/// What the bodies of methods name, and no local may hide.
const CALLED: &str = "outputs abs len max min sorted sum";

#[derive(Default)]
pub struct Scope {
    taken: HashSet<String>,
    clashes: HashMap<String, usize>,
}

impl Scope {
    fn of(names: impl IntoIterator<Item = String>) -> Self {
        Self { taken: names.into_iter().collect(), ..Self::default() }
    }

    pub fn of_locals() -> Self {
        Self::of(CALLED.split(' ').map(str::to_owned))
    }

    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(name.to_owned());
    }

    /// The first way out of a clash is an underscore, which the drivers overlook.
    fn claim(&mut self, wish: &str, outer: &Scope) -> String {
        let mut name = wish.to_owned();
        while outer.taken.contains(&name) || !self.taken.insert(name.clone()) {
            let clashes = self.clashes.entry(wish.to_owned()).or_default();
            *clashes += 1;
            name = if *clashes == 1 { format!("{wish}_") } else { format!("{wish}_{clashes}") };
        }
        name
    }
}

pub struct Names {
    pub printer: &'static dyn ClassPrinter,
    spelling: &'static Spelling,
    pub class: String,
    pub inputs: Vec<String>,
    pub observers: Vec<String>,
    /// Nothing if an observer has that name.
    pub state: Option<String>,
    pub wait: Option<String>,
    /// The entries of `[methods]`, without which a driver would miss a member.
    pub mapped: IndexMap<String, String>,
    globals: Scope,
    methods: Scope,
    fields: Scope,
}

impl Names {
    pub fn of(model: &Model, printer: &'static dyn ClassPrinter, class: &str) -> Self {
        let mut names = Self {
            printer,
            spelling: printer.spelling(),
            class: String::new(),
            inputs: Vec::new(),
            observers: Vec::new(),
            state: None,
            wait: None,
            mapped: IndexMap::new(),
            globals: Scope::of(printer.predefined().split(' ').map(str::to_owned)),
            methods: Scope::default(),
            fields: Scope::default(),
        };
        if printer.prints_bodies() {
            let spelt = |all: &str| Scope::of(all.split(' ').map(|name| names.run_time(name)));
            (names.methods, names.fields) = (spelt(RUN_TIME), spelt(RUN_TIME_FIELDS));
        }
        if printer.has_one_member_scope() {
            names.methods.taken.extend(names.fields.taken.drain());
        }
        names.with_interface(model, class)
    }

    /// The class and its public members have the first choice.
    fn with_interface(mut self, model: &Model, class: &str) -> Self {
        self.class = self.type_name(class);
        let mut uses = HashMap::<String, usize>::new();
        model.inputs.iter().for_each(|input| *uses.entry(letters(&input.name)).or_default() += 1);
        let is_input = |name: &str| uses.contains_key(&letters(name));
        for input in &model.inputs {
            // Only their exact spelling tells `ack` from `ACK`.
            let must_stay = uses[&letters(&input.name)] > 1
                && is_plain(&input.name)
                && !self.spelling.is_keyword(&input.name);
            let wish = if must_stay { input.name.clone() } else { self.spelt(&input.name) };
            self.inputs.push(self.methods.claim(&wish, &self.globals));
        }
        let getter = |names: &mut Self, name: &str| {
            let wish = if is_input(name) { format!("get {name}") } else { name.to_owned() };
            names.methods.claim(&names.spelt(&wish), &names.globals)
        };
        self.observers = model.observers.iter().map(|each| getter(&mut self, &each.name)).collect();
        let is_state_free = model.observers.iter().all(|each| each.name != "state");
        self.state = is_state_free.then(|| getter(&mut self, "state"));
        let clock = ["advance", "tick", "wait"].into_iter().find(|name| !is_input(name));
        let clock = self.spelt(clock.unwrap_or("advance time"));
        self.wait = model.wait.map(|_| self.methods.claim(&clock, &self.globals));
        self.mapped = self.unmatched(model);
        self
    }

    fn unmatched(&self, model: &Model) -> IndexMap<String, String> {
        let inputs = model.inputs.iter().map(|each| each.name.as_str()).zip(&self.inputs);
        let observers = model.observers.iter().map(|each| each.name.as_str()).zip(&self.observers);
        let state = self.state.iter().filter(|_| model.observes_state()).map(|it| ("state", it));
        let wait = self.wait.iter().map(|member| ("wait", member));
        let members: Vec<_> = inputs.chain(observers).chain(state).chain(wait).collect();
        let mut uses = HashMap::<String, usize>::new();
        members.iter().for_each(|(_, member)| *uses.entry(letters(member)).or_default() += 1);
        let is_found = |name: &str, member: &String| {
            let (wanted, own) = (letters(name), letters(member));
            let is_clock =
                self.wait.as_ref() == Some(member) && ["advance", "tick"].contains(&&*own);
            let is_getter = !self.inputs.contains(member) && own == format!("get{wanted}");
            let is_public = self.printer.private_prefix().is_none_or(|it| !member.starts_with(it));
            let is_alike = uses[&own] == 1 && (own == wanted || is_clock || is_getter);
            is_public && (name == member || is_alike)
        };
        let missed = members.into_iter().filter(|(name, member)| !is_found(name, member));
        missed.map(|(name, member)| (name.to_owned(), member.clone())).collect()
    }

    fn spelt(&self, name: &str) -> String {
        self.spelling.method_name(name)
    }

    /// Never with an underscore in front, which some languages give a meaning.
    fn word(&self, name: &str, case: Case) -> String {
        match self.spelling.identifier(name, case) {
            word if word.starts_with('_') => self.spelling.identifier(&format!("n{word}"), case),
            word => word,
        }
    }

    pub fn type_name(&mut self, name: &str) -> String {
        let is_fit = is_plain(name)
            && name.starts_with(char::is_uppercase)
            && !self.spelling.is_keyword(name);
        let wish = if is_fit { name.to_owned() } else { self.word(name, Case::Pascal) };
        self.globals.claim(&wish, &self.methods)
    }

    pub fn constant(&mut self, name: &str) -> String {
        self.globals.claim(&self.word(name, Case::Upper), &self.methods)
    }

    pub fn member(&self, name: &str, scope: &mut Scope) -> String {
        scope.claim(&self.word(name, Case::Upper), &Scope::default())
    }

    pub fn local(&self, name: &str, scope: &mut Scope) -> String {
        scope.claim(&self.word(name, self.spelling.method_case), &self.globals)
    }

    fn private(&self, name: &str) -> String {
        let prefix = self.printer.private_prefix().unwrap_or_default();
        format!("{prefix}{}", self.word(name, self.spelling.method_case))
    }

    /// A member of the run-time part, from its name in snake case.
    pub fn run_time(&self, name: &str) -> String {
        self.private(name)
    }

    pub fn private_method(&mut self, name: &str) -> String {
        self.methods.claim(&self.private(name), &self.globals)
    }

    pub fn field(&mut self, name: &str) -> String {
        let name = self.private(name);
        let scope =
            if self.printer.has_one_member_scope() { &mut self.methods } else { &mut self.fields };
        scope.claim(&name, &self.globals)
    }
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// Whether its members are still told apart as identifiers. If not, a class holds them as texts.
pub fn can_declare(enumeration: &Enumeration) -> bool {
    let mut seen = HashSet::new();
    enumeration.members.iter().all(|member| is_plain(member) && seen.insert(letters(member)))
}
