//! The small hooded soldiers that march down the lane.

use stagelight::glam::vec3;

use super::wardrobe::*;
use super::{Figure, Style, arms, held};
use crate::arena::finish::{Finish, gem};
use crate::arena::rules::{Minion, Team};
use crate::kit::Bone::*;
use crate::kit::{Rig, Shape};

pub(in crate::arena) fn minion(kind: Minion, team: Team) -> Figure {
    let rig = Rig { legs: 0.42, torso: 0.5, arms: 0.48, shoulders: 0.36, stance: 0.17 };
    let (cloth, dark, trim, eyes) = match team {
        Team::Blue => (0x3080ff, 0x2040a0, 0xe4ecf8, 0x90f4ff),
        Team::Red => (0xf03840, 0x881c38, 0xffc860, 0xffe060),
    };
    let side = rig.arm([0.11, 0.1, 0.1]).matte(dark)
        + rig.wear(HandL, Shape::ball(0.12, 6).matte(IRON))
        + rig.wear(FootL, Shape::blob(0.22, 0.24, 0.36, 0.2, 6).matte(LEATHER).at(0.0, 0.06, 0.06));
    let trunk = Shape::blob(0.62, 0.66, 0.52, 0.1, 8).matte(dark).at(0.0, 0.14, 0.0);
    let mut shape = side.paired() + rig.wear(Chest, trunk) + robe(&rig, cloth, trim, 0.42, 0.16);
    let horn = strand(&[vec3(0.28, 0.42, 0.0), vec3(0.48, 0.52, 0.0), vec3(0.52, 0.8, 0.04)], 0.09).matte(IVORY);
    let crest = Shape::blob(0.1, 0.34, 0.62, 0.1, 6).metal(trim).at(0.0, 0.62, -0.06);
    let (style, peak, crown) = match kind {
        Minion::Soldier => {
            shape += held(&rig, HandR, arms::mallet(trim))
                + held(&rig, HandL, arms::buckler(cloth, trim).at(0.0, 0.0, 0.14));
            (Style::Blade, 0.05, crest)
        }
        Minion::Caster => {
            let wand = Shape::cylinder(0.04, 1.0, 5).matte(WOOD).at(0.0, -0.35, 0.0);
            shape += held(&rig, HandR, wand + gem(0.15, 0.4).crystal(cloth, eyes).at(0.0, 0.8, 0.0));
            (Style::Staff, 0.6, Shape::default())
        }
        Minion::Gunner => {
            shape += rig.wear(HandR, arms::cannon(trim, eyes).sized(0.8).pitch(180.0).at(-0.1, -0.05, 0.1));
            shape += rig.wear(ArmL, pauldron(0.22, cloth, trim)).paired();
            (Style::Cannon, 0.05, horn.paired())
        }
    };
    shape += rig.wear(Head, (shadowed_face(eyes) + hood(cloth, trim, peak) + crown).sized(1.15).at(0.0, -0.04, 0.0));
    Figure::new(rig, style, shape)
}
