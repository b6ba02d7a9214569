//! One mark on the ground.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use stagelight_scene::MaterialId;

/// Numbered as `decal_shapes.wesl` has them.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Ring,
    Cone,
    Arrow,
    Blob,
    Scorch,
    Runes,
    Image,
}

/// An instance, as the shader takes it.
pub(super) type Rows = [Vec4; 5];

/// A shape that is projected straight down on whatever lies within its [`reach`](Self::reach), but for walls and units.
/// Colours are linear RGB and opacity, and take no light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decal {
    shape: Shape,
    center: Vec3,
    /// Along its heading, and across it.
    half_size: Vec2,
    /// Radians from +X toward +Z.
    heading: f32,
    color: Vec4,
    reach: f32,
    line: f32,
    fill: f32,
    glow: f32,
    progress: f32,
    /// A ring's dashes, a cone's half angle, or a scorch's seed.
    detail: f32,
    pub(super) material: Option<MaterialId>,
    region: Vec4,
}

impl Decal {
    fn new(shape: Shape, center: Vec3, half_size: Vec2, color: impl Into<Vec4>) -> Self {
        Self {
            shape,
            center,
            half_size,
            heading: 0.0,
            color: color.into(),
            reach: 1.0,
            line: 0.08,
            fill: 0.15,
            glow: 0.0,
            progress: 0.0,
            detail: 0.0,
            material: None,
            region: Vec4::new(0.0, 0.0, 1.0, 1.0),
        }
    }

    /// A circle that fades inward from a sharp line: a tower's range, or a selection.
    pub fn ring(center: Vec3, radius: f32, color: impl Into<Vec4>) -> Self {
        Self::new(Shape::Ring, center, Vec2::splat(radius), color)
    }

    /// A slice of a circle that reaches from `apex` to `end`, and is `angle` radians wide.
    pub fn cone(apex: Vec3, end: Vec3, angle: f32, color: impl Into<Vec4>) -> Self {
        let along = (end - apex).xz();
        let cone = Self::new(Shape::Cone, apex, Vec2::splat(along.length()), color);
        Self { detail: angle / 2.0, ..cone.turned(along.to_angle()) }
    }

    /// The path of a shot, `width` metres wide, with chevrons that run toward its point.
    pub fn arrow(from: Vec3, to: Vec3, width: f32, color: impl Into<Vec4>) -> Self {
        let along = (to - from).xz();
        Self::new(Shape::Arrow, from.midpoint(to), Vec2::new(along.length() / 2.0, width), color)
            .turned(along.to_angle())
    }

    /// A round patch with a soft edge: a pool of light, or a stain.
    pub fn blob(center: Vec3, radius: f32, color: impl Into<Vec4>) -> Self {
        Self::new(Shape::Blob, center, Vec2::splat(radius), color)
    }

    /// Burnt ground, with cracks that glow in `color`. Its place decides its outline.
    pub fn scorch(center: Vec3, radius: f32, color: impl Into<Vec4>) -> Self {
        let detail = (center.x * 12.7 + center.z * 31.1).rem_euclid(61.0);
        Self { detail, ..Self::new(Shape::Scorch, center, Vec2::splat(radius), color) }
    }

    /// A magic circle, whose band of runes and star turn slowly against each other.
    pub fn runes(center: Vec3, radius: f32, color: impl Into<Vec4>) -> Self {
        Self::new(Shape::Runes, center, Vec2::splat(radius), color)
    }

    /// The `base_color_map` of a material, `size` metres along x and z. Neighbours in the list that share a material
    /// share a draw, so put marks in one atlas and choose each with [`region`](Self::region).
    pub fn image(center: Vec3, size: impl Into<Vec2>, material: MaterialId) -> Self {
        Self { material: Some(material), ..Self::new(Shape::Image, center, size.into() / 2.0, Vec4::ONE) }
    }

    /// Replaces the colour, which multiplies an image.
    #[must_use]
    pub fn color(self, color: impl Into<Vec4>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Turns it further about its centre, from +X toward +Z.
    #[must_use]
    pub fn turned(self, radians: f32) -> Self {
        Self { heading: self.heading + radians, ..self }
    }

    /// How many metres above and below its centre it paints; 1 at first. It fades over the last quarter.
    #[must_use]
    pub fn reach(self, metres: f32) -> Self {
        Self { reach: metres, ..self }
    }

    /// The width of its lines in metres; 0.08 at first.
    #[must_use]
    pub fn line(self, metres: f32) -> Self {
        Self { line: metres, ..self }
    }

    /// The opacity just inside its outline, from 0 to 1; 0.15 at first.
    #[must_use]
    pub fn fill(self, opacity: f32) -> Self {
        Self { fill: opacity, ..self }
    }

    /// From 0, where it covers the ground as paint, to 1, where it adds to it as light.
    #[must_use]
    pub fn glow(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    /// Fills a ring, cone or arrow from its start to this share of its length, as a spell charges.
    #[must_use]
    pub fn progress(self, progress: f32) -> Self {
        Self { progress, ..self }
    }

    /// Breaks a ring's line into this many dashes.
    #[must_use]
    pub fn dashes(self, count: u32) -> Self {
        Self { detail: if self.shape == Shape::Ring { count as f32 } else { self.detail }, ..self }
    }

    /// The part of an image's texture to show, by its top left and bottom right coordinates.
    #[must_use]
    pub fn region(self, min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self { region: Vec4::new(min.x, min.y, max.x, max.y), ..self }
    }

    /// Whether it has any size.
    pub(super) fn shows(&self) -> bool {
        self.half_size.min_element() > 0.0 && self.reach > 0.0
    }

    pub(super) fn rows(&self) -> Rows {
        [
            self.center.extend(self.reach),
            Vec4::new(self.half_size.x, self.half_size.y, self.heading, self.shape as u8 as f32),
            self.color,
            Vec4::new(self.line, self.fill, self.glow, self.progress),
            if self.shape == Shape::Image { self.region } else { Vec4::X * self.detail },
        ]
    }
}
