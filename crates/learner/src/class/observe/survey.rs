//! Finds the class among what is public, and sorts its members into inputs and observers.

use indexmap::IndexSet;
use serde_json::Value as Json;
use sneakpath_connect::calls::{Callable, Catalogue, Datum, Sort, Usage};

use super::domains::Domains;
use super::fields::snake_case;
use super::members::sort_members;
use super::subject::Parameter;
use super::unsteady::Unsteady;
use super::{Domain, Input, Move, Recorder, Sequence, Source, Subject};
use crate::class::{ClassError, LeftOpen, Result, Task};

/// To find the sorts of the arguments, and then the sequences to learn from.
const FIRST_STEPS: u64 = 25_000;
const EXPLORING_STEPS: u64 = 70_000;
/// The moves by which members are sorted.
const TRIAL_MOVES: usize = 4_000;
/// They say nothing of a state that other members do not.
const COMMONPLACE: &str =
    "text representation items hashCode toString iterator stream toJSON valueOf truth";

/// Also gives sequences of the inputs, the most telling first.
pub fn survey(
    recorder: &mut Recorder<'_, '_>,
    source: &Source,
    task: &Task<'_>,
) -> Result<(Subject, Vec<Sequence>)> {
    let catalogue = &*recorder.catalogue();
    let owner = owner(catalogue, task.class)?;
    let places = |is_one: &dyn Fn(&Callable) -> bool| {
        Vec::from_iter(
            (0..catalogue.callables.len()).filter(|&it| is_one(&catalogue.callables[it])),
        )
    };
    let makers = places(&|it| {
        it.usage == Usage::Constructor && it.owner == owner
            || Some(&*it.name) == task.class && gives(it, owner)
    });
    let members = places(&|it| {
        it.owner == owner
            && matches!(it.usage, Usage::Method | Usage::Getter)
            && !COMMONPLACE.split(' ').any(|word| word == it.words())
    });
    let samples =
        &recorder.sample((catalogue.clone(), &[&makers[..], &members].concat()), FIRST_STEPS)?;
    let given = task
        .settings
        .arguments
        .iter()
        .chain(task.settings.keywords.values())
        .filter_map(Json::as_i64);
    let small = source.numbers.iter().copied().chain(given).filter(|&it| it <= 8);
    let domains =
        Domains { catalogue, source, samples, top: small.max().unwrap_or_default().max(2) + 1 };

    let mut subject = Subject {
        name: owner.to_owned(),
        constructor: constructor(recorder, &domains, &makers, task)?,
        inputs: Vec::new(),
        observers: Vec::new(),
        probes: Vec::new(),
        unsteady: Unsteady::default(),
        left_open: Vec::new(),
    };
    subject.inputs.extend(subject.is_made_by_an_input().then(|| subject.constructor.clone()));
    for callable in members {
        let own = &catalogue.callables[callable];
        let name = name_of(own, task);
        match input(recorder, &domains, callable, name.clone())? {
            _ if own.words.is_some() && own.name.starts_with("__") && name == own.name => {}
            Ok(input) if subject.inputs.iter().all(|it| it.name != name) => {
                subject.inputs.push(input)
            }
            Ok(_) => {
                let name = format!(
                    "{name}({})",
                    Vec::from_iter(own.inputs.iter().map(|it| &*it.name)).join(", ")
                );
                subject
                    .left_open
                    .push(LeftOpen { name, why: "a model has one input of a name".to_owned() });
            }
            Err(why) => subject.left_open.push(LeftOpen { name, why }),
        }
    }
    share_domains(&mut subject.inputs);
    let mut sequences = recorder.explore(&subject, EXPLORING_STEPS)?;
    let mut moves = 0;
    let first = sequences.iter().take_while(|it| (moves += it.len(), moves < TRIAL_MOVES).1);
    let traces = recorder.record(&subject, first.cloned().collect())?;
    if traces.is_empty() {
        let refusal = samples.iter().find_map(|it| it.run.results.first()?.raised());
        let why = refusal.map(|it| format!(": {}", it.message)).unwrap_or_default();
        return Err(ClassError::Unfit(format!("no object of `{owner}` could be made{why}")));
    }
    let places = sort_members(&mut subject, catalogue, &traces);
    for sequence in &mut sequences {
        sequence.retain_mut(|it| match it {
            Move::Send(input, _) => places[*input].map(|new| *input = new).is_some(),
            _ => true,
        });
    }
    let sequences = Vec::from_iter(IndexSet::<_>::from_iter(sequences));
    subject.unsteady = Unsteady::find(recorder, &mut subject, &sequences)?;
    Ok((subject, sequences))
}

fn gives(callable: &Callable, owner: &str) -> bool {
    callable.usage == Usage::Function
        && matches!(&callable.returns, Sort::Object(classes) if classes.iter().any(|it| it == owner))
}

