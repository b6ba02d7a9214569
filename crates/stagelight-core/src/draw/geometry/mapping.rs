//! Gives each of the scene's batches its state and its slots. It runs only when the scene or a shader has changed.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use stagelight_assets::Topology;
use stagelight_assets::pipeline::DrawOrder;
use stagelight_scene::MaterialId;
use stagelight_scene::render::BatchInfo;

use super::Geometry;
use super::slots::{Slot, Slots, SolidStates, Wanted};
use crate::draw::states::{Vertices, is_plain_surface, is_unsimplified, keeps_shape};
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

impl Geometry {
    /// Every batch of the scene gets its state now, seen or not, so that turning a corner compiles nothing.
    pub(super) fn map_batches(&mut self, frame: &mut Frame) {
        let mut programs = Vec::new();
        self.displaced = vec![false; if self.moving_only { frame.scene.batches().len() } else { 0 }];
        let wanted: Vec<Option<Wanted>> = (0..frame.scene.batches().len())
            .map(|index| {
                let batch = frame.scene.batches()[index]?;
                let mut mesh = frame.meshes.get(batch.mesh)?.clone();
                if self.edges && mesh.topology == Topology::Triangles {
                    mesh.indices = frame.meshes.edges(&frame.gpu, batch.mesh, frame.scene.mesh(batch.mesh).ok()?)?;
                    (mesh.topology, mesh.simplified) = (Topology::Lines, Vec::new());
                }
                let Chosen { state, mut solid, simplifies, is_layered, keeps_shape } =
                    self.choose(frame, &batch, mesh.format, mesh.topology)?;
                if let Some(displaced) = self.displaced.get_mut(index) {
                    *displaced = !keeps_shape;
                }
                // A mesh that is edited may be again in every frame.
                if is_layered
                    && !frame.scene.is_mesh_edited(batch.mesh)
                    && let Some(indices) =
                        frame.meshes.layered(&frame.gpu, batch.mesh, frame.scene.mesh(batch.mesh).ok()?)
                {
                    solid.back_offset = indices.len() as u32;
                    (mesh.indices, mesh.simplified) = (indices, Vec::new());
                }
                // Numbered as they are met, not by address, so that every run draws in the same order.
                let address = Arc::as_ptr(&self.states.get(state)?.compiled);
                let program = programs.iter().position(|known| *known == address).unwrap_or_else(|| {
                    programs.push(address);
                    programs.len() - 1
                });
                let slot = |indices: &Range<u32>| Slot {
                    program: program as u32,
                    heap: mesh.heap,
                    solid,
                    state,
                    indices: [indices.start, indices.end],
                    triangles: if mesh.topology == Topology::Triangles { indices.len() as u32 / 3 } else { 0 },
                };
                let simplified =
                    mesh.simplified.iter().filter(|_| simplifies).map(|(error, indices)| (*error, slot(indices)));
                let rest_radius =
                    frame.scene.mesh_bounds(batch.mesh).ok().filter(|_| batch.skinned).map(|bounds| bounds.radius());
                Some(Wanted {
                    levels: std::iter::once((0.0, slot(&mesh.indices))).chain(simplified).collect(),
                    rest_radius,
                })
            })
            .collect();
        // Once true it stays so: what such a material drew may be in a cache still.
        self.moves_vertices |= self.choices.values().flatten().any(|chosen| !chosen.keeps_shape);
        self.slots = Slots::new(&wanted);
        let used = self
            .choices
            .values()
            .flatten()
            .flat_map(|chosen| [Some(chosen.state), chosen.solid.depth, chosen.solid.back_faces]);
        self.states.retain(frame, used.flatten());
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
