//! What a part is made of. The arena's shaders read glow and shine from the second texture coordinates.

use stagelight::glam::{Vec3, vec2, vec3};

use crate::kit::{Shape, rgb};

/// What a painter mixes into a colour to shade it: darker, and cooler.
pub(super) const SHADE: Vec3 = vec3(0.22, 0.24, 0.4);

/// Each takes an sRGB code.
pub(super) trait Finish {
    /// Cloth, skin, wood or stone, a little shaded towards its foot.
    fn matte(self, code: u32) -> Self;
    fn metal(self, code: u32) -> Self;
    fn glowing(self, code: u32) -> Self;
    /// Facets that brighten from `deep` at the foot to `bright` at the top.
    fn crystal(self, deep: u32, bright: u32) -> Self;
}

impl Finish for Shape {
    fn matte(self, code: u32) -> Self {
        self.gradient(rgb(code) * SHADE.lerp(Vec3::ONE, 0.5), rgb(code))
    }

    fn metal(self, code: u32) -> Self {
        self.matte(code).each(|vertex| vertex.uv1 = vec2(0.0, 1.0))
    }

    fn glowing(self, code: u32) -> Self {
        self.color(rgb(code)).each(|vertex| vertex.uv1 = vec2(1.0, 0.0))
    }

    fn crystal(self, deep: u32, bright: u32) -> Self {
        self.flat().gradient(rgb(deep), rgb(bright)).each(|vertex| {
            vertex.color *= 0.66 + 0.42 * vertex.normal.dot(vec3(-0.8, 0.4, 0.3));
            vertex.uv1 = vec2(0.8, 0.3);
        })
    }
}

/// A pointed prism that stands on the origin.
pub(super) fn shard(radius: f32, height: f32) -> Shape {
    Shape::lathe(&[(0.0, 0.0), (radius * 0.7, height * 0.08), (radius, height * 0.62), (0.0, height)], 5)
}

/// A cut stone round the origin.
pub(super) fn gem(radius: f32, height: f32) -> Shape {
    Shape::lathe(
        &[(0.0, -height / 2.0), (radius, -height * 0.1), (radius * 0.8, height * 0.16), (0.0, height / 2.0)],
        6,
    )
}
