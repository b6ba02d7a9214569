//! Horde3D's `Terrain` nodes, each of which is one tile in the node's own unit cube.

use glam::Vec3;
use stagelight_assets::{Diagnostic, Horde3dTerrain};
use stagelight_core::Frame;
use stagelight_scene::{MaterialId, NodeId, SceneError};

use super::{Heightmap, Terrain, Tile, TileId};

/// A node, the address of its heights, and its material. A reload brings new heights before it drops the old ones.
type Key = (NodeId, usize, MaterialId);

#[derive(Default)]
pub(super) struct Nodes {
    tiles: Vec<(Key, TileId)>,
    /// The scene's revision of attachments.
    revision: u64,
}

fn tile((node, _, material): Key, terrain: &Horde3dTerrain) -> Result<Tile, SceneError> {
    let map = Heightmap::from_words(terrain.size, &terrain.heights, 0.0..=1.0)?;
    let spacing = 1.0 / map.cells().max_element() as f32;
    Ok(Tile { parent: Some(node), ..Tile::new(map, spacing, material).at(Vec3::ZERO) })
}

impl Terrain {
    /// Adds a tile for each new node, and removes those whose nodes have changed.
    pub(super) fn follow_nodes(&mut self, frame: &mut Frame) {
        let revision = frame.scene.attachment_revision();
        if std::mem::replace(&mut self.nodes.revision, revision) == revision {
            return;
        }
        let (mut old, mut new) = (std::mem::take(&mut self.nodes.tiles), Vec::new());
        for attached in frame.scene.attachments::<Horde3dTerrain>() {
            let Some(&material) = attached.materials.first() else { continue };
            let key = (attached.node, attached.value.heights.as_ptr() as usize, material);
            match old.iter().position(|(known, _)| *known == key) {
                Some(index) => self.nodes.tiles.push(old.swap_remove(index)),
                None => new.push((key, tile(key, attached.value))),
            }
        }
        for (_, id) in old {
            // It has gone already if its node has.
            self.remove(&mut frame.scene, id).ok();
        }
        for (key, tile) in new {
            match tile.and_then(|tile| self.add(&mut frame.scene, tile)) {
                Ok(id) => self.nodes.tiles.push((key, id)),
                Err(cause) => frame.report(Diagnostic::error(cause.id(), format!("a <Terrain> is not drawn: {cause}"))),
            }
        }
    }
}
