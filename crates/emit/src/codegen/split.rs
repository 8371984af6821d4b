//! Keeps methods within the size that a language allows.

use std::mem;

use super::class::{Access, Class, Code, Line, Method, Operation};
use super::names::Names;

/// A long method hands over to another that goes on where it stopped.
pub fn split_long_methods(class: &mut Class, names: &mut Names, limit: usize) {
    for mut method in mem::take(&mut class.methods) {
        let (first_name, mut size) = (method.name.clone(), 0);
        let lines = mem::take(&mut method.body);
        let prelude = lines.first().filter(|line| matches!(line, Line::StartOutputs)).cloned();
        // Later lines may need a local, or the outputs so far.
        let mut has_locals = method.access == Access::Function;
        let mut part = 1;
        for line in lines {
            if size > 0 && size + line.size() > limit && !has_locals {
                part += 1;
                let name = names.private_method(&format!("{first_name} part {part}"));
                let rest = hand_over(&mut method, name, prelude.clone());
                class.methods.push(mem::replace(&mut method, rest));
                size = 0;
            }
            size += line.size();
            has_locals |= matches!(line, Line::Let(..) | Line::Append(Code::Name(_), _));
            method.body.push(line);
        }
        class.methods.push(method);
    }
}

/// Ends a method with a call of the one that this gives.
fn hand_over(method: &mut Method, name: String, prelude: Option<Line>) -> Method {
    let (parameters, returns) = (method.parameters.clone(), method.returns.clone());
    let arguments = parameters.iter().map(|(name, _)| Code::Name(name.clone())).collect();
    let call = Code::Apply(Operation::Method(name.clone()), arguments);
    method.body.push(if returns.is_some() { Line::Return(Some(call)) } else { Line::Do(call) });
    Method { name, access: Access::Private, parameters, returns, body: Vec::from_iter(prelude) }
}
