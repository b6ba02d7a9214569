//! The blue team's champions.

use stagelight::glam::{Vec3, vec3};

use super::wardrobe::*;
use super::{Figure, SLIM, Style, arms, held};
use crate::arena::finish::{Finish, gem, shard};
use crate::kit::Bone::*;
use crate::kit::{Random, Rig, Shape, ease, rgb};

const ROYAL: u32 = 0x2468f0;

pub(super) fn paladin() -> Figure {
    let rig = Rig { legs: 0.84, torso: 0.74, arms: 0.78, shoulders: 0.45, stance: 0.2 };
    let outfit = Outfit { top: ROYAL, sleeves: IRON, gloves: STEEL, legs: IRON, boots: STEEL, brawn: 1.2 };
    let dome = [(0.26, 0.0), (0.31, 0.12), (0.31, 0.38), (0.22, 0.55), (0.0, 0.63)];
    let feather = |lean: f32| strand(&[vec3(0.0, 0.3, 0.0), vec3(0.1, 0.48, -0.14), vec3(0.16, lean, -0.5)], 0.07);
    let plume =
        strand(&[vec3(0.0, 0.56, 0.1), vec3(0.0, 0.86, -0.08), vec3(0.0, 0.78, -0.5), vec3(0.0, 0.36, -0.8)], 0.16);
    let helm = Shape::lathe(&dome, 12).metal(STEEL)
        + Shape::blob(0.5, 0.15, 0.3, 0.3, 8).color(rgb(0x101830)).at(0.0, 0.28, 0.17)
        + glare(0x80e8ff).at(0.0, 0.28, 0.305)
        + Shape::torus(0.305, 0.04, 12).metal(GOLD).at(0.0, 0.39, 0.0)
        + Shape::block(0.07, 0.42, 0.08, 0.02).metal(GOLD).at(0.0, 0.27, 0.31)
        + (feather(0.8) + feather(0.55)).metal(GOLD).at(0.27, 0.0, 0.05).paired()
        + plume.matte(0x38a0ff);
    let cuirass = Shape::blob(0.82, 0.56, 0.72, 0.15, 12).metal(STEEL).at(0.0, 0.28, 0.03)
        + gem(0.13, 0.3).metal(GOLD).at(0.0, 0.3, 0.38)
        + Shape::torus(0.27, 0.07, 10).metal(GOLD).at(0.0, 0.54, 0.0);
    let shape = body(&rig, &outfit)
        + robe(&rig, ROYAL, GOLD, 0.48, 0.48)
        + cape(&rig, ROYAL, GOLD, 0.66, 0.0)
        + rig.wear(Head, helm)
        + rig.wear(Chest, cuirass)
        + rig.wear(ArmL, pauldron(0.31, STEEL, GOLD)).paired()
        + held(&rig, HandR, arms::sword(0x60d8ff))
        + held(&rig, HandL, arms::kite_shield(ROYAL).at(0.0, 0.0, 0.18));
    Figure::new(rig, Style::Blade, shape)
}

pub(super) fn frost_witch() -> Figure {
    let (rig, indigo, ice) = (SLIM, 0x3c48d0, 0xa8ecff);
    let outfit = Outfit { top: indigo, sleeves: ice, gloves: 0xffffff, legs: indigo, boots: indigo, brawn: 0.8 };
    let peak =
        [(0.0, 0.0), (0.62, -0.05), (0.6, 0.0), (0.3, 0.08), (0.23, 0.35), (0.14, 0.62), (0.07, 0.85), (0.0, 1.05)];
    let hat = Shape::lathe(&peak, 14).warped(|point| point + vec3(0.2, -0.2, -0.34) * ease(0.3, 1.2, point.y));
    let hat = hat.gradient(rgb(indigo), rgb(0x58a8ff))
        + Shape::torus(0.29, 0.06, 12).metal(GOLD).at(0.0, 0.13, 0.0)
        + Shape::torus(0.61, 0.028, 14).matte(ice).at(0.0, -0.025, 0.0)
        + gem(0.09, 0.26).crystal(0x40c0ff, 0xffffff).at(0.0, 0.2, 0.32);
    let icicle = |tilt: f32, length: f32| shard(0.08, length).crystal(0x3090ff, 0xe8ffff).roll(tilt);
    let shape = body(&rig, &outfit)
        + robe(&rig, 0x58b0ff, 0xffffff, 0.6, 0.08)
        + cape(&rig, indigo, ice, 0.55, 0.08)
        + rig.wear(Head, face(0xffe0d0, 0x2070e0) + hair(0xf0f8ff, 0.8) + hat.pitch(-22.0).at(0.0, 0.5, -0.04))
        + rig.wear(Head, Shape::torus(0.24, 0.11, 10).matte(0xffffff).at(0.0, -0.04, 0.0))
        + rig.wear(ArmL, icicle(-35.0, 0.5) + icicle(-70.0, 0.36)).paired()
        + held(&rig, HandR, arms::staff(0xe0ecff, 0x2080ff, 0xd8ffff));
    Figure::new(rig, Style::Staff, shape)
}

