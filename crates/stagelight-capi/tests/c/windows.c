// A window through Xlib and through XCB, on Vulkan and on GL: resized, taken away, replaced, and with a lost device.
#define _POSIX_C_SOURCE 199309L
#include <X11/Xlib-xcb.h>
#include <X11/Xutil.h>
#include <time.h>

#include "check.h"

static Window open_window(Display *display) {
    Window window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, SIDE, SIDE, 0, 0, 0);
    XMapWindow(display, window);
    XSync(display, False);
    return window;
}

// Draws until the window shows a colour at a point. A frame reaches the server some time after it is presented.
static void comes_to_show(const stage *s, Display *display, Window window, int x, int y, unsigned long color) {
    for (int tries = 0; tries < 2000; tries++) {
        CHECK(sl_render(s->r, &s->view, 1) >= 0);
        XImage *image = XGetImage(display, window, x, y, 1, 1, AllPlanes, ZPixmap);
        unsigned long found = XGetPixel(image, 0, 0) & 0xffffff;
        XDestroyImage(image);
        if (found == color) return;
        nanosleep(&(struct timespec){0, 20000000}, NULL);
    }
    fprintf(stderr, "%d,%d never became %06lx\n", x, y, color);
    exit(1);
}

static int ignore(Display *display, XErrorEvent *error) {
    (void)display, (void)error;
    return 0;
}

// Vulkan's surface is lost, and cannot be made again. GL goes on drawing to nothing.
static void a_window_that_has_gone_is_an_error(const stage *s, Display *display, Window window) {
    sl_result result = SL_OK;
    XErrorHandler usual = XSetErrorHandler(ignore);
    XDestroyWindow(display, window);
    XSync(display, False);
    for (int tries = 0; tries < 200 && result >= 0; tries++) result = sl_render(s->r, &s->view, 1);
    CHECK(result == SL_ERROR_WINDOW);
    XSync(display, False);
    XSetErrorHandler(usual);
}

static void through(Display *display, sl_window_system system, sl_backend backend, int from_the_start) {
    Window window = open_window(display);
    sl_window_desc native = sl_window_desc_default();
    native.system = system;
    native.display = system == SL_WINDOW_XLIB ? (void *)display : (void *)XGetXCBConnection(display);
    native.id = window;
    native.width = native.height = SIDE;
    sl_renderer_desc desc = sl_renderer_desc_default();
    desc.backend = backend;
    desc.window = from_the_start ? &native : NULL;
    stage s;
    open_stage(&s, &desc);
    sl_canvas canvas = s.view.target;
    sl_material paint = flat(&s, 1, 0, 0);
    tile(&s, vec3(2, 0, 2), 4, paint);
    if (!from_the_start) {
        draw(&s);
        OK(sl_window_set(s.r, &native));
    }
    s.view.target = 0;
    for (float share = 0; share < 1;) OK(sl_warm_up(s.r, &s.view, &share));
    comes_to_show(&s, display, window, 48, 48, RED);
    comes_to_show(&s, display, window, 16, 48, BACKGROUND);

    // Each of these takes an image from the swap chain and never shows it.
    sl_view_desc too_wide = s.view;
    too_wide.width = 2 * SIDE, too_wide.height = SIDE;
    for (int frame = 0; frame < 8; frame++) CHECK(sl_render(s.r, &too_wide, 1) < 0);
    OK(sl_render(s.r, &s.view, 1));

    XResizeWindow(display, window, 2 * SIDE, 2 * SIDE);
    XSync(display, False);
    OK(sl_window_resize(s.r, 2 * SIDE, 2 * SIDE));
    OK(sl_window_set_vsync(s.r, 0));
    comes_to_show(&s, display, window, 120, 120, RED);
    comes_to_show(&s, display, window, 48, 48, BACKGROUND);

    OK(sl_device_lose(s.r));
    OK(sl_material_set_uniform(s.r, paint, "base_color", (sl_vec4){0, 1, 0, 1}));
    comes_to_show(&s, display, window, 120, 120, GREEN);
    sl_problem problem = sl_problem_default();
    OK(sl_problem_take(s.r, &problem));
    CHECK(strcmp(problem.id, "device-lost") == 0);

    OK(sl_window_resize(s.r, 0, 0));
    GIVES(SL_NONE, sl_render(s.r, &s.view, 1));
    OK(sl_window_set(s.r, NULL));
    XDestroyWindow(display, window);
    GIVES(SL_NONE, sl_render(s.r, &s.view, 1));
    native.id = window = open_window(display);
    OK(sl_window_set(s.r, &native));
    comes_to_show(&s, display, window, 48, 48, GREEN);

    if (backend == SL_BACKEND_VULKAN) {
        a_window_that_has_gone_is_an_error(&s, display, window);
        native.id = window = open_window(display);
        OK(sl_window_set(s.r, &native));
        comes_to_show(&s, display, window, 48, 48, GREEN);
    }

    s.view.target = canvas;
    draw(&s);
    SHOWS(&s, 48, 48, GREEN);
    close_stage(&s);
    XDestroyWindow(display, window);
}

int main(void) {
    CHECK(XInitThreads());
    Display *display = XOpenDisplay(NULL);
    CHECK(display != NULL);
    through(display, SL_WINDOW_XLIB, SL_BACKEND_VULKAN, 1);
    through(display, SL_WINDOW_XCB, SL_BACKEND_VULKAN, 0);
    through(display, SL_WINDOW_XLIB, SL_BACKEND_GL, 0);
    XCloseDisplay(display);
}
