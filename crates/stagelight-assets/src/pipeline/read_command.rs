//! Reads the commands of a stage.

use super::vocabulary::{COMMAND_NAMES, DEPTH_INDEX, ELEMENTS, MOST_COLOR_BUFFERS, MOST_GROUPS, ORDERS};
use super::{Attribute, BufferIndex, ClassFilter, Command, CommandKind, Program};
use crate::xml::{Attributes, Element};
use crate::{Diagnostic, Diagnostics};

/// `None` for a command that can do nothing, which has then been reported.
pub(super) fn read_command(element: Element, problems: &mut Diagnostics) -> Option<Command> {
    element.expect_no_children(problems);
    let kind = if COMMAND_NAMES.contains(&element.name()) {
        read_known(&mut element.attributes_in(ELEMENTS, problems))?
    } else {
        let attribute = |(name, value)| Attribute { place: element.place_of(name), ..Attribute::new(name, value) };
        CommandKind::Custom { name: element.name().into(), attributes: element.pairs().map(attribute).collect() }
    };
    Some(Command { kind, place: element.place() })
}

fn read_known(attributes: &mut Attributes) -> Option<CommandKind> {
    let context = attributes.text("context").to_owned();
    let class = ClassFilter(attributes.text("class").into());
    Some(match attributes.element().name() {
        "SwitchTarget" => {
            attributes.require(&["target"], "it switches to the camera's output");
            CommandKind::SwitchTarget(attributes.text("target").into())
        }
        "BindBuffer" => read_bind_buffer(attributes)?,
        "UnbindBuffers" => CommandKind::UnbindBuffers,
        "ClearTarget" => CommandKind::ClearTarget {
            depth: attributes.flag("depthBuf", false),
            colors: ["colBuf0", "colBuf1", "colBuf2", "colBuf3"].map(|name| attributes.flag(name, false)),
            color: attributes.numbers(["col_R", "col_G", "col_B", "col_A"], 0.0),
        },
        "DrawGeometry" => {
            let order = attributes.keyword("order", ORDERS).unwrap_or_default();
            let complete = attributes.require(&["context"], "it draws nothing");
            complete.then_some(CommandKind::DrawGeometry { context, class, order })?
        }
        "DrawQuad" => CommandKind::DrawQuad { program: read_drawn_program(attributes)?, context },
        "Dispatch" => {
            let axes = ["groupsX", "groupsY", "groupsZ"];
            let given = axes.iter().any(|name| attributes.element().get(name).is_some());
            let groups = given.then(|| axes.map(|name| attributes.count(name, 1, MOST_GROUPS)));
            CommandKind::Dispatch { program: read_drawn_program(attributes)?, context, groups }
        }
        "SetUniform" => {
            let value = attributes.numbers(["a", "b", "c", "d"], 0.0);
            let (program, named) = (read_program(attributes), attributes.require(&["uniform"], "it is ignored"));
            let uniform = attributes.text("uniform").into();
            named.then_some(CommandKind::SetUniform { program: program?, uniform, value })?
        }
        "DoForwardLightLoop" => {
            let order = attributes.keyword("order", ORDERS).unwrap_or_default();
            CommandKind::ForwardLightLoop { context, class, order, shadows: !attributes.flag("noShadows", false) }
        }
        "DoDeferredLightLoop" => {
            CommandKind::DeferredLightLoop { context, shadows: !attributes.flag("noShadows", false) }
        }
        other => unreachable!("{other} is in COMMAND_NAMES but has no reader"),
    })
}

fn read_bind_buffer(attributes: &mut Attributes) -> Option<CommandKind> {
    if attributes.element().get("sourceRT").is_none() {
        let help = match attributes.element().get("texUnit") {
            Some(_) => {
                "this is Horde3D's form from before 2009: replace texUnit with sampler, and target with sourceRT"
            }
            None => "name a target from <Setup>, or leave the name empty for the output",
        };
        attributes
            .report("sourceRT", Diagnostic::error("missing-attribute", "<BindBuffer> needs a sourceRT").help(help));
        return None;
    }
    let buffer = match attributes.text("bufIndex") {
        word if word.eq_ignore_ascii_case("depth") => Some(BufferIndex::Depth),
        _ => match attributes.integer("bufIndex", 0, i32::MIN.into()..=i32::MAX.into()) {
            DEPTH_INDEX => Some(BufferIndex::Depth),
            index if (0..MOST_COLOR_BUFFERS as i64).contains(&index) => Some(BufferIndex::Color(index as usize)),
            index => {
                let problem = Diagnostic::warning("missing-buffer", format!("bufIndex {index} binds no texture"));
                attributes.report("bufIndex", problem.help("colour buffers are 0 to 3, and depth is 32"));
                None
            }
        },
    };
    let (sampler, source) = (attributes.text("sampler").into(), attributes.text("sourceRT").into());
    attributes.require(&["sampler"], "it is ignored").then_some(CommandKind::BindBuffer { sampler, source, buffer })
}

/// The program of a command that runs one of its contexts.
fn read_drawn_program(attributes: &mut Attributes) -> Option<Program> {
    let program = read_program(attributes)?;
    (matches!(program, Program::Shader(_)) || attributes.require(&["context"], "it is ignored")).then_some(program)
}

fn read_program(attributes: &mut Attributes) -> Option<Program> {
    let name = attributes.element().name();
    let problem = match (attributes.path("material"), attributes.path("shader")) {
        (Some(material), None) => return Some(Program::Material(material)),
        (None, Some(shader)) => return Some(Program::Shader(shader)),
        (Some(_), Some(_)) => Diagnostic::error("bad-command", format!("<{name}> has both a material and a shader"))
            .help("keep one: a material names its own shader"),
        (None, None) => {
            Diagnostic::warning("missing-attribute", format!("<{name}> has no material or shader, so it is ignored"))
        }
    };
    attributes.report("shader", problem);
    None
}
