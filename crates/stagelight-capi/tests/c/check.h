// What the test programs share: checks that say where they failed, and a small stage to draw on.
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stagelight.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define GIVES(result, call) CHECK((call) == (result))
#define OK(call) GIVES(SL_OK, call)
#define NEAR(value, expected) CHECK(fabs((double)(value) - (expected)) < 1e-3)
#define SHOWS(stage, x, y, color) shows(stage, x, y, color, __FILE__, __LINE__)

enum { SIDE = 64, RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, WHITE = 0xffffff, BACKGROUND = 0x203040 };

static inline void check(int holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nThe last error was: %s\n", file, line, what, sl_last_error());
        exit(1);
    }
}

// A camera looks straight down on 8 x 8 metres, with +X to the right and +Z down, so a metre is 8 pixels.
typedef struct stage {
    sl_renderer r;
    sl_node eye;
    sl_view_desc view;
    uint8_t pixels[SIDE][SIDE][4];
} stage;

static inline sl_vec3 vec3(float x, float y, float z) {
    return (sl_vec3){x, y, z};
}

static inline void open_stage(stage *s, const sl_renderer_desc *desc) {
    memset(s, 0, sizeof *s);
    OK(sl_renderer_create(desc, &s->r));
    OK(sl_setting_set(s->r, "tonemap", "none"));
    OK(sl_setting_set(s->r, "antialias", "off"));
    OK(sl_setting_set(s->r, "background", "203040"));
    sl_camera_desc lens = sl_camera_desc_default();
    lens.projection = SL_PROJECTION_ORTHOGRAPHIC;
    lens.left = lens.bottom = -4;
    lens.right = lens.top = 4;
    lens.far_plane = 20;
    s->view = sl_view_desc_default();
    OK(sl_node_create(s->r, 0, "eye", &s->eye));
    OK(sl_node_look_at(s->r, s->eye, vec3(0, 10, 0), vec3(0, 0, 0)));
    OK(sl_camera_create(s->r, s->eye, &lens, &s->view.camera));
    OK(sl_canvas_create(s->r, SIDE, SIDE, &s->view.target));
}

static inline sl_renderer_desc with_no_gpu(void) {
    sl_renderer_desc desc = sl_renderer_desc_default();
    desc.backend = SL_BACKEND_NOOP;
    return desc;
}

// Fails if a problem was left untaken.
static inline void close_stage(const stage *s) {
    sl_problem problem = sl_problem_default();
    if (sl_problem_take(s->r, &problem) != SL_NONE) check(0, problem.text, "a problem", 0);
    OK(sl_renderer_destroy(s->r));
}

static inline sl_material flat(const stage *s, float red, float green, float blue) {
    sl_material_desc desc = sl_material_desc_default();
    sl_material material = 0;
    desc.unlit = 1;
    desc.base_color = (sl_vec4){red, green, blue, 1};
    OK(sl_material_create(s->r, &desc, &material));
    return material;
}

// A level square, on a node of its own.
static inline sl_node tile(const stage *s, sl_vec3 center, float side, sl_material material) {
    sl_mesh mesh = 0;
    sl_node node = 0;
    OK(sl_mesh_create_plane(s->r, (sl_vec2){side, side}, &mesh));
    OK(sl_node_create(s->r, 0, "tile", &node));
    OK(sl_node_set_position(s->r, node, center));
    OK(sl_object_create(s->r, node, mesh, material, NULL));
    return node;
}

static inline sl_handle first(const stage *s, sl_handle owner, sl_kind kind) {
    sl_handle found = 0;
    OK(sl_list(s->r, owner, kind, &found, 1, NULL));
    return found;
}

static inline void put(const stage *s, const char *path, const char *text) {
    OK(sl_file_put(s->r, path, text, strlen(text)));
}

static inline void draw(stage *s) {
    OK(sl_settle(s->r));
    OK(sl_render(s->r, &s->view, 1));
    OK(sl_canvas_read(s->r, s->view.target, s->pixels, sizeof s->pixels));
}

// Each channel may be 2 out.
static inline void shows(const stage *s, int x, int y, unsigned color, const char *file, int line) {
    const uint8_t *found = s->pixels[y][x];
    char what[80];
    snprintf(what, sizeof what, "%d,%d is %02x%02x%02x, not %06x", x, y, found[0], found[1], found[2], color);
    for (int channel = 0; channel < 3; channel++) {
        check(abs(found[channel] - (int)(color >> (16 - 8 * channel) & 0xff)) <= 2, what, file, line);
    }
}

// A triangle that fills the corner of a square of 2 metres, on the node "arm", which the clip "slide" moves from x = 0
// to 2 in a second. Its buffer is a file of its own.
static const char ARM_GLTF[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"name\":\"arm\",\"mesh\":0}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
    "\"materials\":[{\"name\":\"paint\",\"pbrMetallicRoughness\":{\"baseColorFactor\":[0,1,0,1]},"
    "\"extensions\":{\"KHR_materials_unlit\":{}}}],\"extensionsUsed\":[\"KHR_materials_unlit\"],"
    "\"animations\":[{\"name\":\"slide\",\"samplers\":[{\"input\":1,\"output\":2}],"
    "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\","
    "\"min\":[0,0,0],\"max\":[2,0,2]},"
    "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5126,\"count\":2,\"type\":\"SCALAR\"},"
    "{\"bufferView\":0,\"byteOffset\":44,\"componentType\":5126,\"count\":2,\"type\":\"VEC3\"}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":68}],\"buffers\":[{\"uri\":\"arm.bin\",\"byteLength\":68}]}";
static const float ARM_BIN[17] = {0, 0, 0, 0, 0, 2, 2, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0};

static inline sl_model load_arm(const stage *s) {
    sl_model model = 0;
    put(s, "models/arm.gltf", ARM_GLTF);
    OK(sl_file_put(s->r, "models/arm.bin", ARM_BIN, sizeof ARM_BIN));
    OK(sl_model_load(s->r, "models/arm.gltf", &model));
    return model;
}

// Twenty white sparks, a metre across, that stay where they are born for a second.
static const char SPARKS[] = "<Effect version='1'><Emitter life='1'><Burst count='20'/><Birth speed='0'/>"
                             "<Quad size='1'/></Emitter></Effect>";

#endif
