//! Walls, bay by bay. In a wall's own frame x runs along it from its middle, and +Z is out of its face.

use stagelight::glam::{Vec3, vec3};

use super::lettering::text;
use super::model::{Finish, Model, Motion};
use super::parts::*;
use super::plating::Tile;
use super::screens::Display;
use super::style::Style;
use crate::kit::{Random, Shape, rgb};

/// Metres of wall that belong to each of the two spaces that it parts.
pub(super) const THICKNESS: f32 = 0.2;
/// Metres between ribs.
const BAY: f32 = 2.0;
/// How far the sloping foot and head of a wall reach out from it, and up or down it.
const SKIRT: (f32, f32) = (0.24, 0.42);
const COVE: (f32, f32) = (0.55, 0.62);
const DOOR_HEIGHT: f32 = 2.3;

pub(super) struct Wall<'a> {
    pub length: f32,
    pub height: f32,
    pub style: &'a Style,
    /// Where its doors are, each with the style of the room that its sign names, if it has one.
    pub doors: Vec<(f32, Option<Style>)>,
    pub window: bool,
}

impl Wall<'_> {
    pub fn build(&self, random: &mut Random) -> Model {
        let half = self.length / 2.0;
        let edges: Vec<f32> = if self.window {
            let margin = if self.length > 4.0 { 1.0 } else { 0.45 };
            vec![-half, margin - half, half - margin, half]
        } else if self.length == 4.0 {
            vec![-half, -1.0, 1.0, half]
        } else {
            (0..=(self.length / BAY) as usize).map(|index| index as f32 * BAY - half).collect()
        };
        let mut wall: Model = edges[1..edges.len() - 1].iter().map(|x| self.rib().at(*x, 0.0, 0.0)).sum();
        // One slab behind each run of panels hides what lies beyond far better than one for each bay.
        let (mut run, top) = (-half, self.height + 0.2);
        let backing = |from: f32, to: f32| self.backing(to - from, -0.5, top).at((from + to) / 2.0, 0.0, 0.0);
        for (index, (from, to)) in edges.iter().zip(&edges[1..]).enumerate() {
            let (middle, width) = ((from + to) / 2.0, to - from);
            let opening = match self.doors.iter().find(|(x, _)| (x - middle).abs() < 0.1) {
                Some((_, sign)) => Some(self.doorway(sign.as_ref())),
                None => (self.window && index == 1).then(|| self.glazing(width)),
            };
            if opening.is_some() {
                wall += backing(std::mem::replace(&mut run, *to), *from);
            }
            wall += opening.unwrap_or_else(|| self.panelling(width, random)).at(middle, 0.0, 0.0);
        }
        wall + backing(run, half)
    }

    fn rib(&self) -> Model {
        let (top, out) = (self.height, 0.17);
        let outline = [
            (-0.1, 0.0),
            (SKIRT.0 + out, 0.0),
            (SKIRT.0 + out, 0.14),
            (out, SKIRT.1 + 0.16),
            (out, top - COVE.1 - 0.14),
            (COVE.0 + out, top - 0.2),
            (COVE.0 + out + 0.25, top - 0.2),
            (COVE.0 + out + 0.25, top),
            (-0.1, top),
        ];
        paint(Shape::extrusion(&outline, 0.28, 0.035).yaw(-90.0), STEEL.lerp(self.style.wall, 0.2) * 0.7).solid()
            + plate(0.15, 0.9, 0.012, Tile::Plain, DARK).at(0.0, 1.6, out)
            + strip(0.035, 0.74, self.style.glow * 3.5).at(0.0, 1.6, out + 0.015)
    }

    fn backing(&self, width: f32, from: f32, to: f32) -> Model {
        slab([-width / 2.0, from, -THICKNESS], [width / 2.0, to, 0.0], DARK)
    }

    /// A solid wedge, faced with panels, from `low` to `high`; each is a distance out and a height.
    fn slope(&self, width: f32, [low, high]: [(f32, f32); 2], tile: Tile, color: Vec3) -> Model {
        let corner = (0.0, if low.0 > high.0 { low.1 } else { high.1 });
        let (out, up, count) = (high.0 - low.0, high.1 - low.1, width.round().max(1.0));
        let panels =
            plate(width / count, out.hypot(up), 0.025, tile, color).row(count as usize, Vec3::X * width / count);
        paint(Shape::extrusion(&[low, high, corner], width, 0.0).yaw(-90.0), DARK)
            + panels.pitch(out.atan2(up).to_degrees()).at(0.0, (low.1 + high.1) / 2.0, (low.0 + high.0) / 2.0)
    }

    fn skirt(&self, width: f32) -> Model {
        self.slope(width, [(SKIRT.0, 0.0), (0.0, SKIRT.1)], Tile::Vent, STEEL).solid()
    }

    fn cove(&self, width: f32) -> Model {
        let foot = self.height - COVE.1;
        self.slope(width, [(0.0, foot), (COVE.0, self.height)], Tile::Ribbed, self.style.wall * 0.8)
            + strip(width * 0.6, 0.025, self.style.lamp * 5.0).pitch(50.0).at(0.0, foot + 0.42, 0.42)
            + pipe(width, 0.05, self.style.accent).at(0.0, foot + 0.1, 0.19)
            + pipe(width, 0.03, STEEL).at(0.0, foot + 0.22, 0.28)
    }

    fn panelling(&self, width: f32, random: &mut Random) -> Model {
        let Style { wall, accent, glow, .. } = *self.style;
        let (clear, top) = (width - 0.26, self.height - COVE.1);
        let band = random.pick(&[Tile::Plain, Tile::Plain, Tile::Split, Tile::Inset]);
        let mut bay = self.skirt(width) + self.cove(width);
        bay += plate(clear / 2.0, 0.62, 0.05, band, accent).row(2, Vec3::X * clear / 2.0).at(0.0, 0.74, 0.0);
        bay += block(width, 0.07, 0.09, STEEL).at(0.0, 1.06, 0.045);
        let rows = ((top - 1.14) / 1.4).round().max(1.0);
        let tall = (top - 1.14) / rows;
        for row in 0..rows as usize {
            let panel = |random: &mut Random, width: f32, height: f32| {
                use Tile::*;
                let tile = random.pick(&[Plain, Inset, Inset, Split, Stepped, Stepped, Hatch, Ribbed, Perforated]);
                plate(width, height, random.pick(&[0.03, 0.05]), tile, wall * random.range(0.8, 1.05))
            };
            let side = random.pick(&[-0.25, 0.25]) * clear;
            let (kind, narrow) = (if width < BAY { 9 } else { random.below(7) }, clear / 2.0);
            let upper = panel(random, narrow, tall * 0.4).at(0.0, tall * 0.3, 0.0);
            let feature = match kind {
                0 | 1 if row == 0 => {
                    let (display, color) = (random.pick(&Display::READOUTS), random.pick(&[glow, glow, rgb(0x70ffc8)]));
                    upper
                        + plate(narrow, tall * 0.6, 0.03, Tile::Plain, STEEL).at(0.0, -tall * 0.2, 0.0)
                        + screen(0.62, 0.4, display, color * 2.2).at(0.0, -tall * 0.13, 0.03)
                        + screen(0.5, 0.08, Display::Keys, glow * 1.5).at(0.0, -tall * 0.4, 0.03)
                }
                2 => {
                    let riser =
                        Shape::cylinder(0.055, tall, 8) + Shape::cylinder(0.075, 0.07, 8).at(0.0, tall * 0.3, 0.0);
                    let riser = |x: f32, color| paint(riser.clone().at(x, -tall / 2.0, 0.06), color);
                    riser(-0.25, STEEL) + riser(-0.08, accent) + riser(0.09, STEEL) + riser(0.26, wall)
                }
                3 => upper + plate(narrow, tall * 0.6, 0.07, Tile::Port, wall * 0.7).at(0.0, -tall * 0.2, 0.0),
                4 => upper + panel(random, narrow, tall * 0.6).at(0.0, -tall * 0.2, 0.0),
                _ => panel(random, narrow, tall),
            };
            let y = 1.14 + (row as f32 + 0.5) * tall;
            bay += feature.at(side, y, 0.0) + panel(random, narrow, tall).at(-side, y, 0.0);
        }
        bay
    }

    fn doorway(&self, sign: Option<&Style>) -> Model {
        let (top, lit) = (DOOR_HEIGHT, sign.unwrap_or(self.style));
        let jamb = [(0.6, -0.5), (0.6, 0.0), (0.74, 0.2), (0.74, top - 0.32), (0.44, top), (0.0, top)];
        let outline = [&jamb[..], &[(0.0, self.height + 0.2), (1.0, self.height + 0.2), (1.0, -0.5)]].concat();
        let frame = Shape::extrusion(&outline, 0.32, 0.0).at(0.0, 0.0, 0.16 - THICKNESS).paired();
        let mut bay = paint(frame, STEEL * 0.8)
            + slab([-0.1, 0.0, -0.15], [0.1, top, 0.1], DARK).solid().row(2, Vec3::X * 1.7)
            + slab([-0.7, -0.5, -THICKNESS], [0.7, 0.004, 0.2], DARK)
            + sheet(1.2, 0.3, Tile::Hazard, Vec3::splat(0.7)).pitch(-90.0).at(0.0, 0.008, 0.05)
            + strip(0.025, 1.5, lit.glow * 5.0).row(2, Vec3::X * 1.58).at(0.0, 1.1, 0.124)
            + plate(1.6, 0.36, 0.07, Tile::Plain, DARK).at(0.0, top + 0.24, 0.12)
            + plate(1.7, self.height - top - 0.46, 0.04, Tile::Vent, STEEL).at(
                0.0,
                (self.height + top + 0.44) / 2.0,
                0.12,
            );
        bay += glow(text(sign.map_or("DECK 3", |room| room.name), 0.14), lit.glow * 4.0).at(0.0, top + 0.24, 0.195);
        bay
    }

    fn glazing(&self, width: f32) -> Model {
        let (sill, head, half) = (0.8, self.height - 0.45, width / 2.0);
        let (tall, middle, panes) = (head - sill, (head + sill) / 2.0, (width / 3.0).round());
        let gusset = |y: f32, toward: f32| {
            let corner = width / panes / 2.0;
            Shape::extrusion(&[(corner, y), (corner - 0.5, y), (corner, y + 0.45 * toward)], 0.2, 0.02).paired()
        };
        let mullion = Shape::block(0.07, tall, 0.24, 0.02).at(width / panes / 2.0 - 0.03, middle, 0.0).paired();
        let frame = paint((gusset(sill, 1.0) + gusset(head, -1.0) + mullion).at(0.0, 0.0, -0.06), STEEL * 0.6);
        let starlight =
            spot(rgb(0xb4d0ff), 420.0, (half / 7.0).atan().to_degrees() + 9.0, 17.0, vec3(-0.2, -0.42, 1.0));
        self.backing(width, -0.5, sill)
            + self.backing(width, head, self.height + 0.2)
            + self.skirt(width)
            + self.slope(width, [(0.0, head), (0.4, self.height)], Tile::Ribbed, self.style.wall * 0.7)
            + plate(width, 0.3, 0.04, Tile::Plain, self.style.accent).at(0.0, 0.57, 0.0)
            + block(width, 0.1, 0.4, STEEL).at(0.0, sill - 0.08, 0.04)
            + strip(width, 0.015, self.style.glow * 3.0).at(0.0, sill - 0.03, 0.245)
            + frame.row(panes as usize, Vec3::X * width / panes)
            + Finish::Window.of(quad(width, tall).at(0.0, middle, 0.03 - THICKNESS))
            + starlight.at(1.4, middle + 2.9, -7.0)
    }
}

/// Two leaves round the origin that part along X, and face both ways.
pub(super) fn door(style: &Style) -> Model {
    let face = plate(0.7, 1.0, 0.025, Tile::Stepped, rgb(0xa4a8ac)).at(0.0, 1.76, 0.0)
        + plate(0.7, 0.36, 0.035, Tile::Plain, style.accent).at(0.0, 1.08, 0.0)
        + plate(0.7, 0.66, 0.025, Tile::Ribbed, rgb(0x8c9094)).at(0.0, 0.57, 0.0)
        + plate(0.7, 0.2, 0.02, Tile::Hazard, Vec3::splat(0.8)).at(0.0, 0.13, 0.0)
        + strip(0.3, 0.03, style.glow * 4.0).at(0.0, 1.08, 0.038);
    let leaf = slab([-0.39, 0.0, -0.05], [0.39, DOOR_HEIGHT + 0.05, 0.05], DARK) + face.at(0.0, 0.0, 0.05).ring(2);
    leaf.at(0.39, 0.0, 0.0).moving(Motion::Slide(0.72)).ring(2)
}
