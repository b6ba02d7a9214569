// Nodes, cameras, rays and animation, against values worked out from the geometry. Nothing is drawn.
#include "check.h"

static const sl_vec2 SIZE = {SIDE, SIDE};

static float world_x(const stage *s, sl_node node) {
    sl_vec3 position = {NAN, NAN, NAN};
    OK(sl_node_get_world_position(s->r, node, &position));
    return position.x;
}

static void nodes(const stage *s) {
    sl_node parent = 0, child = 0, found[3] = {0};
    size_t count = 0;
    OK(sl_node_create(s->r, 0, "parent", &parent));
    OK(sl_node_create(s->r, parent, "child", &child));
    OK(sl_node_create(s->r, parent, NULL, NULL));
    OK(sl_node_get_children(s->r, parent, found, 1, &count));
    CHECK(count == 2 && found[0] == child && found[1] == 0);
    OK(sl_node_find(s->r, parent, "child", &found[1]));
    OK(sl_node_get_parent(s->r, child, &found[2]));
    CHECK(found[1] == child && found[2] == parent);

    // A quarter turn about +Y takes +Z to +X.
    const sl_node both[] = {parent, child};
    const sl_transform places[] = {{{1, 0, 0}, sl_quat_from_euler(0, 1.5707963f, 0), {2, 2, 2}},
                                   {{0, 0, 3}, sl_quat_from_axis_angle(vec3(0, 0, 0), 1), {1, 1, 1}}};
    OK(sl_node_set_transforms(s->r, both, places, 2));
    NEAR(world_x(s, child), 7);
    sl_mat4 matrix;
    sl_transform copied;
    OK(sl_node_get_world_matrix(s->r, child, &matrix));
    OK(sl_node_set_parent(s->r, child, 0));
    OK(sl_node_set_matrix(s->r, child, &matrix));
    OK(sl_node_get_transform(s->r, child, &copied));
    NEAR(matrix.m[12] + copied.position.x + copied.scale.y + copied.rotation.y, 7 + 7 + 2 + sqrt(0.5));
    GIVES(SL_NONE, sl_node_get_bounds(s->r, child, NULL));
    OK(sl_node_destroy(s->r, parent));
    CHECK(sl_kind_of(s->r, parent) == SL_KIND_NONE && sl_kind_of(s->r, child) == SL_KIND_NODE);
}

static void cameras_and_rays(const stage *s) {
    sl_node node = tile(s, vec3(2, 1, -1), 2, flat(s, 1, 1, 1));
    sl_vec2 pixel;
    sl_ray ray;
    sl_box bounds;
    sl_bool sees = 0;
    sl_hit hit = sl_hit_default();
    OK(sl_camera_project(s->r, s->view.camera, SIZE, vec3(2, 1, -1), &pixel));
    NEAR(pixel.x, 48);
    NEAR(pixel.y, 24);
    OK(sl_camera_get_ray(s->r, s->view.camera, SIZE, pixel, &ray));
    OK(sl_raycast(s->r, ray, SL_ALL_LAYERS, &hit));
    CHECK(hit.node == node && hit.object == first(s, node, SL_KIND_OBJECT));
    NEAR(hit.distance, 8.9);
    NEAR(hit.position.x + hit.normal.y, 3);
    GIVES(SL_NONE, sl_raycast(s->r, ray, 2, &hit));
    OK(sl_node_get_bounds(s->r, node, &bounds));
    CHECK(bounds.low.x == 1 && bounds.high.x == 3 && bounds.low.z == -2);
    OK(sl_camera_sees(s->r, s->view.camera, SIZE, node, &sees));
    CHECK(sees);
    OK(sl_node_set_position(s->r, node, vec3(6, 0, 0)));
    OK(sl_camera_sees(s->r, s->view.camera, SIZE, node, &sees));
    CHECK(!sees);
    GIVES(SL_NONE, sl_raycast(s->r, ray, SL_ALL_LAYERS, &hit));

    sl_camera_desc lens = sl_camera_desc_default();
    sl_mat4 view, clip;
    OK(sl_camera_get(s->r, s->view.camera, &lens));
    CHECK(lens.projection == SL_PROJECTION_ORTHOGRAPHIC && lens.left == -4 && lens.far_plane == 20);
    lens.projection = SL_PROJECTION_PERSPECTIVE;
    lens.fov_y = 1.5707963f;
    OK(sl_camera_set(s->r, s->view.camera, &lens));
    OK(sl_camera_get_matrices(s->r, s->view.camera, (sl_vec2){200, 100}, &view, &clip));
    NEAR(clip.m[0], 0.5);
    NEAR(view.m[14], -10);
    GIVES(SL_NONE, sl_camera_project(s->r, s->view.camera, SIZE, vec3(0, 11, 0), &pixel));
}

