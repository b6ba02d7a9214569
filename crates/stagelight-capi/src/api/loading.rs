//! Loading in the background.
//!
//! Other threads read and decode, and each frame uploads a little, so that no frame stutters. The handle is given at
//! once and can be used at once. Destroying it cancels the load.

use stagelight::{LoadState, ModelData, ModelId, TextureId};

use super::prelude::*;

/// Starts to load a model. Its instances show nothing until it is in, and that is the time to find its nodes and clips.
#[unsafe(no_mangle)]
pub extern "C" fn sl_model_load_async(renderer: sl_renderer, path: Text, model: Found<sl_model>) -> sl_result {
    with(renderer, |host| {
        host.renderer.set_placeholder(ModelData::default());
        model.put(host.renderer.load_model_in_background(path.get("the path")?)?.to_bits())
    })
}

/// Starts to load an image. `is_color` is false for data such as normals. Until it is in, materials do without it.
#[unsafe(no_mangle)]
pub extern "C" fn sl_texture_load_async(
    renderer: sl_renderer,
    path: Text,
    is_color: sl_bool,
    texture: Found<sl_texture>,
) -> sl_result {
    with(renderer, |host| {
        texture.put(host.renderer.load_texture_in_background(path.get("the path")?, is_color != 0)?.to_bits())
    })
}

/// How much of a model or a texture is in: from 0 up to 1, which it is only once it is ready. If the load has failed,
/// this returns its error.
#[unsafe(no_mangle)]
pub extern "C" fn sl_load_get_progress(renderer: sl_renderer, handle: sl_handle, share: Out<f32>) -> sl_result {
    with(renderer, |host| {
        let state = host.renderer.model_state(ModelId::from_bits(handle));
        let state = state.or_else(|_| host.renderer.texture_state(TextureId::from_bits(handle)));
        match state.map_err(|_| Failure::handle("model or texture"))? {
            LoadState::Failed(problems) => Err(problems.into()),
            LoadState::Loading(done) => share.put(done.min(0.99)),
            _ => share.put(1.0_f32),
        }
    })
}

/// Does a frame's share of the loads, for a program that is drawing no frames. It never waits.
#[unsafe(no_mangle)]
pub extern "C" fn sl_load_advance(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| {
        host.recover()?;
        Ok(host.renderer.advance_loads()?)
    })
}
