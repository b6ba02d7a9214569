//! Terrain and grass.
//!
//! A tile is a node: destroy that to remove it, but do not move it. An area is a rectangle of the world's x and z.

use bytemuck::{Pod, Zeroable};
use stagelight::features::grass::{Grass, Tuft};
use stagelight::features::ground::Area;
use stagelight::features::terrain::{self, GroundHit, Heightmap, Layer, Terrain, Tile};
use stagelight::{MaterialId, Ray};

use super::picking::sl_hit;
use super::prelude::*;

/// One kind of ground. It covers the layers before it wherever its heights and its slopes both hold.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_layer_desc {
    struct_size: u32,
    /// Lays it only where this channel of the material's `splat_map` says, from 0 for red to 3; -1 for its ranges.
    channel: i32,
    /// An sRGB texture that multiplies the colour; 0.
    color_map: sl_texture,
    /// 0 for none.
    normal_map: sl_texture,
    /// Linear; white.
    color: sl_vec3,
    /// 0.9.
    roughness: f32,
    /// The least and greatest y; no limit.
    heights: sl_vec2,
    /// The least and greatest slope in degrees; {0, 90}.
    slopes: sl_vec2,
    /// Metres over which its textures repeat; 4.
    size: f32,
    /// Always 0.
    reserved: u32,
}

growable!(sl_layer_desc {
    channel: -1,
    color: Vec3::ONE.into(),
    roughness: 0.9,
    heights: sl_vec2 { x: -1e7, y: 1e7 },
    slopes: sl_vec2 { x: 0.0, y: 90.0 },
    size: 4.0,
});

/// A height map with its place and its look.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_tile_desc {
    struct_size: u32,
    /// Metres from one height to the next; 1.
    spacing: f32,
    /// From `sl_terrain_material_create`, or any other with the flag TERRAIN.
    material: sl_material,
    /// A grey image of 8 or 16 bits, or a square `.r16` file; NULL to use `heights`.
    path: Text,
    /// Metres, in rows that run along x, starting at the least z.
    heights: In<f32>,
    /// How many there are along x.
    columns: u32,
    /// And along z.
    rows: u32,
    /// The metres that a file's black and white stand for; {0, 100}.
    range: sl_vec2,
    /// The corner with the least x and z. Its y is added to every height.
    corner: sl_vec3,
    /// A camera sees it if their masks share a bit; 1.
    layers: u32,
}

growable!(sl_tile_desc { spacing: 1.0, range: sl_vec2 { x: 0.0, y: 100.0 }, layers: 1 });

/// A clump of grass. This struct never grows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct sl_tuft {
    /// Where it meets the ground.
    position: sl_vec3,
    /// Of its tallest blades.
    height: f32,
    /// How far they spread.
    radius: f32,
    /// Linear RGB at the ground.
    root_color: sl_vec3,
    /// And at the tips.
    tip_color: sl_vec3,
}

pub(super) fn area_of(sl_rect { x, y, width, height }: sl_rect) -> Area {
    Area::new([x, y], [x + width, y + height])
}

fn hit_of(terrain: &Terrain, hit: Option<GroundHit>) -> Outcome<sl_hit> {
    let hit = hit.ok_or(Failure::NONE)?;
    let node = terrain.tiles().find(|(tile, ..)| *tile == hit.tile).map_or(0, |(.., node)| node.to_bits());
    Ok(sl_hit::on_ground(node, hit.point, hit.normal, hit.distance))
}

/// A material of from one to eight layers, of which the first lies wherever no other does.
#[unsafe(no_mangle)]
pub extern "C" fn sl_terrain_material_create(
    renderer: sl_renderer,
    layers: In<sl_layer_desc>,
    count: usize,
    material: Found<sl_material>,
) -> sl_result {
    with(renderer, |host| {
        let layer = |desc: Outcome<sl_layer_desc>| {
            let desc = desc?;
            let mut layer = Layer::new(desc.color).roughness(desc.roughness).size(desc.size);
            layer = layer.heights(desc.heights.x..=desc.heights.y).slopes(desc.slopes.x..=desc.slopes.y);
            layer = host.optional_texture(desc.color_map)?.map_or(layer, |map| layer.color_map(map));
            layer = host.optional_texture(desc.normal_map)?.map_or(layer, |map| layer.normal_map(map));
            Ok(u32::try_from(desc.channel).map_or(layer, |channel| layer.painted(channel)))
        };
        let layers = layers.descs(count, "the layers")?.map(layer).collect::<Outcome<Vec<_>>>()?;
        let made = terrain::material(host.scene(), &layers)?;
        material.put(host.scene().add_material(made)?.to_bits())
    })
}

