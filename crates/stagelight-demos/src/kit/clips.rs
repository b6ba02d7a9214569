//! Poses of the humanoid rig, and the clips that are made from them.

use std::f32::consts::TAU;

use stagelight::ClipData;
use stagelight::assets::{Channel, ChannelTarget, Curve, Property};
use stagelight::glam::{EulerRot, Quat, Vec3, vec3};

use super::Bone::{self, *};
use super::{Rig, ease};

const KEYS_A_SECOND: f32 = 30.0;

/// How far each joint is turned from rest.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    angles: [Vec3; Bone::ALL.len()],
    /// How far the hips have moved, in lengths of a leg.
    shift: Vec3,
}

impl Pose {
    /// Standing at ease, with empty hands.
    pub fn relaxed() -> Self {
        Self::default().both(ArmL, 4.0, 0.0, 9.0).both(ForearmL, -16.0, 0.0, 0.0).both(ThighL, 0.0, 6.0, 3.0)
    }

    /// Sets a joint's angles. A positive `pitch` bows the spine and swings a limb back, a positive `yaw` turns the
    /// spine left and a limb outward, and a positive `roll` lifts a limb away from the body.
    pub fn set(mut self, bone: Bone, pitch: f32, yaw: f32, roll: f32) -> Self {
        self.angles[bone as usize] = vec3(pitch, yaw, roll);
        self
    }

    /// Sets a joint and its opposite alike.
    pub fn both(self, bone: Bone, pitch: f32, yaw: f32, roll: f32) -> Self {
        self.set(bone, pitch, yaw, roll).set(bone.opposite(), pitch, yaw, roll)
    }

    /// Adds to a joint's angles.
    pub fn turn(mut self, bone: Bone, pitch: f32, yaw: f32, roll: f32) -> Self {
        self.angles[bone as usize] += vec3(pitch, yaw, roll);
        self
    }

    /// Moves the hips, in lengths of a leg.
    pub fn shift(mut self, x: f32, y: f32, z: f32) -> Self {
        self.shift += vec3(x, y, z);
        self
    }

    /// Bends both knees by twice this angle, and keeps the feet on the ground.
    pub fn crouch(self, degrees: f32) -> Self {
        let bend = |pose: Self, [thigh, shin, foot]: [Bone; 3]| {
            pose.turn(thigh, -degrees, 0.0, 0.0).turn(shin, degrees * 2.0, 0.0, 0.0).turn(foot, -degrees, 0.0, 0.0)
        };
        let bent = [[ThighL, ShinL, FootL], [ThighR, ShinR, FootR]].into_iter().fold(self, bend);
        bent.shift(0.0, (degrees.to_radians().cos() - 1.0) * 0.9, 0.0)
    }

    /// Steps forward with the left leg, or with the right if the angle is negative.
    pub fn lunge(self, degrees: f32) -> Self {
        let (front, back, angle) = if degrees > 0.0 { (ThighL, ThighR, degrees) } else { (ThighR, ThighL, -degrees) };
        let shin = Bone::ALL[front as usize + 1];
        let stepped = self.turn(front, -angle * 1.3, 0.0, 0.0).turn(shin, angle * 1.2, 0.0, 0.0);
        stepped.turn(back, angle * 0.8, 0.0, 0.0).shift(0.0, (angle.to_radians().cos() - 1.0) * 0.8, 0.0)
    }

    fn blend(self, other: Self, share: f32) -> Self {
        let angles = std::array::from_fn(|index| self.angles[index].lerp(other.angles[index], share));
        Self { angles, shift: self.shift.lerp(other.shift, share) }
    }

    fn rotation(&self, bone: Bone) -> Quat {
        let side = if bone.is_right() { -1.0 } else { 1.0 };
        let angles = self.angles[bone as usize] * vec3(1.0, side, side) * (TAU / 360.0);
        Quat::from_euler(EulerRot::YZX, angles.y, angles.z, angles.x)
    }
}

