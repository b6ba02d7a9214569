//! Keeps the scene's objects equal to the patches that the cameras need.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use stagelight_assets::Projection;
use stagelight_core::Frame;
use stagelight_scene::{CameraId, MeshId, NodeId, ObjectId, Scene, SceneError};

use super::mesher;
use super::quadtree::{Patch, select};
use super::tile::{Surroundings, Tile};
use crate::common::area::Area;
use crate::common::handles::Numbered;

/// The shader has it too.
pub(super) const MOST_VIEWERS: usize = 8;
/// A camera keeps its detail for so many frames, since a host may draw its cameras in turn.
const FRAMES_KEPT: u64 = 16;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Staleness {
    Fresh,
    /// A tile has come or gone beside it, which changes only the normals along that edge.
    Bordered,
    Edited,
}

struct Drawn {
    /// `None` if it is all holes.
    object: Option<(ObjectId, MeshId)>,
    staleness: Staleness,
    is_wanted: bool,
}

impl Drawn {
    fn remove(&self, scene: &mut Scene) {
        if let Some((object, mesh)) = self.object {
            // The host may have removed the node.
            scene.remove_object(object).ok();
            scene.remove_mesh(mesh).ok();
        }
    }
}

/// A tile in the scene.
pub(super) struct Placed {
    pub tile: Tile,
    pub node: NodeId,
    drawn: FxHashMap<Patch, Drawn>,
    /// Whether its patches may not be those that the present viewers need.
    is_outdated: bool,
    /// Its parent's transform when they were chosen.
    world: Affine3A,
}

impl Placed {
    pub fn new(tile: Tile, node: NodeId) -> Self {
        Self { tile, node, drawn: FxHashMap::default(), is_outdated: true, world: Affine3A::IDENTITY }
    }

    /// Marks the patches whose meshes depend on the ground in an area.
    pub fn outdate(&mut self, area: &Area, staleness: Staleness) {
        for (patch, drawn) in &mut self.drawn {
            // The parent's normals reach two cells out.
            let reach = (2 * patch.step) as f32 * self.tile.spacing;
            let (low, high) = (self.tile.place(patch.corner) - reach, self.tile.place(patch.end(&self.tile)) + reach);
            if low.cmple(area.max).all() && high.cmpge(area.min).all() && drawn.staleness < staleness {
                (drawn.staleness, self.is_outdated) = (staleness, true);
            }
        }
    }

    pub fn remove_from(&self, scene: &mut Scene) {
        for drawn in self.drawn.values() {
            drawn.remove(scene);
        }
        scene.remove_node(self.node).ok();
    }
}

#[derive(Default)]
pub(super) struct Patches {
    /// Each with the last frame that drew it.
    cameras: Vec<(CameraId, u64)>,
    /// As [`select`] takes them.
    pub viewers: smallvec::SmallVec<[Vec3; MOST_VIEWERS]>,
    detail: f32,
    /// Scratch space.
    wanted: Vec<Patch>,
    missing: Vec<(usize, Patch)>,
}

impl Patches {
    /// True if the viewers have moved.
    fn follow_cameras(&mut self, frame: &Frame, highest: f32) -> bool {
        let (scene, now) = (&frame.scene, frame.number());
        for camera in frame.cameras() {
            match self.cameras.iter_mut().find(|(known, _)| known == camera) {
                Some((_, drawn_at)) => *drawn_at = now,
                None => self.cameras.insert(0, (*camera, now)),
            }
        }
        let kept = if frame.converges() { 0 } else { FRAMES_KEPT };
        self.cameras.retain(|(_, drawn_at)| frame.cameras().is_empty() || now - drawn_at <= kept);
        // Before the first view, a bake should find the ground near any camera.
        let unseen = scene.cameras().map(|(camera, _)| camera).filter(|_| self.cameras.is_empty());
        let viewers = self.cameras.iter().map(|(camera, _)| *camera).chain(unseen).filter_map(|camera| {
            let view = scene.camera_view(camera, 1.0).ok()?;
            let (eye, back) = (view.eye(), view.world_from_view.z_axis.truncate());
            let above = (eye.y - highest).max(0.0);
            Some(match scene.camera(camera).ok()?.projection {
                Projection::Perspective { .. } | Projection::Frustum { .. } => eye.with_y(above),
                // Its distance changes nothing on screen, and its zoom does.
                _ => (eye - back * above / back.y.max(0.1)).with_y(2.0 / view.clip_from_view.y_axis.y.abs()),
            })
        });
        let viewers = viewers.filter(|viewer| viewer.xz().is_finite()).take(MOST_VIEWERS).collect();
        std::mem::replace(&mut self.viewers, viewers) != self.viewers
    }

