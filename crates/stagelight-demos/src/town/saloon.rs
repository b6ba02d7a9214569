//! The inside of the saloon, in the building's own space.

use stagelight::features::decals::{SurfaceDecal, SurfaceDecals};
use stagelight::glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use stagelight::{Error, Light, Renderer, Transform};

use super::buildings::DECK;
use super::looks::Looks;
use super::parts::{Parts, Stuff};
use super::props::{lantern, skull, wheel};
use super::set::add_parts;
use super::street::SALOON;
use super::timber::{BARE, Carpenter, DARK, Paint};
use crate::kit::{Shape, rgb};

/// Half the room's width, its depth and its height.
const ROOM: Vec3 = vec3(3.1, 7.9, 3.6);
const FRONT: f32 = -0.26;
const LAMP: Vec3 = vec3(0.0, DECK + 2.7, -3.4);
const PANELS: Paint = Paint(0x6a4c38, 0.85);

pub(super) fn in_town(point: Vec2) -> Vec2 {
    let [x, z, yaw] = SALOON;
    vec2(x, z) + Vec2::from_angle(-yaw.to_radians()).rotate(point)
}

fn shell(carpenter: &mut Carpenter) -> Parts {
    let (half, top, middle) = (ROOM.x, DECK + ROOM.z, (FRONT - ROOM.y) / 2.0);
    let mut parts = carpenter.decking(half, [DECK, -ROOM.y], [DECK, 0.0], BARE);
    parts += carpenter.wall(ROOM.y, 0.4, |_| half, DARK).map(|shape| shape.pitch(90.0)).at(0.0, top, -ROOM.y);
    parts += carpenter.wall(top, 0.3, |_| half, PANELS).at(0.0, 0.0, -ROOM.y);
    parts += carpenter.wall_with_door(top, 0.3, half, PANELS).yaw(180.0).at(0.0, 0.0, FRONT);
    for side in [-1.0, 1.0] {
        parts += carpenter.wall(top, 0.3, |_| FRONT - middle, PANELS).yaw(side * -90.0).at(side * half, 0.0, middle);
    }
    parts + [-2.0, -4.0, -6.0].map(|z| carpenter.rail(half, [top - 0.12, z], [0.24, 0.2], DARK)).into_iter().sum()
}

fn bar(carpenter: &mut Carpenter) -> Parts {
    let mut parts = carpenter.upright(5.6, 1.05, 0.28, DARK).at(0.0, 0.0, 0.3)
        + carpenter.rail(2.95, [1.09, 0.0], [0.09, 0.85], PANELS);
    parts += Shape::rod(vec3(-2.8, 0.2, 0.48), vec3(2.8, 0.2, 0.48), 0.025, 6).color(rgb(0xe8b050)).of(Stuff::Metal);
    let bottle = Shape::lathe(&[(0.05, 0.0), (0.05, 0.19), (0.018, 0.25), (0.018, 0.33), (0.0, 0.33)], 8);
    for y in [1.4, 1.95] {
        parts += carpenter.rail(2.6, [y, -1.55], [0.05, 0.3], DARK);
        for index in 0..20 {
            let (color, x) =
                (rgb(carpenter.0.pick(&[0x2c6a38, 0x9a5a18, 0x6a1c18, 0xb8c4b0])), index as f32 * 0.25 - 2.4);
            let placed = bottle.clone().sized(carpenter.0.range(0.75, 1.1)).color(color).at(x, y + 0.025, -1.52);
            parts += if carpenter.0.chance(0.75) { placed.of(Stuff::Glass) } else { Parts::default() };
        }
    }
    parts + skull().map(|shape| shape.sized(1.3)).at(0.0, 2.85, -1.55)
}

fn table(carpenter: &mut Carpenter) -> Parts {
    let round = |radius: f32, height: f32| {
        let profile = [
            (radius * 0.6, 0.0),
            (0.05, 0.06),
            (0.05, height - 0.06),
            (radius, height - 0.05),
            (radius, height),
            (0.0, height),
        ];
        Shape::lathe(&profile, 14).color(rgb(0x6a4028))
    };
    let stools = round(0.19, 0.48).at(0.0, 0.0, 0.95).ring(3).yaw(carpenter.0.range(0.0, 120.0));
    (round(0.62, 0.78)
        + Shape::cylinder(0.52, 0.785, 14).scaled(1.0, 0.01, 1.0).at(0.0, 0.778, 0.0).color(rgb(0x2c6a48))
        + stools)
        .of(Stuff::Matte)
}

pub(super) fn add(renderer: &mut Renderer, looks: &Looks, carpenter: &mut Carpenter) -> Result<(), Error> {
    let [x, z, yaw] = SALOON;
    let tables = [[-1.9, -1.9], [1.95, -2.5], [-1.9, -4.2]].map(|[x, z]| table(carpenter).at(x, DECK, z));
    let furniture = bar(carpenter).at(0.0, DECK, -6.2) + tables.into_iter().sum();
    let lanterns = lantern().at(0.0, 0.1, 0.6).map(|shape| shape.ring(4));
    let chandelier = (wheel(0.62, 8, 0x54392a).map(|shape| shape.pitch(90.0).at(0.0, 0.55, 0.0)) + lanterns)
        .at(LAMP.x, LAMP.y, LAMP.z);
    let scene = renderer.scene_mut();
    for (parts, casts) in [(shell(carpenter), true), (furniture.occluded(0.5), true), (chandelier, false)] {
        let node = add_parts(scene, &looks.indoors, &parts.placed(x, z, yaw), None, Transform::IDENTITY)?;
        if !casts {
            scene.set_casts_shadows(node, false)?;
        }
    }
    let place = |point: Vec3| in_town(point.xz()).extend(point.y).xzy();
    scene
        .spawn_light(Light::point(20.0).color([1.0, 0.76, 0.5]).range(8.0), Transform::from_translation(place(LAMP)))?;

    let (decals, random) = (renderer.feature_mut::<SurfaceDecals>()?, &mut carpenter.0);
    let spill = SurfaceDecal::new(place(vec3(1.2, DECK, -4.9)), Vec3::Y, 1.0).size([1.3, 0.8]).reach(0.06);
    decals.add(spill.color([0.09, 0.004, 0.004, 0.9]).roughness(0.15))?;
    for _ in 0..9 {
        let hole = place(vec3(2.0 + random.within(0.9), DECK + 2.75 + random.within(0.4), -ROOM.y));
        decals.add(
            SurfaceDecal::new(hole, place(Vec3::Z) - place(Vec3::ZERO), 0.08)
                .reach(0.05)
                .color([0.01, 0.01, 0.01, 1.0]),
        )?;
    }
    Ok(())
}