impl Rig {
    /// A clip from a function of the share of its length.
    pub fn clip(&self, name: &str, seconds: f32, pose: impl Fn(f32) -> Pose) -> ClipData {
        let count = (seconds * KEYS_A_SECOND).ceil() as usize;
        let shares = || (0..=count).map(|key| key as f32 / count as f32);
        let poses: Vec<_> = shares().map(pose).collect();
        let times: std::sync::Arc<[f32]> = shares().map(|share| share * seconds).collect();
        let mut clip = ClipData::default();
        (clip.name, clip.duration) = (name.into(), seconds);
        let mut add = |bone: Bone, property, values: Vec<f32>| {
            clip.channels.push(Channel::new(ChannelTarget::Node(bone as usize), property, clip.curves.len()));
            clip.curves.push(Curve::new(times.clone(), values, Default::default()));
        };
        let hips = |pose: &Pose| (self.joint(Hips) + pose.shift * self.legs).to_array();
        add(Hips, Property::Translation, poses.iter().flat_map(hips).collect());
        for bone in Bone::ALL {
            add(bone, Property::Rotation, poses.iter().flat_map(|pose| pose.rotation(bone).to_array()).collect());
        }
        clip
    }

    /// A clip that eases from pose to pose. Each has the share of the clip's length at which it is reached.
    pub fn keyed(&self, name: &str, seconds: f32, keys: &[(f32, Pose)]) -> ClipData {
        self.clip(name, seconds, |share| {
            keys.windows(2).fold(keys[0].1, |pose, pair| pose.blend(pair[1].1, ease(pair[0].0, pair[1].0, share)))
        })
    }

    /// "Idle": breathes in a stance. It loops in two seconds.
    pub fn idle(&self, stance: Pose) -> ClipData {
        self.clip("Idle", 2.0, |share| {
            let wave = |lag: f32| ((share - lag) * TAU).sin();
            let arms = stance.turn(ArmL, 0.0, 0.0, 2.5 * wave(0.15)).turn(ArmR, 0.0, 0.0, 2.5 * wave(0.15));
            let cape = arms.turn(Cape, 8.0 + 4.0 * wave(0.2), 0.0, 0.0).turn(CapeEnd, 6.0 * wave(0.4), 0.0, 0.0);
            cape.crouch(7.0 + 4.0 * wave(0.0)).turn(Chest, 2.0 * wave(0.1), 0.0, 0.0).turn(
                Head,
                -2.0 * wave(0.2),
                0.0,
                0.0,
            )
        })
    }

    /// The metres that one loop of [`walk`](Self::walk) covers.
    pub fn stride(&self, vigour: f32) -> f32 {
        4.0 * self.legs * (22.0 + 24.0 * vigour).to_radians().sin()
    }

    /// "Walk": two steps in one second, on the spot. A `vigour` of 0 strolls and 1 runs.
    pub fn walk(&self, stance: Pose, vigour: f32) -> ClipData {
        let mut upright = stance;
        for bone in [Hips, ThighL, ShinL, FootL, ThighR, ShinR, FootR] {
            upright = upright.set(bone, 0.0, 0.0, 0.0);
        }
        upright.shift = Vec3::ZERO;
        self.clip("Walk", 1.0, |share| {
            let (swing, mut pose) = (22.0 + 24.0 * vigour, upright);
            for (lag, [thigh, shin, foot, arm]) in
                [(0.0, [ThighL, ShinL, FootL, ArmL]), (0.5, [ThighR, ShinR, FootR, ArmR])]
            {
                let (forward, lifting) = ((share + lag) * TAU).sin_cos();
                let knee = 6.0 + (lifting - 0.35 * forward).max(0.0) * (42.0 + 45.0 * vigour);
                pose = pose.turn(thigh, -swing * forward - knee * 0.3, 0.0, 0.0).turn(shin, knee, 0.0, 0.0);
                pose =
                    pose.turn(foot, 8.0 * forward - knee * 0.2, 0.0, 0.0).turn(arm, swing * 0.65 * forward, 0.0, 0.0);
            }
            let (twist, bounce) = ((share * TAU).sin(), (share * 2.0 * TAU).cos());
            pose.shift(0.0, bounce * (0.025 + 0.025 * vigour) - 0.035, 0.0)
                .turn(Hips, 5.0 * vigour, -6.0 * twist, 0.0)
                .turn(Chest, 2.0 + 8.0 * vigour, 13.0 * twist, 0.0)
                .turn(Head, -10.0 * vigour, -6.0 * twist, 0.0)
                .turn(Cape, 8.0 + 25.0 * vigour + 5.0 * bounce, 0.0, 0.0)
                .turn(CapeEnd, 12.0 * vigour + 10.0 * (share * 2.0 * TAU).sin(), 0.0, 0.0)
        })
    }

    /// A clip of one second that winds up, lands its blow at 0.45 seconds, and recovers.
    pub fn strike(&self, name: &str, stance: Pose, wound: Pose, struck: Pose) -> ClipData {
        let (overshot, settled) =
            (wound.blend(struck, 1.08).turn(Cape, 30.0, 0.0, 0.0), struck.turn(CapeEnd, 25.0, 0.0, 0.0));
        self.keyed(name, 1.0, &[(0.0, stance), (0.32, wound), (0.46, overshot), (0.64, settled), (1.0, stance)])
    }

