//! Surfaces that burn or fade away behind a glowing edge.

use stagelight_core::{Feature, Hook, Registry};
use stagelight_scene::{ObjectId, Objects, Scene, SceneError};

/// The material flag of a surface that can dissolve.
pub const DISSOLVE: &str = "DISSOLVE";

/// Sets how far objects have dissolved, from 0 for whole to 1 for gone. Their materials need the flag [`DISSOLVE`].
///
/// The amount is the last of an object's eight [custom values](Scene::set_custom).
pub fn set(scene: &mut Scene, objects: impl Into<Objects>, amount: f32) -> Result<(), SceneError> {
    match objects.into() {
        Objects::One(id) => {
            let [first, second] = scene.custom(id)?;
            scene.set_custom(id, [first, second.with_w(amount)])
        }
        Objects::Under(top) => {
            let under: smallvec::SmallVec<[ObjectId; 32]> =
                scene.subtree(top)?.flat_map(|node| scene.objects(node).into_iter().flatten()).collect();
            under.into_iter().try_for_each(|id| set(scene, id, amount))
        }
        other => Err(SceneError::Invalid(format!("{other:?} cannot be dissolved"))),
    }
}

/// Eats away materials with the flag [`DISSOLVE`] in every context, so their depth and shadows go too.
#[derive(Default)]
#[non_exhaustive]
pub struct Dissolve {}

/// Whether the object at this index draws the same without the flag [`DISSOLVE`].
pub fn is_whole(scene: &Scene, object: u32) -> bool {
    scene.object_rows()[object as usize].custom[1].w <= 0.0
}

impl Feature for Dissolve {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "dissolve");
        registry.imply(DISSOLVE, "ALPHA_MASK");
        registry.imply(DISSOLVE, "LOCAL_POSITION");
        registry.hook(Hook::Surface, 100, DISSOLVE, "stagelight::dissolve::eat_away");
    }
}
