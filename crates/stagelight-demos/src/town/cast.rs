//! The gunslinger and the restless dead. Each is cloth, metal and light on the kit's rig.

use std::f32::consts::{PI, TAU};

use stagelight::ModelData;
use stagelight::glam::{Vec2, Vec3, vec3};

use crate::kit::Bone::*;
use crate::kit::{Pose, Random, Rig, Shape, curve, ease, rgb};

pub(super) const HERO: Rig = Rig { legs: 0.95, torso: 0.62, arms: 0.66, shoulders: 0.25, stance: 0.115 };
const GHOUL: Rig = Rig { legs: 0.92, torso: 0.66, arms: 0.84, shoulders: 0.24, stance: 0.12 };
/// From the hero's right hand, at rest.
pub(super) const MUZZLE: Vec3 = vec3(0.0, 0.03, 0.5);
pub(super) const WITCH_LIGHT: Vec3 = vec3(0.25, 2.6, 1.1);
const SPARK: Vec3 = vec3(0.5, 2.0, 4.0);

/// A brim that curls up at the sides, and a pinched crown. Its origin is the middle of the brim.
fn hat(brim: f32, crown: f32, felt: u32, band: u32) -> Shape {
    let rim = Shape::lathe(
        &[(0.0, -0.008), (brim * 0.7, -0.008), (brim, -0.006), (brim, 0.006), (brim * 0.7, 0.008), (0.11, 0.012)],
        22,
    );
    let curl = |point: Vec3| {
        point * vec3(0.92, 1.0, 1.08)
            + Vec3::Y * ((point.x.abs() / brim).powi(3) * 0.075 - (point.z / brim).powi(2) * 0.03)
    };
    let top = Shape::lathe(
        &[
            (0.125, 0.0),
            (0.118, crown * 0.5),
            (0.105, crown * 0.92),
            (0.08, crown),
            (0.04, crown * 0.88),
            (0.0, crown * 0.82),
        ],
        16,
    );
    let pinch = |point: Vec3| point * vec3(1.0 - ease(0.0, crown, point.y) * (0.15 + point.z * 1.8), 1.0, 1.1);
    let ribbon = Shape::lathe(&[(0.129, 0.01), (0.126, 0.045)], 16).scaled(1.0, 1.0, 1.1).color(rgb(band));
    rim.smooth().warped(curl).color(rgb(felt))
        + top.smooth().warped(pinch).gradient(rgb(felt) * 0.8, rgb(felt) * 1.3)
        + ribbon
}

/// A point of a garment that hangs from the neck. `turn` is 0 at the back, and `drop` is metres down the cloth.
fn draped(rig: &Rig, turn: f32, drop: f32) -> Vec3 {
    let (sin, cos) = (turn * TAU).sin_cos();
    let out = 1.0 - (-drop * 9.0).exp();
    let fold = (turn * TAU * 9.0 + (turn * TAU * 2.0).sin() * 1.5).sin() * 0.05 * drop;
    let y = rig.joint(Head).y + 0.03 - (drop - out * 0.085);
    vec3(
        sin * (0.08 + out * (rig.shoulders + 0.015) + drop * 0.12 + fold),
        y,
        -cos * (0.08 + out * 0.1 + drop * 0.11 + fold),
    )
}

/// Bands of colour down a poncho. Each ends at a share of `length`, which depends on the turn from the back.
fn poncho(rig: &Rig, bands: &[(f32, u32)], length: impl Fn(f32) -> f32) -> Shape {
    let starts = std::iter::once(0.0).chain(bands.iter().map(|(end, _)| *end));
    let band = |(start, &(end, color)): (f32, &(f32, u32))| {
        let point = |uv: Vec2| draped(rig, 1.0 - uv.x, (start + (end - start) * uv.y) * length(1.0 - uv.x));
        Shape::sheet(54, ((end - start) * 9.0).ceil() as usize, point).color(rgb(color))
    };
    let outside = starts.zip(bands).map(band).sum::<Shape>().smooth();
    outside.clone().inside_out().tinted(Vec3::splat(0.6)) + outside
}

/// What hangs behind follows the cape's bone.
fn fluttering(shape: Shape, from: f32, to: f32) -> Shape {
    shape.each(|vertex| {
        let share = ease(from, to, vertex.position.y) * ease(0.0, -0.15, vertex.position.z);
        (vertex.joints, vertex.weights) = ([Chest as u16, Cape as u16], Vec2::new(1.0 - share, share));
    })
}

