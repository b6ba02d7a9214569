//! Gives GL programs their binding slots where wgpu 30 does not.
//!
//! wgpu sets them after linking only if the context lacks compute shaders, and naga writes them only from GLSL 4.20.
//! A GL 3.3 or 4.1 context with the compute extension, as NVIDIA's is, falls between the two: every uniform block and
//! texture stays at slot 0, and nothing is drawn.

use glow::HasContext;
use wgpu::{BindGroupLayoutEntry, BindingType};

/// Makes a pipeline whose layout has these entries, each with its group, in the layout's order.
#[expect(unsafe_code)]
pub(super) fn with_slots<T>(
    device: &wgpu::Device,
    entries: &[(usize, BindGroupLayoutEntry)],
    make: impl FnOnce() -> T,
) -> T {
    // wgpu does not tell a pipeline's program, but a new one gets a name from the next free one on.
    let next_name = || {
        // SAFETY: the context is current while it is locked, and the program that is deleted is this one's own.
        unsafe {
            let device = device.as_hal::<wgpu::hal::api::Gles>()?;
            let gl = device.context().lock();
            let program = gl.create_program().ok()?;
            gl.delete_program(program);
            Some(program.0)
        }
    };
    let (before, made, after) = (next_name(), make(), next_name());
    // They are equal if wgpu had the program already.
    let Some((before, after)) = before.zip(after).filter(|(before, after)| before != after) else { return made };
    // SAFETY: as above. Only slots are changed, to those that wgpu binds to, and wgpu chooses the program anew in each
    // pass. `made` keeps the program alive.
    unsafe {
        let Some(device) = device.as_hal::<wgpu::hal::api::Gles>() else { return made };
        let gl = device.context().lock();
        let mut programs = (before.get()..=after.max(before).get())
            .filter_map(|name| Some(glow::NativeProgram(name.try_into().ok()?)));
        let Some(program) = programs.find(|program| gl.is_program(*program)) else { return made };
        if !gl.get_program_link_status(program) {
            return made;
        }
        gl.use_program(Some(program));
        for index in 0..gl.get_active_uniforms(program) {
            let Some(uniform) = gl.get_active_uniform(program, index) else { continue };
            let Some(slot) = slot(entries, &uniform.name) else { continue };
            match u32::try_from(gl.get_active_uniforms_parameter(program, &[index], glow::UNIFORM_BLOCK_INDEX)[0]) {
                Ok(block) => gl.uniform_block_binding(program, block, slot),
                Err(_) => gl.uniform_1_i32(gl.get_uniform_location(program, &uniform.name).as_ref(), slot as i32),
            }
        }
    }
    made
}

/// naga's names begin like `_group_1_binding_7_fs`, and wgpu counts each kind of binding through the groups.
fn slot(entries: &[(usize, BindGroupLayoutEntry)], name: &str) -> Option<u32> {
    let (group, rest) = name.strip_prefix("_group_")?.split_once("_binding_")?;
    let wanted = (group.parse().ok()?, rest.split_once('_')?.0.parse().ok()?);
    let at = entries.iter().position(|(group, entry)| (*group, entry.binding) == wanted)?;
    let kind = |ty: &BindingType| std::mem::discriminant(ty);
    Some(entries[..at].iter().filter(|(_, earlier)| kind(&earlier.ty) == kind(&entries[at].1.ty)).count() as u32)
}
