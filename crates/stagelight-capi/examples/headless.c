// Draws a picture with no window, prints three of its pixels, and saves it as headless.png.
#include "world.h"

enum { WIDTH = 640, HEIGHT = 360 };

int main(void) {
    static uint8_t pixels[HEIGHT][WIDTH][4];
    world w = open_world(NULL);
    sl_view_desc view = sl_view_desc_default();
    view.camera = w.camera;
    sl_canvas_create(w.renderer, WIDTH, HEIGHT, &view.target);

    update_world(&w, 0.6, "Drawn from C");
    sl_settle(w.renderer);
    sl_render(w.renderer, &view, 1);
    sl_canvas_read(w.renderer, view.target, pixels, sizeof pixels);
    sl_canvas_save(w.renderer, view.target, "headless.png");
    sl_renderer_destroy(w.renderer);

    // The box, the ground and the panel.
    const uint8_t *chosen[] = {pixels[HEIGHT / 2][WIDTH / 2], pixels[HEIGHT - 40][WIDTH / 2], pixels[28][200]};
    for (int index = 0; index < 3; index++) printf("%d %d %d\n", chosen[index][0], chosen[index][1], chosen[index][2]);
    return 0;
}
