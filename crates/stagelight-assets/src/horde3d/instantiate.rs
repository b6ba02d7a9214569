//! Builds a scene's nodes from the templates of its files.

use std::rc::Rc;

use glam::Mat4;
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::Geometry;
use super::loader::Loader;
use super::mesh::Batch;
use super::scene::{Mesh, Model, Role, Template};
use crate::{Attachment, Content, Diagnostic, DistanceRange, NodeData, PartData, Place, SkinData, Topology};

/// The flag with which a material asks for skinning.
const SKINNING_FLAG: &str = "_F01";

/// Whether a GLSL file, or any that it includes, names the flag or cannot be read.
fn may_test_skinning(content: &Content, path: &str) -> bool {
    let (mut seen, mut waiting) = (FxHashSet::default(), vec![path.to_owned()]);
    while let Some(path) = waiting.pop() {
        let Ok(file) = content.find(&path) else { return true };
        let (text, ..) = encoding_rs::UTF_8.decode(&file.bytes);
        if text.contains(SKINNING_FLAG) {
            return true;
        }
        let included = text.lines().filter_map(|line| line.trim_start().strip_prefix("#include")?.split('"').nth(1));
        waiting.extend(included.map(String::from).filter(|path| seen.insert(path.clone())));
    }
    false
}

pub(super) fn instantiate(loader: &mut Loader, template: &Template) -> Result<(), Diagnostic> {
    let most = loader.content.limits.nodes;
    if template.size > most {
        let message = format!("with its references, the scene has more than {most} nodes");
        let problem = Diagnostic::error("over-limit", message).at(Place::file(&*loader.model.name));
        return Err(problem.help("split it, or raise Limits::nodes"));
    }
    loader
        .spend((template.size as u64).saturating_mul((size_of::<NodeData>() + crate::budget::OBJECT_BYTES) as u64))?;
    let mut builder = Builder { loader, models: Vec::new(), meshes: FxHashMap::default() };
    builder.add_template(template, None)?;
    for model in builder.models {
        let Some(skin) = model.skin else { continue };
        for (joint, node) in model.joints {
            loader.model.skins[skin].joints[joint] = Some(node);
        }
    }
    Ok(())
}

/// A node that was added, as its children see it.
#[derive(Clone, Copy)]
struct Added {
    node: usize,
    /// The model that meshes and joints below it belong to.
    model: Option<usize>,
}

struct PlacedModel<'t> {
    node: usize,
    source: &'t Model,
    /// Pairs of a joint's index and its node.
    joints: Vec<(usize, usize)>,
    skin: Option<usize>,
}

struct Builder<'l, 'c, 't> {
    loader: &'l mut Loader<'c>,
    models: Vec<PlacedModel<'t>>,
    /// By geometry, first index, index count and topology.
    meshes: FxHashMap<(*const Geometry, u32, u32, Topology), usize>,
}

impl<'t> Builder<'_, '_, 't> {
    /// Returns the template's root, unless that was dropped.
    fn add_template(&mut self, template: &'t Template, parent: Option<Added>) -> Result<Option<Added>, Diagnostic> {
        let mut added: Vec<Option<Added>> = Vec::with_capacity(template.nodes.len());
        for (node, role) in &template.nodes {
            let result = match node.parent.map(|index| added[index]) {
                None => self.add_node(node, role, parent)?,
                Some(None) => None,
                Some(parent) => self.add_node(node, role, parent)?,
            };
            added.push(result);
        }
        Ok(added.first().copied().flatten())
    }

    fn add_node(
        &mut self,
        source: &NodeData,
        role: &'t Role,
        parent: Option<Added>,
    ) -> Result<Option<Added>, Diagnostic> {
        let light = source.light.iter().flat_map(|light| &light.horde3d);
        let texts = light.flat_map(|light| [&light.lighting_context, &light.shadow_context]);
        let texts = texts.chain(source.camera.iter().flat_map(|camera| &camera.pipeline)).chain([&source.name]);
        let bytes = texts.map(String::len).sum::<usize>() + size_of_val::<[Attachment]>(&source.attachments);
        self.loader.spend(bytes as u64)?;

        if let Role::Reference(template) = role {
            let root = self.add_template(template, parent)?;
            if let Some(root) = root {
                let node = &mut self.loader.model.nodes[root.node];
                (node.name, node.transform) = (source.name.clone(), source.transform);
                node.attachments.extend_from_slice(&source.attachments);
            }
            return Ok(root);
        }
        let mut node = NodeData { parent: parent.map(|parent| parent.node), ..source.clone() };
        let index = self.loader.model.nodes.len();
        let model = match (role, parent.and_then(|parent| parent.model)) {
            (Role::Model(source), _) => {
                self.models.push(PlacedModel { node: index, source, joints: Vec::new(), skin: None });
                Some(self.models.len() - 1)
            }
            (Role::Mesh(mesh), Some(model)) => {
                self.dress(&mut node, mesh, model)?;
                Some(model)
            }
            (Role::Joint { index: joint, place }, Some(model)) => {
                self.add_joint(*joint, index, place, model);
                Some(model)
            }
            (Role::Mesh(Mesh { place, .. }) | Role::Joint { place, .. }, None) => {
                let problem = Diagnostic::warning("misplaced-node", "this node has no model, so it is left out");
                let problem = problem.help("put a Mesh or Joint directly inside a Model, Mesh or Joint");
                self.loader.problems.push(problem.at(place.clone()));
                return Ok(None);
            }
            (Role::Plain | Role::Reference(_), _) => None,
        };
        self.loader.model.nodes.push(node);
        Ok(Some(Added { node: index, model }))
    }

