//! The ground: its mesh, three painted tiles, and the maps that say where each shows.

use stagelight::glam::{Vec2, Vec3, Vec4, vec2};
use stagelight::{Material, Scene, SceneError, Transform};

use super::layout::{Layout, PLAZA_RADIUS, TOWERS, map_place, on_lane};
use crate::kit::{Noise, Painting, Random, Shape, Vertex, ease, ramp, rgb};

/// Texels along a tile's side.
const TILE: usize = 512;
/// Quads along the mesh's side.
const QUADS: u32 = 144;

/// Paints a brush stroke that wraps round the tile. `brush` takes the place along and across it, from -1 to 1.
fn stroke(tile: &mut Painting<Vec4>, centre: Vec2, along: Vec2, width: f32, brush: impl Fn(Vec2, &mut Vec4)) {
    let reach = along.abs() + width;
    let (along, across) = (along / along.length_squared(), along.perp().normalize() / width);
    let wrapped = (0.5 - centre).signum();
    for shift in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
        tile.dab(centre + shift * wrapped, reach, |place, texel| {
            brush(vec2((place * reach).dot(along), (place * reach).dot(across)), texel);
        });
    }
}

fn anywhere(random: &mut Random) -> Vec2 {
    vec2(random.range(0.0, 1.0), random.range(0.0, 1.0))
}

/// Clumps of blades. Alpha is height, here and in the other tiles.
fn turf(random: &mut Random) -> Painting<Vec4> {
    let (noise, [deep, middle, light]) = (random.noise().tiled(6, 6), [0x3f7a3c, 0x62993c, 0x93b94a].map(rgb));
    let tone = |level: f32| deep.lerp(middle, ramp(0.0, 0.5, level)).lerp(light, ramp(0.5, 1.0, level));
    let level = Painting::new(64, 64, |uv| 0.42 + noise.fractal(uv * 6.0, 3) * 0.42);
    let mut tile = Painting::new(TILE, TILE, |uv| tone(level.sample(uv) - 0.06).extend(level.sample(uv) * 0.7));
    for _ in 0..1300 {
        let root = anywhere(random);
        let (level, lean) = (level.sample(root) + random.within(0.16), random.within(0.4));
        for blade in [-1.5, 1.5, -0.5, 0.5] {
            let along = Vec2::from_angle(lean + blade * 0.36).rotate(Vec2::NEG_Y) * random.range(0.011, 0.024);
            let centre = (root + along + Vec2::X * blade * 0.005).rem_euclid(Vec2::ONE);
            stroke(&mut tile, centre, along, 0.0058, |place, texel| {
                let cover = ramp(0.0, 0.35, (1.0 - place.x) * 0.6 - place.y.abs()) * ramp(-1.0, -0.3, place.x);
                let paint = tone(level + place.x * 0.2 + 0.04).extend(level * 0.7 + 0.3);
                *texel = texel.lerp(paint, cover * 0.9);
            });
        }
    }
    tile
}

/// Trodden earth in flat strokes, with a few pebbles.
fn earth(random: &mut Random) -> Painting<Vec4> {
    let (noise, [damp, dry]) = (random.noise().tiled(5, 5), [0x8c6f4c, 0xbf9f68].map(rgb));
    let level = Painting::new(64, 64, |uv| 0.5 + noise.fractal(uv * 5.0, 3) * 0.6);
    let mut tile = Painting::new(TILE, TILE, |uv| damp.lerp(dry, level.sample(uv)).extend(1.0));
    for _ in 0..900 {
        let (centre, size) = (anywhere(random), random.range(0.012, 0.045));
        let paint = damp.lerp(dry, level.sample(centre) + random.within(0.3)).extend(1.0);
        stroke(&mut tile, centre, Vec2::from_angle(random.within(0.35) - 0.38) * size, size * 0.36, |place, texel| {
            *texel = texel.lerp(paint, ramp(1.0, 0.75, place.length_squared()) * 0.55);
        });
    }
    for _ in 0..110 {
        let (centre, size, color) =
            (anywhere(random), random.range(0.004, 0.011), rgb(0xb8ac94) * random.range(0.6, 1.1));
        let along = Vec2::from_angle(random.within(0.6)) * size;
        stroke(&mut tile, centre + vec2(0.3, 0.25) * size, along * 1.2, size, |place, texel| {
            *texel *= 1.0 - 0.5 * ramp(1.0, 0.6, place.length());
        });
        stroke(&mut tile, centre, along, size * 0.8, |place, texel| {
            *texel =
                texel.lerp((color * (1.0 - 0.3 * (place.x + place.y))).extend(1.0), ramp(1.0, 0.75, place.length()));
        });
    }
    tile
}

/// Flagstones of different heights, so that they thin out one by one.
fn paving(noise: Noise) -> Painting<Vec4> {
    let (noise, colors) = (noise.tiled(6, 6), [0xb0a894, 0x9ca0a0, 0xb8a484, 0x98988c, 0xa8a8a0].map(rgb));
    let warp =
        Painting::new(128, 128, |uv| vec2(noise.layer(5).fractal(uv * 6.0, 3), noise.layer(9).fractal(uv * 6.0, 3)));
    Painting::new(TILE, TILE, |uv| {
        let warp = warp.sample(uv);
        let cell = noise.cell(uv * 6.0 + warp * 0.09, 0.8);
        // Cutting the corners off rounds the stones.
        let edge = cell.edge - (cell.centre.distance(uv * 6.0) - 0.45).max(0.0).powi(2) * 0.9;
        let crack = ease(0.02, 0.005, (warp.x + cell.id - 0.5).abs()) * ease(0.0, 0.3, warp.y);
        let color =
            colors[(cell.id * 4096.0) as usize % colors.len()] * (0.9 + ease(-0.03, 0.03, warp.y) * 0.08 - crack * 0.3);
        color.extend(ease(0.005, 0.13, edge) * (0.3 + 0.7 * cell.id))
    })
}

