//! Gives each of the scene's batches its state and its slots. Only batches that have changed are visited again.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use stagelight_assets::Topology;
use stagelight_assets::pipeline::DrawOrder;
use stagelight_scene::MaterialId;
use stagelight_scene::render::BatchInfo;

use super::Geometry;
use super::slots::{Slot, Slots, SolidStates, Wanted};
use crate::draw::states::{State, Vertices, is_plain_surface, is_unsimplified, keeps_shape};
use crate::store::MeshFormat;
use crate::{Frame, VertexStream};

/// Mesh format, topology, and whether it is mirrored, skinned, morphed, receives shadows, blends over itself, and is
/// drawn from both sides.
pub(super) type Choice = (MaterialId, MeshFormat, Topology, [bool; 6]);

#[derive(Clone, Copy)]
pub(super) struct Chosen {
    state: u32,
    solid: SolidStates,
    /// Whether its material leaves vertices where the mesh puts them.
    keeps_shape: bool,
    /// Whether a simplified mesh may stand in for the whole one.
    simplifies: bool,
    /// Whether the order of its own triangles can show.
    is_layered: bool,
}

/// Since these revisions of the batches and of the meshes. `None` if any may have.
fn changed_batches(frame: &Frame, (batches, meshes): (u64, u64)) -> Option<Vec<u32>> {
    let mut changed: Vec<u32> = frame.scene.batch_journal().since(batches)?.collect();
    let mut meshes: Vec<u32> = frame.meshes.journal.since(meshes)?.collect();
    meshes.sort_unstable();
    meshes.dedup();
    let all = (0..).zip(frame.scene.batches()).take_while(|_| !meshes.is_empty());
    let is_affected = |batch: &BatchInfo| meshes.binary_search(&(batch.mesh.index() as u32)).is_ok();
    changed.extend(all.filter(|(_, batch)| batch.as_ref().is_some_and(is_affected)).map(|(index, _)| index));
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
        if before == now && !outdated {
            return;
        }
        if outdated {
            self.choices.clear();
            self.programs.clear();
        }
        let (count, choices) = (frame.scene.batches().len(), self.choices.len());
        self.displaced.resize(if self.moving_only { count } else { 0 }, false);
        match changed_batches(frame, before).filter(|_| !outdated) {
            Some(changed) => {
                for index in changed {
                    let wanted = self.wanted(frame, index as usize);
                    self.slots.set(index as usize, wanted.as_ref());
                }
            }
            None => self.slots = Slots::new(&(0..count).map(|index| self.wanted(frame, index)).collect::<Vec<_>>()),
        }
        if outdated || choices != self.choices.len() {
            let chosen = self.choices.values().flatten();
            let used = chosen.flat_map(|chosen| [Some(chosen.state), chosen.solid.depth, chosen.solid.back_faces]);
            self.states.retain(frame, used.flatten());
        }
    }

    fn wanted(&mut self, frame: &mut Frame, index: usize) -> Option<Wanted> {
        let batch = frame.scene.batches()[index]?;
        let mut mesh = frame.meshes.get(batch.mesh)?.clone();
        if self.edges && mesh.topology == Topology::Triangles {
            mesh.indices = frame.meshes.edges(&frame.gpu, batch.mesh, frame.scene.mesh(batch.mesh).ok()?)?;
            (mesh.topology, mesh.simplified) = (Topology::Lines, Vec::new());
        }
        let Chosen { state, mut solid, simplifies, is_layered, keeps_shape } =
            self.choose(frame, &batch, mesh.format, mesh.topology)?;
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
            (mesh.indices, mesh.simplified) = (indices, Vec::new());
        }
        let State { compiled, fixed, .. } = self.states.get(state)?;
        let address = Arc::as_ptr(compiled) as usize;
        let program = self.programs.iter().position(|known| *known == address).unwrap_or_else(|| {
            self.programs.push(address);
            self.programs.len() - 1
        });
        let slot = |indices: &Range<u32>| Slot {
            program: program as u32,
            heap: mesh.heap,
            solid,
            state,
            indices: [indices.start, indices.end],
            triangles: if mesh.topology == Topology::Triangles { indices.len() as u32 / 3 } else { 0 },
            is_lit: compiled.lit,
            shows_hidden: !fixed.state.hidden_fails(),
        };
        let simplified = mesh.simplified.iter().filter(|_| simplifies).map(|(error, indices)| (*error, slot(indices)));
        let rest_radius =
            frame.scene.mesh_bounds(batch.mesh).ok().filter(|_| batch.skinned).map(|bounds| bounds.radius());
        Some(Wanted { levels: std::iter::once((0.0, slot(&mesh.indices))).chain(simplified).collect(), rest_radius })
    }

    fn choose(
        &mut self,
        frame: &mut Frame,
        batch: &BatchInfo,
        format: MeshFormat,
        topology: Topology,
    ) -> Option<Chosen> {
        let is_flat = |half: Vec3| !batch.skinned && !batch.morphed && half.min_element() <= half.max_element() * 1e-4;
        let layered = self.order == DrawOrder::BackToFront
            && topology == Topology::Triangles
            && frame.scene.mesh_bounds(batch.mesh).is_ok_and(|bounds| !is_flat(bounds.half_extents()));
        let both_sides = self.both_sides.is_some_and(|test| test(frame, batch.mesh));
        let traits = [batch.mirrored, batch.skinned, batch.morphed, batch.receives_shadows, layered, both_sides];
        *self.choices.entry((batch.material, format, topology, traits)).or_insert_with(|| {
            frame.scene.material(batch.material).ok().filter(|material| Frame::class_selects(&self.class, material))?;
            self.only.is_none_or(|test| test(frame, batch.material)).then_some(())?;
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
            let (mirrored, streams) =
                (batch.mirrored != self.mirrored, |inputs| VertexStream::for_mesh(format, inputs));
            let vertices = Vertices { flags: &flags, topology, mirrored, streams: &streams };
            let mut state = self.states.choose(frame, Some(batch.material), &vertices)?;
            if both_sides && self.states.get(state)?.fixed.state.cull.is_none() {
                state = self.states.culling(state, None)?;
            }
            let mut solid = SolidStates::default();
            // A shader's own context may add or multiply, where order does not matter and nothing is hidden.
            let is_layered = layered && self.states.get(state)?.blends_over;
            if is_layered {
                solid.depth =
                    self.states.choose_context(frame, Some(batch.material), &vertices, Some("TRANSLUCENT_DEPTH"));
                if self.states.get(state)?.fixed.state.cull == Some(None) {
                    solid.back_faces = self.states.culling(state, Some(wgpu::Face::Front));
                    // Glass would take a copy of the picture for each side.
                    solid.encloses = !self.states.get(state)?.compiled.reads_frame_color;
                    state = self.states.culling(state, Some(wgpu::Face::Back))?;
                }
            }
            if self.follows_clock && self.states.get(state)?.compiled.reads_time {
                frame.scene.note_animated_shader(batch.material);
            }
            let keeps_shape = keeps_shape(frame, batch.material);
            if self.solid_only {
                let plain = keeps_shape && is_plain_surface(frame, batch.material, &flags);
                self.states.get(state).filter(|state| plain && !state.compiled.has_fragment)?;
            }
            Some(Chosen {
                state,
                solid,
                is_layered,
                keeps_shape,
                simplifies: keeps_shape && !is_unsimplified(frame, batch.material),
            })
        })
    }
}