    fn add_joint(&mut self, joint: usize, node: usize, place: &Place, model: usize) {
        let model = &mut self.models[model];
        let count = model.source.geometry.inverse_binds.len();
        if joint < count {
            model.joints.push((joint, node));
        } else {
            let message = format!("{} has {count} joints, so joint {joint} moves nothing", model.source.geometry_path);
            self.loader.problems.push(Diagnostic::warning("bad-joint", message).at(place.clone()));
        }
    }

    /// Gives a mesh's node its part, level of detail and skin.
    fn dress(&mut self, node: &mut NodeData, mesh: &Mesh, model: usize) -> Result<(), Diagnostic> {
        let PlacedModel { node: origin, source, .. } = self.models[model];
        // The level is the first whose distance is beyond the camera, so an earlier, greater distance hides it.
        let near = source.lod_distances.iter().take(mesh.level).copied().fold(0.0, f32::max);
        let far = source.lod_distances.get(mesh.level).copied().unwrap_or(f32::INFINITY);
        if near >= far || mesh.level > source.lod_distances.len() {
            return Ok(());
        }
        let Some(index) = self.mesh(mesh, source)? else { return Ok(()) };
        node.parts.push(PartData { mesh: index, material: mesh.material, variants: Vec::new() });
        node.distance_range = (near > 0.0 || far.is_finite()).then_some(DistanceRange { origin, near, far });
        self.loader.spend((source.geometry.morphs.len() * size_of::<f32>()) as u64)?;
        node.morph_weights = vec![0.0; source.geometry.morphs.len()];
        if source.geometry.has_joints() && (source.software_skinning || self.is_skinned(mesh.material)) {
            node.skin = Some(self.skin(model)?);
        }
        Ok(())
    }

    /// A game's own shader may know nothing of the flag, and then skins always or never.
    fn is_skinned(&mut self, material: usize) -> bool {
        let Loader { content, model, skins_unflagged, .. } = &mut *self.loader;
        let material = &model.materials[material];
        let ignores_flag =
            |path: &String| path.to_lowercase().ends_with(".shader") && !may_test_skinning(content, path);
        material.flags.iter().any(|flag| flag == SKINNING_FLAG)
            || material.shader.clone().is_some_and(|path| *skins_unflagged.entry(path).or_insert_with_key(ignores_flag))
    }

    fn skin(&mut self, model: usize) -> Result<usize, Diagnostic> {
        let model = &mut self.models[model];
        if let Some(skin) = model.skin {
            return Ok(skin);
        }
        let binds = &model.source.geometry.inverse_binds;
        self.loader.spend(binds.len() as u64 * size_of::<(Mat4, Option<usize>)>() as u64)?;
        let skins = &mut self.loader.model.skins;
        let joints = vec![None; binds.len()];
        skins.push(SkinData { joints, inverse_binds: binds.clone(), relative_to: Some(model.node) });
        Ok(*model.skin.insert(skins.len() - 1))
    }

    /// `None` if there is nothing to draw.
    fn mesh(&mut self, mesh: &Mesh, model: &Model) -> Result<Option<usize>, Diagnostic> {
        let key = (Rc::as_ptr(&model.geometry), mesh.start, mesh.count, mesh.topology);
        if let Some(&known) = self.meshes.get(&key) {
            return Ok(Some(known));
        }
        let (path, available) = (&model.geometry_path, model.geometry.indices.len());
        let end = u64::from(mesh.start) + u64::from(mesh.count);
        if end > available as u64 {
            let message = format!("this batch ends at index {end}, but {path} has only {available}");
            let problem = Diagnostic::error("bad-batch", message).at(mesh.place.clone());
            self.loader.problems.push(problem.help("export the scene and its geometry again, together"));
            return Ok(None);
        }
        let range = mesh.start as usize..end as usize - mesh.count as usize % mesh.topology.corners();
        if range.is_empty() {
            return Ok(None);
        }
        let name = format!("{path}[{}..{}]", range.start, range.end);
        let batch = Batch::new(&model.geometry, range);
        self.loader.spend(batch.bytes())?;
        let meshes = &mut self.loader.model.meshes;
        meshes.push(batch.to_mesh(&name, mesh.topology));
        self.meshes.insert(key, meshes.len() - 1);
        Ok(Some(meshes.len() - 1))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_skinning_flag_is_found_in_an_include() {
        let content = crate::xml::testing::content_of([
            ("flagged.shader", "#include \"plain.glsl\"\n  #include \"skin.glsl\""),
            ("unflagged.shader", "#include \"plain.glsl\"\n// #include \"skin.glsl\""),
            ("plain.glsl", "#include \"plain.glsl\""),
            ("skin.glsl", "#ifdef _F01_Skinning"),
        ]);
        assert!(super::may_test_skinning(&content, "flagged.shader"));
        assert!(!super::may_test_skinning(&content, "unflagged.shader"));
    }
}
