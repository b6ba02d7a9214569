//! Everyone who fights: their models, and their clips.

pub(super) mod arms;
mod blue;
mod minions;
mod red;
mod tower;
mod wardrobe;

pub(super) use minions::minion;
use stagelight::glam::Vec3;
use stagelight::{ClipId, ModelData};
pub(super) use tower::{CRYSTAL_HEIGHT, crystal, tower};

use super::finish::SHADE;
use crate::kit::Bone::*;
use crate::kit::{Bone, Pose, Rig, Shape};

pub(super) const UNIT_SHADER: &str = "shaders/arena/unit.wesl";

/// For each [`Act`], a clip and its speed.
pub(super) type Clips = [Option<(ClipId, f32)>; 5];

/// The champions' models, in the order of the roster.
pub(super) const CHAMPIONS: [fn() -> Figure; 10] = [
    blue::paladin,
    blue::frost_witch,
    blue::ranger,
    blue::golem,
    blue::seraph,
    red::minotaur,
    red::pyromancer,
    red::reaper,
    red::fox,
    red::bombardier,
];

const VIGOUR: f32 = 0.8;
const SLIM: Rig = Rig { legs: 0.88, torso: 0.62, arms: 0.7, shoulders: 0.33, stance: 0.15 };

/// How a figure holds its weapon and attacks with it.
#[derive(Clone, Copy)]
enum Style {
    Blade,
    /// Casts by spinning.
    Reaver,
    Staff,
    Bow,
    Fists,
    Cannon,
}

pub(super) struct Figure {
    pub rig: Rig,
    pub shape: Shape,
    style: Style,
}

/// Puts a weapon in a hand.
fn held(rig: &Rig, hand: Bone, weapon: Shape) -> Shape {
    rig.wear(hand, weapon.pitch(90.0))
}

impl Figure {
    fn new(rig: Rig, style: Style, shape: Shape) -> Self {
        Self { rig, style, shape: shape.occluded(0.35, SHADE) }
    }

    /// The middle of its face.
    pub fn face(&self) -> Vec3 {
        self.rig.joint(Head) + Vec3::Y * 0.3
    }

    /// The metres that one loop of its walk covers.
    pub fn stride(&self) -> f32 {
        self.rig.stride(VIGOUR)
    }

    fn stance(&self) -> Pose {
        let ready = Pose::default().both(ThighL, 0.0, 14.0, 7.0).set(Head, -10.0, 0.0, 0.0);
        let guard = ready.both(ArmL, -8.0, 22.0, 20.0).both(ForearmL, -58.0, 0.0, 0.0);
        match self.style {
            Style::Blade => guard.set(HandR, 22.0, 0.0, 0.0).set(HandL, -14.0, 0.0, 0.0),
            Style::Reaver => guard.both(ArmL, 5.0, 35.0, 28.0).both(HandL, 20.0, 0.0, 0.0).set(Chest, 10.0, 0.0, 0.0),
            Style::Staff => guard.set(ArmR, -14.0, 30.0, 12.0).set(ForearmR, -66.0, 0.0, 0.0),
            Style::Bow => guard.set(ArmL, -30.0, 5.0, 20.0).set(ForearmL, -35.0, 0.0, 0.0),
            Style::Fists => {
                ready.both(ArmL, -8.0, 0.0, 16.0).both(ForearmL, -32.0, 0.0, 0.0).set(Chest, 10.0, 0.0, 0.0)
            }
            Style::Cannon => guard.set(ArmR, -10.0, 0.0, 20.0).set(ForearmR, -85.0, 0.0, 0.0),
        }
    }

    /// With the clips Idle, Walk, Attack, Cast and Die.
    pub fn model(&self, name: &str) -> ModelData {
        let (rig, stance) = (&self.rig, self.stance());
        let drawn = stance.set(Chest, 0.0, -55.0, 0.0).set(Head, -8.0, 50.0, 0.0).set(ArmL, -88.0, 52.0, 0.0);
        let drawn = drawn.set(ForearmL, 0.0, 0.0, 0.0).set(ArmR, -80.0, 40.0, 0.0).lunge(18.0);
        let raised = stance.set(Chest, -18.0, 0.0, 0.0).both(ArmL, -160.0, 0.0, -12.0).shift(0.0, 0.25, 0.0);
        let slammed = stance.set(Chest, 38.0, 0.0, 0.0).set(Head, -30.0, 0.0, 0.0).both(ArmL, -62.0, 0.0, 6.0);
        let attack = match self.style {
            Style::Blade | Style::Reaver | Style::Staff | Style::Fists => rig.attack(stance),
            Style::Bow => {
                let [taut, loosed] = [-130.0, -40.0].map(|bend| drawn.set(ForearmR, bend, 0.0, 80.0));
                rig.strike("Attack", stance, taut, loosed)
            }
            Style::Cannon => {
                let recoil = stance.turn(Chest, -22.0, -15.0, 0.0).shift(0.0, 0.05, -0.4);
                rig.strike("Attack", stance, stance.crouch(20.0), recoil)
            }
        };
        let cast = match self.style {
            Style::Fists => rig.strike("Cast", stance, raised, slammed.crouch(32.0)),
            Style::Reaver => {
                let spread =
                    stance.both(ArmL, -10.0, 0.0, 75.0).both(ForearmL, -10.0, 0.0, 0.0).both(HandL, 70.0, 0.0, 0.0);
                let spun = |pose: Pose, degrees: f32| pose.set(Hips, 0.0, degrees, 0.0);
                let keys = [(0.0, stance), (0.2, spun(spread.crouch(20.0), -50.0)), (0.85, spun(spread, 700.0))];
                rig.keyed("Cast", 1.0, &[&keys[..], &[(1.0, spun(stance, 720.0))]].concat())
            }
            _ => rig.cast(stance),
        };
        let clips = vec![rig.idle(stance), rig.walk(stance, VIGOUR), attack, cast, rig.die(stance)];
        rig.model(name, std::slice::from_ref(&self.shape), clips)
    }
}
