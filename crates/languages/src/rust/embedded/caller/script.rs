//! Takes the steps of a script, and keeps its objects by the rules of ownership.

use std::any::Any;
use std::cell::{Ref, RefCell, RefMut};

use crate::results::{bounded, fields, object, raised, tagged};
use crate::{Fit, Json, Misfit, Program, attempt, guard, inspection, integer};

/// Makes the arguments of one callable, calls it, and shows its result.
pub type Glue = for<'a> fn(&Step<'a>) -> Fit<Json>;

type Debugger = Box<dyn Fn(&dyn Any) -> Option<String>>;

/// Empty if its step gave no object, or once that is moved.
type Slot = RefCell<Option<(Box<dyn Any>, Debugger)>>;

/// One call of a script.
pub struct Step<'a> {
    pub receiver: &'a Json,
    pub arguments: &'a [Json],
    place: usize,
    slots: &'a [Slot],
    changes: &'a RefCell<Vec<Json>>,
}

impl<'a> Step<'a> {
    /// A receiver is a bare number, and an argument says `earlier`.
    fn slot(&self, value: &Json) -> Fit<&'a Slot> {
        let place = if std::ptr::eq(value, self.receiver) { value } else { value.field("earlier") };
        self.slots.get(integer::<usize>(place)?).ok_or(Misfit)
    }

    pub fn lend<T: Any>(&self, value: &Json) -> Fit<Ref<'a, T>> {
        let slot = self.slot(value)?.try_borrow().or(Err(Misfit))?;
        Ref::filter_map(slot, |it| it.as_ref()?.0.downcast_ref()).or(Err(Misfit))
    }

    pub fn lend_mut<T: Any>(&self, value: &Json) -> Fit<RefMut<'a, T>> {
        let slot = self.slot(value)?.try_borrow_mut().or(Err(Misfit))?;
        RefMut::filter_map(slot, |it| it.as_mut()?.0.downcast_mut()).or(Err(Misfit))
    }

    pub fn take<T: Any>(&self, value: &Json) -> Fit<T> {
        let (object, _) =
            self.slot(value)?.try_borrow_mut().or(Err(Misfit))?.take().ok_or(Misfit)?;
        object.downcast().map(|object| *object).or(Err(Misfit))
    }

    pub fn keep<T: Any>(&self, value: T, class: &str, debug: fn(&T) -> Option<String>) -> Json {
        let debugger: Debugger = Box::new(move |it| debug(it.downcast_ref()?));
        self.slots[self.place].replace(Some((Box::new(value), debugger)));
        object(class, Json::Null)
    }

    /// For an argument that was lent by `&mut`.
    pub fn compare(&self, argument: usize, before: Json, after: Json) {
        if before != after {
            let [step, argument] = [self.place, argument].map(|it| Json::Int(it as i128));
            self.changes.borrow_mut().push(Json::List(vec![step, argument, bounded(after)]));
        }
    }
}

/// What a script did.
pub(crate) struct Run {
    pub results: Vec<Json>,
    pub changes: Vec<Json>,
}

impl Run {
    pub fn of(script: &[Json], program: &Program) -> Self {
        let slots = Vec::from_iter(script.iter().map(|_| Slot::default()));
        let (mut results, changes) = (Vec::new(), RefCell::default());
        for (place, step) in script.iter().enumerate() {
            let result = guarded(program, || match step.items() {
                [callable, receiver, Json::List(arguments)] => {
                    let glue = program.calls.get(integer::<usize>(callable)?).ok_or(Misfit)?;
                    glue(&Step { receiver, arguments, place, slots: &slots, changes: &changes })
                        .map(bounded)
                }
                _ => Ok(match integer::<usize>(step.field("inspect")) {
                    Ok(place) => slots.get(place).and_then(inspect).unwrap_or(Json::Null),
                    Err(Misfit) => tagged("void", Vec::new()),
                }),
            });
            let goes_on = is_sound(&result);
            results.push(result);
            if !goes_on {
                break;
            }
        }
        // A test drops its objects too, and fails if that does.
        for slot in slots.into_iter().rev().filter_map(RefCell::into_inner) {
            let ending = guarded(program, || {
                drop(slot);
                Ok(Json::Null)
            });
            if let Some(last) = results.last_mut().filter(|it| ending != Json::Null && is_sound(it))
            {
                *last = raised("panic", "an object cannot be dropped", "crash", "panic");
            }
        }
        Self { results, changes: changes.into_inner() }
    }

    pub fn line(self, leaves_state: bool) -> String {
        let (results, changes) = (Json::List(self.results), Json::List(self.changes));
        let leaves_state = Json::Bool(leaves_state);
        fields([("results", results), ("changes", changes), ("leaves_state", leaves_state)])
            .to_string()
    }
}

fn is_sound(result: &Json) -> bool {
    matches!(result.field("raised").field("blame").text(), "" | "deliberate")
}

fn guarded(program: &Program, work: impl FnOnce() -> Fit<Json>) -> Json {
    let misfit = |why| raised("misfit", why, "misfit", "");
    match guard::watching(|| attempt(work)) {
        _ if (program.has_overrun)() => raised("endless", "it takes too long", "endless", ""),
        Some(Ok(result)) => result,
        Some(Err(Misfit)) => misfit("a value is of another type, or is moved or borrowed"),
        None => misfit("the call reaches outside the program, or waits"),
    }
}

fn inspect(slot: &Slot) -> Option<Json> {
    let slot = slot.borrow();
    let (object, debugger) = slot.as_ref()?;
    Some(inspection::read(&debugger(&**object)?))
}
