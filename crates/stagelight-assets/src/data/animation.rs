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
}