    /// "Attack": a cut from over the right shoulder.
    pub fn attack(&self, stance: Pose) -> ClipData {
        let wound = stance.set(Chest, -10.0, -35.0, 0.0).set(Head, 0.0, 28.0, 0.0).set(ArmR, -135.0, 20.0, -15.0);
        let wound = wound.set(ForearmR, -55.0, 0.0, 0.0).set(HandR, 20.0, 0.0, 0.0);
        let struck = stance.set(Chest, 20.0, 30.0, 0.0).set(Head, -14.0, -24.0, 0.0).set(ArmR, -62.0, 12.0, 10.0);
        let struck = struck.set(ForearmR, -10.0, 0.0, 0.0).set(HandR, 55.0, 0.0, 0.0).turn(ArmL, 25.0, 0.0, 15.0);
        self.strike("Attack", stance, wound, struck.lunge(-26.0).shift(0.0, 0.0, 0.25))
    }

    /// "Cast": gathers, then throws both arms up and forward.
    pub fn cast(&self, stance: Pose) -> ClipData {
        let wound = stance.set(Chest, 16.0, 0.0, 0.0).both(ArmL, 20.0, 0.0, 25.0).both(ForearmL, -95.0, 0.0, 0.0);
        let struck = stance.set(Chest, -12.0, 0.0, 0.0).set(Head, -10.0, 0.0, 0.0).both(ArmL, -120.0, 35.0, 0.0);
        let struck = struck.both(ForearmL, -15.0, 0.0, 0.0).set(HandR, 55.0, 0.0, 0.0);
        self.strike("Cast", stance, wound.crouch(24.0), struck.lunge(14.0).shift(0.0, 0.08, 0.05))
    }

    /// "Die": reels, falls on its back within a second, and stays there.
    pub fn die(&self, stance: Pose) -> ClipData {
        let limp =
            Pose::default().both(ArmL, -15.0, 0.0, 65.0).both(ForearmL, -25.0, 0.0, 0.0).both(HandL, 0.0, 80.0, 0.0);
        let reeling = limp.set(Chest, -25.0, 15.0, 0.0).set(Head, -25.0, 0.0, 0.0).lunge(15.0).shift(0.0, 0.12, -0.2);
        let lying = limp.set(Hips, -88.0, 0.0, 0.0).set(Head, 5.0, 35.0, 0.0).both(ThighL, -4.0, 15.0, 14.0);
        let lying = lying.set(Cape, -8.0, 0.0, 0.0).shift(0.0, self.shoulders * 0.6 / self.legs - 1.0, -0.7);
        let bounced = lying.turn(ThighL, -35.0, 0.0, 0.0).turn(ThighR, -20.0, 0.0, 0.0).shift(0.0, 0.1, 0.0);
        self.keyed("Die", 1.0, &[(0.0, stance), (0.22, reeling), (0.58, lying), (0.74, bounced), (1.0, lying)])
    }
}

#[cfg(test)]
mod tests {
    use stagelight::{Playback, Scene};

    use super::*;

    #[test]
    fn a_figure_stands_on_its_feet_and_dies_on_its_back() -> Result<(), stagelight::SceneError> {
        let rig = Rig { legs: 0.92, torso: 0.6, arms: 0.62, shoulders: 0.22, stance: 0.1 };
        let (stance, mut scene) = (Pose::relaxed(), Scene::default());
        let body = (rig.leg([0.08; 3]) + rig.arm([0.05; 3])).paired();
        let model = scene.add_model(rig.model("figure", &[body], vec![rig.idle(stance), rig.die(stance)]))?;
        let figure = scene.instantiate(model, None)?;
        let mut place = |clip: usize, bone: &str| {
            scene.play(figure, scene.model_clips(model)?[clip], Playback::once().time(1.0))?;
            scene.world_transform(scene.find_node_under(figure, bone).expect("a bone")).map(|world| world.translation)
        };
        assert!((place(0, "FootR")?.y - rig.joint(FootR).y).abs() < 0.02);
        assert!(place(0, "HandR")?.x < -rig.shoulders && place(0, "HandL")?.x > rig.shoulders);
        assert!(place(1, "Head")?.y < 0.25 && place(1, "Head")?.z < -1.0);
        Ok(())
    }
}
