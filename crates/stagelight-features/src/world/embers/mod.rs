//! The embers that a dissolving surface sheds.

mod field;

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use stagelight_assets::{Diagnostic, Topology};
use stagelight_core::{Error, Feature, Frame, OtherFeatures, Registry};
use stagelight_scene::render::ObjectInfo;
use stagelight_scene::{MaterialId, ObjectId, Scene};

use crate::common::material_set::has_flag;
use crate::shading::dissolve::DISSOLVE;
use crate::world::particles::{Effect, EffectId, Emitter, Facing, Particles, Play};
use field::Field;

/// Seconds that the longest ember lives.
const EMBER_LIFE: f32 = 1.6;
/// Metres across an ember of the effect, which a material's own size scales.
const EMBER_SIZE: f32 = 0.04;
/// Random points that are tried for each ember, of which the nearest to the edge is taken.
const TRIES: usize = 48;

/// Plays particles along the glowing edge of each object that is part-way dissolved.
#[derive(Default)]
pub struct Embers {
    fields: FxHashMap<MaterialId, Field>,
    scanned: bool,
    /// Objects that are part-way gone, each with the time up to which its embers have been played.
    burning: Vec<(ObjectId, f64)>,
    ember: Option<EffectId>,
}

fn amount(scene: &Scene, id: ObjectId) -> Option<f32> {
    scene.custom(id).ok().map(|[_, second]| second.w).filter(|amount| *amount > 0.0 && *amount < 1.0)
}

impl Embers {
    /// True if it has just become one that dissolves.
    fn note_material(&mut self, scene: &Scene, id: MaterialId) -> bool {
        match scene.material(id).ok().filter(|material| has_flag(material, DISSOLVE)) {
            Some(material) => self.fields.insert(id, Field::of(material)).is_none(),
            None => {
                self.fields.remove(&id);
                false
            }
        }
    }

    fn note_object(&mut self, scene: &Scene, index: u32) {
        if let Some(id) = scene.object_at(index).filter(|id| amount(scene, *id).is_some())
            && self.fields.contains_key(&scene.object_info(index).material)
            && let Err(at) = self.burning.binary_search_by_key(&id.to_bits(), |(known, _)| known.to_bits())
        {
            self.burning.insert(at, (id, f64::NEG_INFINITY));
        }
    }

    fn shed_embers(&mut self, particles: &mut Particles, frame: &Frame) -> Result<(), Error> {
        let (scene, now) = (&frame.scene, frame.time());
        for (id, played_to) in &mut self.burning {
            let (object, since) = (scene.object(*id)?, std::mem::replace(played_to, now));
            let (Some(field), Some(amount), true) =
                (self.fields.get(&object.material), amount(scene, *id), object.visible)
            else {
                continue;
            };
            // A still picture shows the embers of the moments before it.
            let fresh = since.is_infinite() && !frame.is_settling();
            let since = if fresh { now } else { since.max(now - f64::from(EMBER_LIFE)) };
            let rate = f64::from(field.embers);
            for number in ((since * rate).floor() as i64..(now * rate).floor() as i64).map(|passed| passed + 1) {
                let seed = (number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ id.index() as u64;
                let Some(place) = edge_point(scene, &object, field, amount, seed) else { continue };
                let effect = match self.ember.filter(|effect| particles.effect(*effect).is_ok()) {
                    Some(effect) => effect,
                    None => *self.ember.insert(particles.add_effect(ember())?),
                };
                let play = Play::at(place)
                    .tint(field.color.extend(1.0))
                    .scale(field.ember_size / EMBER_SIZE)
                    .layers(object.layers);
                particles.play(scene, effect, play.starting_at(number as f64 / rate).seed(seed))?;
            }
        }
        Ok(())
    }
}

fn ember() -> Effect {
    let rising = Emitter::default()
        .burst(0.0, 1)
        .life(EMBER_LIFE * 0.4..=EMBER_LIFE)
        .speed(0.1..=0.3)
        .spread(40.0)
        .acceleration([0.0, 0.5, 0.0]);
    let spark = rising
        .turbulence(0.05)
        .frequency(1.2)
        .facing(Facing::Stretched(0.05))
        .size(EMBER_SIZE * 0.6..=EMBER_SIZE * 1.4);
    Effect::new([spark.alpha_over_life([(0.0, 1.0), (0.5, 0.7), (1.0, 0.0)])])
}

/// A random point of the glowing edge, in the world and in the object's pose.
fn edge_point(scene: &Scene, object: &ObjectInfo, field: &Field, amount: f32, seed: u64) -> Option<Vec3> {
    let mesh =
        scene.mesh(object.mesh).ok().filter(|mesh| mesh.topology == Topology::Triangles && mesh.indices.len() >= 3)?;
    let mut random = fastrand::Rng::with_seed(seed);
    let tries = std::iter::repeat_with(|| {
        let first = random.u32(..mesh.indices.len() as u32 / 3) as usize * 3;
        let [a, b, c] = [0, 1, 2].map(|corner| mesh.positions[mesh.indices[first + corner] as usize]);
        let point = a.lerp(b.lerp(c, random.f32()), random.f32().sqrt());
        (field.clearance(point, amount).abs(), point, mesh.indices[first] as usize)
    });
    let (off, point, vertex) = tries.take(TRIES).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let row = &scene.object_rows()[object.id.index()];
    let through = |rows: &[Vec4], point: Vec3| Vec3::from([0, 1, 2].map(|axis| rows[axis].dot(point.extend(1.0))));
    let posed = match (object.skinned, mesh.joints[0].get(vertex), mesh.weights[0].get(vertex)) {
        (true, Some(joints), Some(weights)) => {
            let moved = |at: usize| {
                through(&scene.deform_rows()[row.skin_offset as usize + usize::from(joints[at]) * 3..], point)
                    * weights[at]
            };
            (0..4).filter(|at| weights[*at] > 0.0).map(moved).sum::<Vec3>() / weights.element_sum()
        }
        _ => point,
    };
    Some(through(&row.world_from_mesh, posed)).filter(|place| off < field.edge.max(0.04) && place.is_finite())
}

impl Feature for Embers {
    fn register(&mut self, _: &mut Registry<'_>) {}

    fn begin_frame(&mut self, frame: &mut Frame) {
        let (scene, mut gained) = (&frame.scene, false);
        if !std::mem::replace(&mut self.scanned, true) {
            for (id, _) in scene.materials() {
                gained |= self.note_material(scene, id);
            }
        }
        for (id, _) in frame.changes.materials.iter() {
            gained |= self.note_material(scene, *id);
        }
        self.burning.retain(|(id, _)| amount(scene, *id).is_some());
        if gained {
            for index in scene.object_indices() {
                self.note_object(scene, index);
            }
        } else if !self.fields.is_empty() {
            for index in frame.changes.object_rows.iter() {
                self.note_object(scene, *index);
            }
        }
    }

    fn use_others(&mut self, others: &mut OtherFeatures<'_>, frame: &mut Frame) {
        if !self.burning.is_empty()
            && let Some(particles) = others.get::<Particles>()
            && let Err(cause) = self.shed_embers(particles, frame)
        {
            frame.report(Diagnostic::warning("embers-failed", format!("embers cannot play: {cause}")));
        }
    }
}