pub(super) fn ranger() -> Figure {
    let (rig, teal) = (SLIM, 0x10a898);
    let outfit = Outfit { top: 0xe8dcb8, sleeves: FAIR, gloves: LEATHER, legs: 0x284858, boots: LEATHER, brawn: 0.9 };
    let braid = strand(&[vec3(0.2, 0.25, 0.18), vec3(0.27, -0.05, 0.27), vec3(0.2, -0.45, 0.32)], 0.1).matte(0xffd060);
    let ear = Shape::cone(0.07, 0.34, 5).matte(FAIR).roll(-65.0).at(0.3, 0.3, 0.08);
    let head = face(FAIR, 0x109050).at(0.0, 0.0, 0.04) + hood(teal, GOLD, 0.4) + (braid + ear).paired();
    let shape = body(&rig, &outfit)
        + robe(&rig, teal, GOLD, 0.36, 0.6)
        + cape(&rig, teal, 0x80f0c0, 0.52, 0.14)
        + rig.wear(Head, head)
        + rig.wear(ArmL, pauldron(0.2, GOLD, IVORY))
        + rig.wear(Chest, arms::quiver().roll(30.0).at(-0.15, 0.3, -0.42))
        + held(&rig, HandL, arms::bow());
    Figure::new(rig, Style::Bow, shape)
}

pub(super) fn golem() -> Figure {
    let rig = Rig { legs: 0.72, torso: 1.1, arms: 1.15, shoulders: 0.78, stance: 0.33 };
    let mut random = Random::new(4);
    let mut stone = |x: f32, y: f32, z: f32| Shape::rock(&mut random, 12).scaled(x, y, z).matte(0x8c9cc0);
    let spike = |length: f32, toward: Vec3| shard(length * 0.2, length).crystal(0x1060ff, 0x90f8ff).pointing(toward);
    let back = spike(1.25, vec3(0.0, 1.0, -0.6)) + spike(0.9, vec3(0.6, 1.0, -0.6)).at(0.15, -0.1, 0.0).paired();
    let trunk = stone(0.82, 0.68, 0.64).capped(rgb(0x6cb048), 0.7).at(0.0, 0.4, -0.05)
        + back.at(0.0, 0.62, -0.35)
        + gem(0.2, 0.46).crystal(0x20a0ff, 0xe0ffff).at(0.0, 0.22, 0.5);
    let head = stone(0.36, 0.32, 0.36)
        + stone(0.38, 0.12, 0.2).at(0.0, 0.14, 0.2)
        + glare(0x80ffff).sized(1.2).at(0.0, 0.0, 0.32);
    let shoulder = stone(0.48, 0.44, 0.48).capped(rgb(0x6cb048), 0.6).at(0.08, 0.1, 0.0)
        + spike(0.6, vec3(0.6, 1.0, 0.0)).at(0.2, 0.35, 0.0)
        + stone(0.26, 0.36, 0.26).at(0.0, -0.36, 0.0);
    let forearm =
        stone(0.38, 0.44, 0.38).at(0.0, -0.26, 0.0) + Shape::ball(0.22, 6).glowing(0x40c8ff).at(0.0, 0.06, 0.0);
    let side = rig.wear(ArmL, shoulder)
        + rig.wear(ForearmL, forearm)
        + rig.wear(HandL, stone(0.4, 0.34, 0.42).at(0.0, -0.08, 0.04))
        + rig.wear(ThighL, stone(0.28, 0.32, 0.3).at(0.0, -0.12, 0.0))
        + rig.wear(ShinL, stone(0.34, 0.3, 0.42).at(0.0, -0.17, 0.06));
    let shape = side.paired()
        + rig.wear(Hips, stone(0.5, 0.38, 0.42).at(0.0, 0.12, 0.0))
        + rig.wear(Chest, trunk)
        + rig.wear(Head, head.at(0.0, 0.08, 0.36));
    Figure::new(rig, Style::Fists, shape)
}

pub(super) fn seraph() -> Figure {
    let rig = Rig { legs: 0.98, shoulders: 0.35, ..SLIM };
    let outfit = Outfit { top: 0xffffff, sleeves: 0xc88858, gloves: GOLD, legs: 0xffffff, boots: GOLD, brawn: 0.88 };
    let halo = Shape::torus(0.3, 0.035, 14).glowing(0xffe880).pitch(-15.0).at(0.0, 0.82, -0.08);
    let head = face(0xc88858, 0x20a0e0) + hair(0xffd860, 0.55) + halo;
    let wings = wing(0xffffff, 0x58b8ff).sized(1.1).pitch(-35.0).yaw(18.0).at(0.12, 0.36, -0.26).paired();
    let shape = body(&rig, &outfit)
        + robe(&rig, 0xffffff, 0x38a0ff, 0.46, 0.36)
        + rig.wear(Head, head)
        + rig.wear(Chest, wings + Shape::blob(0.58, 0.36, 0.5, 0.1, 10).metal(GOLD).at(0.0, 0.24, 0.04))
        + rig.wear(ArmL, pauldron(0.19, GOLD, 0xffffff)).paired()
        + held(&rig, HandR, arms::spear());
    Figure::new(rig, Style::Staff, shape)
}
