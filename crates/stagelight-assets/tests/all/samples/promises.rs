//! What a reader promises of whatever it accepts, however damaged the file was.

use stagelight_assets::{ChannelTarget, ModelData, TextureData};

pub fn check_texture(texture: &TextureData) {
    texture.validate().unwrap();
    texture.with_mips(true).validate().unwrap();
}

pub fn check_model(model: &ModelData) {
    model.meshes.iter().for_each(|mesh| mesh.validate().unwrap());
    model.textures.iter().for_each(check_texture);
    let mut slots = model.materials.iter().flat_map(|material| &material.textures);
    assert!(slots.all(|(_, slot)| slot.texture < model.textures.len() && slot.uv_set < 2));
    for (index, node) in model.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < index) && node.transform.rotation.is_normalized());
        assert!(node.parts.iter().all(|part| part.mesh < model.meshes.len() && part.material < model.materials.len()));
        assert!(node.skin.is_none_or(|skin| skin < model.skins.len()));
    }
    for skin in &model.skins {
        assert_eq!(skin.joints.len(), skin.inverse_binds.len());
        assert!(skin.joints.iter().flatten().all(|&joint| joint < model.nodes.len()));
    }
    for clip in &model.clips {
        assert!(clip.curves.iter().all(|curve| !curve.times.is_empty() && curve.times.is_sorted()));
        for channel in &clip.channels {
            assert!(channel.curve < clip.curves.len());
            assert!(!matches!(channel.target, ChannelTarget::Node(node) if node >= model.nodes.len()));
        }
    }
}