fn boots(rig: &Rig, leather: u32) -> Shape {
    let shaft =
        Shape::lathe(&[(0.06, 0.06), (0.064, 0.16), (0.082, 0.36), (0.098, 0.37), (0.102, 0.44), (0.07, 0.44)], 10)
            .at(rig.stance, 0.0, 0.0);
    let foot = Shape::blob(0.125, 0.12, 0.32, 0.35, 8)
        .warped(|point| point * vec3(1.0 - point.z * 1.5, 1.0 - point.z * 2.0, 1.0))
        .at(0.0, -0.03, 0.07);
    let heel = Shape::block(0.1, 0.06, 0.09, 0.01).at(0.0, -0.065, -0.04);
    (shaft.on(ShinL) + rig.wear(FootL, foot + heel)).color(rgb(leather)).paired()
}

fn hand(color: u32) -> Shape {
    let thumb = Shape::blob(0.035, 0.07, 0.04, 0.2, 5).pitch(-30.0).at(-0.02, -0.02, 0.055);
    (Shape::blob(0.075, 0.125, 0.105, 0.4, 7).at(0.0, -0.045, 0.0) + thumb).color(rgb(color))
}

fn hero_cloth(rig: &Rig) -> Shape {
    const COAT: u32 = 0x6e4a30;
    let body = Shape::lathe(
        &[(0.0, 0.84), (0.17, 0.9), (0.18, 1.0), (0.165, 1.12), (0.2, 1.3), (0.19, 1.44), (0.06, 1.56), (0.055, 1.66)],
        14,
    );
    let body = body.smooth().scaled(1.0, 1.0, 0.74).color(rgb(COAT)).bending(Chest, Hips, 1.1, 0.1);
    // Two tails, split up the back.
    let tail = Shape::sheet(12, 7, |uv| {
        let angle = 0.02 + 0.14 * uv.y + (1.0 - uv.x) * 2.1;
        let flare = 0.18 + uv.y.powf(0.8) * 0.17 + (angle * 8.0).sin() * 0.028 * uv.y;
        vec3(angle.sin() * flare * 1.08, 1.06 - uv.y * (0.72 - 0.05 * angle), -angle.cos() * flare * 0.85)
    });
    let tail = tail.gradient(rgb(0x96744e), rgb(COAT) * 0.9);
    let tails = (tail.clone().inside_out().color(rgb(0x4a1c1c)) + tail).bending(Hips, CapeEnd, 0.72, 0.36).paired();
    let belt = Shape::lathe(&[(0.19, 1.0), (0.2, 1.01), (0.194, 1.08), (0.17, 1.09)], 14).scaled(1.03, 1.0, 0.82);
    let holster = Shape::blob(0.06, 0.32, 0.12, 0.5, 6).tapered(1.4).roll(-12.0).at(-0.26, 0.88, 0.03);

    let bands = [
        (0.5, 0xa82c20),
        (0.56, 0xf0dcb0),
        (0.61, 0x1c2c38),
        (0.73, 0x2a8c88),
        (0.78, 0x1c2c38),
        (0.84, 0xe8a838),
        (1.0, 0xa82c20),
    ];
    // It comes to a point behind and before, and is thrown back off the gun arm.
    let length =
        |turn: f32| 0.56 - 0.25 * (1.0 - (1.0 - (turn * 4.0) % 2.0).abs()) - 0.07 * ease(0.2, 0.0, (turn - 0.72).abs());
    let tassel = |index: usize| {
        let root = draped(rig, index as f32 / 54.0, length(index as f32 / 54.0) - 0.01);
        Shape::tube(&[root, root * vec3(1.03, 1.0, 1.03) - Vec3::Y * 0.065], 3, |share| 0.008 - 0.003 * share)
    };
    let fringe = (0..54).map(tassel).sum::<Shape>().color(rgb(0xf0dcb0));
    let scarf = Shape::torus(0.085, 0.04, 12).pitch(12.0).at(0.0, 1.6, 0.0).color(rgb(0xe8d4a8)).on(Chest);

    let skin = Shape::blob(0.19, 0.25, 0.21, 0.25, 12).at(0.0, 0.14, 0.01)
        + Shape::blob(0.035, 0.07, 0.06, 0.1, 5).pitch(-15.0).at(0.0, 0.14, 0.115);
    let ears = Shape::blob(0.02, 0.055, 0.035, 0.1, 5).at(0.098, 0.14, 0.01).paired();
    let moustache =
        Shape::tube(&curve(&[vec3(0.0, 0.1, 0.122), vec3(0.04, 0.09, 0.113), vec3(0.055, 0.04, 0.1)], 2), 4, |share| {
            0.014 - share * 0.007
        });
    let lock = |index: i32| {
        Shape::blob(0.06, 0.19, 0.05, 0.0, 5)
            .pitch(10.0)
            .at(0.0, 0.135 + 0.004 * (index * index) as f32, -0.085)
            .yaw(index as f32 * 24.0)
    };
    let brow = Shape::block(0.05, 0.014, 0.02, 0.0).roll(12.0).at(0.042, 0.185, 0.108)
        + Shape::ball(0.011, 5).at(0.042, 0.165, 0.108);
    let hair = (-3..=3).map(lock).sum::<Shape>() + (moustache + brow).paired();
    let head = (skin + ears).color(rgb(0xd09468))
        + hair.color(rgb(0x35241c))
        + hat(0.27, 0.16, 0x58402e, 0xd8b070).pitch(-4.0).at(0.0, 0.225, 0.005);

    let cuff = Shape::lathe(&[(0.05, 0.0), (0.075, 0.12), (0.05, 0.12)], 8).color(rgb(0x30221a));
    let gun_arm = (rig.arm([0.078, 0.066, 0.052]).color(rgb(COAT))
        + rig.wear(HandL, hand(0x30221a))
        + cuff.moved(rig.joint(HandL)).on(ForearmL))
    .mirrored();
    let legs = rig.leg([0.108, 0.08, 0.055]).color(rgb(0x34445c)).paired();
    let worn = body
        + tails
        + (belt + holster).color(rgb(0x2c1e16)).on(Hips)
        + fluttering(poncho(rig, &bands, length) + fringe, 1.45, 1.0);
    worn + scarf + rig.wear(Head, head) + gun_arm + legs + boots(rig, 0x4a2e1e)
}