// The clip goes 2 m in its second. One copy of it comes from the model, and one from the file alone.
static void locomotion(const stage *s) {
    sl_model model = load_arm(s);
    sl_node root = 0, arm = 0;
    sl_blend_point points[2] = {{0, {0, 0}}, {0, {1, 0}}};
    OK(sl_model_instantiate(s->r, model, 0, &root));
    OK(sl_node_find(s->r, root, "arm", &arm));
    OK(sl_clip_load(s->r, "models/arm.gltf", &points[0].clip));
    GIVES(SL_ERROR_FILE, sl_clip_load_named(s->r, "models/arm.gltf", "slid", &points[1].clip));
    OK(sl_clip_load_named(s->r, "models/arm.gltf", "slide", &points[1].clip));
    OK(sl_clip_add_event(s->r, points[1].clip, 0.5f, 7));

    sl_playback_desc walk = sl_playback_desc_default();
    walk.root_motion = arm;
    GIVES(SL_ERROR_ARGUMENT, sl_animation_play_blend_space(s->r, root, points, 0, (sl_vec2){0, 0}, &walk));
    OK(sl_animation_play_blend_space(s->r, root, points, 2, (sl_vec2){0, 0}, &walk));
    OK(sl_animation_set_blend_position(s->r, root, 0, (sl_vec2){0.75f, 0}));
    OK(sl_time_advance(s->r, 1.75));
    sl_animation_event events[4];
    size_t count = 0;
    OK(sl_animation_get_events(s->r, events, 4, &count));
    CHECK(count == 2 && events[1].event == 7 && events[1].root == root);
    sl_transform step;
    OK(sl_animation_take_root_motion(s->r, root, &step));
    NEAR(step.position.x, 3.5);
    NEAR(world_x(s, arm), 0);
    OK(sl_time_advance(s->r, 0.5));
    OK(sl_animation_apply_root_motion(s->r, root));
    NEAR(world_x(s, arm), 1);

    sl_playback_desc extra = sl_playback_desc_default();
    extra.layer = 1;
    extra.time = 0.25;
    extra.additive = 1;
    OK(sl_animation_play(s->r, root, points[0].clip, &extra));
    NEAR(world_x(s, arm), 1.5);
    OK(sl_node_destroy(s->r, root));
    OK(sl_model_destroy(s->r, model));
}

static void clips(const stage *s) {
    sl_model model = load_arm(s);
    sl_node root = 0, arm = 0;
    sl_clip clip = 0;
    float duration = 0;
    OK(sl_model_instantiate(s->r, model, 0, &root));
    OK(sl_node_find(s->r, root, "arm", &arm));
    GIVES(SL_ERROR_NOT_FOUND, sl_clip_find(s->r, model, "slid", &clip));
    OK(sl_clip_find(s->r, model, "slide", &clip));
    OK(sl_clip_get_duration(s->r, clip, &duration));
    CHECK(duration == 1 && clip == first(s, model, SL_KIND_CLIP));
    OK(sl_animation_play(s->r, root, clip, NULL));
    OK(sl_time_advance(s->r, 1.25));
    NEAR(world_x(s, arm), 0.5);
    OK(sl_animation_seek(s->r, root, 0, 0.5));
    OK(sl_animation_set_speed(s->r, root, 0, 0.5f));
    OK(sl_time_set(s->r, 1.75));
    NEAR(world_x(s, arm), 1.5);

    sl_playback_desc once = sl_playback_desc_default();
    sl_animation_info info = sl_animation_info_default();
    once.looping = 0;
    once.layer = 1;
    once.time = 1;
    once.weight = 0.5f;
    OK(sl_animation_play(s->r, root, clip, &once));
    NEAR(world_x(s, arm), 1.75);
    OK(sl_animation_get_info(s->r, root, 1, &info));
    CHECK(info.finished && info.clip == clip && info.weight == 0.5f && !info.looping);
    OK(sl_animation_stop(s->r, root, 1, 0));
    GIVES(SL_NONE, sl_animation_get_info(s->r, root, 1, &info));

    const sl_vec3 held = {-3, 0, 0};
    OK(sl_pose_hold(s->r, arm, &held, NULL, NULL));
    NEAR(world_x(s, arm), -3);
    OK(sl_pose_release(s->r, root));
    OK(sl_animation_stop_all(s->r, root));
    NEAR(world_x(s, arm), 0);
    GIVES(SL_ERROR_IN_USE, sl_model_destroy(s->r, model));
    OK(sl_node_destroy_all(s->r));
    OK(sl_model_destroy(s->r, model));
    CHECK(first(s, 0, SL_KIND_NODE) == 0);
}

static void skins_and_morphs(const stage *s) {
    const sl_vec3 corners[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, lifts[] = {{0, 2, 0}, {0, 2, 0}, {0, 2, 0}};
    const uint16_t joints[12] = {0};
    const float weights[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    const sl_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    sl_mesh_desc desc = sl_mesh_desc_default();
    desc.vertex_count = 3;
    desc.positions = &corners[0].x;
    desc.joints = joints;
    desc.weights = weights;
    sl_mesh mesh = 0;
    sl_node node = 0, joint = 0;
    sl_object object = 0;
    sl_box bounds;
    OK(sl_mesh_create(s->r, &desc, &mesh));
    OK(sl_mesh_add_morph_target(s->r, mesh, "lift", lifts, NULL, 3));
    OK(sl_node_create(s->r, 0, NULL, &node));
    OK(sl_node_create(s->r, 0, NULL, &joint));
    OK(sl_object_create(s->r, node, mesh, flat(s, 1, 1, 1), &object));
    OK(sl_object_set_skin(s->r, object, &joint, &identity, 1));
    OK(sl_node_set_position(s->r, joint, vec3(5, 0, 0)));
    OK(sl_pose_hold_morph(s->r, node, "lift", 0.5f));
    GIVES(SL_ERROR_NOT_FOUND, sl_pose_hold_morph(s->r, node, "lifts", 1));
    OK(sl_node_get_bounds(s->r, node, &bounds));
    NEAR(bounds.high.x, 6);
    NEAR(bounds.high.y, 1);
}

int main(void) {
    stage s;
    sl_renderer_desc desc = with_no_gpu();
    open_stage(&s, &desc);
    nodes(&s);
    cameras_and_rays(&s);
    clips(&s);
    locomotion(&s);
    skins_and_morphs(&s);
    close_stage(&s);
}
