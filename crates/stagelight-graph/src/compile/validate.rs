//! Finds mistakes in the enabled passes. It ignores who has work, so that a mistake shows on every frame.

use wgpu::TextureUsages;

use super::Input;
use crate::declaration::{ALL, Access, Activity, Attachment, Part};
use crate::registry::Desc;
use crate::{ErrorKind, GraphError, Init, MAX_COLOR_TARGETS, PassKind, Shape};

pub(super) fn validate(input: Input) -> Result<(), GraphError> {
    let mut written = vec![false; input.registry.cell_count as usize];
    for (pass, &activity) in (0..).zip(input.activity) {
        if activity == Activity::Disabled {
            continue;
        }
        if let Some(fault) = &input.declaration(pass).fault {
            return Err((**fault).clone());
        }
        check_attachments(input, pass)?;
        check_uses(input, pass)?;
        check_written(input, pass, &mut written)?;
    }
    Ok(())
}

fn check_part(input: Input, pass: u32, part: Part) -> Result<(), GraphError> {
    let resource = input.registry.get(part.resource);
    let fail = |message: String| Err(input.error(ErrorKind::InvalidResource, pass, part.resource, message));
    if let Some(fault) = resource.fault {
        fail(fault.into())
    } else if part.mip != ALL && part.mip >= resource.mips {
        fail(format!("it has no mip {}; its last is {}", part.mip, resource.mips - 1))
    } else if part.layer != ALL && part.layer >= resource.layers {
        fail(format!("it has no layer {}; its last is {}", part.layer, resource.layers - 1))
    } else if let Desc::Texture(desc) = &resource.desc
        && part.mip != ALL
        && part.layer != ALL
        && u32::from(part.layer) >= desc.layers_at(part.mip.into())
    {
        let last = desc.layers_at(part.mip.into()) - 1;
        fail(format!("its mip {} has no slice {}; its last is {last}", part.mip, part.layer))
    } else {
        Ok(())
    }
}

fn touches(attachment: &Attachment, part: Part) -> bool {
    attachment.part.overlaps(part) || attachment.resolve.is_some_and(|into| into.overlaps(part))
}

fn check_attachments(input: Input, pass: u32) -> Result<(), GraphError> {
    let declaration = input.declaration(pass);
    let attachments = &declaration.attachments[..];
    for (slot, attachment) in attachments.iter().enumerate() {
        let (part, earlier) = (attachment.part, &attachments[..slot]);
        check_part(input, pass, part)?;
        let fail = |message: &str| Err(input.error(ErrorKind::AttachmentMismatch, pass, part.resource, message));
        let desc = input.registry.texture(part.resource);
        let first = attachments[0].part.resource;
        if declaration.kind != PassKind::Render {
            return fail("a compute or copy pass has no attachments; split the pass in two");
        } else if attachment.is_depth != desc.format.is_depth_stencil_format() {
            let role = if attachment.is_depth { "depth" } else { "colour" };
            return fail(&format!("its format {:?} cannot be a {role} attachment or resolve", desc.format));
        } else if earlier.last().is_some_and(|previous| previous.is_depth) {
            return fail("it is a second depth attachment; a pass has at most one");
        } else if !attachment.is_depth && slot >= MAX_COLOR_TARGETS {
            return fail("it is a ninth colour attachment; a pass has at most eight");
        } else if desc.samples != input.registry.texture(first).samples {
            let (other, samples) = (&input.registry.get(first).name, input.registry.texture(first).samples);
            return fail(&format!("it has {} samples and {other:?} has {samples}; make them equal", desc.samples));
        } else if earlier.iter().any(|other| touches(other, part)) {
            return fail("it is attached twice; attach it once");
        } else if matches!(attachment.init, Init::Clear([z, ..]) if attachment.is_depth && !(0.0..=1.0).contains(&z)) {
            return fail("depth must be cleared to a value from 0 to 1");
        }
        if let Some(into) = attachment.resolve {
            check_part(input, pass, into)?;
            let (name, target) = (&input.registry.get(into.resource).name, input.registry.texture(into.resource));
            if attachment.is_depth || desc.samples == 1 || target.samples != 1 || target.format != desc.format {
                return fail(&format!(
                    "it cannot be resolved into {name:?}; resolve many samples into one, in the same colour format"
                ));
            } else if input.registry.get(into.resource).is_volume() {
                return fail(&format!("it cannot be resolved into the volume {name:?}; resolve into a flat texture"));
            } else if earlier.iter().any(|other| touches(other, into)) {
                return fail(&format!("another attachment is also resolved into {name:?}; give each its own target"));
            }
        }
    }
    Ok(())
}