fn hero_metal(rig: &Rig) -> (Shape, Shape) {
    let (steel, brass) = (rgb(0xb4bcc8), rgb(0xe8b050));
    let plate = |y: f32, radius: f32| {
        Shape::lathe(&[(radius * 0.8, y), (radius, y + 0.012), (radius, y + 0.05), (radius * 0.8, y + 0.062)], 10)
    };
    let gauntlet = (plate(0.02, 0.066) + plate(0.11, 0.078) + plate(0.2, 0.086)).color(brass)
        + Shape::ball(0.075, 8).color(steel).at(0.0, 0.34, 0.0);
    let coil = Shape::lathe(&[(0.058, 0.05), (0.076, 0.23)], 10).color(SPARK);
    let on_forearm = |shape: Shape| shape.moved(rig.joint(HandL)).on(ForearmL);
    let arm = rig.arm([0.07, 0.052, 0.045]).color(steel * 0.5)
        + on_forearm(gauntlet)
        + rig.wear(HandL, hand(0xb4bcc8).sized(1.2));

    let barrel =
        Shape::rod(vec3(0.0, 0.03, 0.05), MUZZLE, 0.019, 8) + Shape::block(0.04, 0.085, 0.2, 0.008).at(0.0, 0.01, 0.09);
    let drum = Shape::rod(vec3(0.0, 0.012, 0.07), vec3(0.0, 0.012, 0.16), 0.045, 6).flat()
        + Shape::block(0.012, 0.05, 0.03, 0.0).pitch(-35.0).at(0.0, 0.06, -0.01);
    let outline =
        [(0.14, 0.01), (0.56, 0.01), (0.8, 0.025), (0.66, -0.055), (0.4, -0.085), (0.24, -0.06), (0.17, -0.1)];
    let blade = Shape::extrusion(&outline, 0.02, 0.009).yaw(-90.0);
    let gun = barrel.color(steel * 0.45) + drum.color(brass) + blade.color(steel);
    let edge = Shape::rod(vec3(0.0, -0.018, 0.22), vec3(0.0, -0.012, 0.62), 0.0125, 4).color(SPARK);

    let round = |index: i32| {
        Shape::cylinder(0.011, 0.06, 5).at(0.0, 1.015, 0.203).yaw(180.0 + index as f32 * 11.0).scaled(1.03, 1.0, 0.82)
    };
    let belt = (-9..=9).map(round).sum::<Shape>() + Shape::block(0.09, 0.075, 0.02, 0.008).at(0.0, 1.045, 0.165);
    let spur =
        Shape::cone(0.012, 0.04, 3).roll(90.0).ring(6).roll(90.0).at(0.0, 0.0, -0.12) + Shape::torus(0.07, 0.009, 10);
    let metal = arm + rig.wear(HandR, gun) + (belt.on(Hips) + rig.wear(FootL, spur).paired()).color(brass);
    (metal, on_forearm(coil) + rig.wear(HandR, edge))
}

