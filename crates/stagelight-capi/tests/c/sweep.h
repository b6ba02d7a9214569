// What the program that tests/all/sweep.rs writes needs: one of everything, to give to every function.
#ifndef SWEEP_H
#define SWEEP_H

#include "check.h"

typedef struct things {
    stage s;
    sl_handle renderer, handle, node, object, light, camera, mesh, material, texture, model, clip;
    sl_handle pipeline, canvas, effect, play, bar, mark, billboard;
} things;

static const sl_mat4 IDENTITY = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
static const sl_transform PLACED = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
uint8_t scratch[SIDE * SIDE * 4];

// Adds one of each kind to a stage that is open.
static inline void furnish(things *t) {
    sl_renderer r = t->renderer = t->s.r;
    t->material = flat(&t->s, 1, 1, 1);
    t->handle = t->node = tile(&t->s, vec3(0, 5, 0), 1, t->material);
    t->object = first(&t->s, t->node, SL_KIND_OBJECT);
    t->model = load_arm(&t->s);
    t->clip = first(&t->s, t->model, SL_KIND_CLIP);
    put(&t->s, "sparks.effect.xml", SPARKS);
    OK(sl_light_create(r, t->node, NULL, &t->light));
    OK(sl_camera_create(r, t->node, NULL, &t->camera));
    OK(sl_mesh_create_box(r, vec3(1, 1, 1), &t->mesh));
    OK(sl_texture_create_target(r, 4, 4, &t->texture));
    OK(sl_canvas_create(r, 4, 4, &t->canvas));
    OK(sl_effect_load(r, "sparks.effect.xml", &t->effect));
    OK(sl_effect_play(r, t->effect, NULL, &t->play));
    OK(sl_bar_create(r, NULL, &t->bar));
    OK(sl_mark_create(r, NULL, &t->mark));
    OK(sl_billboard_create(r, NULL, &t->billboard));
    OK(sl_pipeline_load(r, "moba", &t->pipeline));
    t->s.view.pipeline = t->pipeline;
}

static inline things opened(void) {
    things t;
    sl_renderer_desc desc = with_no_gpu();
    open_stage(&t.s, &desc);
    furnish(&t);
    return t;
}

// Handles that a stage once gave. Its renderer and its pipeline are those of another that has been destroyed.
static inline things destroyed(const stage *s) {
    things gone = opened(), t;
    OK(sl_renderer_destroy(gone.renderer));
    t.s = *s;
    furnish(&t);
    OK(sl_node_destroy(s->r, t.node));
    OK(sl_material_destroy(s->r, t.material));
    OK(sl_model_destroy(s->r, t.model));
    OK(sl_mesh_destroy(s->r, t.mesh));
    OK(sl_texture_destroy(s->r, t.texture));
    OK(sl_canvas_destroy(s->r, t.canvas));
    OK(sl_effect_destroy(s->r, t.effect));
    OK(sl_bar_destroy(s->r, t.bar));
    OK(sl_mark_destroy(s->r, t.mark));
    OK(sl_billboard_destroy(s->r, t.billboard));
    t.renderer = gone.renderer;
    t.pipeline = gone.pipeline;
    return t;
}

static int failures;

static inline void refused(sl_result result, const char *call) {
    if (result != SL_ERROR_HANDLE) failures += fprintf(stderr, "%d from %s\n", (int)result, call) != 0;
}

// Whatever a call accepts must also be drawn with no panic.
static inline void survived(const things *t, sl_result result, const char *call) {
    if (result == SL_OK) result = sl_render(t->renderer, &t->s.view, 1);
    if (result == SL_ERROR_INTERNAL || result == SL_ERROR_DEVICE) check(0, call, "sweep", 0);
}

#define REFUSED(call) refused(call, #call)
#define SURVIVED(call) survived(&own, call, #call)

#endif
