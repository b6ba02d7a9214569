//! Gives each of the scene's batches its state and its slots. Only batches that have changed are visited again.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use stagelight_assets::Topology;
use stagelight_assets::pipeline::DrawOrder;
use stagelight_scene::render::BatchInfo;

use super::Geometry;
use super::slots::{Slot, Slots, SolidStates, Wanted};
use crate::draw::families::Owner;
use crate::draw::material_facts::{is_plain_surface, is_unsimplified, keeps_shape};
use crate::draw::state::State;
use crate::draw::states::{Outdated, States, Vertices};
use crate::store::MeshFormat;
use crate::{Frame, VertexStream};

/// Mesh format, topology, and whether it is mirrored, skinned, morphed, receives shadows, blends over itself, and is
/// drawn from both sides.
pub(super) type Choice = (MeshFormat, Topology, [bool; 6]);

#[derive(Clone, Copy)]
pub(super) enum Chosen {
    Nothing,
    Drawn(Way),
    /// Of a family: each of its materials needs states of its own.
    OneByOne,
}

impl Chosen {
    fn states(self) -> impl Iterator<Item = u32> {
        let way = if let Self::Drawn(way) = self { Some(way) } else { None };
        way.into_iter().flat_map(|way| [Some(way.state), way.solid.depth, way.solid.back_faces]).flatten()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Way {
    state: u32,
    solid: SolidStates,
    /// Whether its material leaves vertices where the mesh puts them.
    keeps_shape: bool,
    /// Whether a simplified mesh may stand in for the whole one.
    simplifies: bool,
    /// Whether the order of its own triangles can show.
    is_layered: bool,
}

/// The fast paths that the settings allow.
#[derive(Clone, Copy)]
struct Ways {
    shares: bool,
    welds: bool,
}

impl Ways {
    fn of(frame: &Frame) -> Self {
        let is_on = |key| frame.settings.find(key).is_ok_and(|setting| frame.settings.is_on(setting));
        Self { shares: is_on("material_table"), welds: is_on("optimize") }
    }
}

/// Since these revisions of the batches and of the meshes, with those of some materials. `None` if any may have.
fn changed_batches(frame: &Frame, (batches, meshes): (u64, u64), materials: &[u32]) -> Option<Vec<u32>> {
    let mut changed: Vec<u32> = frame.scene.batch_journal().since(batches)?.collect();
    changed.extend(frame.meshes.journal.since(meshes)?.flat_map(|mesh| frame.scene.mesh_batches(mesh)));
    changed.extend(materials.iter().flat_map(|material| frame.scene.material_batches(*material)));
    changed.sort_unstable();
    changed.dedup();
    Some(changed)
}

impl Geometry {
    /// Every batch of the scene gets its state now, seen or not, so that turning a corner compiles nothing.
    pub(super) fn map_batches(&mut self, frame: &mut Frame) {
        let outdated = self.states.take_outdated(frame);
        let now = (frame.scene.batch_revision(), frame.meshes.journal.revision());
        let before = std::mem::replace(&mut self.mapped_at, now);
        let (dropped, changed): (Vec<_>, _) = match &outdated {
            None if before == now => return,
            None => (Vec::new(), changed_batches(frame, before, &[])),
            Some(Outdated::Owners(keys)) => {
                (keys.iter().filter_map(|key| self.choices.remove(key)).collect(), changed_batches(frame, before, keys))
            }
            Some(Outdated::All) => {
                self.programs.clear();
                (self.choices.drain().map(|(_, choices)| choices).collect(), None)
            }
        };
        let count = frame.scene.batches().len();
        self.displaced.resize(if self.moving_only { count } else { 0 }, false);
        if changed.is_none() {
            self.slots = Slots::default();
        }
        self.mappings += 1;
        let ways = Ways::of(frame);
        for index in changed.unwrap_or_else(|| (0..count as u32).collect()) {
            let wanted = if frame.awaits_shaders(index) { None } else { self.wanted(frame, index as usize, ways) };
            self.slots.set(index as usize, wanted.as_ref());
        }
        for state in dropped.into_iter().flatten().flat_map(|(_, chosen)| chosen.states()) {
            self.states.release(state);
        }
        self.states.sweep(frame);
    }

    /// The states that it would have for some batches.
    pub(in crate::draw) fn into_states_for(mut self, frame: &mut Frame, batches: impl Iterator<Item = u32>) -> States {
        self.states.take_outdated(frame);
        let ways = Ways::of(frame);
        for index in batches {
            self.wanted(frame, index as usize, ways);
        }
        self.states.sweep(frame);
        self.states
    }

    fn wanted(&mut self, frame: &mut Frame, index: usize, Ways { shares, welds }: Ways) -> Option<Wanted> {
        let batch = (*frame.scene.batches().get(index)?)?;
        let mut mesh = frame.meshes.get(batch.mesh)?.clone();
        if self.edges && mesh.topology == Topology::Triangles {
            mesh.indices = frame.meshes.edges(&frame.gpu, batch.mesh, frame.scene.mesh(batch.mesh).ok()?)?;
            (mesh.topology, mesh.simplified, mesh.has_twins) = (Topology::Lines, Vec::new(), false);
        }
        let Way { state, mut solid, simplifies, is_layered, keeps_shape } =
            self.choose(frame, &batch, (mesh.format, mesh.topology), shares)?;
        if self.follows_clock && self.states.get(state)?.compiled.reads_time {
            frame.scene.note_animated_shader(batch.material);
        }
        // Once true it stays so: what such a material drew may be in a cache still.
        self.moves_vertices |= !keeps_shape;
        if let Some(displaced) = self.displaced.get_mut(index) {
            *displaced = !keeps_shape;
        }
        // A mesh that is edited may be again in every frame.
        if is_layered
            && !frame.scene.is_mesh_edited(batch.mesh)
            && let Some(indices) = frame.meshes.layered(&frame.gpu, batch.mesh, frame.scene.mesh(batch.mesh).ok()?)
        {
            solid.back_offset = indices.len() as u32;
            (mesh.indices, mesh.simplified, mesh.has_twins) = (indices, Vec::new(), false);
        }
        let State { compiled, fixed, .. } = self.states.get(state)?;
        let address = Arc::as_ptr(compiled) as usize;
        let program = self.programs.iter().position(|known| *known == address).unwrap_or_else(|| {
            self.programs.push(address);
            self.programs.len() - 1
        });
        // The instances and the first stream.
        let only_places = fixed.streams.len() <= 2 && welds;
        let slot = |list: &Range<u32>| {
            let indices = mesh.drawn(list, only_places);
            Slot {
                program: program as u32,
                source: mesh.source,
                solid,
                state,
                indices: [indices.start, indices.end],
                triangles: if mesh.topology == Topology::Triangles { indices.len() as u32 / 3 } else { 0 },
                is_lit: compiled.lit,
                shows_hidden: !fixed.state.hidden_fails(),
                is_ordered: fixed.state.blend(0).is_some()
                    || fixed.state.depth_write == Some(false)
                    || fixed.state.stencil.is_some(),
                reads_skin_cache: batch.skinned && compiled.binding("skinned_vertices").is_some(),
            }
        };
        let simplified = mesh.simplified.iter().filter(|_| simplifies).map(|(error, indices)| (*error, slot(indices)));
        let rest_radius =
            frame.scene.mesh_bounds(batch.mesh).ok().filter(|_| batch.skinned).map(|bounds| bounds.radius());
        Some(Wanted { levels: std::iter::once((0.0, slot(&mesh.indices))).chain(simplified).collect(), rest_radius })
    }

    /// With `shares`, a material of a large family is drawn in the way of all that family, if there is one.
    fn choose(
        &mut self,
        frame: &mut Frame,
        batch: &BatchInfo,
        (format, topology): (MeshFormat, Topology),
        shares: bool,
    ) -> Option<Way> {
        frame.scene.material(batch.material).ok().filter(|material| Frame::class_selects(&self.class, material))?;
        self.only.is_none_or(|test| test(frame, batch.material)).then_some(())?;
        let is_flat = |half: Vec3| !batch.skinned && !batch.morphed && half.min_element() <= half.max_element() * 1e-4;
        let layered = self.order == DrawOrder::BackToFront
            && topology == Topology::Triangles
            && frame.scene.mesh_bounds(batch.mesh).is_ok_and(|bounds| !is_flat(bounds.half_extents()));
        let both_sides = self.both_sides.is_some_and(|test| test(frame, batch.mesh));
        let traits = [batch.mirrored, batch.skinned, batch.morphed, batch.receives_shadows, layered, both_sides];
        // The table is read by the material in an object's row.
        let family = frame.families.sharing(batch.material).filter(|_| shares && !batch.is_stand_in);
        for owner in family.map(Owner::Family).into_iter().chain([Owner::Material(batch.material)]) {
            let choice = (format, topology, traits);
            let known = self.choices.get(&owner.key()).into_iter().flatten().find(|(known, _)| *known == choice);
            let chosen = known.map(|(_, chosen)| *chosen).unwrap_or_else(|| {
                let family = family.filter(|_| matches!(owner, Owner::Family(_)));
                let mut chosen = self.find_way(frame, batch, choice, family).map_or(Chosen::Nothing, Chosen::Drawn);
                let is_own =
                    |id| self.states.get(id).is_some_and(|state| matches!(state.owner, Some(Owner::Material(_))));
                if family.is_some() && chosen.states().any(is_own) {
                    chosen = Chosen::OneByOne;
                }
                chosen.states().for_each(|state| self.states.hold(state));
                self.choices.entry(owner.key()).or_default().push((choice, chosen));
                chosen
            });
            match chosen {
                Chosen::Nothing => return None,
                Chosen::Drawn(way) => return Some(way),
                Chosen::OneByOne => {}
            }
        }
        None
    }

    fn find_way(&mut self, frame: &mut Frame, batch: &BatchInfo, choice: Choice, family: Option<u32>) -> Option<Way> {
        let ((format, topology, [.., layered, both_sides]), look) = (choice, (Some(batch.material), family));
        let named = [
            (batch.skinned, "SKINNED"),
            (batch.morphed, "MORPHED"),
            (batch.receives_shadows, "RECEIVES_SHADOWS"),
            (topology == Topology::Triangles, "MESH_TRIANGLES"),
        ];
        let flags: Vec<&str> =
            format.flags().chain(named.into_iter().filter_map(|(on, name)| on.then_some(name))).collect();
        let topology = match topology {
            Topology::Points => wgpu::PrimitiveTopology::PointList,
            Topology::Lines => wgpu::PrimitiveTopology::LineList,
            _ => wgpu::PrimitiveTopology::TriangleList,
        };
        let (mirrored, streams) = (batch.mirrored != self.mirrored, |inputs| VertexStream::for_mesh(format, inputs));
        let vertices = Vertices { flags: &flags, topology, mirrored, streams: &streams };
        let mut state = self.states.choose(frame, look, &vertices, None)?;
        if both_sides && self.states.get(state)?.fixed.state.cull.is_none() {
            state = self.states.culling(frame, state, None)?;
        }
        let mut solid = SolidStates::default();
        // A shader's own context may add or multiply, where order does not matter and nothing is hidden.
        let is_layered = layered && self.states.get(state)?.blends_over;
        if is_layered {
            solid.depth = self.states.choose(frame, look, &vertices, Some("TRANSLUCENT_DEPTH"));
            if self.states.get(state)?.fixed.state.cull == Some(None) {
                solid.back_faces = self.states.culling(frame, state, Some(wgpu::Face::Front));
                // Glass would take a copy of the picture for each side.
                solid.encloses = !self.states.get(state)?.compiled.reads_frame_color;
                state = self.states.culling(frame, state, Some(wgpu::Face::Back))?;
            }
        }
        let keeps_shape = keeps_shape(frame, batch.material);
        if self.solid_only {
            let may_be_solid = keeps_shape && !self.states.get(state)?.compiled.has_fragment;
            (may_be_solid && is_plain_surface(frame, batch.material, &flags)).then_some(())?;
        }
        Some(Way {
            state,
            solid,
            is_layered,
            keeps_shape,
            simplifies: keeps_shape && !is_unsimplified(frame, batch.material),
        })
    }
}
