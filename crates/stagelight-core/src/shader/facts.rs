//! What a shader does, read from naga's IR.

use naga::{Block, BuiltIn, Expression, Function, GlobalVariable, Handle, Module, Statement, TypeInner};

fn functions(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions.iter().map(|(_, function)| function).chain(module.entry_points.iter().map(|entry| &entry.function))
}

pub(super) fn discards(module: &Module) -> bool {
    fn kills(block: &Block) -> bool {
        block.iter().any(|statement| match statement {
            Statement::Kill => true,
            Statement::Block(inner) => kills(inner),
            Statement::If { accept, reject, .. } => kills(accept) || kills(reject),
            Statement::Switch { cases, .. } => cases.iter().any(|case| kills(&case.body)),
            Statement::Loop { body, continuing, .. } => kills(body) || kills(continuing),
            _ => false,
        })
    }
    functions(module).any(|function| kills(&function.body))
}

/// Whether it reads this member of a variable, alone or with all the others.
pub(super) fn reads_member(module: &Module, variable: Handle<GlobalVariable>, name: &str) -> bool {
    let TypeInner::Struct { members, .. } = &module.types[module.global_variables[variable].ty].inner else {
        return false;
    };
    functions(module).any(|function| {
        let is_variable = |handle| function.expressions[handle] == Expression::GlobalVariable(variable);
        function.expressions.iter().any(|(_, expression)| match *expression {
            Expression::AccessIndex { base, index } => {
                is_variable(base) && members[index as usize].name.as_deref() == Some(name)
            }
            Expression::Load { pointer } => is_variable(pointer),
            _ => false,
        })
    })
}

/// Whether an entry point loads the texel that has its own pixel's coordinates, which takes the texture to be as large
/// as the target.
pub(super) fn loads_own_pixel(module: &Module, texture: Handle<GlobalVariable>) -> bool {
    module.entry_points.iter().map(|entry| &entry.function).any(|function| {
        function.expressions.iter().any(|(_, expression)| {
            matches!(*expression, Expression::ImageLoad { image, coordinate, .. }
                if function.expressions[image] == Expression::GlobalVariable(texture)
                    && is_pixel(module, function, coordinate))
        })
    })
}

fn is_pixel(module: &Module, function: &Function, value: Handle<Expression>) -> bool {
    let binding = match function.expressions[value] {
        Expression::As { expr: inner, .. } | Expression::Swizzle { vector: inner, .. } => {
            return is_pixel(module, function, inner);
        }
        Expression::FunctionArgument(at) => &function.arguments[at as usize].binding,
        Expression::AccessIndex { base, index } => {
            let Expression::FunctionArgument(at) = function.expressions[base] else { return false };
            let TypeInner::Struct { members, .. } = &module.types[function.arguments[at as usize].ty].inner else {
                return false;
            };
            &members[index as usize].binding
        }
        _ => return false,
    };
    is_position(binding)
}

fn is_position(binding: &Option<naga::Binding>) -> bool {
    matches!(binding, Some(naga::Binding::BuiltIn(BuiltIn::Position { .. })))
}

/// A copy for the fragment stage, whose position is not `@invariant`. GLSL ES 3.00, section 4.6.1, allows the qualifier
/// only on outputs, and naga leaves it off an input only for WebGL.
pub(crate) fn with_variant_position(module: &Module) -> Module {
    let relax = |binding: &mut Option<naga::Binding>| {
        if is_position(binding) {
            *binding = Some(naga::Binding::BuiltIn(BuiltIn::Position { invariant: false }));
        }
    };
    let mut copy = module.clone();
    for argument in copy.entry_points.iter_mut().flat_map(|entry| &mut entry.function.arguments) {
        relax(&mut argument.binding);
        let mut ty = copy.types[argument.ty].clone();
        if let TypeInner::Struct { members, .. } = &mut ty.inner {
            for member in members {
                relax(&mut member.binding);
            }
        }
        if ty != copy.types[argument.ty] {
            copy.types.replace(argument.ty, ty);
        }
    }
    copy
}