    pub fn update(&mut self, tiles: &mut Numbered<Placed>, detail: f32, frame: &mut Frame) -> Result<(), SceneError> {
        let mut highest = f32::MIN;
        for index in 0..tiles.len() {
            let placed = tiles.at_mut(index);
            let world = placed.tile.parent.map_or(Ok(Affine3A::IDENTITY), |node| frame.scene.world_transform(node))?;
            placed.is_outdated |= std::mem::replace(&mut placed.world, world) != world;
            highest =
                highest.max(world.transform_point3(Vec3::Y * (placed.tile.origin.y + placed.tile.map.highest())).y);
        }
        let has_moved = self.follow_cameras(frame, highest) | (std::mem::replace(&mut self.detail, detail) != detail);
        self.missing.clear();
        let is_final = frame.converges() || frame.waits_for_loads();
        let mut bordered = None;
        for index in 0..tiles.len() {
            let placed = tiles.at_mut(index);
            if !std::mem::take(&mut placed.is_outdated) && !has_moved {
                continue;
            }
            self.wanted.clear();
            select(&placed.tile, &placed.world, &self.viewers, detail, &mut self.wanted);
            for patch in &self.wanted {
                match placed.drawn.get_mut(patch) {
                    Some(drawn) if drawn.staleness == Staleness::Fresh => drawn.is_wanted = true,
                    Some(drawn) if drawn.staleness == Staleness::Bordered && !is_final => {
                        (drawn.is_wanted, placed.is_outdated, bordered) = (true, true, Some((index, *patch)));
                    }
                    _ => self.missing.push((index, *patch)),
                }
            }
            placed.drawn.retain(|_, drawn| {
                if !drawn.is_wanted {
                    drawn.remove(&mut frame.scene);
                }
                std::mem::take(&mut drawn.is_wanted)
            });
        }
        // One at a time, in frames that have nothing else to make.
        self.missing.extend(bordered.filter(|_| self.missing.is_empty()));
        if self.missing.is_empty() { Ok(()) } else { self.add_missing(tiles, &mut frame.scene) }
    }

    fn add_missing(&self, tiles: &mut Numbered<Placed>, scene: &mut Scene) -> Result<(), SceneError> {
        let make = |(index, patch): &(usize, Patch)| {
            mesher::mesh(&Surroundings::of(&tiles[*index].1.tile, tiles.values().map(|placed| &placed.tile)), *patch)
        };
        let meshes: Vec<_> = self.missing.par_iter().with_min_len(8).map(make).collect();
        for ((index, patch), mesh) in self.missing.iter().zip(meshes) {
            let (placed, mut object) = (tiles.at_mut(*index), None);
            if let Some(mesh) = mesh {
                scene.material(placed.tile.material)?;
                let mesh = scene.add_mesh(mesh)?;
                let added = scene.add_object(placed.node, mesh, placed.tile.material)?;
                scene.set_layers(added, placed.tile.layers)?;
                object = Some((added, mesh));
            }
            if let Some(old) =
                placed.drawn.insert(*patch, Drawn { object, staleness: Staleness::Fresh, is_wanted: false })
            {
                old.remove(scene);
            }
        }
        Ok(())
    }
}
