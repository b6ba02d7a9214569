//! Marks on any surface.
//!
//! A mark is a decal that changes the colour, the normal and the roughness of what it lies on, before that is lit.

use stagelight::features::decals::{SurfaceDecal, SurfaceDecals};
use stagelight::glam::Vec4;

use super::prelude::*;
use crate::host::Host;

/// Blood, a bullet hole, a poster or a puddle.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_mark_desc {
    struct_size: u32,
    /// Radians anticlockwise; 0, at which its top is toward +Y or, on level ground, toward -Z.
    angle: f32,
    /// The node that carries it, and that it is hidden and destroyed with; 0.
    node: sl_node,
    /// An sRGB image whose alpha is its shape; 0 for a soft round patch.
    color_map: sl_texture,
    /// 0 for none.
    normal_map: sl_texture,
    /// Its centre, from the node or in the world.
    position: sl_vec3,
    /// The way that the surface faces; up.
    normal: sl_vec3,
    /// Its width and height; {1, 1}.
    size: sl_vec2,
    /// Linear RGB and opacity; white.
    color: sl_vec4,
    /// Metres that it reaches before and behind its centre; 0.25.
    reach: f32,
    /// -1, the default, keeps the surface's.
    roughness: f32,
    /// Likewise; -1.
    metallic: f32,
    /// Whether it leaves the colour alone, as a dent does; false.
    clear: sl_bool,
    /// Whether it marks skinned meshes too; false.
    marks_skins: sl_bool,
    /// Always 0.
    reserved: u32,
}

growable!(sl_mark_desc {
    normal: Vec3::Y.into(),
    size: Vec2::ONE.into(),
    color: Vec4::ONE.into(),
    reach: 0.25,
    roughness: -1.0,
    metallic: -1.0,
});

impl sl_mark_desc {
    fn decal(&self, host: &Host) -> Outcome<SurfaceDecal> {
        let decal =
            SurfaceDecal::new(self.position, self.normal, 1.0).size(self.size).reach(self.reach).angle(self.angle);
        let mut decal = decal.color(self.color).paints(self.clear == 0).marks_skins(self.marks_skins != 0);
        (decal.color_map, decal.normal_map) =
            (host.optional_texture(self.color_map)?, host.optional_texture(self.normal_map)?);
        [decal.roughness, decal.metallic] =
            [self.roughness, self.metallic].map(|value| (value != -1.0).then_some(value));
        decal.node = host.optional_node(self.node)?;
        Ok(decal)
    }
}

/// Adds a mark on top of the others.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mark_create(renderer: sl_renderer, desc: In<sl_mark_desc>, mark: Found<sl_mark>) -> sl_result {
    with(renderer, |host| {
        let (decal, decals) = (desc.desc()?.decal(host)?, host.renderer.feature_mut::<SurfaceDecals>()?);
        host.marks.prune(|mark| decals.edit(*mark, |_| {}).is_ok());
        mark.put(host.marks.add(decals.add(decal)?))
    })
}

/// Changes a mark.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mark_set(renderer: sl_renderer, mark: sl_mark, desc: In<sl_mark_desc>) -> sl_result {
    with(renderer, |host| {
        let (mark, decal) = (*host.marks.get(mark)?, desc.desc()?.decal(host)?);
        Ok(host.feature::<SurfaceDecals>()?.edit(mark, |held| *held = decal)?)
    })
}

/// Removes a mark.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mark_destroy(renderer: sl_renderer, mark: sl_mark) -> sl_result {
    with(renderer, |host| {
        let (mark, decals) = (host.marks.remove(mark)?, host.feature::<SurfaceDecals>()?);
        Ok(decals.edit(mark, |_| {}).map(|()| decals.remove(mark))?)
    })
}
