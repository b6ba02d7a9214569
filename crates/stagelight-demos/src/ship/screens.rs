//! What the ship's displays show.

use stagelight::TextureData;
use stagelight::glam::{Vec2, Vec3, vec2, vec3};

use crate::kit::{Noise, Painting, Shape, ease, ramp};

/// A picture in the atlas of displays. It is mostly white, for the vertices to colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Display {
    Log,
    Trace,
    Bars,
    Radar,
    Schematic,
    Dials,
    Keys,
    /// Rows of status lamps, on black.
    Lamps,
}

impl Display {
    const ALL: [Self; 8] =
        [Self::Log, Self::Trace, Self::Bars, Self::Radar, Self::Schematic, Self::Dials, Self::Keys, Self::Lamps];
    /// Those that suit any monitor.
    pub const READOUTS: [Self; 6] = [Self::Log, Self::Trace, Self::Bars, Self::Radar, Self::Schematic, Self::Dials];

    /// Moves a shape's texture coordinates into this picture.
    pub fn onto(self, shape: Shape) -> Shape {
        let size = vec2(0.25, 0.5);
        shape.uv_mapped(size, vec2((self as u8 % 4).into(), (self as u8 / 4).into()) * size)
    }

    /// The brightness at `p`, which runs over 1.6 across and 1 down, from the middle.
    fn ink(self, p: Vec2, noise: Noise) -> f32 {
        let line = |distance: f32| ease(0.012, 0.003, distance.abs());
        let within = |centre: Vec2, half: Vec2| f32::from(((p - centre).abs() - half).max_element() < 0.0);
        let cell = |size: Vec2| {
            let at = (p / size).floor();
            (noise.hash(at.x as i32, at.y as i32), p / size - at, at)
        };
        let text = |centre: Vec2, half: Vec2| {
            let (letter, inner, at) = cell(vec2(0.03, 0.065));
            let ends = centre.x + half.x * (noise.hash(99, at.y as i32) * 1.6 - 0.5);
            within(centre, half)
                * f32::from(letter > 0.2 && inner.x < 0.8 && inner.y < 0.5 && p.x < ends)
                * (0.3 + 0.6 * letter)
        };
        let grid = 0.1 * line((p * 8.0 - (p * 8.0).round()).abs().min_element() / 8.0);
        match self {
            Self::Log => {
                text(vec2(-0.22, 0.06), vec2(0.48, 0.35))
                    + text(vec2(0.52, 0.06), vec2(0.18, 0.35))
                    + 0.4 * line(p.x - 0.29)
            }
            Self::Trace => {
                let wave = |row: f32| line((p.y - row - 0.16 * noise.fractal(vec2(p.x * 7.0, row * 9.0), 2)) * 0.7);
                grid + wave(-0.12) + 0.6 * wave(0.24)
            }
            Self::Bars => {
                let (_, inner, at) = cell(vec2(0.1, 0.045));
                let filled = p.y > 0.3 - 0.6 * noise.hash(at.x as i32, 7);
                within(Vec2::Y * 0.06, vec2(0.7, 0.35))
                    * f32::from(inner.max_element() < 0.7)
                    * if filled { 0.8 } else { 0.06 }
            }
            Self::Radar => {
                let (from, (blip, inner, _)) = (p - vec2(-0.28, 0.06), cell(Vec2::splat(0.05)));
                let rings = 0.5 * line(from.length() - (from.length() / 0.12).round() * 0.12)
                    + 0.3 * line(from.abs().min_element());
                let blip = f32::from(blip > 0.93 && (inner - 0.5).length() < 0.35);
                f32::from(from.length() < 0.375)
                    * (rings + blip + 0.35 * ramp(0.8, 2.2, from.to_angle()) * f32::from(from.to_angle() < 2.2))
                    + text(vec2(0.46, 0.06), vec2(0.24, 0.35))
            }
            Self::Schematic => {
                let beam = 0.05 + 0.15 * ramp(0.68, 0.3, p.x) + 0.1 * ramp(-0.25, -0.35, p.x);
                let hull = ((p.y - 0.06).abs() - beam).max(p.x.abs() - 0.68);
                let (room, inner, _) = cell(vec2(0.13, 0.12));
                grid + line(hull) + f32::from(hull < -0.025 && inner.max_element() < 0.8) * room * room * 0.7
            }
            Self::Dials => {
                let slot = (p.x / 0.48).round();
                let from = p - vec2(slot * 0.48, -0.06);
                let full = from.perp().to_angle() < noise.hash(slot as i32, 3) * 3.0;
                let dial = ease(0.03, 0.022, (from.length() - 0.16).abs()) * if full { 0.9 } else { 0.12 };
                f32::from(slot.abs() < 1.5) * (dial + 0.5 * line(from.length() - 0.09))
                    + text(Vec2::Y * 0.3, vec2(0.7, 0.1))
            }
            Self::Keys => {
                let (key, inner, _) = cell(vec2(0.1, 0.18));
                within(Vec2::Y * 0.08, vec2(0.7, 0.36))
                    * f32::from(inner.max_element() < 0.78)
                    * (0.1 + 0.7 * key.powi(4))
            }
            Self::Lamps => {
                let (lamp, inner, at) = cell(vec2(0.08, 0.125));
                let length = if noise.hash(5, at.y as i32) > 0.7 { 0.9 } else { 0.4 };
                within(Vec2::ZERO, vec2(0.72, 0.5))
                    * f32::from(lamp > 0.5 && inner.x < length && (inner.y - 0.5).abs() < 0.11)
                    * lamp
            }
        }
    }
}

pub(super) fn displays(noise: Noise) -> TextureData {
    let texel = |uv: Vec2| {
        let cell = (uv * vec2(4.0, 2.0)).floor();
        let p = (uv * vec2(4.0, 2.0) - cell - 0.5) * vec2(1.6, 1.0);
        let display = Display::ALL[(cell.y * 4.0 + cell.x) as usize];
        let ink = display.ink(p, noise);
        if display == Display::Lamps {
            let warns = noise.layer(1).hash((p.x / 0.08).floor() as i32, (p.y / 0.125).floor() as i32) > 0.8;
            return if warns { vec3(1.0, 0.2, 0.03) } else { Vec3::ONE } * ink;
        }
        let edge = (p.abs() - vec2(0.76, 0.46)).max_element();
        let title = p.y < -0.36 && edge < 0.0 && p.x < -0.15 - p.y - 0.36;
        let body = if edge < -0.01 && p.y > -0.35 { ink } else { 0.0 };
        Vec3::splat(0.03 + body + 0.45 * ease(0.01, 0.003, edge.abs()) + 0.5 * f32::from(title))
    };
    Painting::new(1024, 320, texel).color_map("displays", |color| color.extend(1.0))
}
