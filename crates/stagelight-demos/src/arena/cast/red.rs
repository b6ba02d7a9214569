//! The red team's champions.

use stagelight::glam::{Vec3, vec3};

use super::wardrobe::*;
use super::{Figure, SLIM, Style, arms, held};
use crate::arena::finish::{Finish, gem};
use crate::kit::Bone::*;
use crate::kit::{Rig, Shape, curve, ease, rgb};

const CRIMSON: u32 = 0xe02838;
const SOOT: u32 = 0x382838;

pub(super) fn minotaur() -> Figure {
    let (rig, hide) = (Rig { legs: 0.8, torso: 0.98, arms: 0.98, shoulders: 0.62, stance: 0.27 }, 0xb85434);
    let outfit = Outfit { top: hide, sleeves: hide, gloves: IRON, legs: SOOT, boots: SOOT, brawn: 1.7 };
    let horn = [vec3(0.2, 0.42, 0.0), vec3(0.58, 0.46, 0.0), vec3(0.76, 0.74, 0.16), vec3(0.6, 1.02, 0.36)];
    let tuft = |back: f32| {
        Shape::cone(0.2, 0.5, 5).matte(SOOT).pitch(-40.0 - back * 50.0).at(0.0, 0.42 - back * 0.4, -back * 0.7)
    };
    let head = Shape::blob(0.62, 0.58, 0.62, 0.2, 10).matte(hide).at(0.0, 0.26, 0.0)
        + Shape::blob(0.42, 0.32, 0.42, 0.3, 8).matte(0xe8a880).at(0.0, 0.1, 0.3)
        + Shape::torus(0.1, 0.03, 8).metal(GOLD).pitch(70.0).at(0.0, 0.02, 0.53)
        + glare(0xffd040).sized(1.2).at(0.0, 0.35, 0.29)
        + strand(&horn, 0.15).gradient(rgb(0xb09070), rgb(IVORY)).paired()
        + [0.0, 0.3, 0.6].map(tuft).into_iter().sum();
    let spike = |tilt: f32| Shape::cone(0.1, 0.7, 6).matte(IVORY).roll(tilt);
    let strap = Shape::torus(0.56, 0.06, 12).scaled(1.0, 1.6, 0.84).matte(SOOT).roll(35.0).at(0.0, 0.34, 0.0);
    let shape = body(&rig, &outfit)
        + robe(&rig, CRIMSON, GOLD, 0.62, 0.42)
        + rig.wear(Head, head.at(0.0, -0.06, 0.2))
        + rig.wear(Chest, strap.paired())
        + rig.wear(ArmL, pauldron(0.37, CRIMSON, IRON) + spike(-20.0) + spike(-58.0)).paired()
        + held(&rig, HandR, arms::great_axe().sized(1.1).yaw(-50.0));
    Figure::new(rig, Style::Reaver, shape)
}

pub(super) fn pyromancer() -> Figure {
    let rig = SLIM;
    let outfit = Outfit { top: SOOT, sleeves: CRIMSON, gloves: GOLD, legs: SOOT, boots: SOOT, brawn: 0.9 };
    let blaze =
        arms::flame(0.25, 0.9).at(0.0, 0.38, 0.0) + arms::flame(0.15, 0.55).pitch(32.0).at(0.0, 0.36, 0.1).ring(6);
    let point = Shape::extrusion(&[(-0.12, 0.0), (0.12, 0.0), (0.14, 0.34), (0.0, 0.62), (-0.14, 0.34)], 0.04, 0.0);
    let point = point.gradient(rgb(CRIMSON), rgb(GOLD)).pitch(-42.0).at(0.0, 0.42, -0.2);
    let collar: Shape = [-80.0, -40.0, 0.0, 40.0, 80.0].map(|turn| point.clone().yaw(turn)).into_iter().sum();
    let shape = body(&rig, &outfit)
        + robe(&rig, CRIMSON, GOLD, 0.6, 0.08)
        + cape(&rig, 0xb01830, 0xff9020, 0.56, 0.16)
        + rig.wear(Head, face(0xf0a878, 0xff7010) + blaze.at(0.0, 0.0, -0.06))
        + rig.wear(Chest, collar + gem(0.09, 0.22).crystal(0xff4010, 0xffe060).at(0.0, 0.26, 0.26))
        + rig.wear(ArmL, pauldron(0.2, SOOT, GOLD)).paired()
        + held(&rig, HandL, arms::flame(0.18, 0.55).at(0.0, 0.14, 0.08))
        + held(&rig, HandR, arms::staff(SOOT, 0xff3008, 0xffe060));
    Figure::new(rig, Style::Staff, shape)
}

