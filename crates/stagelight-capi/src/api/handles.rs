//! Any handle.

use stagelight::features::billboards::Billboards;
use stagelight::features::decals::SurfaceDecals;
use stagelight::features::overlay::Indicators;
use stagelight::features::particles::Particles;
use stagelight::{CameraId, ClipId, LightId, MaterialId, MeshId, ModelId, NodeId, ObjectId, Scene, TextureId};

use self::sl_kind::*;
use super::prelude::*;
use crate::host::Host;

/// What a handle names.
#[derive(Clone, Copy, Debug, CheckedBitPattern, NoUninit)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum sl_kind {
    SL_KIND_NONE = 0,
    SL_KIND_NODE = 1,
    SL_KIND_OBJECT = 2,
    SL_KIND_LIGHT = 3,
    SL_KIND_CAMERA = 4,
    SL_KIND_MESH = 5,
    SL_KIND_MATERIAL = 6,
    SL_KIND_TEXTURE = 7,
    SL_KIND_MODEL = 8,
    SL_KIND_CLIP = 9,
    SL_KIND_PIPELINE = 10,
    SL_KIND_CANVAS = 11,
    SL_KIND_EFFECT = 12,
    SL_KIND_PLAY = 13,
    SL_KIND_BAR = 14,
    SL_KIND_FONT = 15,
    SL_KIND_MARK = 16,
    SL_KIND_BILLBOARD = 17,
}

/// What a handle names now, or `SL_KIND_NONE`, which is 0, if it names nothing. An effect that has finished playing
/// names nothing. This never fails, and leaves the last error as it is if the renderer is sound.
#[unsafe(no_mangle)]
pub extern "C" fn sl_kind_of(renderer: sl_renderer, handle: sl_handle) -> sl_kind {
    let mut kind = SL_KIND_NONE;
    with(renderer, |host| kind_of(host, handle).map(|found| kind = found));
    kind
}

/// The name of a node, mesh, material, texture, model, clip or pipeline.
#[unsafe(no_mangle)]
pub extern "C" fn sl_name_of(
    renderer: sl_renderer,
    handle: sl_handle,
    name: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> sl_result {
    with(renderer, |host| {
        let (kind, scene) = (kind_of(host, handle)?, host.renderer.scene());
        let found = match kind {
            SL_KIND_NODE => scene.node_name(NodeId::from_bits(handle))?,
            SL_KIND_MESH => &scene.mesh(MeshId::from_bits(handle))?.name,
            SL_KIND_MATERIAL => &scene.material(MaterialId::from_bits(handle))?.name,
            SL_KIND_TEXTURE => &scene.texture(TextureId::from_bits(handle))?.name,
            SL_KIND_MODEL => scene.models().find(|(id, _)| id.to_bits() == handle).map_or("", |(_, name)| name),
            SL_KIND_CLIP => scene.clip_name(ClipId::from_bits(handle))?,
            SL_KIND_PIPELINE => &host.renderer.pipeline(*host.pipelines.get(handle)?)?.name,
            _ => return Err(Failure::handle("thing that has a name")),
        };
        name.text(capacity, length, found)
    })
}

/// The node that an object, light or camera is on.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_of(renderer: sl_renderer, handle: sl_handle, node: Found<sl_node>) -> sl_result {
    with(renderer, |host| {
        let scene = host.renderer.scene();
        let found = scene.object(ObjectId::from_bits(handle)).map(|object| object.node);
        let found = found.or_else(|_| scene.light_node(LightId::from_bits(handle)));
        let found = found.or_else(|_| scene.camera_node(CameraId::from_bits(handle)));
        node.put(found.map_err(|_| Failure::handle("object, light or camera"))?.to_bits())
    })
}

/// Lists handles of one kind. If `owner` is a node: the nodes, objects, lights or cameras on it and under it. If it is
/// a model: its meshes, materials, textures or clips, in the file's order. If it is 0: all of the scene's of any of
/// those kinds but clips, or its models.
#[unsafe(no_mangle)]
pub extern "C" fn sl_list(
    renderer: sl_renderer,
    owner: sl_handle,
    kind: Choice<sl_kind>,
    handles: Out<sl_handle>,
    capacity: usize,
    count: Out<usize>,
) -> sl_result {
    with(renderer, |host| {
        let (kind, owner_kind, scene) = (kind.get()?, kind_of(host, owner)?, host.renderer.scene());
        let found = match owner_kind {
            SL_KIND_NODE => on_nodes(scene, scene.subtree(NodeId::from_bits(owner))?, kind),
            SL_KIND_MODEL => of_model(scene, ModelId::from_bits(owner), kind),
            _ if owner == 0 => of_scene(scene, kind),
            _ => return Err(Failure::handle("node or model")),
        };
        let unlisted = || Failure::argument(format!("{kind:?} cannot be listed for this owner"));
        handles.fill(capacity, count, found.ok_or_else(unlisted)?)
    })
}

