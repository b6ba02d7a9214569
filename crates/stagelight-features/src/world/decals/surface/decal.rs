//! One mark on a surface.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};
use stagelight_scene::{NodeId, SceneError, TextureId};

use crate::common::checks::{check_numbers, require};

/// A mark that is projected on whatever lies in its box and faces it, before that is lit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceDecal {
    /// The node that carries it, which its point and normal are then from. It is hidden and removed with the node.
    pub node: Option<NodeId>,
    /// Its centre.
    pub point: Vec3,
    /// The way that the surface faces.
    pub normal: Vec3,
    /// Its width and height in metres.
    pub size: Vec2,
    /// Metres that it reaches before and behind its centre.
    pub reach: f32,
    /// Radians anticlockwise. At 0 its top is toward +Y or, on level ground, toward -Z.
    pub angle: f32,
    /// Linear RGB and opacity, which multiply its map.
    pub color: Vec4,
    /// An sRGB image, whose alpha is the decal's shape. Without one it is a round patch with a soft edge.
    pub color_map: Option<TextureId>,
    /// A normal map, with green up as in glTF. Its bumps are added to the surface's.
    pub normal_map: Option<TextureId>,
    /// Whether it changes the colour. One that does not is a dent or a puddle.
    pub paints: bool,
    /// `None` keeps the surface's.
    pub roughness: Option<f32>,
    /// `None` keeps the surface's.
    pub metallic: Option<f32>,
    /// Whether it marks skinned meshes too. A figure would otherwise be painted by every pool that it stood in.
    pub marks_skins: bool,
}

macro_rules! setters {
    ($($name:ident: $ty:ty),+) => {$(
        #[doc = concat!("Sets [`", stringify!($name), "`](field@Self::", stringify!($name), ").")]
        #[must_use]
        pub fn $name(self, $name: $ty) -> Self {
            Self { $name: $name.into(), ..self }
        }
    )+};
}

impl SurfaceDecal {
    /// White paint, `size` metres square, at a point with a normal such as a ray's hit has. It reaches a quarter as far.
    pub fn new(point: impl Into<Vec3>, normal: impl Into<Vec3>, size: f32) -> Self {
        Self {
            node: None,
            point: point.into(),
            normal: normal.into(),
            size: Vec2::splat(size),
            reach: size / 4.0,
            angle: 0.0,
            color: Vec4::ONE,
            color_map: None,
            normal_map: None,
            paints: true,
            roughness: None,
            metallic: None,
            marks_skins: false,
        }
    }

    setters!(node: NodeId, size: impl Into<Vec2>, reach: f32, angle: f32, color: impl Into<Vec4>, color_map: TextureId);
    setters!(normal_map: TextureId, paints: bool, roughness: f32, metallic: f32, marks_skins: bool);

    pub(super) fn check(&self) -> Result<(), SceneError> {
        let finish = Vec2::new(self.roughness.unwrap_or_default(), self.metallic.unwrap_or_default());
        let rows =
            [self.point.extend(self.reach), self.normal.extend(self.angle), self.color, (self.size, finish).into()];
        check_numbers("decal", rows.iter().flat_map(Vec4::to_array))?;
        require(self.size.min_element().min(self.reach) > 0.0, || "a decal's size and reach must be above 0".into())?;
        require(self.normal.try_normalize().is_some(), || "a decal's normal has no length".into())
    }

    /// From a cube of -1 to 1, whose +Z is the normal, to its node's space.
    pub(super) fn placement(&self) -> Affine3A {
        let normal = self.normal.normalize();
        let top = if normal.y.abs() > 0.999 { Vec3::NEG_Z } else { Vec3::Y };
        let right = top.cross(normal).normalize();
        let axes = Mat3::from_cols(right, normal.cross(right), normal) * Mat3::from_rotation_z(self.angle);
        Affine3A::from_mat3_translation(axes * Mat3::from_diagonal((self.size / 2.0).extend(self.reach)), self.point)
    }
}
