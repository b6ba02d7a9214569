// What both examples show: a box that turns among three balls, under a sun, with a HUD.
#ifndef WORLD_H
#define WORLD_H

#include <stagelight.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct world {
    sl_renderer renderer;
    sl_camera camera;
    sl_node box;
} world;

// With this as `on_error`, no other call needs checking.
static void give_up(void *user, sl_result result, const char *message) {
    (void)user;
    fprintf(stderr, "%s (%d)\n", message, (int)result);
    exit(1);
}

static sl_node add_shape(sl_renderer r, sl_mesh mesh, sl_vec3 position, sl_vec4 color) {
    sl_material_desc paint = sl_material_desc_default();
    sl_material material;
    sl_node node;
    paint.base_color = color;
    paint.roughness = 0.5f;
    sl_material_create(r, &paint, &material);
    sl_node_create(r, 0, NULL, &node);
    sl_node_set_position(r, node, position);
    sl_object_create(r, node, mesh, material, NULL);
    return node;
}

// `window` may be NULL.
static world open_world(const sl_window_desc *window) {
    world w;
    sl_renderer_desc desc = sl_renderer_desc_default();
    desc.window = window;
    desc.on_error = give_up;
    sl_renderer_create(&desc, &w.renderer);
    sl_renderer r = w.renderer;

    sl_mesh ground, box, ball;
    sl_mesh_create_cylinder(r, 4, 0.2f, 64, &ground);
    sl_mesh_create_box(r, (sl_vec3){1.4f, 1.4f, 1.4f}, &box);
    sl_mesh_create_sphere(r, 0.5f, 32, &ball);
    add_shape(r, ground, (sl_vec3){0, -0.1f, 0}, (sl_vec4){0.25f, 0.4f, 0.2f, 1});
    w.box = add_shape(r, box, (sl_vec3){0, 0.7f, 0}, (sl_vec4){0.8f, 0.08f, 0.05f, 1});
    add_shape(r, ball, (sl_vec3){-2.2f, 0.5f, 0.6f}, (sl_vec4){0.9f, 0.6f, 0.1f, 1});
    add_shape(r, ball, (sl_vec3){2.2f, 0.5f, 0.6f}, (sl_vec4){0.1f, 0.3f, 0.9f, 1});
    add_shape(r, ball, (sl_vec3){1.4f, 0.5f, -2}, (sl_vec4){0.9f, 0.9f, 0.9f, 1});

    sl_node sun, eye;
    sl_light_desc light = sl_light_desc_default();
    light.kind = SL_LIGHT_DIRECTIONAL;
    light.intensity = 3;
    sl_node_create(r, 0, "sun", &sun);
    sl_node_look_at(r, sun, (sl_vec3){-3, 4, 2}, (sl_vec3){0, 0, 0});
    sl_light_create(r, sun, &light, NULL);
    sl_node_create(r, 0, "eye", &eye);
    sl_node_look_at(r, eye, (sl_vec3){0, 2.6f, 5.5f}, (sl_vec3){0, 0.7f, 0});
    sl_camera_create(r, eye, NULL, &w.camera);
    return w;
}

static void update_world(const world *w, double seconds, const char *caption) {
    sl_renderer r = w->renderer;
    sl_time_set(r, seconds);
    sl_node_set_rotation(r, w->box, sl_quat_from_euler(0, (float)seconds, 0));

    sl_shape_desc panel = sl_shape_desc_default();
    panel.radius = 6;
    sl_overlay_begin(r, 0);
    sl_overlay_rect(r, (sl_rect){10, 10, 200, 36}, 0x102030ff, &panel);
    sl_overlay_text(r, (sl_vec2){22, 18}, caption, NULL);

    sl_problem problem = sl_problem_default();
    while (sl_problem_take(r, &problem) == SL_OK) fprintf(stderr, "%s\n", problem.text);
}

#endif
