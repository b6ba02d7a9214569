//! What a surface shows its picture in: a window, or a page's canvas.

use std::fmt;
use std::sync::Arc;

use wgpu::rwh::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};

use super::unusable;
use crate::{Error, Gpu};

#[derive(Clone, Debug)]
pub(super) enum Host {
    Window(SharedWindow),
    /// An `HtmlCanvasElement` or an `OffscreenCanvas`.
    #[cfg(target_family = "wasm")]
    Canvas(web_sys::EventTarget),
}

impl Host {
    pub fn window(window: impl Window + 'static) -> Result<Self, Error> {
        window.window_handle().and(window.display_handle()).map_err(unusable)?;
        Ok(Self::Window(SharedWindow(Arc::new(window))))
    }

    pub fn instance(&self, backends: wgpu::Backends) -> Option<wgpu::Instance> {
        let descriptor = match self {
            Self::Window(window) => wgpu::InstanceDescriptor::new_with_display_handle(Box::new(window.clone())),
            #[cfg(target_family = "wasm")]
            Self::Canvas(_) => wgpu::InstanceDescriptor::new_without_display_handle(),
        };
        crate::gpu::new_instance(backends, descriptor)
    }

    pub fn surface(&self, instance: &wgpu::Instance) -> Result<wgpu::Surface<'static>, Error> {
        match self {
            Self::Window(window) => instance.create_surface(window.clone()).map_err(unusable),
            #[cfg(target_family = "wasm")]
            Self::Canvas(canvas) => {
                use wasm_bindgen::JsCast;
                let target = match canvas.clone().dyn_into() {
                    Ok(offscreen) => wgpu::SurfaceTarget::OffscreenCanvas(offscreen),
                    Err(element) => {
                        wgpu::SurfaceTarget::Canvas(element.dyn_into().map_err(|_| unusable("it is no canvas"))?)
                    }
                };
                instance.create_surface(target).map_err(unusable)
            }
        }
    }

    /// Has the loss of a WebGL2 context, which wgpu does not notice, mark the device as lost.
    #[cfg_attr(not(target_family = "wasm"), expect(unused_variables))]
    pub fn watch(&self, gpu: &Gpu) {
        #[cfg(target_family = "wasm")]
        if let Self::Canvas(canvas) = self {
            use wasm_bindgen::prelude::*;
            let lose = gpu.loser();
            let listener = Closure::<dyn Fn(web_sys::Event)>::new(move |event: web_sys::Event| {
                // Otherwise the browser never restores it.
                event.prevent_default();
                lose("the browser took away the WebGL2 context".into());
            });
            _ = canvas.add_event_listener_with_callback("webglcontextlost", listener.into_js_value().unchecked_ref());
        }
    }
}

pub(super) trait Window: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<W: HasWindowHandle + HasDisplayHandle + Send + Sync> Window for W {}

/// The host's window, which the instance and each surface keep a share of.
#[derive(Clone)]
pub(super) struct SharedWindow(Arc<dyn Window>);

impl fmt::Debug for SharedWindow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.window_handle().fmt(formatter)
    }
}

impl HasWindowHandle for SharedWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.0.window_handle()
    }
}

impl HasDisplayHandle for SharedWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.0.display_handle()
    }
}
