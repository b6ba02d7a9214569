// Draws to an SDL2 window. What is under the mouse is tinted, and Escape ends it.
#include <SDL.h>
#include <SDL_syswm.h>

#include "world.h"

static sl_window_desc describe(SDL_Window *window) {
    sl_window_desc desc = sl_window_desc_default();
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    if (!SDL_GetWindowWMInfo(window, &info)) give_up(NULL, SL_ERROR_WINDOW, SDL_GetError());
#ifdef SDL_VIDEO_DRIVER_X11
    if (info.subsystem == SDL_SYSWM_X11) {
        desc.system = SL_WINDOW_XLIB;
        desc.display = info.info.x11.display;
        desc.id = info.info.x11.window;
    }
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    if (info.subsystem == SDL_SYSWM_WAYLAND) {
        desc.system = SL_WINDOW_WAYLAND;
        desc.display = info.info.wl.display;
        desc.handle = info.info.wl.surface;
    }
#endif
#ifdef SDL_VIDEO_DRIVER_WINDOWS
    desc.system = SL_WINDOW_WIN32;
    desc.display = info.info.win.hinstance;
    desc.handle = info.info.win.window;
#endif
#ifdef SDL_VIDEO_DRIVER_COCOA
    desc.system = SL_WINDOW_APPKIT;
    desc.handle = SDL_Metal_CreateView(window);
#endif
    return desc;
}

static sl_object object_under_mouse(const world *w, sl_vec2 size) {
    int x, y;
    sl_ray ray;
    sl_hit hit = sl_hit_default();
    if (!SDL_GetMouseFocus()) return 0;
    SDL_GetMouseState(&x, &y);
    sl_camera_get_ray(w->renderer, w->camera, size, (sl_vec2){x + 0.5f, y + 0.5f}, &ray);
    return sl_raycast(w->renderer, ray, SL_ALL_LAYERS, &hit) == SL_OK ? hit.object : 0;
}

int main(int count, char **arguments) {
    (void)count, (void)arguments;
    if (SDL_Init(SDL_INIT_VIDEO) != 0) give_up(NULL, SL_ERROR_WINDOW, SDL_GetError());
    SDL_Window *window =
        SDL_CreateWindow("Stagelight", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 640, 360, SDL_WINDOW_RESIZABLE);
    sl_window_desc native = describe(window);
    world w = open_world(&native);
    sl_view_desc view = sl_view_desc_default();
    view.camera = w.camera;
    sl_object hovered = 0;

    for (int running = 1; running;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) running = 0;
            if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE) running = 0;
        }
        int width, height;
        SDL_GetWindowSize(window, &width, &height);
        sl_window_resize(w.renderer, (uint32_t)width, (uint32_t)height);

        if (hovered) sl_object_set_tint(w.renderer, hovered, (sl_vec4){1, 1, 1, 1});
        hovered = object_under_mouse(&w, (sl_vec2){(float)width, (float)height});
        if (hovered) sl_object_set_tint(w.renderer, hovered, (sl_vec4){0.1f, 1, 12, 1});

        update_world(&w, SDL_GetTicks() / 1000.0, "Point at something");
        if (sl_render(w.renderer, &view, 1) == SL_NONE) SDL_Delay(10);
    }
    // The renderer goes before its window does.
    sl_renderer_destroy(w.renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return 0;
}
