//! A whole file's worth of nodes and the resources that they use.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3};

use crate::{ClipData, MaterialData, MeshData, TextureData};

/// A placement: scale, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Metres.
    pub translation: Vec3,
    /// Unit length.
    pub rotation: Quat,
    /// A negative component mirrors.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// The same placement as a matrix.
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A glTF file, a Horde3D scene with all that it refers to, or a material file with its links and textures.
/// Readers guarantee that every index is in range and that the nodes form a forest.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelData {
    /// The file's name.
    pub name: String,
    /// Every file that was read to make this, the main one first. Hot reload watches them.
    pub sources: Vec<PathBuf>,
    /// The nodes of the scene to show, each parent before its children.
    pub nodes: Vec<NodeData>,
    /// Surfaces, each stored once however many nodes and materials use it.
    pub meshes: Vec<MeshData>,
    /// Materials.
    pub materials: Vec<MaterialData>,
    /// Images.
    pub textures: Vec<TextureData>,
    /// Skeletons.
    pub skins: Vec<SkinData>,
    /// Animations.
    pub clips: Vec<ClipData>,
    /// The names of the model's material variants.
    pub variants: Vec<String>,
    /// Whether the content is meant to be lit on gamma values and shown unencoded, as Horde3D's is.
    pub gamma_space: bool,
}

/// One node.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NodeData {
    /// Empty if the file gives none.
    pub name: String,
    /// An earlier node.
    pub parent: Option<usize>,
    /// Relative to the parent.
    pub transform: Transform,
    /// Whether it starts hidden, and its descendants with it.
    pub hidden: bool,
    /// What is drawn here.
    pub parts: Vec<PartData>,
    /// The skin that moves the parts that have joints.
    pub skin: Option<usize>,
    /// The weights of the parts' morph targets when no clip drives them.
    pub morph_weights: Vec<f32>,
    /// The parts are drawn only within this range.
    #[doc(hidden)]
    pub distance_range: Option<DistanceRange>,
    /// A light that shines along local -Z.
    pub light: Option<Light>,
    /// The material that a Horde3D light lends its values and deferred shader from.
    pub light_material: Option<usize>,
    /// A camera that looks along local -Z.
    pub camera: Option<CameraData>,
    /// Data that only some feature or the host understands, such as a particle emitter.
    #[doc(hidden)]
    pub attachments: Vec<Attachment>,
}

/// A mesh with its material.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PartData {
    /// An index into the meshes.
    pub mesh: usize,
    /// An index into the materials. Readers add the default material where a file names none.
    pub material: usize,
    /// Pairs of a variant and the material that it uses instead.
    pub variants: Vec<(usize, usize)>,
}

/// A value of any type on a node, with the model's materials that it uses.
#[derive(Clone, Debug)]
pub struct Attachment {
    /// Whoever understands it finds it by its type.
    pub value: Arc<dyn Any + Send + Sync>,
    /// Indices into the materials.
    pub materials: Vec<usize>,
}

/// A level of detail: drawn while `near <= d < far`, for the distance `d` from the camera to a node's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DistanceRange {
    /// The node that distances are measured to.
    pub origin: usize,
    /// Metres.
    pub near: f32,
    /// Metres; may be infinite.
    pub far: f32,
}

/// The joints that move a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SkinData {
    /// The node of each joint; `None` leaves that joint's vertices where they are.
    pub joints: Vec<Option<usize>>,
    /// From the mesh's space to each joint's, at rest.
    pub inverse_binds: Vec<Mat4>,
    /// With `None`, joints place vertices in the world and the mesh's own node is ignored, as in glTF.
    /// With a node, joints are taken relative to it and the mesh's node then applies, as in Horde3D.
    pub relative_to: Option<usize>,
}

/// How a light spreads.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Parallel rays, like the sun's.
    Directional,
    /// Equally in every direction.
    #[default]
    Point,
    /// In a cone.
    Spot {
        /// Radians from the axis within which the light is full.
        inner: f32,
        /// Radians from the axis at which it ends.
        outer: f32,
    },
}

/// A light.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// How it spreads.
    pub kind: LightKind,
    /// Linear RGB.
    pub color: Vec3,
    /// Lux for a directional light, candela for the others.
    pub intensity: f32,
    /// Metres. With `None`, the light ends where it falls below 0.001 lux.
    pub range: Option<f32>,
    /// Whether it casts shadows.
    pub shadows: bool,
    /// Whether it lights only bakes, and so costs nothing in a frame.
    pub baked_only: bool,
    /// Present on a Horde3D light, which follows that engine's falloff and shadows.
    pub horde3d: Option<Horde3dLight>,
}

impl Default for Light {
    fn default() -> Self {
        let kind = LightKind::Point;
        Self { kind, color: Vec3::ONE, intensity: 1.0, range: None, shadows: true, baked_only: false, horde3d: None }
    }
}

/// What a Horde3D light adds. Its radius is the light's range, and its `colMult` the intensity.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Horde3dLight {
    /// The cone's full angle in degrees.
    pub fov: f32,
    /// The context that a light loop with none of its own draws with.
    pub lighting_context: String,
    /// The context that casters are drawn with.
    pub shadow_context: String,
    /// Cascades, from 0 to 4.
    pub shadow_map_count: u32,
    /// From even splits at 0 to logarithmic ones at 1.
    pub shadow_split_lambda: f32,
    /// As a fraction of the radius.
    pub shadow_map_bias: f32,
}

/// How a camera maps view space to the picture. Distances are metres along -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Takes its aspect from the picture.
    Perspective {
        /// Vertical field of view in radians.
        fov_y: f32,
        /// The near plane.
        near: f32,
        /// The far plane; may be infinite.
        far: f32,
    },
    /// A perspective with fixed extents on the near plane, whatever the picture's aspect.
    Frustum {
        /// Left, right, bottom and top.
        extents: [f32; 4],
        /// The near plane.
        near: f32,
        /// The far plane.
        far: f32,
    },
    /// Parallel rays. A picture of another shape than the extents shows more along one axis, so pixels stay square.
    Orthographic {
        /// Left, right, bottom and top.
        extents: [f32; 4],
        /// The near plane.
        near: f32,
        /// The far plane.
        far: f32,
    },
}

/// A camera as a file gives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraData {
    /// Its lens.
    pub projection: Projection,
    /// The content path of the pipeline that a Horde3D camera names.
    pub pipeline: Option<String>,
    /// The texture that a Horde3D camera draws to.
    #[doc(hidden)]
    pub output: Option<CameraOutput>,
}

/// A render texture that a file asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraOutput {
    /// Cameras that give one name share one texture.
    pub name: String,
    /// Pixels.
    pub size: [u32; 2],
    /// Where it is sampled: an index into the materials, the sampler's name, and all of its slot but the texture.
    pub shown_by: Vec<(usize, String, crate::TextureSlot<usize>)>,
}
