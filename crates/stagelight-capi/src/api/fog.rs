//! Fog of war.
//!
//! A grid lies over the map, and every surface is darkened where it is unseen. Its rows run along x, starting at the
//! least z.

use bytemuck::{Pod, Zeroable};
use stagelight::features::fog_of_war::{FogOfWar, Sight};

use super::prelude::*;

/// Something that sees all round it. This struct never grows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct sl_sight {
    /// Its height does not count.
    position: sl_vec3,
    /// How far it sees.
    radius: f32,
}

/// How the fog looks.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_fog_desc {
    struct_size: u32,
    /// What an unseen colour is multiplied by; a dark blue.
    tint: sl_vec3,
    /// How much of its saturation that loses, from 0 to 1; 0.4.
    desaturation: f32,
    /// Seconds that a change takes; 0.4.
    fade: f32,
}

growable!(sl_fog_desc { tint: sl_vec3 { x: 0.19, y: 0.25, z: 0.4 }, desaturation: 0.4, fade: 0.4 });

/// Lays a grid of unseen cells, up to 512 a side, over an area of the world's x and z. It has no blockers.
#[unsafe(no_mangle)]
pub extern "C" fn sl_fog_cover(renderer: sl_renderer, area: sl_rect, columns: u32, rows: u32) -> sl_result {
    with(renderer, |host| {
        Ok(host.feature::<FogOfWar>()?.cover_with_cells(super::terrain::area_of(area), [columns, rows])?)
    })
}

/// Removes the grid, and so the fog.
#[unsafe(no_mangle)]
pub extern "C" fn sl_fog_uncover(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| host.feature::<FogOfWar>().map(FogOfWar::uncover))
}

/// Sets how the fog looks.
#[unsafe(no_mangle)]
pub extern "C" fn sl_fog_set_look(renderer: sl_renderer, desc: In<sl_fog_desc>) -> sl_result {
    with(renderer, |host| {
        let (desc, fog) = (desc.desc()?, host.feature::<FogOfWar>()?);
        let is_finite = Vec3::from(desc.tint).is_finite() && Vec2::new(desc.desaturation, desc.fade).is_finite();
        require!(is_finite, "the fog's look holds a NaN or an infinity");
        (fog.tint, fog.desaturation, fog.fade_seconds) = (desc.tint.into(), desc.desaturation, desc.fade);
        Ok(())
    })
}

/// Replaces the grid with what these eyes see past the blockers.
#[unsafe(no_mangle)]
pub extern "C" fn sl_fog_set_sights(renderer: sl_renderer, sights: In<sl_sight>, count: usize) -> sl_result {
    with(renderer, |host| {
        let sights = sights.array(count, "the sights")?.iter();
        host.sights.clear();
        host.sights.extend(sights.map(|sight| Sight::new(sight.position.into(), sight.radius)));
        Ok(host.renderer.feature_mut::<FogOfWar>()?.fill_from_sight(&host.sights)?)
    })
}

/// Replaces the grid with the game's own: a byte for each cell, from 0 for unseen to 255 for seen.
#[unsafe(no_mangle)]
pub extern "C" fn sl_fog_set_grid(renderer: sl_renderer, cells: In<u8>, count: usize) -> sl_result {
    with(renderer, |host| Ok(host.feature::<FogOfWar>()?.set_grid(cells.array(count, "the cells")?)?))
}

/// The grid.
#[unsafe(no_mangle)]
pub extern "C" fn sl_fog_get_grid(
    renderer: sl_renderer,
    cells: Out<u8>,
    capacity: usize,
    count: Out<usize>,
) -> sl_result {
    with(renderer, |host| cells.fill(capacity, count, host.feature::<FogOfWar>()?.grid().iter().copied()))
}

/// Says which cells stop sight: a byte for each, which is 0 if it does not.
#[unsafe(no_mangle)]
pub extern "C" fn sl_fog_set_blockers(renderer: sl_renderer, cells: In<u8>, count: usize) -> sl_result {
    with(renderer, |host| {
        let blockers: Vec<bool> = cells.array(count, "the cells")?.iter().map(|cell| *cell != 0).collect();
        Ok(host.feature::<FogOfWar>()?.set_blockers(&blockers)?)
    })
}

/// Makes blockers of the cells round a point, as for a tree or a rock.
#[unsafe(no_mangle)]
pub extern "C" fn sl_fog_block_circle(renderer: sl_renderer, center: sl_vec3, radius: f32) -> sl_result {
    with(renderer, |host| Ok(host.feature::<FogOfWar>()?.block_circle(center.into(), radius)?))
}

/// Whether the cell at a point is at least half seen, for hiding enemies. With no grid, everything is.
#[unsafe(no_mangle)]
pub extern "C" fn sl_fog_get_visible(renderer: sl_renderer, point: sl_vec3, visible: Out<sl_bool>) -> sl_result {
    with(renderer, |host| visible.put(host.feature::<FogOfWar>()?.is_visible(point.into())))
}
