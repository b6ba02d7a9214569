//! A humanoid skeleton, and the model that a body and its clips make.

use stagelight::assets::{MaterialData, NodeData, PartData, SkinData};
use stagelight::glam::{Mat4, Vec3, vec3};
use stagelight::{ClipData, ModelData, Transform};

use super::Shape;

/// A joint, which is also a node of the same name. The figure's left is +X.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bone {
    Hips,
    Chest,
    Head,
    Cape,
    CapeEnd,
    ArmL,
    ForearmL,
    HandL,
    ThighL,
    ShinL,
    FootL,
    ArmR,
    ForearmR,
    HandR,
    ThighR,
    ShinR,
    FootR,
}

use Bone::*;

impl Bone {
    /// Parents come before their children.
    pub const ALL: [Self; 17] = [
        Hips, Chest, Head, Cape, CapeEnd, ArmL, ForearmL, HandL, ThighL, ShinL, FootL, ArmR, ForearmR, HandR, ThighR,
        ShinR, FootR,
    ];

    pub fn is_right(self) -> bool {
        self as usize >= ArmR as usize
    }

    /// The same bone on the other side.
    pub fn opposite(self) -> Self {
        let side = ArmR as usize - ArmL as usize;
        match self as usize {
            index if self.is_right() => Self::ALL[index - side],
            index if index >= ArmL as usize => Self::ALL[index + side],
            _ => self,
        }
    }

    fn parent(self) -> Option<Self> {
        match self {
            Hips => None,
            ThighL | ThighR => Some(Hips),
            Cape | ArmL | ArmR => Some(Chest),
            _ => Some(Self::ALL[self as usize - 1]),
        }
    }
}

/// A figure's proportions. At rest its arms and legs hang straight down, and what it holds points along +Z.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rig {
    /// From the ground to the hips.
    pub legs: f32,
    /// From the hips to the neck.
    pub torso: f32,
    /// From a shoulder to its hand.
    pub arms: f32,
    /// From the spine to a shoulder.
    pub shoulders: f32,
    /// From the spine to a leg.
    pub stance: f32,
}

impl Rig {
    /// Where a joint is at rest.
    pub fn joint(&self, bone: Bone) -> Vec3 {
        let shoulder = self.legs + self.torso * 0.85;
        match bone {
            Hips => vec3(0.0, self.legs, 0.0),
            Chest => vec3(0.0, self.legs + self.torso * 0.25, 0.0),
            Head => vec3(0.0, self.legs + self.torso, 0.0),
            Cape => vec3(0.0, shoulder, -self.shoulders * 0.6),
            CapeEnd => vec3(0.0, self.legs, -self.shoulders * 0.8),
            ArmL => vec3(self.shoulders, shoulder, 0.0),
            ForearmL => vec3(self.shoulders, shoulder - self.arms * 0.48, 0.0),
            HandL => vec3(self.shoulders, shoulder - self.arms, 0.0),
            ThighL => vec3(self.stance, self.legs, 0.0),
            ShinL => vec3(self.stance, self.legs * 0.54, 0.0),
            FootL => vec3(self.stance, self.legs * 0.1, 0.0),
            _ => self.joint(bone.opposite()) * vec3(-1.0, 1.0, 1.0),
        }
    }

    /// Moves a shape that was modelled round the origin to a joint, and has it follow that joint.
    pub fn wear(&self, bone: Bone, shape: Shape) -> Shape {
        shape.moved(self.joint(bone)).on(bone)
    }

    /// The left arm, which bends at the elbow. The radii are at the shoulder, the elbow and the wrist.
    pub fn arm(&self, radii: [f32; 3]) -> Shape {
        self.limb([ArmL, ForearmL, HandL], radii)
    }

    /// The left leg, which bends at the knee. The radii are at the hip, the knee and the ankle.
    pub fn leg(&self, radii: [f32; 3]) -> Shape {
        self.limb([ThighL, ShinL, FootL], radii)
    }

    fn limb(&self, bones: [Bone; 3], [top, middle, end]: [f32; 3]) -> Shape {
        let [high, bend, low] = bones.map(|bone| self.joint(bone).y);
        let profile = [
            (0.0, low - end * 0.3),
            (end, low),
            ((middle + end) * 0.55, low + (bend - low) * 0.6),
            (middle, bend),
            ((top + middle) * 0.54, bend + (high - bend) * 0.4),
            (top, high),
            (top * 0.7, high + top * 0.6),
            (0.0, high + top * 0.8),
        ];
        Shape::lathe(&profile, 8)
            .smooth()
            .at(self.joint(bones[0]).x, 0.0, 0.0)
            .bending(bones[0], bones[1], bend, middle)
    }

    /// A skinned model. Each part has a plain material of its own: give an instance its look with `set_material`.
    pub fn model(&self, name: &str, parts: &[Shape], clips: Vec<ClipData>) -> ModelData {
        let mut model = ModelData::default();
        let mut skin = SkinData::default();
        for bone in Bone::ALL {
            let mut node = NodeData::default();
            let origin = bone.parent().map_or(Vec3::ZERO, |parent| self.joint(parent));
            (node.name, node.parent) = (format!("{bone:?}"), bone.parent().map(|parent| parent as usize));
            node.transform = Transform::from_translation(self.joint(bone) - origin);
            model.nodes.push(node);
            skin.joints.push(Some(bone as usize));
            skin.inverse_binds.push(Mat4::from_translation(-self.joint(bone)));
        }
        let mut body = NodeData::default();
        (body.name, body.skin) = ("Body".into(), Some(0));
        for (index, part) in parts.iter().enumerate() {
            let mut material = MaterialData::default();
            material.shader = Some(stagelight::assets::PBR_SHADER.into());
            material.uniforms.push(("metallic".into(), Default::default()));
            model.materials.push(material);
            model.meshes.push(part.mesh(name));
            body.parts.push(PartData::new(index, index));
        }
        model.nodes.push(body);
        (model.name, model.skins, model.clips) = (name.into(), vec![skin], clips);
        model
    }
}
