//! Reads a study file.
//!
//! Most keys take several shapes: one item or a list, a text or a table. Serde's untagged enums lose
//! the place and the cause of a mistake in those, so this walks the TOML itself.

use std::path::Path;

use sneakpath_engine::{Criterion, Settings};
use sneakpath_explorer::CodeCriterion;
use sneakpath_model::grouped;

use super::plan::{Adequate, Detection, Named, Plan, PlannedSubject, Source, Technique};
use super::suites::twin_of;
use crate::error::{Error, Result};
use crate::files;
use crate::project::flag_values::Operators;
use crate::project::options::MAX_RANDOM_STEPS;
use crate::project::subject::Subject;
use crate::project::toml_values::{
    Item, Key, Parsed, complaint, each, names, number, paths, string, unknown_key, words,
    wrong_type,
};
use crate::project::{flag_values, secrets, toml_values};
use crate::runs::record::Family;
use sneakpath_mutate::Choice;

const FORMAT: u64 = 1;
const MAX_SEEDS: usize = 1_000;
const MAX_DRAWS: usize = 100_000;
const MAX_POOL_TEST_STEPS: usize = 1_000;
const CODE_CRITERIA: [(&str, CodeCriterion); 2] =
    [("code-statements", CodeCriterion::Statements), ("code-branches", CodeCriterion::Branches)];
const KEYS: &[&str] = &[
    "format",
    "title",
    "subjects",
    "techniques",
    "oracles",
    "operators",
    "mutants",
    "seeds",
    "order",
    "sample",
    "equivalent",
    "equal_length",
    "adequate",
    "detection",
];

pub fn read(path: &Path) -> Result<Plan> {
    let source = files::read(path)?;
    let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    parse(source.text(), title, files::folder_of(path)).map_err(|why| Error::in_file(&source, *why))
}

fn parse(text: &str, title: String, folder: &Path) -> Parsed<Plan> {
    let table = toml_values::parse_versioned(text, "study", FORMAT)?;
    let mut plan = Plan { title, seeds: vec![0], ..Plan::default() };
    for (key, item) in toml_values::in_order(&table) {
        match key.get_ref().as_ref() {
            "format" => {}
            "title" => plan.title = string(item)?.to_owned(),
            "subjects" => {
                plan.subjects = distinct(item, |it| subject(it, folder), |it| it.name.clone())?;
            }
            "techniques" => {
                plan.techniques = distinct(item, |it| technique(it, folder), |it| it.name.clone())?
            }
            "oracles" => plan.oracles = once_each(names(item)?),
            "operators" => {
                for set in distinct(item, operators, |it| it.name.clone())? {
                    plan.model_operators.extend(set.part(|it| it.model.as_slice()));
                    plan.code_operators.extend(set.part(|it| &it.code));
                }
            }
            "mutants" => {
                let choices = [("model", Family::Model), ("code", Family::Code)];
                let families = each(item).iter().map(|it| choice(it, &choices));
                plan.families = families.collect::<Parsed<_>>()?;
            }
            "seeds" => plan.seeds = seeds(item)?,
            "order" => plan.is_second_order = at_most(item, 2)? == 2,
            "sample" => plan.sample = Some(number(item, flag_values::count)?),
            "equivalent" => {
                plan.drops_unkilled = choice(item, &[("proved", false), ("unkilled", true)])?;
            }
            "equal_length" => {
                let flag = item.get_ref().as_bool();
                plan.has_random_twins = flag.ok_or_else(|| wrong_type(item, "true or false"))?;
            }
            "adequate" => plan.adequate = Some(adequate(item)?),
            "detection" => plan.detection = Some(detection(item)?),
            _ => return Err(unknown_key(key, KEYS)),
        }
    }
    if plan.subjects.is_empty() {
        return Err(complaint(0..0, "a study needs `subjects`: folders or model files"));
    }
    if plan.techniques.is_empty() && (plan.detection.is_none() || plan.adequate.is_some()) {
        return Err(complaint(0..0, "a study needs `techniques`: criteria, suites or \"own\""));
    }
    let names = || plan.techniques.iter().map(|it| &it.name);
    let is_twin = |name: &&String| names().any(|it| twin_of(it).eq_ignore_ascii_case(name));
    if let Some(name) = names().find(is_twin) {
        let why = format!("`{name}` is the name of a random twin; choose another");
        return Err(complaint(table["techniques"].span(), why));
    }
    let has_no_code = !plan.families.is_empty() && !plan.families.contains(&Family::Code);
    if let Some(name) = names().find(|it| has_no_code && plan.covers_code(it)) {
        let why = format!("`{name}` runs only on code mutants, which this leaves out");
        return Err(complaint(table["mutants"].span(), why));
    }
    Ok(plan)
}