fn kind_of(host: &mut Host, handle: u64) -> Outcome<sl_kind> {
    if let Some(&play) = host.plays.find(handle) {
        return Ok(if host.feature::<Particles>()?.is_playing(play) { SL_KIND_PLAY } else { SL_KIND_NONE });
    }
    if let Some(&bar) = host.bars.find(handle) {
        return Ok(host.feature::<Indicators>()?.edit_bar(bar, |_| {}).map_or(SL_KIND_NONE, |()| SL_KIND_BAR));
    }
    if let Some(&mark) = host.marks.find(handle) {
        return Ok(host.feature::<SurfaceDecals>()?.edit(mark, |_| {}).map_or(SL_KIND_NONE, |()| SL_KIND_MARK));
    }
    if let Some(&billboard) = host.billboards.find(handle) {
        return Ok(host.feature::<Billboards>()?.edit(billboard, |_| {}).map_or(SL_KIND_NONE, |()| SL_KIND_BILLBOARD));
    }
    let scene = host.renderer.scene();
    let kinds = [
        (SL_KIND_NODE, scene.contains_node(NodeId::from_bits(handle))),
        (SL_KIND_OBJECT, scene.object(ObjectId::from_bits(handle)).is_ok()),
        (SL_KIND_LIGHT, scene.light(LightId::from_bits(handle)).is_ok()),
        (SL_KIND_CAMERA, scene.camera(CameraId::from_bits(handle)).is_ok()),
        (SL_KIND_MESH, scene.mesh(MeshId::from_bits(handle)).is_ok()),
        (SL_KIND_MATERIAL, scene.material(MaterialId::from_bits(handle)).is_ok()),
        (SL_KIND_TEXTURE, scene.texture(TextureId::from_bits(handle)).is_ok()),
        (SL_KIND_MODEL, scene.model_clips(ModelId::from_bits(handle)).is_ok()),
        (SL_KIND_CLIP, scene.clip_name(ClipId::from_bits(handle)).is_ok()),
        (SL_KIND_PIPELINE, host.pipelines.find(handle).is_some()),
        (SL_KIND_CANVAS, host.canvases.find(handle).is_some()),
        (SL_KIND_EFFECT, host.effects.find(handle).is_some()),
        (SL_KIND_FONT, host.fonts.find(handle).is_some()),
    ];
    Ok(kinds.into_iter().find(|(_, is)| *is).map_or(SL_KIND_NONE, |(kind, _)| kind))
}

fn on_nodes(scene: &Scene, nodes: impl Iterator<Item = NodeId>, kind: sl_kind) -> Option<Vec<u64>> {
    Some(match kind {
        SL_KIND_NODE => nodes.map(NodeId::to_bits).collect(),
        SL_KIND_OBJECT => nodes.flat_map(|node| scene.objects(node)).flatten().map(ObjectId::to_bits).collect(),
        SL_KIND_LIGHT => nodes.flat_map(|node| scene.node_lights(node)).flatten().map(|id| id.to_bits()).collect(),
        SL_KIND_CAMERA => {
            let on = |node| scene.cameras().filter(move |(id, _)| scene.camera_node(*id) == Ok(node));
            nodes.flat_map(on).map(|(id, _)| id.to_bits()).collect()
        }
        _ => return None,
    })
}

fn of_model(scene: &Scene, model: ModelId, kind: sl_kind) -> Option<Vec<u64>> {
    Some(match kind {
        SL_KIND_MESH => scene.model_meshes(model).ok()?.iter().map(|id| id.to_bits()).collect(),
        SL_KIND_MATERIAL => scene.model_materials(model).ok()?.iter().map(|id| id.to_bits()).collect(),
        SL_KIND_TEXTURE => scene.model_textures(model).ok()?.iter().map(|id| id.to_bits()).collect(),
        SL_KIND_CLIP => scene.model_clips(model).ok()?.iter().map(|id| id.to_bits()).collect(),
        _ => return None,
    })
}

fn of_scene(scene: &Scene, kind: sl_kind) -> Option<Vec<u64>> {
    Some(match kind {
        SL_KIND_MESH => scene.meshes().map(|(id, _)| id.to_bits()).collect(),
        SL_KIND_MATERIAL => scene.materials().map(|(id, _)| id.to_bits()).collect(),
        SL_KIND_TEXTURE => scene.textures().map(|(id, _)| id.to_bits()).collect(),
        SL_KIND_MODEL => scene.models().map(|(id, _)| id.to_bits()).collect(),
        _ => return on_nodes(scene, scene.nodes(), kind),
    })
}