/// Its clips are "Aim", "Walk" and "Ride".
pub(super) fn hero() -> ModelData {
    let rig = &HERO;
    let (metal, light) = hero_metal(rig);
    let planted = Pose::relaxed()
        .set(ThighL, 9.0, 18.0, 10.0)
        .set(ThighR, -11.0, 5.0, 9.0)
        .both(FootL, 0.0, 0.0, -9.0)
        .shift(0.0, -0.02, 0.0);
    let turned = planted
        .set(Hips, 0.0, 12.0, 0.0)
        .set(Chest, 0.0, 14.0, 0.0)
        .set(Head, 2.0, -26.0, 0.0)
        .set(ArmL, 10.0, 0.0, 22.0)
        .set(ForearmL, -38.0, 0.0, 0.0);
    let mut aim = rig.idle(
        turned
            .set(ArmR, -84.0, 30.0, 0.0)
            .set(ForearmR, -8.0, 0.0, 0.0)
            .set(HandR, 86.0, 0.0, 0.0)
            .turn(Cape, -4.0, 0.0, 0.0),
    );
    aim.name = "Aim".into();
    let walk = rig.walk(Pose::relaxed().set(HandR, 55.0, 0.0, 0.0), 0.15);
    let astride =
        Pose::relaxed().both(ThighL, -42.0, 0.0, 34.0).both(ShinL, 62.0, 0.0, -22.0).set(Chest, 12.0, 0.0, 0.0);
    let mut ride =
        rig.idle(astride.both(ArmL, -22.0, 0.0, 8.0).both(ForearmL, -58.0, 0.0, 0.0).set(HandR, 70.0, 0.0, 0.0));
    ride.name = "Ride".into();
    finished(rig, "hero", [hero_cloth(rig), metal, light], vec![aim, walk, ride])
}

