//! The textures of the ship's metalwork.

use stagelight::TextureData;
use stagelight::glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::kit::{Noise, Painting, Shape, ease, ramp};

/// A design in the atlas of plating. Each is drawn for a panel about a metre square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tile {
    Plain,
    Inset,
    Split,
    Vent,
    Hatch,
    Ribbed,
    Perforated,
    Stepped,
    Hazard,
    Tread,
    Deck,
    Slotted,
    Braced,
    Padded,
    Port,
    Locker,
}

#[rustfmt::skip]
const TILES: [Tile; 16] = {
    use Tile::*;
    [Plain, Inset, Split, Vent, Hatch, Ribbed, Perforated, Stepped, Hazard, Tread, Deck, Slotted, Braced, Padded,
     Port, Locker]
};

impl Tile {
    /// Moves a shape's texture coordinates into this tile.
    pub fn onto(self, shape: Shape) -> Shape {
        let corner = vec2((self as u8 % 4).into(), (self as u8 / 4).into()) / 4.0;
        shape.uv_mapped(Vec2::splat(0.248), corner + 0.001)
    }
}

#[derive(Clone, Copy)]
struct Texel {
    /// Metres.
    height: f32,
    color: Vec3,
    roughness: f32,
    metallic: f32,
}

/// The signed distance to a rectangle round the origin, whose corners are cut off by `chamfer`.
fn rectangle(point: Vec2, half: [f32; 2], chamfer: f32) -> f32 {
    let outside = point.abs() - Vec2::from(half);
    outside.max_element().max((outside.element_sum() + chamfer) * std::f32::consts::FRAC_1_SQRT_2)
}

/// The offset from the nearest of marks that are `pitch` apart.
fn repeat(along: f32, pitch: f32) -> f32 {
    along - (along / pitch).round() * pitch
}

/// The edits take a signed distance to the outline of their mark.
impl Texel {
    fn groove(&mut self, distance: f32) {
        let cut = ease(0.009, 0.002, distance.abs());
        self.height -= 0.005 * cut;
        self.color *= (1.0 - 0.7 * cut) * (1.0 - 0.14 * ramp(0.04, 0.0, distance.abs()));
    }

    fn sink(&mut self, distance: f32, depth: f32, shade: f32) {
        let sunk = ease(0.006, -0.01, distance);
        self.height -= depth * sunk;
        self.color *= 1.0 - sunk * (1.0 - shade * (1.0 - 0.3 * ramp(-0.05, 0.0, distance)));
    }

    fn raise(&mut self, distance: f32, height: f32) {
        self.height += height * ease(0.005, -0.008, distance);
        self.color *= if distance > 0.0 { 1.0 - 0.3 * ramp(0.018, 0.0, distance) } else { 1.08 };
    }

    fn bolt(&mut self, offset: Vec2) {
        self.sink(offset.length() - 0.02, 0.004, 0.45);
        self.raise(offset.length() - 0.011, 0.005);
    }

    fn stain(&mut self, distance: f32, color: Vec3) {
        self.color *= Vec3::ONE.lerp(color, ease(0.003, -0.003, distance));
    }

    /// A few lines of small print.
    fn label(&mut self, offset: Vec2, noise: Noise) {
        let word = noise.hash((offset.x * 45.0).floor() as i32, (offset.y / 0.025).round() as i32) > 0.25;
        let line = rectangle(offset, [0.1, 0.036], 0.0).max(repeat(offset.y, 0.025).abs() - 0.006);
        self.stain(if word { line } else { 1.0 }, Vec3::splat(0.3));
    }