pub(super) fn reaper() -> Figure {
    let (rig, violet) = (Rig { legs: 1.0, torso: 0.72, arms: 0.84, shoulders: 0.4, stance: 0.14 }, 0x6428a8);
    let outfit = Outfit { top: SOOT, sleeves: violet, gloves: IVORY, legs: SOOT, boots: SOOT, brawn: 0.9 };
    let antler = strand(&[vec3(0.2, 0.5, 0.0), vec3(0.42, 0.7, -0.1), vec3(0.34, 1.08, -0.2)], 0.08).matte(IVORY);
    let talon =
        |tilt: f32| strand(&[Vec3::ZERO, vec3(0.3, 0.16, 0.0), vec3(0.44, 0.5, 0.0)], 0.09).matte(IVORY).yaw(tilt);
    let shape = body(&rig, &outfit)
        + robe(&rig, 0x40206c, 0xe040a0, 0.56, 0.1)
        + cape(&rig, violet, 0xff50b0, 0.74, 0.24)
        + rig.wear(Head, (shadowed_face(0xff70ff) + hood(violet, 0xe040a0, 0.55) + antler.paired()).sized(1.1))
        + rig.wear(ArmL, pauldron(0.24, SOOT, 0xb0a0d0) + talon(-25.0) + talon(35.0)).paired()
        + held(&rig, HandR, arms::scythe().yaw(-140.0));
    Figure::new(rig, Style::Staff, shape)
}

pub(super) fn fox() -> Figure {
    let (rig, fur) = (Rig { legs: 0.82, torso: 0.58, ..SLIM }, 0xff8424);
    let outfit = Outfit { top: CRIMSON, sleeves: fur, gloves: SOOT, legs: SOOT, boots: IVORY, brawn: 0.85 };
    let ear =
        Shape::cone(0.17, 0.5, 6).gradient(rgb(fur), rgb(SOOT)).scaled(1.0, 1.0, 0.6).roll(-20.0).at(0.16, 0.44, 0.0);
    let cheek = Shape::cone(0.13, 0.3, 5).matte(IVORY).roll(-105.0).at(0.17, 0.17, 0.08);
    let muzzle = Shape::cone(0.14, 0.3, 7).matte(IVORY).pitch(95.0).at(0.0, 0.16, 0.2)
        + Shape::ball(0.045, 5).matte(SOOT).at(0.0, 0.14, 0.49);
    let path = curve(&[Vec3::ZERO, vec3(0.0, 0.02, -0.5), vec3(0.0, 0.4, -0.9), vec3(0.0, 0.95, -0.95)], 4);
    let tail = Shape::tube(&path, 8, |along| 0.25 * (along.powf(1.3) * 2.9 + 0.24).sin());
    let tail = tail.each(|vertex| vertex.color = rgb(fur).lerp(rgb(0xffffff), ease(0.45, 0.6, vertex.position.y)));
    let tails: Shape = [-38.0, 0.0, 38.0].map(|turn| tail.clone().roll(-turn * 0.5).yaw(-turn)).into_iter().sum();
    let scarf = Shape::torus(0.22, 0.1, 10).matte(CRIMSON);
    let shape = body(&rig, &outfit)
        + robe(&rig, CRIMSON, IVORY, 0.38, 0.52)
        + rig.wear(Head, face(fur, 0x402010) + (ear + cheek).paired() + muzzle + scarf)
        + rig.wear(CapeEnd, tails.at(0.0, 0.0, 0.12))
        + held(&rig, HandL, arms::sabre()).paired();
    Figure::new(rig, Style::Reaver, shape)
}

pub(super) fn bombardier() -> Figure {
    let (rig, skin) = (Rig { legs: 0.52, torso: 0.56, arms: 0.62, shoulders: 0.4, stance: 0.19 }, 0x9cc838);
    let outfit = Outfit { top: CRIMSON, sleeves: skin, gloves: LEATHER, legs: SOOT, boots: LEATHER, brawn: 1.05 };
    let ear = Shape::cone(0.16, 0.55, 6).scaled(1.0, 1.0, 0.5).matte(skin).roll(-72.0).at(0.22, 0.26, 0.0);
    let lens = Shape::torus(0.1, 0.035, 8).metal(GOLD) + Shape::cylinder(0.09, 0.02, 8).glowing(0xffb040);
    let cap = Shape::lathe(&[(0.32, 0.38), (0.28, 0.52), (0.15, 0.62), (0.0, 0.64)], 10).metal(CRIMSON)
        + Shape::cone(0.06, 0.24, 5).metal(GOLD).at(0.0, 0.62, 0.0);
    let nose = Shape::cone(0.07, 0.22, 5).matte(skin).pitch(100.0).at(0.0, 0.2, 0.26);
    let head = face(skin, 0xc02010) + cap + nose + (ear + lens.pitch(55.0).at(0.13, 0.49, 0.27)).paired();
    let hoop = |height: f32| Shape::torus(0.31, 0.035, 10).metal(IRON).at(0.0, height, 0.0);
    let keg = Shape::lathe(&[(0.0, -0.36), (0.26, -0.36), (0.33, 0.0), (0.26, 0.36), (0.0, 0.36)], 10).matte(WOOD);
    let rocket =
        Shape::cylinder(0.09, 0.7, 6).matte(IVORY) + Shape::cone(0.14, 0.28, 6).matte(CRIMSON).at(0.0, 0.7, 0.0);
    let pack = keg + hoop(-0.16) + hoop(0.16) + rocket.roll(-16.0).at(0.1, 0.1, -0.06).paired();
    let shape = body(&rig, &outfit)
        + rig.wear(Head, head.sized(1.25))
        + rig.wear(Chest, pack.at(0.0, 0.28, -0.56))
        + rig.wear(HandR, arms::cannon(GOLD, 0xff8020).sized(1.1).pitch(180.0).at(-0.14, -0.1, 0.12));
    Figure::new(rig, Style::Cannon, shape)
}