/// Adds a tile. Tiles meet with no seam if they have one spacing, and share the row of heights along a whole side.
#[unsafe(no_mangle)]
pub extern "C" fn sl_terrain_add(renderer: sl_renderer, desc: In<sl_tile_desc>, node: Found<sl_node>) -> sl_result {
    with(renderer, |host| {
        let desc = desc.required_desc()?;
        let material = MaterialId::from_bits(desc.material);
        host.scene().material(material)?;
        let map = match desc.path.optional("the path")? {
            Some(path) => Heightmap::load(host.renderer.content(), path, desc.range.x..=desc.range.y)?,
            None => {
                let count = (desc.columns as usize).saturating_mul(desc.rows as usize);
                Heightmap::new([desc.columns, desc.rows], desc.heights.array(count, "the heights")?.into())?
            }
        };
        let (terrain, scene) = host.renderer.feature_and_scene::<Terrain>()?;
        terrain.add(scene, Tile::new(map, desc.spacing, material).at(desc.corner).layers(desc.layers))?;
        node.put(terrain.tiles().last().map_or(0, |(.., node)| node.to_bits()))
    })
}

/// The ground's y and its normal at a point of x and z, or `SL_NONE` off the terrain or in a hole.
#[unsafe(no_mangle)]
pub extern "C" fn sl_terrain_get_ground(
    renderer: sl_renderer,
    point: sl_vec2,
    height: Out<f32>,
    normal: Out<sl_vec3>,
) -> sl_result {
    with(renderer, |host| {
        let terrain = host.feature::<Terrain>()?;
        height.put(terrain.height(point).ok_or(Failure::NONE)?)?;
        normal.put(terrain.normal(point).ok_or(Failure::NONE)?)
    })
}

/// The nearest point of the height maps along a ray, or `SL_NONE`. The hit has a node, and no object.
#[unsafe(no_mangle)]
pub extern "C" fn sl_terrain_raycast(renderer: sl_renderer, ray: sl_ray, hit: Out<sl_hit>) -> sl_result {
    with(renderer, |host| {
        let terrain = host.feature::<Terrain>()?;
        hit.desc(|| hit_of(terrain, terrain.raycast(Ray::new(ray.origin.into(), ray.direction.into()))))
    })
}

/// Sets the y of the ground in an area from a grid that spans it, corner to corner. Each takes the nearest of the grid.
#[unsafe(no_mangle)]
pub extern "C" fn sl_terrain_set_heights(
    renderer: sl_renderer,
    area: sl_rect,
    heights: In<f32>,
    columns: u32,
    rows: u32,
) -> sl_result {
    with(renderer, |host| {
        let (area, heights) =
            (area_of(area), heights.array((columns as usize).saturating_mul(rows as usize), "the heights")?);
        require!(!heights.is_empty(), "there are no heights");
        let last = stagelight::glam::UVec2::new(columns, rows) - 1;
        Ok(host.feature::<Terrain>()?.edit(area, |point, _| {
            let at = ((point - area.min) / area.size() * last.as_vec2()).round().as_uvec2().min(last);
            heights[at.y as usize * columns as usize + at.x as usize]
        })?)
    })
}

/// Opens or closes each cell whose middle is in an area.
#[unsafe(no_mangle)]
pub extern "C" fn sl_terrain_set_hole(renderer: sl_renderer, area: sl_rect, open: sl_bool) -> sl_result {
    with(renderer, |host| Ok(host.feature::<Terrain>()?.set_holes(area_of(area), |_| open != 0)?))
}

/// Adds tufts of grass. Plant at load: the next frame sorts them all.
#[unsafe(no_mangle)]
pub extern "C" fn sl_grass_plant(renderer: sl_renderer, tufts: In<sl_tuft>, count: usize) -> sl_result {
    with(renderer, |host| {
        let tuft =
            |it: &sl_tuft| Tuft::new(it.position.into()).size(it.height, it.radius).colors(it.root_color, it.tip_color);
        Ok(host.feature::<Grass>()?.plant(&tufts.array(count, "the tufts")?.iter().map(tuft).collect::<Vec<_>>())?)
    })
}

/// Removes the tufts in an area.
#[unsafe(no_mangle)]
pub extern "C" fn sl_grass_clear(renderer: sl_renderer, area: sl_rect) -> sl_result {
    with(renderer, |host| {
        let is_outside = |tuft: &Tuft| (area_of(area).uv(tuft.position) - 0.5).abs().max_element() > 0.5;
        area_of(area).check()?;
        host.feature::<Grass>().map(|grass| grass.retain(is_outside))
    })
}
