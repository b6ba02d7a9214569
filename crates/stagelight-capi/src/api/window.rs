//! The window.
//!
//! A renderer has at most one, which a view with the target 0 draws to. Make it with no OpenGL context.

use super::prelude::*;

/// A window system, and what it takes in `sl_window_desc`.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
pub enum sl_window_system {
    /// `display` is a `Display *`, and `id` a `Window`. Call `XInitThreads` first if other threads use the display.
    SL_WINDOW_XLIB = 1,
    /// `display` is an `xcb_connection_t *`, and `id` an `xcb_window_t`.
    SL_WINDOW_XCB = 2,
    /// `display` is a `wl_display *`, and `handle` a `wl_surface *`.
    SL_WINDOW_WAYLAND = 3,
    /// `display` is an `HINSTANCE`, and `handle` an `HWND`.
    SL_WINDOW_WIN32 = 4,
    /// `handle` is an `NSView *`. Give it, and draw to it, on the main thread.
    SL_WINDOW_APPKIT = 5,
    /// `handle` is a `UIView *`. Give it, and draw to it, on the main thread.
    SL_WINDOW_UIKIT = 6,
    /// `handle` is an `ANativeWindow *`.
    SL_WINDOW_ANDROID = 7,
}

/// A native window. It must live until it is taken from the renderer, and its display until the renderer is destroyed.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_window_desc {
    struct_size: u32,
    /// It has no default.
    pub(crate) system: Choice<sl_window_system>,
    /// An X11 window.
    pub(crate) id: u64,
    /// The X11 screen; 0.
    pub(crate) screen: i32,
    /// Of its inside, in pixels. While either side is 0, nothing is drawn to it.
    pub(crate) width: u32,
    /// In pixels.
    pub(crate) height: u32,
    /// Whether frames wait for the display; true.
    pub(crate) vsync: sl_bool,
    /// See `sl_window_system`.
    pub(crate) display: *mut c_void,
    /// See `sl_window_system`.
    pub(crate) handle: *mut c_void,
}

growable!(sl_window_desc { vsync: 1 });

/// Gives a renderer a window in place of any that it had. NULL takes the window away, as Android asks of a program in
/// the background; views of it are then skipped. After an error it has no window.
///
/// A first window, or one on another display, opens a new device: every handle stays valid, and the next frame uploads
/// the scene again. Giving the window in `sl_renderer_desc` saves that.
#[unsafe(no_mangle)]
pub extern "C" fn sl_window_set(renderer: sl_renderer, window: In<sl_window_desc>) -> sl_result {
    with(renderer, |host| {
        for window in host.window.iter_mut() {
            window.detach();
        }
        window.optional_desc()?.map_or(Ok(()), |window| host.set_window(&window))
    })
}

/// Says what size the window's inside now is, in pixels. It costs nothing if that is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn sl_window_resize(renderer: sl_renderer, width: u32, height: u32) -> sl_result {
    with(renderer, |host| {
        host.window()?.size = [width, height];
        Ok(())
    })
}

/// Sets whether frames wait for the display.
#[unsafe(no_mangle)]
pub extern "C" fn sl_window_set_vsync(renderer: sl_renderer, vsync: sl_bool) -> sl_result {
    with(renderer, |host| {
        host.window()?.surface.set_vsync(vsync != 0);
        Ok(())
    })
}
