//! Keyframed clips.

use std::sync::Arc;

/// How values between two keys are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// The earlier key holds.
    Step,
    /// Straight, or along the shorter arc for rotations.
    #[default]
    Linear,
    /// Hermite. Each key stores an in-tangent, a value and an out-tangent, as in glTF.
    CubicSpline,
}

/// The part of a node that a channel drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Property {
    /// Three floats a value.
    Translation,
    /// Four floats a value: a quaternion, xyzw.
    Rotation,
    /// Three floats a value.
    Scale,
    /// One float for each morph target.
    MorphWeights,
    /// One float: the weight of the morph target of this index.
    MorphWeight(u32),
    /// One float: the node is shown from 0.5 up.
    Visibility,
    /// Three floats: the linear colour of the node's light.
    LightColor,
    /// One float: lux or candela.
    LightIntensity,
    /// One float: metres, or 0 for no limit.
    LightRange,
    /// One float: a spot light's, in radians.
    InnerConeAngle,
    /// One float: a spot light's, in radians.
    OuterConeAngle,
    /// One float: radians from the top to the bottom of what the node's camera sees.
    FieldOfView,
    /// One float: metres.
    NearPlane,
    /// One float: metres.
    FarPlane,
    /// One float: an orthographic camera's, in metres.
    HalfWidth,
    /// One float: an orthographic camera's, in metres.
    HalfHeight,
}

/// Keys of one property. Several channels may share one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// Seconds, never decreasing; at least one.
    pub times: Arc<[f32]>,
    /// The keys' floats, one key after another.
    pub values: Arc<[f32]>,
    /// What happens between keys.
    pub interpolation: Interpolation,
}

/// The node that a channel drives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChannelTarget {
    /// An index into the model's nodes.
    Node(usize),
    /// Every node of this name, in whichever model plays the clip.
    Named(String),
}

/// One curve applied to one node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Channel {
    /// The node.
    pub target: ChannelTarget,
    /// What it drives.
    pub property: Property,
    /// An index into the clip's curves.
    pub curve: usize,
}

/// One curve, of one to four floats a value, applied to a uniform that one of a model's materials has.
///
/// `alpha_cutoff` is the material's cutoff. A uniform with a dot in its name is a factor of the value before the dot: a
/// texture's transform follows `NAME.offset`, `NAME.rotation` and `NAME.scale`, and a colour `NAME.color` and
/// `NAME.strength`, if the material has all of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialChannel {
    /// An index into the model's materials.
    pub material: usize,
    /// The uniform's name.
    pub uniform: String,
    /// An index into the clip's curves.
    pub curve: usize,
}

impl MaterialChannel {
    /// Drives a material's uniform with the clip's curve of this index.
    pub fn new(material: usize, uniform: impl Into<String>, curve: usize) -> Self {
        Self { material, uniform: uniform.into(), curve }
    }
}

/// One animation.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClipData {
    /// Empty if the file gives none.
    pub name: String,
    /// Seconds until it loops.
    pub duration: f32,
    /// The keys.
    pub curves: Vec<Curve>,
    /// What the keys drive.
    pub channels: Vec<Channel>,
    /// What else they drive.
    pub material_channels: Vec<MaterialChannel>,
    /// For a clip that is apart from its model: the name of each of that model's nodes, by which it finds another's.
    pub node_names: Vec<String>,
}