/// The class that is named, or made by the function that is named, or else the only one with methods.
fn owner<'a>(catalogue: &'a Catalogue, name: Option<&str>) -> Result<&'a str> {
    let methods =
        catalogue.callables.iter().filter(|it| !it.is_helper && it.usage == Usage::Method);
    let mut classes = IndexSet::<_>::from_iter(methods.map(|it| &*it.owner));
    let is_made_by = |class: &str, name: &str| {
        catalogue.callables.iter().any(|it| it.name == name && gives(it, class))
    };
    let named =
        classes.iter().find(|&&class| name.is_some_and(|it| it == class || is_made_by(class, it)));
    if let Some(class) = named {
        return Ok(class);
    }
    classes.retain(|it| catalogue.is_entrance(it));
    match Vec::from_iter(classes)[..] {
        [only] => Ok(only),
        [] => Err(ClassError::Unfit("there is no class with a public method to learn".to_owned())),
        ref all => Err(ClassError::Unfit(format!(
            "name the class to learn after a colon: {}",
            all.join(", ")
        ))),
    }
}

/// With the arguments of the configuration, or none, or else as an input.
fn constructor(
    recorder: &mut Recorder<'_, '_>,
    domains: &Domains<'_>,
    makers: &[usize],
    task: &Task<'_>,
) -> Result<Input> {
    let (settings, callables) = (task.settings, &domains.catalogue.callables);
    let configured = makers.iter().find_map(|&callable| {
        let inputs = &callables[callable].inputs;
        let argument = |(place, input): (usize, &sneakpath_connect::calls::Input)| match settings
            .arguments
            .get(place)
            .or(settings.keywords.get(&input.name))
        {
            Some(json) => serde_json::from_value(json.clone()).ok(),
            None => input.is_optional.then_some(Datum::Omitted()),
        };
        let fixed = inputs.iter().enumerate().map(argument).collect::<Option<_>>()?;
        (settings.arguments.len() <= inputs.len()).then(|| Input {
            name: "new".to_owned(),
            callable,
            fixed,
            parameters: Vec::new(),
        })
    });
    if let Some(constructor) = configured {
        return Ok(constructor);
    }
    let mut fitting = Vec::new();
    for &callable in makers {
        fitting
            .extend(input(recorder, domains, callable, name_of(&callables[callable], task))?.ok());
    }
    let has_items =
        |it: &Input| it.parameters.iter().any(|it| matches!(it.domain, Domain::Items { .. }));
    let refusal = || {
        ClassError::Unfit("a model has no values for the constructor: set `arguments` in sneakpath.toml, or name a function that makes the object".to_owned())
    };
    let mut constructor = fitting
        .into_iter()
        .min_by_key(|it| (has_items(it), it.parameters.len()))
        .ok_or_else(refusal)?;
    let uses_time = domains.samples.iter().any(|it| it.run.uses_time);
    for parameter in &mut constructor.parameters {
        if let Domain::Numbers { least, most, .. } = &mut parameter.domain {
            // A timer's length has to be a constant.
            (*least, *most) = if uses_time { (domains.top, domains.top) } else { (1, domains.top) };
        }
    }
    Ok(constructor)
}

/// The inner error says why a model cannot send it.
fn input(
    recorder: &mut Recorder<'_, '_>,
    domains: &Domains<'_>,
    callable: usize,
    name: String,
) -> Result<std::result::Result<Input, String>> {
    let (inputs, mut parameters) = (&domains.catalogue.callables[callable].inputs, Vec::new());
    for (place, own) in inputs.iter().enumerate().filter(|it| !it.1.is_optional) {
        match domains.parameter(recorder, callable, place)? {
            Some(parameter) => parameters.push(parameter),
            None => return Ok(Err(format!("a model has no values for `{}`", own.name))),
        }
    }
    Ok(Ok(Input { name, callable, fixed: vec![Datum::Omitted(); inputs.len()], parameters }))
}

/// That of `[methods]`, or one by which the driver finds it.
fn name_of(callable: &Callable, task: &Task<'_>) -> String {
    let mapped = task.settings.methods.iter().find(|it| *it.1 == callable.name);
    match (mapped, callable.words()) {
        (Some((name, _)), _) => name.clone(),
        (_, "length") if callable.name == "__len__" => "len".to_owned(),
        (_, said @ ("get item" | "set item" | "contains")) => said.replace(' ', "_"),
        (_, "delete item") => "del_item".to_owned(),
        _ if callable.name.starts_with("__") => callable.name.clone(),
        _ => snake_case(&callable.name),
    }
}

/// What is looked for or removed is of the kind that is stored.
fn share_domains(inputs: &mut [Input]) {
    let stored = Vec::from_iter(
        inputs.iter().flat_map(|it| &it.parameters).filter(|it| it.is_stored).cloned(),
    );
    for parameter in inputs.iter_mut().flat_map(|it| &mut it.parameters).filter(|it| !it.is_stored)
    {
        let is_alike = |it: &&Parameter| it.domain.kind() == parameter.domain.kind();
        let mut alike = stored.iter().filter(is_alike);
        let is_plain_text = matches!(&parameter.domain, Domain::Among(texts) if texts.len() <= 3 && texts.contains(&Datum::Text("a".to_owned())));
        if let Some(other) = alike
            .clone()
            .find(|it| it.name == parameter.name)
            .or(alike.next().filter(|_| is_plain_text))
        {
            (parameter.domain, parameter.is_stored) = (other.domain.clone(), true);
        }
    }
}