impl Layout {
    /// How much of the turf is worn away, from 0 to 1.
    pub(super) fn bareness(&self, place: Vec2) -> f32 {
        let worn =
            [self.lane(place), self.trail(place) + 0.3, self.river(place) - 0.5, place.length() - PLAZA_RADIUS - 0.5];
        let patches = self.noise.layer(6).fractal(place * 0.45, 2);
        let bare = ease(1.3, -1.5, worn.into_iter().fold(f32::MAX, f32::min) + patches * 0.9);
        bare * (1.0 - 0.75 * ease(0.2, 0.7, patches)) * ease(PLAZA_RADIUS - 0.6, PLAZA_RADIUS - 0.2, place.length())
    }

    /// What the ground's colour is multiplied by: golden in the open, and blue-green under the trees.
    pub(super) fn ground_tint(&self, place: Vec2) -> Vec3 {
        let drift = self.noise.layer(7).fractal(place * 0.16, 2);
        let open = Vec3::new(0.74, 0.9, 0.92).lerp(Vec3::new(1.2, 1.08, 0.86), ease(-0.5, 0.5, drift));
        let wooded = open.lerp(Vec3::new(0.4, 0.62, 0.78), ease(-2.2, 0.4, self.jungle(place) + drift) * 0.8);
        let wet = wooded.lerp(Vec3::new(0.5, 0.6, 0.62), ease(0.7, -0.2, self.river(place)) * 0.8);
        wet * (0.35 + 0.65 * ease(PLAZA_RADIUS - 0.2, PLAZA_RADIUS + 0.7, place.length()))
    }

    fn paved(&self, place: Vec2) -> f32 {
        let from_tower = |along: f32| [1.0, -1.0].map(|side| place.distance(on_lane(-along, -2.6) * side));
        let footing = ease(4.4, 2.2, TOWERS.map(from_tower).as_flattened().iter().copied().fold(f32::MAX, f32::min));
        let road = ease(0.6, -2.6, self.lane(place)) * (0.72 + self.noise.layer(8).at(place * 0.25) * 0.3);
        road.max(footing * 0.95)
    }

    fn mesh(&self) -> Shape {
        let mut shape = Shape::default();
        for (row, column) in (0..=QUADS).flat_map(|row| (0..=QUADS).map(move |column| (row, column))) {
            let uv = vec2(column as f32, row as f32) / QUADS as f32;
            shape.vertices.push(Vertex::new(self.ground(map_place(uv)), Vec3::Y, uv));
            if row > 0 && column > 0 {
                let (here, above) = (row * (QUADS + 1) + column, (row - 1) * (QUADS + 1) + column);
                shape.triangles.extend([[above - 1, here - 1, here], [above - 1, here, above]]);
            }
        }
        let side = QUADS as usize + 1;
        for index in side..shape.vertices.len() - side {
            let span = |step: usize| shape.vertices[index + step].position - shape.vertices[index - step].position;
            shape.vertices[index].normal = span(side).cross(span(1)).normalize_or(Vec3::Y);
        }
        shape
    }
}

pub(super) fn spawn(scene: &mut Scene, layout: &Layout, random: &mut Random) -> Result<(), SceneError> {
    let regions = Painting::new(256, 256, |uv| {
        let place = map_place(uv);
        Vec4::new(layout.bareness(place), layout.paved(place), ease(0.9, -0.6, layout.river(place)), 1.0)
    });
    let tint = Painting::new(256, 256, |uv| (layout.ground_tint(map_place(uv)) / 2.0).extend(1.0));
    let maps = [
        regions.data_map("regions_map", |texel| texel),
        tint.color_map("tint_map", |texel| texel),
        turf(random).color_map("turf_map", |texel| texel),
        earth(random).color_map("earth_map", |texel| texel),
        paving(random.noise()).color_map("paving_map", |texel| texel),
    ];
    let mut material = Material::with_shader("shaders/arena/ground.wesl").named("ground");
    for map in maps {
        material = material.texture(&map.name.clone(), scene.add_texture(map)?);
    }
    let (mesh, material) = (scene.add_mesh(layout.mesh().mesh("ground"))?, scene.add_material(material)?);
    scene.spawn(mesh, material, Transform::IDENTITY).map(drop)
}

/// For stone and wood: red is the brushwork, green the spread of moss, and blue the cracks.
pub(super) fn brushwork(random: &mut Random) -> Painting<Vec4> {
    let noise = random.noise().tiled(4, 4);
    let mut tile = Painting::new(256, 256, |uv| {
        let moss = noise.fractal(uv * 4.0, 5);
        let crack = ease(0.022, 0.004, noise.cell(uv * 4.0 + moss * 0.25, 1.0).edge)
            * ease(0.1, 0.45, noise.layer(7).at(uv * 4.0));
        Vec4::new(0.5, 0.5 + moss * 0.7, crack, 1.0)
    });
    for _ in 0..420 {
        let (size, tone) = (random.range(0.02, 0.09), random.range(0.1, 0.9));
        stroke(&mut tile, anywhere(random), Vec2::from_angle(random.within(0.7)) * size, size * 0.5, |place, texel| {
            texel.x += (tone - texel.x) * ramp(1.0, 0.85, place.abs().max_element().max(place.length() * 0.85)) * 0.6;
        });
    }
    tile
}
