//! Water.

use stagelight::features::water::{Water, WaterBody};

use super::prelude::*;
use super::terrain::area_of;

/// A level sheet of water, which shows wherever the ground in its area lies below it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_water_desc {
    struct_size: u32,
    /// Whether it is painted, as for a game seen from above; false for water that reflects and refracts.
    painted: sl_bool,
    /// The x and z that it may cover.
    area: sl_rect,
    /// The y of its surface; 0.
    level: f32,
    /// Linear RGB at the shore; turquoise.
    shallow_color: sl_vec3,
    /// Linear RGB where the bed is out of sight; dark blue.
    deep_color: sl_vec3,
    /// The depth at which it has gone 63% of the way from the one to the other; 2.5.
    clarity: f32,
    /// The current along x and z, in metres a second.
    flow: sl_vec2,
    /// The strength of its waves; 1.
    waves: f32,
    /// The strength of the foam at its shores; 0.5.
    foam: f32,
}

growable!(sl_water_desc {
    shallow_color: sl_vec3 { x: 0.3, y: 0.72, z: 0.68 },
    deep_color: sl_vec3 { x: 0.006, y: 0.034, z: 0.044 },
    clarity: 2.5,
    waves: 1.0,
    foam: 0.5,
});

/// Replaces the bodies of water.
#[unsafe(no_mangle)]
pub extern "C" fn sl_water_set(renderer: sl_renderer, bodies: In<sl_water_desc>, count: usize) -> sl_result {
    with(renderer, |host| {
        let body = |desc: sl_water_desc| {
            let body = if desc.painted == 0 { WaterBody::lake } else { WaterBody::new }(area_of(desc.area), desc.level);
            body.colors(desc.shallow_color, desc.deep_color)
                .clarity(desc.clarity)
                .flow(desc.flow)
                .waves(desc.waves)
                .foam(desc.foam)
        };
        let bodies = bodies.descs(count, "the bodies")?.map(|desc| desc.map(body)).collect::<Outcome<Vec<_>>>()?;
        Ok(host.feature::<Water>()?.set_bodies(&bodies)?)
    })
}