fn entries<'t, 'a>(item: &'t Item<'a>) -> Parsed<Vec<(&'t Key<'a>, &'t Item<'a>)>> {
    item.get_ref().as_table().map(toml_values::in_order).ok_or_else(|| wrong_type(item, "a table"))
}

/// Results are told apart by these names.
fn distinct<T>(
    list: &Item<'_>,
    read: impl Fn(&Item<'_>) -> Parsed<T>,
    name: impl Fn(&T) -> String,
) -> Parsed<Vec<T>> {
    let mut all: Vec<T> = Vec::new();
    for item in each(list) {
        let new = read(item)?;
        if all.iter().any(|old| name(old).to_lowercase() == name(&new).to_lowercase()) {
            let why = format!("`{}` comes twice; give one of them another `name`", name(&new));
            return Err(complaint(item.span(), why));
        }
        all.push(new);
    }
    Ok(all)
}

fn once_each<T: Ord>(mut all: Vec<T>) -> Vec<T> {
    all.sort_unstable();
    all.dedup();
    all
}

fn choice<T: Copy>(item: &Item<'_>, choices: &[(&str, T)]) -> Parsed<T> {
    let text = string(item)?.trim();
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        complaint(item.span(), format!("expected {}", names.join(" or ")))
    })
}

fn at_most(item: &Item<'_>, most: usize) -> Parsed<usize> {
    let count = Some(number(item, flag_values::count)?).filter(|&count| count <= most);
    count.ok_or_else(|| complaint(item.span(), format!("the most is {}", grouped(most))))
}

/// How many, or a list of them.
fn seeds(item: &Item<'_>) -> Parsed<Vec<u64>> {
    let Some(list) = item.get_ref().as_array() else {
        return Ok(Vec::from_iter(0..at_most(item, MAX_SEEDS)? as u64));
    };
    if !(1..=MAX_SEEDS).contains(&list.len()) {
        return Err(complaint(item.span(), format!("give 1 to {} seeds", grouped(MAX_SEEDS))));
    }
    list.iter().map(|it| number(it, flag_values::whole)).collect::<Parsed<_>>().map(once_each)
}

fn operators(item: &Item<'_>) -> Parsed<Named<Operators>> {
    let written = each(item).iter().map(string).collect::<Parsed<Vec<_>>>()?;
    Ok(Named { name: written.join(",").replace(' ', ""), operators: names(item)? })
}

impl Named<Operators> {
    /// Those of one family, if it has any.
    fn part<T: Copy + Ord>(&self, family: fn(&Operators) -> &[T]) -> Option<Named<T>> {
        let operators = once_each(self.operators.iter().flat_map(family).copied().collect());
        (!operators.is_empty()).then(|| Named { name: self.name.clone(), operators })
    }
}

fn subject(item: &Item<'_>, folder: &Path) -> Parsed<PlannedSubject> {
    let (place, table) = match item.get_ref().as_table() {
        None => (item, Vec::new()),
        Some(table) => {
            let missing = || complaint(item.span(), "a subject needs a `path`");
            (table.get("path").ok_or_else(missing)?, toml_values::in_order(table))
        }
    };
    let path = folder.join(string(place)?);
    let real = path.canonicalize();
    let real =
        real.map_err(|error| complaint(place.span(), format!("{}: {error}", path.display())))?;
    let home = if path.is_dir() { path.clone() } else { files::folder_of(&path).into() };
    let name = real.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (mut planned, mut own_name) =
        (PlannedSubject { name, path, ..PlannedSubject::default() }, None);
    for (key, item) in table {
        match key.get_ref().as_ref() {
            "path" => {}
            "name" => own_name = Some(string(item)?.trim().to_owned()),
            "impl" => {
                let subject = Subject::named(string(item)?, &home);
                planned.implementation = Some(subject.map_err(|why| complaint(item.span(), why))?);
                let target = sneakpath_connect::target_outline(string(item)?);
                planned.name = format!("{}/{target}", planned.name);
            }
            "mutate" => planned.mutate = paths(item, &home)?,
            "ignore" => planned.ignore = Some(home.join(string(item)?)),
            "budget" => planned.budget = Some(number(item, flag_values::count)?),
            _ => {
                let keys = ["path", "name", "impl", "mutate", "ignore", "budget"];
                return Err(unknown_key(key, &keys));
            }
        }
    }
    Ok(PlannedSubject { name: own_name.unwrap_or(planned.name), ..planned })
}

