//! A model from a file, fitted to play every champion.

use std::path::Path;

use stagelight::features::skinned_meshes::UNIT_CLASS;
use stagelight::glam::Vec3;
use stagelight::{Diagnostic, Error, ModelId, NodeId, Renderer, Scene, SceneError, Transform};

use super::cast::{Clips, UNIT_SHADER};
use super::fight::Act;
use super::rules::Team;

/// Of a champion's model, in metres.
const HEIGHT: f32 = 2.3;

/// For each [`Act`], the words to look for in a clip's name, the best first.
const CLIP_WORDS: [&[&str]; 5] = [
    &["idle", "stand", "survey"],
    &["run", "walk", "sprint"],
    &["attack", "slash", "punch", "shoot"],
    &["cast_raise", "cast", "spell", "throw", "attack"],
    &["death", "die", "dying", "dead"],
];

pub(super) struct Guest {
    model: ModelId,
    clips: Clips,
    /// Stands it on the origin at a champion's height.
    fit: Transform,
}

impl Guest {
    pub fn load(renderer: &mut Renderer, path: &Path) -> Result<Self, Error> {
        let model = renderer.load_model(path)?;
        let scene = renderer.scene_mut();
        for material in scene.model_materials(model)?.to_vec() {
            scene.edit_material(material, |material| {
                (material.shader, material.class) = (Some(UNIT_SHADER.into()), UNIT_CLASS.into())
            })?;
        }
        let trial = scene.instantiate(model, None)?;
        scene.update();
        let bounds = scene.world_bounds(trial)?;
        scene.remove_node(trial)?;
        // A long beast is fitted by its length.
        let size = bounds.max - bounds.min;
        let scale = HEIGHT / size.y.max(size.max_element() * 0.6);
        if !(scale.is_normal() && scale > 0.0) {
            let message = format!("{}: the champion has nothing to draw", path.display());
            return Err(Diagnostic::error("bad-champion", message).help("give a glTF file with a skinned mesh").into());
        }
        let middle = bounds.min.midpoint(bounds.max).with_y(bounds.min.y);
        let foot = if middle.with_y(0.0).length() < size.max_element() / 2.0 { Vec3::Y * middle.y } else { middle };
        let fit = Transform::from_translation(-foot * scale).with_scale(Vec3::splat(scale));
        Ok(Self { model, clips: find_clips(scene, model)?, fit })
    }

    pub fn dress(
        &self,
        scene: &mut Scene,
        node: NodeId,
        index: usize,
        team: Team,
    ) -> Result<(NodeId, Clips), SceneError> {
        let body = scene.instantiate(self.model, Some(node))?;
        scene.set_transform(body, self.fit)?;
        scene.set_tint(body, (team.color().lerp(Vec3::ONE, 0.42) * 1.5).extend(1.0))?;
        // Character packs put every weapon in the hand at once, for the game to choose from.
        let is_hand = |node: &NodeId| scene.node_name(*node).is_ok_and(|name| name.to_lowercase().contains("hand"));
        let hands: Vec<_> = scene.subtree(body)?.filter(is_hand).collect();
        for hand in hands {
            let is_item = |child: &NodeId| scene.objects(*child).is_ok_and(|mut objects| objects.next().is_some());
            let items: Vec<_> = scene.children(hand)?.filter(is_item).collect();
            for (rank, &item) in items.iter().enumerate() {
                scene.set_visible(item, rank == (index + 1) % items.len())?;
            }
        }
        Ok((body, self.clips))
    }
}

/// The shortest name with the best word wins. An act with no such clip takes the model's first.
fn find_clips(scene: &Scene, model: ModelId) -> Result<Clips, SceneError> {
    let clips = scene.model_clips(model)?;
    let name = |clip| scene.clip_name(clip).unwrap_or_default().to_lowercase();
    let with_word = |word: &&str| {
        clips.iter().copied().filter(|&clip| name(clip).contains(word)).min_by_key(|&clip| name(clip).len())
    };
    Ok(std::array::from_fn(|act| {
        let clip = CLIP_WORDS[act].iter().find_map(with_word).or(clips.first().copied())?;
        // The fight gives a blow one second.
        let timed = act == Act::Attack as usize || act == Act::Cast as usize;
        Some((clip, if timed { scene.clip_duration(clip).ok()? } else { 1.0 }))
    }))
}