    /// `p` runs from -0.5 to 0.5, with y down.
    fn design(&mut self, tile: Tile, p: Vec2, noise: Noise) {
        match tile {
            Tile::Plain => self.label(p - vec2(0.26, 0.36), noise),
            Tile::Inset => self.sink(rectangle(p, [0.37, 0.37], 0.09), 0.012, 0.86),
            Tile::Split => {
                let seam = p.y - 0.18 + 0.1 * ramp(-0.05, 0.05, p.x);
                self.groove(seam);
                self.stain(-seam, Vec3::splat(0.72));
                self.sink(
                    rectangle(vec2(repeat(p.x, 0.07), p.y - 0.3), [0.014, 0.07], 0.0).max(0.1 - p.x).max(p.x - 0.38),
                    0.01,
                    0.15,
                );
                self.label(p + vec2(0.26, 0.33), noise);
            }
            Tile::Vent => {
                let (frame, slat) = (rectangle(p, [0.35, 0.3], 0.05), (p.y / 0.075).rem_euclid(1.0));
                self.sink(frame, 0.02 - 0.018 * slat, 0.06 + 0.7 * ease(0.25, 0.8, slat));
            }
            Tile::Hatch => {
                self.groove(rectangle(p, [0.33, 0.36], 0.07));
                self.sink(rectangle(p - vec2(0.2, 0.0), [0.04, 0.13], 0.02), 0.014, 0.25);
                self.raise(rectangle(p - vec2(0.2, 0.0), [0.012, 0.11], 0.0), 0.012);
                self.raise(rectangle(vec2(p.x + 0.33, p.y.abs() - 0.18), [0.025, 0.05], 0.0), 0.008);
                self.stain(rectangle(p + vec2(0.1, 0.25), [0.1, 0.02], 0.0), vec3(1.0, 0.4, 0.06));
                self.label(p + vec2(0.1, 0.17), noise);
            }
            Tile::Ribbed => self.sink(
                rectangle(vec2(repeat(p.x, 0.15), p.y), [0.035, 0.36], 0.02).max(p.x.abs() - 0.38),
                0.012,
                0.7,
            ),
            Tile::Perforated => {
                let field = rectangle(p, [0.38, 0.38], 0.05);
                self.sink(field, 0.005, 0.75);
                self.sink((vec2(repeat(p.x, 0.06), repeat(p.y, 0.06)).length() - 0.022).max(field + 0.04), 0.004, 0.1);
            }
            Tile::Stepped => {
                let seam = p.x + 0.22 - 0.16 * ramp(-0.1, 0.06, p.y);
                self.groove(seam);
                self.stain(seam, Vec3::splat(0.8));
                self.raise(rectangle(p - vec2(0.2, -0.18), [0.16, 0.11], 0.04), 0.008);
                self.label(p - vec2(0.2, -0.18), noise);
                self.sink(
                    rectangle(vec2(p.x - 0.2, repeat(p.y, 0.06)), [0.14, 0.012], 0.0).max((p.y - 0.24).abs() - 0.09),
                    0.008,
                    0.2,
                );
            }
            Tile::Hazard => {
                self.color *= vec3(1.0, 0.6, 0.04)
                    .lerp(Vec3::splat(0.04), ease(0.06, 0.065, repeat(p.x + p.y * 0.25, 0.25).abs()));
            }
            Tile::Tread => {
                let (cell, at) = ((p / 0.08).round(), vec2(repeat(p.x, 0.08), repeat(p.y, 0.08)));
                let lean = if cell.element_sum().rem_euclid(2.0) < 0.5 { 0.707 } else { -0.707 };
                let stud = (vec2(0.707, lean).rotate(at) * vec2(0.28, 1.0)).length() - 0.009;
                self.raise(stud.max(rectangle(p, [0.42, 0.42], 0.08)), 0.003);
                self.metallic = 0.45;
            }
            Tile::Deck => {
                self.groove(rectangle(p, [0.4, 0.4], 0.14));
                self.stain(rectangle(p, [0.4, 0.4], 0.14), Vec3::splat(0.82));
                (self.roughness, self.metallic) = (0.33, 0.3);
            }
            Tile::Slotted => {
                let slots = rectangle(vec2(p.x.abs() - 0.19, repeat(p.y, 0.09)), [0.14, 0.018], 0.01);
                self.sink(slots.max(p.y.abs() - 0.35), 0.008, 0.12);
                self.metallic = 0.4;
            }
            Tile::Braced => {
                let field = rectangle(p, [0.38, 0.38], 0.04);
                self.sink(
                    field.max(0.045 - (p.x.abs() - p.y.abs()).abs() * 0.707).max(0.15 - p.abs().max_element()),
                    0.016,
                    0.72,
                );
                self.label(p, noise);
            }
            Tile::Padded => {
                let puff = (0.5 / 3.0 - repeat(p.y, 1.0 / 3.0).abs()).min(0.5 - p.x.abs());
                self.height += 0.02 * ramp(0.0, 0.09, puff).sqrt();
                self.color *= 0.55 + 0.45 * ramp(0.0, 0.06, puff);
                (self.roughness, self.metallic) = (0.65, 0.0);
            }
            Tile::Port => {
                self.raise((p.length() - 0.3).abs() - 0.035, 0.012);
                self.sink(p.length() - 0.26, 0.012, 0.1 + 0.5 * ease(0.012, 0.006, repeat(p.length(), 0.05).abs()));
            }
            Tile::Locker => {
                self.groove(p.x);
                let slits = rectangle(vec2(p.x.abs() - 0.24, repeat(p.y, 0.035)), [0.13, 0.008], 0.0);
                self.sink(slits.max((p.y.abs() - 0.32).abs() - 0.06), 0.006, 0.15);
                self.sink(rectangle(vec2(p.x.abs() - 0.07, p.y), [0.02, 0.06], 0.0), 0.01, 0.2);
            }
        }
        if !matches!(tile, Tile::Hazard | Tile::Padded) {
            self.bolt(p.abs() - 0.44);
        }
    }
}