/// Its clips are "Idle" and "Reel".
pub(super) fn ghoul(random: &mut Random, [cloth, stripe, felt]: [u32; 3], [brim, crown]: [f32; 2]) -> ModelData {
    const BONE: u32 = 0xd8d4b0;
    let rig = &GHOUL;
    let cranium = Shape::blob(0.22, 0.21, 0.24, 0.15, 10).at(0.0, 0.17, 0.02)
        + Shape::blob(0.15, 0.1, 0.14, 0.4, 7).at(0.0, 0.085, 0.07);
    let jaw = Shape::blob(0.14, 0.05, 0.16, 0.4, 7).pitch(24.0).at(0.0, -0.005, 0.06);
    let teeth = Shape::cone(0.012, 0.035, 3).pitch(180.0).at(-0.05, 0.05, 0.128).row(5, Vec3::X * 0.025);
    let hollows = Shape::blob(0.09, 0.072, 0.04, 0.0, 6).roll(20.0).at(0.052, 0.16, 0.118).paired()
        + Shape::cone(0.02, 0.04, 3).at(0.0, 0.09, 0.135);
    let head = (cranium + jaw + teeth).color(rgb(BONE))
        + hollows.color(rgb(0x0c1410))
        + hat(brim, crown, felt, stripe).pitch(-12.0).roll(7.0).at(0.0, 0.24, 0.0);
    let eyes =
        Shape::ball(0.025, 6).at(0.052, 0.16, 0.138).paired() + Shape::blob(0.1, 0.05, 0.1, 0.0, 6).at(0.0, 0.03, 0.07);

    let rib = |index: usize| {
        Shape::torus(0.115 + 0.05 * (index as f32 * PI / 5.0).sin(), 0.016, 10).scaled(1.0, 1.0, 0.8).pitch(16.0).at(
            0.0,
            1.12 + index as f32 * 0.07,
            0.02,
        )
    };
    let ribs = (0..5).map(rib).sum::<Shape>().on(Chest)
        + Shape::rod(vec3(0.0, 0.95, -0.05), vec3(0.0, 1.64, -0.03), 0.03, 5).bending(Chest, Hips, 1.08, 0.1);
    let heart = Shape::blob(0.17, 0.25, 0.14, 0.0, 7).at(0.0, 1.25, 0.02).on(Chest);
    let claw = |spread: f32| {
        let path = curve(&[Vec3::ZERO, vec3(0.02, -0.13, spread * 0.07), vec3(-0.06, -0.27, spread * 0.11)], 2);
        Shape::tube(&path, 4, |share| 0.022 * (1.05 - share))
    };
    let arms = rig.arm([0.045, 0.04, 0.028]) + rig.wear(HandL, [-1.0, -0.33, 0.33, 1.0].map(claw).into_iter().sum());
    let sleeve = Shape::lathe(&[(0.085, -0.36), (0.07, -0.1), (0.0, 0.05)], 8).two_sided().color(rgb(felt));

    let rags: [f32; 55] = std::array::from_fn(|index| random.range(0.0, 0.2) * (index % 2) as f32);
    // Long behind, and torn open over the ribs.
    let length =
        |turn: f32| 0.2 + (0.52 + rags[(turn * 54.0).round() as usize % 54]) * ease(0.04, 0.42, (turn - 0.5).abs());
    let cloak = poncho(rig, &[(0.62, cloth), (0.72, stripe), (1.0, cloth)], length);
    let hips =
        Shape::blob(0.36, 0.24, 0.25, 0.3, 8).at(0.0, 0.93, 0.0).on(Hips) + rig.leg([0.09, 0.062, 0.05]).paired();
    let body = (ribs + arms.paired()).color(rgb(BONE))
        + rig.wear(Head, head)
        + rig.wear(ArmL, sleeve).paired()
        + fluttering(cloak, 1.45, 0.95);
    let body = body + hips.color(rgb(0x64585c)) + boots(rig, 0x4a3a30);
    let belt = Shape::torus(0.18, 0.018, 12).scaled(1.0, 1.4, 0.75).roll(8.0).at(0.0, 1.0, 0.0)
        + Shape::block(0.09, 0.07, 0.03, 0.01).at(0.0, 1.0, 0.145);

    let stalking = Pose::relaxed()
        .crouch(16.0)
        .set(Chest, 22.0, 8.0, 0.0)
        .set(Head, -26.0, -6.0, 8.0)
        .both(ThighL, -16.0, 16.0, 9.0);
    let stalking =
        stalking.set(ArmL, -38.0, 0.0, 38.0).set(ArmR, -62.0, 10.0, 26.0).both(ForearmL, -48.0, 0.0, 0.0).lunge(10.0);
    let struck = Pose::relaxed()
        .set(Chest, -16.0, 10.0, 0.0)
        .set(Head, -14.0, 0.0, 0.0)
        .set(ArmL, -25.0, 0.0, 105.0)
        .set(ArmR, -35.0, 0.0, 70.0);
    let mut reel = rig.idle(struck.both(ForearmL, -45.0, 0.0, 0.0).both(ThighL, 0.0, 10.0, 9.0).lunge(-12.0));
    reel.name = "Reel".into();
    let parts = [body, belt.color(rgb(0x9a8a70)).on(Hips), (rig.wear(Head, eyes) + heart).color(WITCH_LIGHT)];
    finished(rig, "ghoul", parts, vec![rig.idle(stalking), reel])
}

/// Shades the cloth's creases, and gives it what a normal map needs.
fn finished(rig: &Rig, name: &str, [cloth, metal, light]: [Shape; 3], clips: Vec<stagelight::ClipData>) -> ModelData {
    let mut model = rig.model(name, &[cloth.occluded(0.16, Vec3::splat(0.45)).box_mapped(0.6), metal, light], clips);
    model.meshes[0].generate_tangents(0);
    model
}
