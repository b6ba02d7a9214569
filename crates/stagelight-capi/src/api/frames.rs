//! Frames.
//!
//! Pixels in memory are rows from the top with no padding, four bytes each: sRGB red, green and blue, and alpha that is
//! not premultiplied.

use stagelight::features::post::Post;
use stagelight::{CameraId, Image};

use super::prelude::*;
use crate::frame::{aside, draw};
use crate::host::Host;

/// One camera's picture in a frame. Every default is 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_view_desc {
    struct_size: u32,
    /// Lays the picture over what the target holds, with its own depth and no sky: a first-person weapon.
    pub(crate) over: sl_bool,
    /// It has no default.
    pub(crate) camera: sl_camera,
    /// A canvas, a texture from `sl_texture_create_target`, or 0 for the window.
    pub(crate) target: sl_handle,
    /// With 0, see `sl_pipeline_set_default`.
    pub(crate) pipeline: sl_pipeline,
    /// The left of a rectangle of the target to fill, in pixels, as for a split screen.
    pub(crate) x: u32,
    /// Its top.
    pub(crate) y: u32,
    /// Its width. If all four are 0, the view fills the target.
    pub(crate) width: u32,
    /// Its height.
    pub(crate) height: u32,
    /// Draws the scene on one frame in this many, and shows that picture again on the others.
    pub(crate) every: u32,
    /// Culls as the first of a run of such frames did, so that moving the camera shows what was left out.
    pub(crate) freeze_culling: sl_bool,
    /// Says that the camera has jumped, so that nothing of its last frame is used.
    pub(crate) cut: sl_bool,
    /// It must be 0.
    pub(crate) reserved: u32,
}

growable!(sl_view_desc {});

/// Draws one frame: each view in order. Then it shows the window, if any view drew to it. It does not wait for the GPU.
///
/// `SL_NONE` means that the window had no frame to give, as while it is minimised, so its views were skipped. A swap
/// chain or a device that was lost is made again here; the latter leaves a "device-lost" warning, and empties canvases.
#[unsafe(no_mangle)]
pub extern "C" fn sl_render(renderer: sl_renderer, views: In<sl_view_desc>, count: usize) -> sl_result {
    with(renderer, |host| draw(host, views.descs(count, "the views")?))
}

/// Adds a picture to draw to with no window.
#[unsafe(no_mangle)]
pub extern "C" fn sl_canvas_create(
    renderer: sl_renderer,
    width: u32,
    height: u32,
    canvas: Found<sl_canvas>,
) -> sl_result {
    with(renderer, |host| {
        host.recover()?;
        canvas.put(host.canvases.add(([width, height], Some(host.renderer.canvas([width, height])?))))
    })
}

/// Frees a canvas.
#[unsafe(no_mangle)]
pub extern "C" fn sl_canvas_destroy(renderer: sl_renderer, canvas: sl_canvas) -> sl_result {
    with(renderer, |host| host.canvases.remove(canvas).map(drop))
}

/// Waits for the GPU, and copies a canvas to `size` bytes of memory, which must be enough.
#[unsafe(no_mangle)]
pub extern "C" fn sl_canvas_read(
    renderer: sl_renderer,
    canvas: sl_canvas,
    pixels: Out<c_void>,
    size: usize,
) -> sl_result {
    with(renderer, |host| {
        let (sides, _) = *host.canvases.get(canvas)?;
        pixels.bytes(size, bytes_of(sides), || Ok(read(host, canvas)?.rgba))
    })
}

/// Waits for the GPU, and writes a canvas as a PNG file, whole or not at all.
#[unsafe(no_mangle)]
pub extern "C" fn sl_canvas_save(renderer: sl_renderer, canvas: sl_canvas, path: Text) -> sl_result {
    with(renderer, |host| Ok(read(host, canvas)?.save_png(path.get("the path")?)?))
}

/// Draws one frame of a camera straight to `size` bytes of memory, which must be enough.
#[unsafe(no_mangle)]
pub extern "C" fn sl_snapshot(
    renderer: sl_renderer,
    camera: sl_camera,
    width: u32,
    height: u32,
    pixels: Out<c_void>,
    size: usize,
) -> sl_result {
    with(renderer, |host| {
        pixels.bytes(size, bytes_of([width, height]), || {
            host.recover()?;
            Ok(host.renderer.snapshot(CameraId::from_bits(camera), [width, height])?.rgba)
        })
    })
}

/// Waits for all work in the background, and makes the next frame start with its fades and exposure converged, so that
/// it is the same on every run. A window has no need of it.
#[unsafe(no_mangle)]
pub extern "C" fn sl_settle(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| {
        host.recover()?;
        Ok(host.renderer.settle(|_| {})?)
    })
}

/// Whether each frame waits for its share of the background's work, so that a recording is the same on every run.
#[unsafe(no_mangle)]
pub extern "C" fn sl_lockstep_set(renderer: sl_renderer, on: sl_bool) -> sl_result {
    with(renderer, |host| {
        host.renderer.set_lockstep(on != 0);
        Ok(())
    })
}

/// The preset in use, whatever chose it: 0 for low, 1 for medium and 2 for high.
#[unsafe(no_mangle)]
pub extern "C" fn sl_quality_get(renderer: sl_renderer, quality: Out<u32>) -> sl_result {
    with(renderer, |host| quality.put(host.renderer.settings().quality() as u32))
}

/// The exposure that has been fitted to the scene's lights, which applies while the setting `exposure` is `fit`.
#[unsafe(no_mangle)]
pub extern "C" fn sl_exposure_get_fitted(renderer: sl_renderer, exposure: Out<f32>) -> sl_result {
    with(renderer, |host| exposure.put(host.renderer.feature::<Post>()?.fitted_exposure()))
}

/// The share of the background's work that is done, from 0 to 1, or `SL_NONE` if there is none. Frames move it on.
#[unsafe(no_mangle)]
pub extern "C" fn sl_progress(renderer: sl_renderer, share: Out<f32>) -> sl_result {
    with(renderer, |host| share.put(host.renderer.progress().ok_or(Failure::NONE)?))
}

/// Works for a few milliseconds toward compiling every shader that a view could need with the present scene, settings
/// and stages. Call it in each frame of a loading screen until `share` is 1, which it is only when all are ready.
#[unsafe(no_mangle)]
pub extern "C" fn sl_warm_up(renderer: sl_renderer, view: In<sl_view_desc>, share: Out<f32>) -> sl_result {
    with(renderer, |host| {
        let warmed = aside(host, view.required_desc()?, |renderer, view| renderer.warm_up(&view))?;
        share.put(if warmed.is_ready { 1.0 } else { warmed.progress.min(0.99) })
    })
}

/// Draws a view, and writes a web page that takes its frame apart stage by stage. The window is left as it is.
#[unsafe(no_mangle)]
pub extern "C" fn sl_dissect(renderer: sl_renderer, view: In<sl_view_desc>, path: Text) -> sl_result {
    with(renderer, |host| {
        let path = path.get("the path")?;
        Ok(aside(host, view.required_desc()?, stagelight::dissect)?.save_html(path)?)
    })
}

fn bytes_of([width, height]: [u32; 2]) -> u64 {
    (u64::from(width) * u64::from(height)).saturating_mul(4)
}

fn read(host: &mut Host, canvas: sl_canvas) -> Outcome<Image> {
    let canvas = host.canvas(canvas)?;
    Ok(host.renderer.read(&canvas)?)
}
