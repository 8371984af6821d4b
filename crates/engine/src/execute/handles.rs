//! Stands between a test and an implementation that chooses values of its own, such as ids.
//!
//! The model numbers its handles in the order in which they are first shown, and so does this. A
//! reply then reads as the model's own would, and is judged like any other: a value that was given
//! before has its old name, where the model expects a new one.

use sneakpath_model::{Call, Handle, Model, Stimulus, Type, Value, applied, split_arguments};

use super::implementation::{Implementation, ImplementationError, Reply, StepRequest};
use super::simulation::Simulation;

/// The most ways in which the replies of one test are read: as many as six new handles have.
pub(super) const MAX_READINGS: usize = 720;

/// The implementation's value for each handle, for the length of one test.
#[derive(Clone)]
pub(super) struct Bindings<'m> {
    model: &'m Model,
    /// For each type of handle.
    values: Vec<Vec<Value>>,
    /// For each type of handle, how many the model has shown.
    shown: Vec<usize>,
    /// For each reply that could be read in several ways, which way this is.
    pub order: Vec<usize>,
    /// Whether there were too many ways to follow, so that a wrong reply proves nothing.
    pub is_guess: bool,
}

/// How a value came.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Typed,
    /// As part of an output or as an object's key, where a number is a text too.
    Spelt,
}

impl<'m> Bindings<'m> {
    pub fn new(model: &'m Model) -> Self {
        let (values, shown) = (vec![Vec::new(); model.handles.len()], Vec::new());
        Self { model, values, shown, order: Vec::new(), is_guess: false }
    }

    /// Sends the implementation's own values, and gives its reply as it came.
    pub fn send(
        &self,
        implementation: &mut dyn Implementation,
        request: StepRequest<'_>,
    ) -> Result<Reply, ImplementationError> {
        if self.model.handles.is_empty() {
            return implementation.step(request);
        }
        self.expect_all_bound()?;
        // An observer may be the first to show a handle.
        let is_observed = request.is_observed
            || self.model.observers.iter().any(|it| it.ty.holds(Type::is_handle));
        let call = &self.outgoing(request.call)?;
        implementation.step(StepRequest { call, is_observed, ..request })
    }

    /// Each way to bind the new values in a reply, with the reply as it then reads. There are
    /// several, up to `room`, if sets or maps hold them. `expected` is the model after the step.
    pub fn readings(
        &self,
        reply: &Reply,
        expected: &Simulation<'_>,
        room: usize,
    ) -> Vec<(Self, Reply)> {
        let mut first = self.clone();
        let named = first.read(reply.clone(), expected);
        let unordered = self.unordered(&first, expected);
        let count = unordered.iter().flat_map(|it| 1..=it.len()).fold(1, usize::saturating_mul);
        first.is_guess |= count > room;
        if count == 1 || count > room {
            return vec![(first, named)];
        }
        let reading = |way: usize| {
            let (mut bindings, mut rest) = (first.clone(), way);
            bindings.order.push(way);
            // The digits of `way` drive a Fisher-Yates shuffle.
            for (values, numbers) in bindings.values.iter_mut().zip(&unordered) {
                for (at, &number) in numbers.iter().enumerate() {
                    values.swap(number, numbers[at + rest % (numbers.len() - at)]);
                    rest /= numbers.len() - at;
                }
            }
            let named = bindings.read(reply.clone(), expected);
            (bindings, named)
        };
        (0..count).map(reading).collect()
    }

    /// For each type, the handles that are bound only `after` the step, and first show in a set or a map.
    fn unordered(&self, after: &Self, expected: &Simulation<'_>) -> Vec<Vec<usize>> {
        let mut unordered = vec![Vec::new(); self.values.len()];
        let mut next = Vec::from_iter(self.values.iter().map(Vec::len));
        for seen in expected.sightings().flat_map(|sighting| sighting.values) {
            let Some(items) = seen.items else { continue };
            visit_handles(seen.ty, items, false, &mut |index, number, is_unordered| {
                if number == next[index] && number < after.values[index].len() {
                    next[index] += 1;
                    unordered[index].extend(is_unordered.then_some(number));
                }
            });
        }
        unordered
    }