/// Paint that has been lived with. `place` repeats every 1, and `edge` is from 0 to 1 as an edge nears.
fn worn(mut texel: Texel, place: Vec2, noise: Noise, repeats: i32, edge: f32) -> Texel {
    let field = |across: i32, down: i32, octaves| {
        let (across, down) = (across * repeats, down * repeats);
        noise.tiled(across, down).fractal(place * vec2(across as f32, down as f32), octaves)
    };
    let (blotch, streak, speck) = (field(3, 3, 3), field(26, 2, 1), field(40, 40, 2));
    let grime = ramp(-0.1, 0.9, blotch + 0.25 * streak + 0.35 * edge);
    let chip = ease(0.74, 0.82, speck * 0.7 + blotch * 0.3 + edge.powi(3) * 0.55);
    texel.color = (texel.color * Vec3::ONE.lerp(vec3(0.66, 0.63, 0.59), grime) * (1.0 + 0.04 * speck))
        .lerp(Vec3::ONE, 0.6 * chip);
    texel.roughness += 0.24 * grime + 0.05 * speck - 0.15 * chip;
    texel.metallic += 0.5 * chip;
    texel.height += 0.0005 * blotch;
    texel
}

const FRESH: Texel = Texel { height: 0.0, color: Vec3::splat(0.86), roughness: 0.4, metallic: 0.12 };

/// Colour, normals, and roughness with metalness.
fn maps(painting: &Painting<Texel>, name: &str, metres: f32) -> [TextureData; 3] {
    [
        painting.color_map(name, |texel| texel.color.extend(1.0)),
        painting.normal_map(name, metres, |texel| texel.height),
        painting.data_map(name, |texel| Vec4::new(0.0, texel.roughness, texel.metallic, 1.0)),
    ]
}

pub(super) fn plating(noise: Noise) -> [TextureData; 3] {
    let texel = |uv: Vec2| {
        let (cell, mut texel) = ((uv * 4.0).floor(), FRESH);
        let place = uv * 4.0 - cell - 0.5;
        texel.design(TILES[(cell.y * 4.0 + cell.x) as usize], place, noise);
        worn(texel, uv, noise, 4, ramp(0.38, 0.5, place.abs().max_element()))
    };
    maps(&Painting::new(1024, 1024, texel), "plating", 4.0)
}

pub(super) fn scuffed_paint(noise: Noise) -> [TextureData; 3] {
    maps(&Painting::new(256, 256, |uv| worn(FRESH, uv, noise, 1, 0.3)), "paint", 1.0)
}

/// Colour with holes, and normals. Its bars cover over half of it, so that it closes rather than vanishes far away.
pub(super) fn grating() -> [TextureData; 2] {
    let hole = |uv: Vec2| rectangle(vec2(repeat(uv.x, 0.25), repeat(uv.y, 0.125)), [0.1, 0.036], 0.02);
    let painting = Painting::new(128, 128, hole);
    [
        painting.color_map("grating", |hole| {
            Vec3::splat(0.6 + 0.4 * ramp(0.0, 0.02, hole)).extend(ramp(-0.008, 0.008, hole))
        }),
        painting.normal_map("grating", 0.5, |hole| 0.005 * ease(-0.01, 0.02, hole)),
    ]
}