/// As `round-trip+sneak-paths`.
fn criteria(item: &Item<'_>) -> Parsed<(String, Source)> {
    let mut written = Vec::new();
    for item in each(item) {
        written.extend(string(item)?.split(['+', ',']).map(|name| (name.trim(), item.span())));
    }
    let mut criteria: Vec<Criterion> = Vec::new();
    for (name, span) in &written {
        let refusal = |why: String| complaint(span.clone(), why);
        match CODE_CRITERIA.iter().find(|it| it.0.eq_ignore_ascii_case(name)) {
            Some(&(name, own)) if written.len() == 1 => {
                return Ok((name.into(), Source::Code(own)));
            }
            Some(_) => {
                return Err(refusal(format!(
                    "`{name}` is a technique by itself; a study scores the union of every two"
                )));
            }
            None if name.starts_with("code") => {
                let [one, other] = CODE_CRITERIA.map(|it| it.0);
                return Err(refusal(format!("expected \"{one}\" or \"{other}\"")));
            }
            None => criteria.push(name.parse().map_err(|why| complaint(span.clone(), why))?),
        }
    }
    if criteria.is_empty() {
        return Err(complaint(item.span(), "name at least one criterion"));
    }
    let names: Vec<_> = criteria.iter().map(|it| it.name()).collect();
    Ok((names.join("+"), Source::Criteria(criteria)))
}

fn suite(item: &Item<'_>) -> Parsed<(String, Source)> {
    Ok((string(item)?.to_owned(), Source::Path(string(item)?.into())))
}

fn technique(item: &Item<'_>, folder: &Path) -> Parsed<Technique> {
    let (mut walks, mut extra_states) = (Settings::default().walks, None);
    let (mut sources, mut own_name) = (Vec::new(), None);
    match item.get_ref().as_str().map(str::trim) {
        Some(own) if own.eq_ignore_ascii_case("own") => {
            sources.push(("own".to_owned(), Source::Configured));
        }
        Some(path) if path.contains(['.', '/']) => sources.push(suite(item)?),
        Some(_) => sources.push(criteria(item)?),
        None => {
            for (key, item) in entries(item)? {
                match key.get_ref().as_ref() {
                    "name" => own_name = Some(string(item)?.trim().to_owned()),
                    "criteria" => sources.push(criteria(item)?),
                    "suite" => sources.push(suite(item)?),
                    "test_command" => {
                        let name = secrets::command_label(&words(item)?, folder);
                        sources.push((name, Source::Command(words(item)?)));
                    }
                    "tests" => walks.tests = number(item, flag_values::count)?,
                    "length" => walks.length = number(item, flag_values::count)?,
                    "extra_states" => extra_states = Some(number(item, flag_values::extra_states)?),
                    _ => {
                        let keys =
                            "name criteria suite test_command tests length extra_states".split(' ');
                        return Err(unknown_key(key, &Vec::from_iter(keys)));
                    }
                }
            }
        }
    }
    if walks.tests.saturating_mul(walks.length) > MAX_RANDOM_STEPS {
        let why = format!("`tests` times `length` is over {} steps", grouped(MAX_RANDOM_STEPS));
        return Err(complaint(item.span(), why));
    }
    let [(name, source)] = sources.try_into().map_err(|_| {
        complaint(item.span(), "a technique has one of `criteria`, `suite` and `test_command`")
    })?;
    Ok(Technique { name: own_name.unwrap_or(name), source, walks, extra_states })
}

fn adequate(item: &Item<'_>) -> Parsed<Adequate> {
    let mut adequate = Adequate { operators: None, suites: 10 };
    for (key, item) in entries(item)? {
        match key.get_ref().as_ref() {
            "operators" => {
                let Named { name, operators } = operators(item)?;
                if operators.iter().any(|it| it.code.contains(&Choice::Lean)) {
                    return Err(complaint(
                        item.span(),
                        "name whole operators here, and not `lean`",
                    ));
                }
                let model = operators.iter().filter_map(|it| it.model).map(|it| it.to_string());
                let code = operators.iter().flat_map(|it| &it.code).map(ToString::to_string);
                adequate.operators = Some(Named { name, operators: model.chain(code).collect() });
            }
            "suites" => adequate.suites = at_most(item, MAX_DRAWS)?,
            _ => return Err(unknown_key(key, &["operators", "suites"])),
        }
    }
    Ok(adequate)
}

fn detection(item: &Item<'_>) -> Parsed<Detection> {
    let mut detection = Detection { pairs: 146, rounds: 5, length: 20 };
    for (key, item) in entries(item)? {
        match key.get_ref().as_ref() {
            "pairs" => detection.pairs = at_most(item, MAX_DRAWS)?,
            "rounds" => detection.rounds = at_most(item, MAX_SEEDS)?,
            "length" => detection.length = at_most(item, MAX_POOL_TEST_STEPS)?,
            _ => return Err(unknown_key(key, &["pairs", "rounds", "length"])),
        }
    }
    Ok(detection)
}
