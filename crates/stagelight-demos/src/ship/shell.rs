//! A space's floor, ceiling and walls, in its own frame.

use stagelight::glam::{Affine3A, Vec2, Vec3};

use super::lettering::text;
use super::model::{Finish, Model};
use super::parts::*;
use super::plan::{Purpose, Space};
use super::plating::Tile;
use super::style::Style;
use super::walls::{THICKNESS, Wall};
use crate::kit::{Random, Shape};

pub(super) fn shell(space: &Space, deck: &[Space], style: &Style, random: &mut Random) -> Model {
    let mut model = floor(space.size, style, random) + ceiling(space.size, style, random);
    // Counter-clockwise from the far wall.
    for side in 0..4 {
        let Vec3 { x, y: height, z } = space.size;
        let (length, reach) = if side % 2 == 0 { (x, z / 2.0) } else { (z, x / 2.0) };
        let place = Affine3A::from_rotation_y((side as f32 * 90.0).to_radians())
            * Affine3A::from_translation(Vec3::Z * (THICKNESS - reach));
        let to_wall = (space.world() * place).inverse();
        let door = |room: &Space| {
            let at = to_wall.transform_point3(room.inside(0.0));
            let sign = (!space.is_room()).then(|| Style::of(room.purpose));
            ((at.z + THICKNESS).abs() < 0.01 && at.x.abs() < length / 2.0).then_some((at.x, sign))
        };
        let doors: Vec<_> = deck.iter().filter(|room| room.is_room()).filter_map(door).collect();
        let window = style.window && side == 0;
        let open = !space.is_room() && (side % 2 == 0 || space.purpose == Purpose::Junction) && !window;
        if !open || !doors.is_empty() {
            model += Wall { length, height, style, doors, window }.build(random).transformed(place);
        } else if space.purpose == Purpose::Junction {
            model += bulkhead(height, style, ["A1", "B2", "C3", "D1"][random.below(4)]).transformed(place);
        }
    }
    model
}

/// The heavy arch where two corridors meet.
fn bulkhead(height: f32, style: &Style, mark: &str) -> Model {
    let top = height + 0.2;
    let arch = [(1.15, 0.0), (1.45, 0.5), (1.45, 2.15), (0.95, 2.72), (0.0, 2.72), (0.0, top), (2.1, top), (2.1, 0.0)];
    let trim = plate(0.26, 1.3, 0.03, Tile::Plain, style.accent).row(2, Vec3::X * 3.2).at(0.0, 1.35, 0.0)
        + plate(0.9, 0.16, 0.02, Tile::Hazard, Vec3::splat(0.8)).row(2, Vec3::X * 0.9).at(0.0, 2.83, 0.0)
        + paint(text(mark, 0.11), Vec3::splat(0.8)).row(2, Vec3::X * 3.2).at(0.0, 1.75, 0.034);
    let post = block(0.6, 0.4, 0.5, DARK).solid().row(2, Vec3::X * 3.4);
    let arch = paint(Shape::extrusion(&arch, 0.56, 0.05).paired(), STEEL);
    (arch + post + trim.at(0.0, 0.0, 0.28).ring(2)).at(0.0, 0.0, -0.2)
}

fn floor(size: Vec3, style: &Style, random: &mut Random) -> Model {
    let (x, z, trench) = (size.x / 2.0, size.z / 2.0, if style.trench { 0.5 } else { 0.0 });
    let mut floor = slab([-x, -0.5, -z], [x, -0.3, z], DARK) + slab([trench, -0.4, -z], [x, -0.01, z], DARK).ring(2);
    let columns = (x - trench).round();
    let width = (x - trench) / columns;
    for row in 0..size.z as usize {
        for (column, side) in (0..columns as usize).flat_map(|column| [(column, -1.0), (column, 1.0)]) {
            let tile = if random.chance(0.1) { random.pick(&[Tile::Slotted, Tile::Hatch]) } else { style.flooring };
            let plate = sheet(width - 0.015, 0.985, tile, style.floor * random.range(0.68, 1.05)).pitch(-90.0);
            floor += plate.at(side * (trench + (column as f32 + 0.5) * width), 0.0, row as f32 + 0.5 - z);
        }
    }
    if style.trench {
        let grating = quad(1.0, size.z).uv_mapped(Vec2::new(2.0, size.z * 2.0), Vec2::ZERO).pitch(-90.0);
        let run = |radius, x: f32, color| pipe(size.z, radius, color).yaw(90.0).at(x, radius - 0.3, 0.0);
        floor += Finish::Grating.of(grating.color(STEEL * 0.55))
            + (run(0.08, -0.18, style.accent) + run(0.05, 0.02, STEEL) + run(0.07, 0.2, style.wall))
            + block(0.07, 0.03, size.z, STEEL).at(0.5, -0.018, 0.0).ring(2)
            + block(1.0, 0.03, 0.08, STEEL).row(size.z as usize / 2, Vec3::Z * 2.0).at(0.0, -0.022, 0.0)
            + strip(0.07, 1.5, style.glow * 3.5)
                .pitch(-90.0)
                .row(size.z as usize / 2, Vec3::Z * 2.0)
                .at(0.39, -0.06, 0.0)
                .ring(2);
    }
    floor
}

fn ceiling(size: Vec3, style: &Style, random: &mut Random) -> Model {
    let (x, z, bays) = (size.x / 2.0, size.z / 2.0, size.z as usize / 2);
    let mut ceiling = slab([-x, 0.0, -z], [x, 0.25, z], DARK);
    let columns = ((size.x - 1.4) / 1.4).round();
    let width = (size.x - 1.4) / columns;
    for (bay, column) in (0..bays).flat_map(|bay| (0..columns as usize).map(move |column| (bay, column))) {
        let tile = random.pick(&[Tile::Inset, Tile::Inset, Tile::Perforated, Tile::Split, Tile::Vent]);
        let panel = plate(width, 1.76, 0.03, tile, style.wall * random.range(0.65, 0.9)).pitch(90.0);
        ceiling += panel.at((column as f32 + 0.5 - columns / 2.0) * width, 0.0, bay as f32 * 2.0 + 1.0 - z);
    }
    let run = |radius: f32, x: f32, color| pipe(size.z - 0.02, radius, color).yaw(90.0).at(x, -0.05 - radius, 0.0);
    ceiling += block(size.x - 0.4, 0.2, 0.22, STEEL * 0.7).row(bays - 1, Vec3::Z * 2.0).at(0.0, -0.19, 0.0)
        + (run(0.09, x - 1.0, style.wall * 0.6) + run(0.045, x - 1.2, STEEL))
        + (run(0.06, 1.0 - x, STEEL) + run(0.04, 1.14 - x, style.accent) + run(0.04, 1.25 - x, STEEL));
    ceiling.at(0.0, size.y, 0.0)
}