    /// Whether both have the same value for each handle.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.values == other.values
    }

    /// The step that sends the same values under other bindings, if those have them all.
    pub fn renamed(&self, step: &Stimulus, other: &Self) -> Option<Stimulus> {
        let (mut renamed, mut has_all) = (step.clone(), true);
        for parameter in
            self.model[step.input].parameters.iter().filter(|_| !self.agrees_with(other))
        {
            let items = parameter.ty.changed(parameter.items(&step.args), &mut |ty, slot| {
                let Type::Handle(handle) = ty else { return slot };
                let Some(own) = self.values[handle.index].get(slot as usize) else { return slot };
                let number = other.number_of(handle, own);
                has_all &= number.is_some();
                number.map_or(slot, |it| it as i64)
            });
            let slots = renamed.args[parameter.slot..].iter_mut();
            slots.zip(parameter.ty.slots(&items)).for_each(|(slot, value)| *slot = value);
        }
        has_all.then_some(renamed)
    }

    pub fn all_renamed(&self, steps: &[Stimulus], other: &Self) -> Vec<Stimulus> {
        steps.iter().map(|it| self.renamed(it, other).unwrap_or_else(|| it.clone())).collect()
    }

    /// Names the values in a reply, and binds the new ones in the order in which they stand there.
    pub fn read(&mut self, mut reply: Reply, expected: &Simulation<'_>) -> Reply {
        let model = self.model;
        let shown = model.handles.iter().map(|it| model.handles_shown(it, expected.config()));
        self.shown = shown.collect();
        let returns = expected.result().map(|seen| seen.ty);
        for output in &mut reply.outputs {
            *output = self.named_output(output).unwrap_or_else(|| output.clone());
        }
        if let Some((ty, value)) = returns.zip(reply.value.as_mut()) {
            *value = self.named(ty, value, Form::Typed);
        }
        for observer in &model.observers {
            if let Some(value) = reply.observed.get_mut(&observer.name) {
                *value = self.named(&observer.ty, value, Form::Typed);
            }
        }
        reply
    }

    /// The step before has passed, so a handle without a value was in an observer that is not reported.
    fn expect_all_bound(&self) -> Result<(), ImplementationError> {
        let counts = self.values.iter().zip(&self.shown);
        match self.model.handles.iter().zip(counts).find(|(_, (own, shown))| own.len() < **shown) {
            Some((handle, (own, _))) => Err(unbound(&handle.value(own.len()))),
            None => Ok(()),
        }
    }

    /// The call as the implementation takes it.
    fn outgoing(&self, call: &Call) -> Result<Call, ImplementationError> {
        let Call::Input { name, args } = call else { return Ok(call.clone()) };
        let input =
            &self.model[self.model.input_named(name).map_err(ImplementationError::harness)?];
        let args = args.iter().zip(&input.parameters).map(|((name, value), parameter)| {
            Ok((name.clone(), self.own_value(&parameter.ty, value)?))
        });
        let args = args.collect::<Result<_, _>>()?;
        Ok(Call::Input { name: name.clone(), args })
    }

    fn own_value(&self, ty: &Type, value: &Value) -> Result<Value, ImplementationError> {
        if let Type::Handle(handle) = ty {
            let own = handle.number(value).and_then(|at| self.values[handle.index].get(at));
            return own.cloned().ok_or_else(|| unbound(value));
        }
        if !ty.holds(Type::is_handle) {
            return Ok(value.clone());
        }
        let parts = ty.parts_of(value).unwrap_or_default().into_iter();
        let parts: Vec<_> =
            parts.map(|(ty, it)| self.own_value(ty, &it)).collect::<Result<_, _>>()?;
        Ok(match ty {
            // As an object's key, a number would turn into a text.
            Type::Map(own) if own.key.is_handle() => Value::pairs(&parts),
            _ => ty.assembled(parts),
        })
    }

    /// Nothing, unless it is an output that has a handle.
    fn named_output(&mut self, text: &str) -> Option<String> {
        let (name, list) = text.trim().strip_suffix(')')?.split_once('(')?;
        let output = self.model.outputs.iter().find(|output| output.name == name.trim())?;
        let args = match output.parameters.len() {
            1 if split_arguments(list).len() != 1 => vec![Value::Text(list.trim().to_owned())],
            _ => split_arguments(list),
        };
        if args.len() != output.parameters.len()
            || !output.parameters.iter().any(|it| it.ty.holds(Type::is_handle))
        {
            return None;
        }
        let named =
            output.parameters.iter().zip(args).map(|(parameter, arg)| match &parameter.ty {
                Type::Text(_) if arg.to_string().contains(',') => Value::Text(format!("\"{arg}\"")),
                ty => self.named(ty, &arg, Form::Spelt),
            });
        Some(applied(&output.name, &Vec::from_iter(named)))
    }

    /// A copy with the name of each handle in place of its value. What does not fit the type stays
    /// as it is, for the judge to find.
    fn named(&mut self, ty: &Type, value: &Value, form: Form) -> Value {
        if let Type::Handle(handle) = ty {
            return self.name(handle, value, form);
        }
        let is_misfit = match (ty, value) {
            (Type::Optional(inner), Value::Text(_)) if form == Form::Typed => {
                return self.named(inner, value, form);
            }
            (_, Value::Text(_)) => form == Form::Typed,
            _ => false,
        };
        let parts = (ty.holds(Type::is_handle) && !is_misfit).then(|| ty.parts_of(value));
        let Some(parts) = parts.flatten() else { return value.clone() };
        let has_keys = matches!((ty, value), (Type::Map(_), Value::Object(_)));
        let parts = parts.iter().enumerate().map(|(at, (ty, part))| {
            self.named(ty, part, if has_keys && at % 2 == 0 { Form::Spelt } else { form })
        });
        let parts: Vec<_> = parts.collect();
        match ty.assembled(parts.clone()) {
            // An object would hide that a key is there twice.
            Value::Object(entries) if ty.is_sorted() && 2 * entries.len() < parts.len() => {
                Value::pairs(&parts)
            }
            whole => whole,
        }
    }

    fn number_of(&self, handle: &Handle, value: &Value) -> Option<usize> {
        let text = value.to_string();
        self.values[handle.index].iter().position(|it| it == value || it.to_string() == text)
    }

    fn name(&mut self, handle: &Handle, value: &Value, form: Form) -> Value {
        if matches!(value, Value::Null | Value::Foreign(_)) {
            return value.clone();
        }
        let (number, text) = (self.number_of(handle, value), value.to_string());
        let known = &mut self.values[handle.index];
        if let Some(at) = number {
            if form == Form::Typed {
                known[at] = value.clone();
            }
            return handle.value(at);
        }
        if known.len() >= self.shown[handle.index] {
            return Value::Foreign(format!("an unknown {} ({text})", handle.name));
        }
        let number =
            text.parse::<i64>().ok().filter(|it| form == Form::Spelt && it.to_string() == text);
        known.push(number.map_or_else(|| value.clone(), Value::Int));
        handle.value(known.len() - 1)
    }
}

/// Gives each handle's type and number, and whether a set or a map holds it.
fn visit_handles(
    ty: &Type,
    items: &[i64],
    is_unordered: bool,
    visit: &mut impl FnMut(usize, usize, bool),
) {
    if let Type::Handle(handle) = ty {
        visit(handle.index, items[0] as usize, is_unordered);
    } else if ty.holds(Type::is_handle) {
        for (own, part) in ty.parts(items) {
            visit_handles(own, part, is_unordered || ty.is_sorted(), visit);
        }
    }
}

pub(super) fn too_many_readings() -> ImplementationError {
    ImplementationError::Harness(format!(
        "a reply cannot be judged: sets or maps showed so many new handles at once that there are \
         over {MAX_READINGS} ways to tell which is which. Show fewer at a time, or show them in a list"
    ))
}

fn unbound(handle: &Value) -> ImplementationError {
    ImplementationError::Harness(format!(
        "the implementation has given no value for {handle}: the model shows it only in an \
         observer, which has to be reported"
    ))
}
