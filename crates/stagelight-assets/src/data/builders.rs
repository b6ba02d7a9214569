//! Short ways to make transforms, lights, projections and the parts of a model in code.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};

use crate::{
    CameraData, Channel, ChannelTarget, Curve, Interpolation, Light, LightKind, PartData, Projection, Property,
    Transform,
};

impl Transform {
    /// Only a translation.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// Only a translation, by its coordinates.
    pub const fn from_xyz(x: f32, y: f32, z: f32) -> Self {
        Self::from_translation(Vec3::new(x, y, z))
    }

    /// Only a rotation.
    pub const fn from_rotation(rotation: Quat) -> Self {
        Self { rotation, ..Self::IDENTITY }
    }

    /// Only a scale.
    pub const fn from_scale(scale: Vec3) -> Self {
        Self { scale, ..Self::IDENTITY }
    }

    /// Sets the translation.
    #[must_use]
    pub const fn with_translation(self, translation: Vec3) -> Self {
        Self { translation, ..self }
    }

    /// Sets the rotation.
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the scale.
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Turned so that -Z points at `target`, with +Y as near to `up` as it can be.
    #[must_use]
    pub fn looking_at(self, target: Vec3, up: Vec3) -> Self {
        self.looking_along(target - self.translation, up)
    }

    /// Turned so that -Z is `direction`, with +Y as near to `up` as it can be. Looking straight down or up keeps +X.
    #[must_use]
    pub fn looking_along(self, direction: Vec3, up: Vec3) -> Self {
        let back = -direction.normalize_or(Vec3::NEG_Z);
        let right = up.cross(back).try_normalize().or(Vec3::X.reject_from_normalized(back).try_normalize());
        let right = right.unwrap_or(Vec3::Z);
        self.with_rotation(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize())
    }
}

impl Light {
    /// A white sun.
    pub fn directional(lux: f32) -> Self {
        Self { kind: LightKind::Directional, intensity: lux, ..Self::default() }
    }

    /// A white light that shines every way.
    pub fn point(candela: f32) -> Self {
        Self { intensity: candela, ..Self::default() }
    }

    /// A white cone, full within `inner` radians of its axis and ending at `outer`.
    pub fn spot(candela: f32, inner: f32, outer: f32) -> Self {
        Self { kind: LightKind::Spot { inner, outer }, intensity: candela, ..Self::default() }
    }

    /// Sets the colour, in linear RGB.
    #[must_use]
    pub fn color(self, color: impl Into<Vec3>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Sets the range in metres.
    #[must_use]
    pub fn range(self, range: f32) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Sets whether it casts shadows.
    #[must_use]
    pub fn shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }
}

impl Projection {
    /// A perspective with a vertical field of view in radians. `far` may be infinite.
    pub const fn perspective(fov_y: f32, near: f32, far: f32) -> Self {
        Self::Perspective { fov_y, near, far }
    }

    /// A centred parallel view, `width` by `height` metres.
    pub const fn orthographic(width: f32, height: f32, near: f32, far: f32) -> Self {
        Self::Orthographic { extents: [-width / 2.0, width / 2.0, -height / 2.0, height / 2.0], near, far }
    }
}

impl CameraData {
    /// A camera that uses the default pipeline.
    pub fn new(projection: Projection) -> Self {
        Self { projection, pipeline: None, output: None }
    }
}

impl PartData {
    /// A model's mesh with one of its materials, each by its index.
    pub fn new(mesh: usize, material: usize) -> Self {
        Self { mesh, material, variants: Vec::new() }
    }
}

impl Curve {
    /// Keys at `times`, in seconds, with all their numbers end to end in `values`.
    pub fn new(times: impl Into<Arc<[f32]>>, values: impl Into<Arc<[f32]>>, interpolation: Interpolation) -> Self {
        Self { times: times.into(), values: values.into(), interpolation }
    }
}

impl Channel {
    /// Drives a node's property with the clip's curve of this index.
    pub fn new(target: ChannelTarget, property: Property, curve: usize) -> Self {
        Self { target, property, curve }
    }
}
