//! A host's native window, as the surface that draws to it.

use std::ffi::{c_ulong, c_void};
use std::num::{NonZeroIsize, NonZeroU32};
use std::ptr::NonNull;
use std::sync::{Arc, Mutex, PoisonError};

use stagelight::wgpu::rwh::{self, RawDisplayHandle as Display, RawWindowHandle as Raw};
use stagelight::{Surface, SurfaceOptions, wgpu};

use crate::api::window::sl_window_desc;
use crate::api::window::sl_window_system::*;
use crate::boundary::{Failure, Outcome};

pub(crate) struct Window {
    pub surface: Surface,
    pub size: [u32; 2],
    native: Arc<Native>,
}

/// The window can be taken away and another put in its place, while the display and the device stay.
struct Native {
    display: Display,
    window: Mutex<Option<Raw>>,
}

// SAFETY: the pointers are only handed to the driver, under the renderer's lock. The header says which threads each
// window system allows that on.
#[allow(unsafe_code)]
unsafe impl Send for Native {}
// SAFETY: as for `Send`.
#[allow(unsafe_code)]
unsafe impl Sync for Native {}

#[allow(unsafe_code)]
impl rwh::HasDisplayHandle for Native {
    fn display_handle(&self) -> Result<rwh::DisplayHandle<'_>, rwh::HandleError> {
        // SAFETY: the header asks that the display stay open until the renderer is destroyed.
        Ok(unsafe { rwh::DisplayHandle::borrow_raw(self.display) })
    }
}

#[allow(unsafe_code)]
impl rwh::HasWindowHandle for Native {
    fn window_handle(&self) -> Result<rwh::WindowHandle<'_>, rwh::HandleError> {
        let window = self.window().ok_or(rwh::HandleError::Unavailable)?;
        // SAFETY: the header asks that the window live until it is taken away, which drops what was made from it.
        Ok(unsafe { rwh::WindowHandle::borrow_raw(window) })
    }
}

impl Native {
    fn window(&self) -> Option<Raw> {
        *self.window.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Window {
    pub fn open(desc: &sl_window_desc, options: SurfaceOptions) -> Outcome<Self> {
        let (display, window) = raw_handles(desc)?;
        let native = Arc::new(Native { display, window: Mutex::new(Some(window)) });
        let surface = Surface::new(native.clone(), options.vsync(desc.vsync != 0))?;
        Ok(Self { surface, size: [desc.width, desc.height], native })
    }

    /// Moves to another window of the same display, and keeps the device. False if its display is another.
    pub fn move_to(&mut self, desc: &sl_window_desc) -> Outcome<bool> {
        let (display, window) = raw_handles(desc)?;
        let is_same_display = display == self.native.display;
        self.set(is_same_display.then_some(window));
        self.size = [desc.width, desc.height];
        self.surface.set_vsync(desc.vsync != 0);
        Ok(is_same_display)
    }

    /// A texture of the window's size and format, for which the same shaders are compiled.
    pub fn stand_in(&self) -> wgpu::TextureView {
        let gpu = self.surface.gpu();
        let size = self.size.map(|side| side.clamp(1, gpu.capabilities().max_texture_side));
        gpu.texture("window's stand-in", size, self.surface.format(), wgpu::TextureUsages::RENDER_ATTACHMENT)
    }

    pub fn detach(&mut self) {
        self.set(None);
    }

    pub fn is_attached(&self) -> bool {
        self.native.window().is_some()
    }

    fn set(&mut self, window: Option<Raw>) {
        self.surface.suspend();
        *self.native.window.lock().unwrap_or_else(PoisonError::into_inner) = window;
    }
}

fn raw_handles(desc: &sl_window_desc) -> Outcome<(Display, Raw)> {
    let missing = |field: &str| Failure::argument(format!("this window system needs the {field} of sl_window_desc"));
    let pointer = |pointer: *mut c_void, field| NonNull::new(pointer).ok_or_else(|| missing(field));
    let (display, handle) = (|| pointer(desc.display, "display"), || pointer(desc.handle, "handle"));
    let id = || u32::try_from(desc.id).ok().and_then(NonZeroU32::new).ok_or_else(|| missing("id"));
    Ok(match desc.system.get()? {
        SL_WINDOW_XLIB => (
            rwh::XlibDisplayHandle::new(Some(display()?), desc.screen).into(),
            rwh::XlibWindowHandle::new(c_ulong::from(id()?.get())).into(),
        ),
        SL_WINDOW_XCB => {
            (rwh::XcbDisplayHandle::new(Some(display()?), desc.screen).into(), rwh::XcbWindowHandle::new(id()?).into())
        }
        SL_WINDOW_WAYLAND => {
            (rwh::WaylandDisplayHandle::new(display()?).into(), rwh::WaylandWindowHandle::new(handle()?).into())
        }
        SL_WINDOW_WIN32 => {
            let number = |pointer: *mut c_void| NonZeroIsize::new(pointer as isize);
            let mut window = rwh::Win32WindowHandle::new(number(desc.handle).ok_or_else(|| missing("handle"))?);
            window.hinstance = Some(number(desc.display).ok_or_else(|| missing("display"))?);
            (rwh::WindowsDisplayHandle::new().into(), window.into())
        }
        SL_WINDOW_APPKIT => (rwh::AppKitDisplayHandle::new().into(), rwh::AppKitWindowHandle::new(handle()?).into()),
        SL_WINDOW_UIKIT => (rwh::UiKitDisplayHandle::new().into(), rwh::UiKitWindowHandle::new(handle()?).into()),
        SL_WINDOW_ANDROID => {
            (rwh::AndroidDisplayHandle::new().into(), rwh::AndroidNdkWindowHandle::new(handle()?).into())
        }
    })
}