fn check_uses(input: Input, pass: u32) -> Result<(), GraphError> {
    const COPIES: u32 = TextureUsages::COPY_SRC.union(TextureUsages::COPY_DST).bits();
    let declaration = input.declaration(pass);
    let uses = &declaration.uses[..];
    for used in uses {
        check_part(input, pass, used.part)?;
        let fail = |kind, message: &str| Err(input.error(kind, pass, used.part.resource, message));
        if declaration.attachments.iter().any(|attachment| touches(attachment, used.part)) {
            return fail(ErrorKind::Feedback, "it is both an attachment and bound; read a copy, or another mip");
        }
        if used.access != Access::Read && declaration.kind == PassKind::Render && declaration.attachments.is_empty() {
            let message = "a render pass needs an attachment; declare one, or compute() or copy()";
            return fail(ErrorKind::AttachmentMismatch, message);
        }
        let Desc::Texture(desc) = &input.registry.get(used.part.resource).desc else { continue };
        if used.usage & COPIES != 0 && desc.format.has_depth_aspect() && !input.options.depth_copies {
            let message = "not every backend can copy depth; draw it across, or set Options::depth_copies";
            return fail(ErrorKind::Unsupported, message);
        }
        if desc.shape == Shape::Volume && used.part.layer != ALL && used.usage & COPIES == 0 {
            return fail(ErrorKind::InvalidResource, "a shader cannot bind one slice of a volume; bind all of them");
        }
        let sampled = TextureUsages::TEXTURE_BINDING.bits();
        if used.access != Access::Read
            && declaration.kind == PassKind::Render
            && uses.iter().any(|other| other.usage == sampled && other.part.overlaps(used.part))
        {
            return fail(ErrorKind::Feedback, "it is both sampled and written; read a copy, or another mip");
        }
    }
    Ok(())
}

fn check_written(input: Input, pass: u32, written: &mut [bool]) -> Result<(), GraphError> {
    let (registry, declaration) = (input.registry, input.declaration(pass));
    let fail = |part: Part, message: &str| match registry.get(part.resource).is_import() {
        true => Ok(()),
        false => Err(input.error(ErrorKind::NeverWritten, pass, part.resource, message)),
    };
    let uses = if declaration.no_draw { &[] } else { &declaration.uses[..] };
    for used in uses.iter().filter(|used| used.access == Access::Read) {
        if !registry.cells(used.part).all(|cell| written[cell]) {
            let message = match registry.cells(used.part).any(|cell| written[cell]) {
                true => "it is read, but some of its mips or layers are never written; read only those that are",
                false => "it is read, but no earlier pass writes it; add or enable one, or import it",
            };
            fail(used.part, message)?;
        }
    }
    for attachment in &declaration.attachments {
        let cell = registry.cell(attachment.part);
        if attachment.init != Init::Keep {
            written[cell] = true;
        } else if !written[cell] && (!declaration.no_draw || attachment.resolve.is_some()) {
            fail(attachment.part, "its contents are kept, but no earlier pass writes it; clear it, or import it")?;
        }
        if let Some(into) = attachment.resolve {
            written[registry.cell(into)] = true;
        }
    }
    for used in uses.iter().filter(|used| used.access != Access::Read) {
        for cell in registry.cells(used.part) {
            written[cell] = true;
        }
    }
    Ok(())
}
