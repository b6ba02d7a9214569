//! Particle effect files, and the emitters that play them.

use glam::Vec3;

use crate::xml::{Attributes, Document};
use crate::{Diagnostic, Diagnostics, Limits, Located};

/// Each element with its attributes. A test holds `schema/particle.xsd` to this table.
pub(crate) const ELEMENTS: &[(&str, &[&str])] = &[
    ("ParticleEffect", &["lifeMin", "lifeMax"]),
    ("ChannelOverLife", &["channel", "startMin", "startMax", "endRate"]),
];

pub(crate) const CHANNELS: &[(&str, usize)] =
    &[("moveVel", 0), ("rotVel", 1), ("drag", 2), ("size", 3), ("colR", 4), ("colG", 5), ("colB", 6), ("colA", 7)];

/// One quantity over a particle's life. At the fraction `f` of it, the value is `start * (1 + (end_rate - 1) * f)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Horde3dParticleChannel {
    /// Each particle starts with a random value between these two, which may be in either order.
    pub start: [f32; 2],
    /// The last value as a multiple of the first.
    pub end_rate: f32,
}

impl Default for Horde3dParticleChannel {
    fn default() -> Self {
        Self { start: [0.0; 2], end_rate: 1.0 }
    }
}

/// How the particles of a Horde3D emitter change. A channel that the file omits is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Horde3dParticleEffect {
    /// Each particle lives a random number of seconds between these two.
    pub life: [f32; 2],
    /// `moveVel`: metres a second along the direction that it was emitted in.
    pub speed: Horde3dParticleChannel,
    /// `rotVel`: degrees a second, clockwise on screen.
    pub spin: Horde3dParticleChannel,
    /// The share that it keeps of the emitter's velocity at its birth.
    pub drag: Horde3dParticleChannel,
    /// Half the side of its quad in metres, whatever the node's scale.
    pub size: Horde3dParticleChannel,
    /// Red, green, blue and alpha.
    pub color: [Horde3dParticleChannel; 4],
}

/// The value of an [`Attachment`](crate::Attachment) on an `Emitter` node. Its material is the attachment's first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Horde3dEmitter {
    /// How its particles change.
    pub effect: Horde3dParticleEffect,
    /// Slots for living particles.
    pub max_count: u32,
    /// Lives of each slot; `None` is endless.
    pub respawn_count: Option<u32>,
    /// Seconds before the first particle.
    pub delay: f32,
    /// Particles a second.
    pub emission_rate: f32,
    /// Particles leave along local -Z, turned about each world axis by up to half of this many degrees.
    pub spread_angle: f32,
    /// Despite the name, a velocity: metres a second in world space.
    pub force: Vec3,
}

impl Horde3dEmitter {
    /// From a scene's `Emitter` element, with no effect yet.
    pub(super) fn read(attributes: &mut Attributes) -> Self {
        const MOST_PARTICLES: u32 = 1 << 22;
        Self {
            effect: Horde3dParticleEffect::default(),
            max_count: attributes.count("maxCount", 0, MOST_PARTICLES),
            respawn_count: attributes.integer("respawnCount", 0, i32::MIN.into()..=i32::MAX.into()).try_into().ok(),
            delay: attributes.number("delay", 0.0),
            emission_rate: attributes.number("emissionRate", 0.0),
            spread_angle: attributes.number("spreadAngle", 0.0),
            force: attributes.numbers(["forceX", "forceY", "forceZ"], 0.0).into(),
        }
    }
}

/// Reads a Horde3D particle effect file.
pub fn read_horde3d_particle_effect(
    file: &Located,
    limits: &Limits,
    warnings: &mut Diagnostics,
) -> Result<Horde3dParticleEffect, Diagnostic> {
    let document = Document::parse(file, limits, warnings)?;
    let root = document.root_named("ParticleEffect")?;
    let mut attributes = root.attributes_in(ELEMENTS, warnings);
    attributes.require(&["lifeMin", "lifeMax"], "0 is used");
    let life = attributes.numbers(["lifeMin", "lifeMax"], 0.0);
    let mut channels = [Horde3dParticleChannel::default(); CHANNELS.len()];
    for child in root.children() {
        if child.name() != "ChannelOverLife" {
            warnings.push(child.unexpected(&["ChannelOverLife"]));
            continue;
        }
        child.expect_no_children(warnings);
        let mut attributes = child.attributes_in(ELEMENTS, warnings);
        attributes.require(&["channel"], "it is ignored");
        attributes.require(&["startMin"], "0 is used");
        let (start, end_rate) = (attributes.numbers(["startMin", "startMax"], 0.0), attributes.number("endRate", 1.0));
        if let Some(index) = attributes.keyword("channel", CHANNELS) {
            channels[index] = Horde3dParticleChannel { start, end_rate };
        }
    }
    let [speed, spin, drag, size, color @ ..] = channels;
    Ok(Horde3dParticleEffect { life, speed, spin, drag, size, color })
}
