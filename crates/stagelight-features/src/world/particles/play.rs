//! Where, when and how an effect is played.

use glam::{Quat, Vec3, Vec4};
use stagelight_scene::{DEFAULT_LAYERS, NodeId, SceneError};

/// Where, when and how an effect is played.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// The node that carries it. Hiding the node hides it, and removing the node stops it.
    pub node: Option<NodeId>,
    /// From the node, or in the world if there is none.
    pub position: Vec3,
    /// Turns its shapes and directions, but not its forces.
    pub rotation: Quat,
    /// Multiplies its every length. A node's own scale moves `position`, and does nothing else.
    pub scale: f32,
    /// Multiplies its linear light and alpha, living particles' too.
    pub tint: Vec4,
    /// Metres a second that it flies from `position`, in the world. Unlike a move by the host, this is known for all
    /// time, so a projectile's wake is whole in its first frame.
    pub velocity: Vec3,
    /// The scene's time at which it starts, which may be past or to come. `None` is now.
    pub start: Option<f64>,
    /// It stops emitting, and flying, after this many seconds.
    pub duration: Option<f32>,
    /// The same seed gives the same particles. `None` is the number of effects that were played before it.
    pub seed: Option<u64>,
    /// A camera sees it if their masks share a bit.
    pub layers: u32,
}

impl Default for Play {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Play {
    /// Now, at a point of the world.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self {
            node: None,
            position: position.into(),
            rotation: Quat::IDENTITY,
            scale: 1.0,
            tint: Vec4::ONE,
            velocity: Vec3::ZERO,
            start: None,
            duration: None,
            seed: None,
            layers: DEFAULT_LAYERS,
        }
    }

    /// Now, on a node.
    pub fn on(node: NodeId) -> Self {
        Self { node: Some(node), ..Self::default() }
    }

    /// Sets [`position`](field@Self::position).
    #[must_use]
    pub fn position(self, position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Sets [`rotation`](field@Self::rotation).
    #[must_use]
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Sets [`scale`](field@Self::scale).
    #[must_use]
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets [`tint`](field@Self::tint).
    #[must_use]
    pub fn tint(self, tint: impl Into<Vec4>) -> Self {
        Self { tint: tint.into(), ..self }
    }

    /// Sets [`velocity`](field@Self::velocity).
    #[must_use]
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Sets [`start`](Self::start).
    #[must_use]
    pub fn starting_at(self, time: f64) -> Self {
        Self { start: Some(time), ..self }
    }

    /// Sets [`duration`](Self::duration).
    #[must_use]
    pub fn lasting(self, seconds: f32) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// Sets [`seed`](field@Self::seed).
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets [`layers`](field@Self::layers).
    #[must_use]
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    pub(super) fn check(&self) -> Result<(), SceneError> {
        let values = [
            ("effect's position", self.position.is_finite()),
            ("effect's rotation", self.rotation.is_finite()),
            ("effect's scale", self.scale.is_finite()),
            ("effect's tint", self.tint.is_finite()),
            ("effect's velocity", self.velocity.is_finite()),
            ("effect's start", self.start.is_none_or(f64::is_finite)),
            ("effect's duration", self.duration.is_none_or(f32::is_finite)),
        ];
        values
            .into_iter()
            .find(|(_, is_finite)| !is_finite)
            .map_or(Ok(()), |(what, _)| Err(SceneError::NotFinite(what)))
    }
}
