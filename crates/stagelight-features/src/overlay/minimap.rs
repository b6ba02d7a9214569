//! A map of the world from above.

use glam::{Vec2, Vec3, Vec3Swizzles};
use stagelight_core::Viewpoint;

use super::painter::Mark;
use super::{Color, Painter, Picture, Rect};

/// A map of the world from above, with +X to the right and +Z down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Minimap {
    /// Where it is painted.
    pub rect: Rect,
    /// The x and z that it covers, in metres.
    pub world: Rect,
    /// The terrain.
    pub picture: Picture,
    /// Laid over whatever the fog of war hides, in a pipeline that has one.
    pub fog: Color,
    /// The width and colour of the line round what the camera sees.
    pub frame: (f32, Color),
    /// The height of the level ground that the frame lies on.
    pub ground: f32,
}

impl Minimap {
    /// A map with dark fog and a thin white frame.
    pub fn new(rect: Rect, world: Rect, picture: impl Into<Picture>) -> Self {
        let (fog, frame) = (Color::rgba(0x060a14d0), (1.5, Color::WHITE));
        Self { rect, world, picture: picture.into(), fog, frame, ground: 0.0 }
    }

    /// Sets [`fog`](field@Self::fog).
    #[must_use]
    pub fn fog(self, fog: Color) -> Self {
        Self { fog, ..self }
    }

    /// Sets [`frame`](field@Self::frame).
    #[must_use]
    pub fn frame(self, width: f32, color: Color) -> Self {
        Self { frame: (width, color), ..self }
    }

    /// Sets [`ground`](field@Self::ground).
    #[must_use]
    pub fn ground(self, ground: f32) -> Self {
        Self { ground, ..self }
    }

    /// Where a point of the world is painted.
    pub fn to_map(&self, point: Vec3) -> Vec2 {
        self.rect.at((point.xz() - self.world.min) / self.world.size())
    }

    /// The ground under a point of the map, as for a click on it.
    pub fn to_world(&self, point: Vec2) -> Vec3 {
        let level = self.world.at((point - self.rect.min) / self.rect.size());
        Vec3::new(level.x, self.ground, level.y)
    }

    /// The sides of the ground that a camera sees, on the map. Each lies on one of the frustum's planes, and is cut
    /// by the others and by the map's edges, so a view of the horizon has a frame too.
    pub(super) fn frame_lines(&self, camera: &Viewpoint, mut line: impl FnMut([Vec2; 2])) {
        let frustum = camera.frustum();
        // In x and z: inside is where normal . point + offset >= 0.
        let seen = frustum.planes().iter().map(|plane| (Vec2::new(plane.x, plane.z), plane.y * self.ground + plane.w));
        let Rect { min, max } = self.world;
        let edges = [(Vec2::X, -min.x), (Vec2::Y, -min.y), (Vec2::NEG_X, max.x), (Vec2::NEG_Y, max.y)];
        for (own, (normal, offset)) in seen.clone().enumerate().filter(|(_, (normal, _))| normal.length() > 1e-5) {
            let (point, along) = (normal * -offset / normal.length_squared(), normal.perp().normalize());
            let (mut from, mut to) = (f32::MIN, f32::MAX);
            for (_, (normal, offset)) in seen.clone().chain(edges).enumerate().filter(|(other, _)| *other != own) {
                let (inside, slope) = (normal.dot(point) + offset, normal.dot(along));
                match slope {
                    1e-6.. => from = from.max(-inside / slope),
                    ..=-1e-6 => to = to.min(-inside / slope),
                    _ if inside < 0.0 => to = f32::MIN,
                    _ => {}
                }
            }
            if from < to {
                line([from, to].map(|distance| self.to_map((point + along * distance).extend(0.0).xzy())));
            }
        }
    }
}

impl Painter<'_> {
    /// A map with its fog, then whatever `icons` paints, clipped to it, and then the frame of the view's camera.
    /// [`Minimap::to_map`] places the icons.
    pub fn minimap(&mut self, map: &Minimap, icons: impl FnOnce(&mut Painter<'_>)) {
        let mut inside = self.clipped(map.rect);
        inside.push(Mark::Map(*map));
        icons(&mut inside);
        inside.push(Mark::CameraFrame(*map));
    }
}
