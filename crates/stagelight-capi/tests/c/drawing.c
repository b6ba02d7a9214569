// Meshes, textures, materials, lights, views and stages, by the pixels that they give.
#include "check.h"

static void an_interleaved_mesh_can_be_edited(stage *s) {
    struct {
        float position[3], color[4];
    } corners[] = {{{-4, 0, -4}, {1, 0, 0, 1}}, {{-4, 0, 0}, {1, 0, 0, 1}}, {{0, 0, -4}, {1, 0, 0, 1}}};
    const uint32_t indices[] = {0, 1, 2, 3};
    sl_mesh_desc desc = sl_mesh_desc_default();
    desc.vertex_count = desc.index_count = 3;
    desc.stride = sizeof corners[0];
    desc.positions = corners[0].position;
    desc.colors = corners[0].color;
    desc.indices = indices + 1;
    sl_mesh mesh = 0;
    sl_node node = tile(s, vec3(0, 0, 0), 1, flat(s, 1, 1, 1));
    GIVES(SL_ERROR_ARGUMENT, sl_mesh_create(s->r, &desc, &mesh));
    desc.indices = indices;
    OK(sl_mesh_create(s->r, &desc, &mesh));
    OK(sl_object_set_mesh(s->r, node, mesh));
    draw(s);
    SHOWS(s, 4, 4, RED);
    SHOWS(s, 40, 4, BACKGROUND);

    const sl_vec3 moved = {4, 0, -4};
    sl_vec3 read[3];
    desc = sl_mesh_desc_default();
    desc.vertex_count = 1;
    desc.positions = &moved.x;
    GIVES(SL_ERROR_ARGUMENT, sl_mesh_update(s->r, mesh, 3, &desc));
    OK(sl_mesh_update(s->r, mesh, 2, &desc));
    OK(sl_mesh_get_positions(s->r, mesh, read, 3, NULL));
    CHECK(read[1].x == -4 && read[2].x == 4);
    draw(s);
    SHOWS(s, 40, 4, RED);
    OK(sl_node_destroy(s->r, node));
    OK(sl_mesh_destroy(s->r, mesh));
}

static void glass_tints_what_is_below_it(stage *s) {
    sl_material_desc desc = sl_material_desc_default();
    sl_material glass = 0;
    sl_vec4 value;
    desc.base_color = (sl_vec4){1, 0, 0, 1};
    desc.roughness = desc.specular = 0;
    desc.transmission = 1;
    OK(sl_material_create(s->r, &desc, &glass));
    GIVES(SL_NONE, sl_material_get_uniform(s->r, glass, "clearcoat", &value));
    sl_node below = tile(s, vec3(0, 0, 0), 8, flat(s, 1, 1, 1)), above = tile(s, vec3(0, 1, 0), 8, glass);
    draw(s);
    SHOWS(s, 40, 40, RED);
    OK(sl_node_destroy(s->r, above));
    OK(sl_node_destroy(s->r, below));
}

static void textures_and_materials(stage *s) {
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};
    sl_texture_desc desc = sl_texture_desc_default();
    sl_sampler_desc sampler = sl_sampler_desc_default();
    sl_texture texture = 0;
    sl_material material = flat(s, 1, 1, 1), copy = 0;
    desc.width = desc.height = 2;
    desc.texels = texels;
    desc.size = sizeof texels - 1;
    GIVES(SL_ERROR_ARGUMENT, sl_texture_create(s->r, &desc, &texture));
    desc.size++;
    sl_texture_desc array = desc;
    array.height = 1, array.layers = 3;
    GIVES(SL_ERROR_ARGUMENT, sl_texture_create(s->r, &array, &texture));
    array.layers = 2;
    OK(sl_texture_create(s->r, &array, &texture));
    OK(sl_texture_destroy(s->r, texture));
    sampler.nearest = 1;
    OK(sl_texture_create(s->r, &desc, &texture));
    OK(sl_material_set_texture(s->r, material, "base_color_map", texture, &sampler));
    sl_node node = tile(s, vec3(0, 0, 0), 8, material);
    draw(s);
    SHOWS(s, 30, 30, RED);
    SHOWS(s, 34, 30, GREEN);
    SHOWS(s, 30, 34, BLUE);
    OK(sl_texture_update(s->r, texture, 1, 0, 1, 1, texels + 8, 4));
    OK(sl_object_set_tint(s->r, node, (sl_vec4){0, 1, 1, 1}));
    draw(s);
    SHOWS(s, 34, 30, BLUE);
    SHOWS(s, 34, 34, 0x00ffff);

    // Half of linear white is 188 in sRGB.
    sl_vec4 value;
    OK(sl_material_clone(s->r, material, &copy));
    OK(sl_material_set_texture(s->r, copy, "base_color_map", 0, NULL));
    OK(sl_material_set_uniform(s->r, copy, "base_color", (sl_vec4){1, 0.5f, 0, 1}));
    OK(sl_material_get_uniform(s->r, material, "base_color", &value));
    CHECK(value.y == 1);
    OK(sl_object_set_material(s->r, node, copy));
    draw(s);
    SHOWS(s, 30, 30, 0x00bc00);
    OK(sl_material_set_alpha(s->r, copy, SL_ALPHA_MASK, 2));
    draw(s);
    SHOWS(s, 30, 30, BACKGROUND);
    OK(sl_node_destroy(s->r, node));
}

static void a_sky_lights_a_coarser_level(stage *s) {
    sl_lod_desc coarse = sl_lod_desc_default();
    sl_node node = tile(s, vec3(0, 0, 0), 1, flat(s, 1, 0, 0));
    coarse.below = 0.5f;
    OK(sl_mesh_create_box(s->r, vec3(1, 1, 1), &coarse.mesh));
    OK(sl_material_create(s->r, NULL, &coarse.material));
    OK(sl_object_set_lods(s->r, first(s, node, SL_KIND_OBJECT), &coarse, 1));
    // With no light at all, the scene would get a studio's.
    sl_light_desc dark = sl_light_desc_default();
    dark.intensity = 0;
    OK(sl_light_create(s->r, node, &dark, NULL));
    OK(sl_sky_set(s->r, vec3(0, 0, 2), vec3(0, 0, 2), vec3(0, 0, 2)));
    draw(s);
    SHOWS(s, 32, 32, BLUE);
    OK(sl_sky_reset(s->r));
    OK(sl_node_destroy(s->r, node));
}

static void a_sun_casts_a_shadow(stage *s) {
    sl_material white = 0;
    sl_node sun = 0;
    sl_light_desc light = sl_light_desc_default();
    light.kind = SL_LIGHT_DIRECTIONAL;
    light.color = vec3(1, 0, 0);
    light.intensity = 10;
    OK(sl_setting_set_number(s->r, "ambient", 0));
    OK(sl_material_create(s->r, NULL, &white));
    OK(sl_node_create(s->r, 0, "sun", &sun));
    OK(sl_node_look_at(s->r, sun, vec3(-1, 1, 0), vec3(0, 0, 0)));
    OK(sl_light_create(s->r, sun, &light, NULL));
    tile(s, vec3(0, 0, 0), 8, white);
    sl_node roof = tile(s, vec3(-1, 3, 0), 2, white);
    draw(s);
    SHOWS(s, 48, 32, 0);
    SHOWS(s, 48, 8, RED);
    OK(sl_object_set_shadows(s->r, roof, 0, 1));
    draw(s);
    SHOWS(s, 48, 32, RED);
}

static void stages_and_statistics(stage *s) {
    sl_pipeline forward = 0, again = 0;
    sl_stats stats = sl_stats_default();
    sl_bool on = 1;
    char text[32];
    float share = 0;
    while (share < 1) OK(sl_warm_up(s->r, &s->view, &share));
    draw(s);
    draw(s);
    OK(sl_stats_get(s->r, &stats));
    CHECK(stats.objects == 2 && stats.triangles >= 4 && stats.draw_calls > 0 && stats.gpu_objects_created == 0);
    OK(sl_pipeline_load(s->r, "forward", &forward));
    OK(sl_pipeline_for(s->r, s->view.camera, &again));
    OK(sl_stage_set(s->r, forward, "Opaque", 0));
    OK(sl_stage_get(s->r, forward, "Opaque", &on));
    OK(sl_stage_get_id(s->r, forward, 0, text, sizeof text, NULL));
    CHECK(again == forward && !on && strcmp(text, "FogOfWar") == 0);
    draw(s);
    CHECK(s->pixels[32][48][0] < 64);
    OK(sl_stage_set(s->r, forward, "Opaque", 1));
    OK(sl_setting_get(s->r, "tonemap", text, sizeof text, NULL));
    CHECK(strcmp(text, "none") == 0);
}

static void a_camera_draws_to_a_texture(stage *s) {
    sl_view_desc views[2] = {s->view, s->view};
    sl_camera_desc lens = sl_camera_desc_default();
    OK(sl_camera_get(s->r, s->view.camera, &lens));
    lens.layers = 2;
    OK(sl_camera_create(s->r, s->eye, &lens, &views[0].camera));
    OK(sl_texture_create_target(s->r, 16, 16, &views[0].target));
    OK(sl_object_set_layers(s->r, tile(s, vec3(0, -1, 0), 8, flat(s, 0, 1, 0)), 2));
    OK(sl_overlay_for_camera(s->r, s->view.camera));
    OK(sl_overlay_image(s->r, (sl_rect){0, 0, 16, 16}, views[0].target, NULL));
    OK(sl_render(s->r, views, 2));
    OK(sl_canvas_read(s->r, s->view.target, s->pixels, sizeof s->pixels));
    SHOWS(s, 8, 8, GREEN);
    SHOWS(s, 48, 8, RED);
    OK(sl_overlay_clear(s->r));
}

static void a_lost_device_is_opened_again(stage *s) {
    uint8_t before[SIDE][SIDE][4];
    sl_problem problem = sl_problem_default();
    OK(sl_snapshot(s->r, s->view.camera, SIDE, SIDE, before, sizeof before));
    OK(sl_device_lose(s->r));
    GIVES(SL_ERROR_DEVICE, sl_canvas_read(s->r, s->view.target, s->pixels, sizeof s->pixels));
    OK(sl_render(s->r, &s->view, 1));
    OK(sl_canvas_read(s->r, s->view.target, s->pixels, sizeof s->pixels));
    CHECK(memcmp(before, s->pixels, sizeof before) == 0);
    OK(sl_problem_take(s->r, &problem));
    CHECK(strcmp(problem.id, "device-lost") == 0 && !problem.is_error);
}

static void presets_cuts_and_exact_places(stage *s) {
    uint32_t quality = 9;
    OK(sl_setting_set(s->r, "quality", "medium"));
    OK(sl_quality_get(s->r, &quality));
    CHECK(quality == 1);
    OK(sl_setting_set(s->r, "quality", "low"));

    // Under temporal anti-aliasing, a cut leaves nothing of the tile that was there.
    sl_material red = flat(s, 1, 0, 0);
    sl_node node = tile(s, vec3(0, 3, 0), 8, red);
    OK(sl_material_set_max_displacement(s->r, red, 0.5f));
    OK(sl_setting_set(s->r, "antialias", "taa"));
    OK(sl_lockstep_set(s->r, 1));
    draw(s);
    SHOWS(s, 32, 32, RED);
    OK(sl_object_set_material(s->r, node, flat(s, 0, 1, 0)));
    s->view.cut = 1;
    draw(s);
    SHOWS(s, 32, 32, GREEN);
    s->view.cut = 0;
    OK(sl_setting_set(s->r, "antialias", "off"));
    float exposure = 0;
    OK(sl_exposure_get_fitted(s->r, &exposure));
    CHECK(exposure == 1);

    sl_node far = 0;
    double x = 0;
    OK(sl_node_create(s->r, 0, "far", &far));
    OK(sl_node_set_position(s->r, far, vec3(4e6f, 0, 0)));
    OK(sl_node_set_parent(s->r, node, far));
    OK(sl_node_set_position(s->r, node, vec3(0.0625f, 0, 0)));
    OK(sl_node_get_exact_position(s->r, node, &x, NULL, NULL));
    CHECK(x == 4000000.0625);
    OK(sl_node_destroy(s->r, far));
}

int main(void) {
    for (int low = 0; low < 2; low++) {
        stage s;
        sl_renderer_desc desc = sl_renderer_desc_default();
        sl_device_info info = sl_device_info_default();
        desc.backend = low ? SL_BACKEND_GL : SL_BACKEND_VULKAN;
        desc.low_tier = low;
        open_stage(&s, &desc);
        OK(sl_device_get_info(s.r, &info));
        CHECK(info.backend == desc.backend && info.compute == !low);
        an_interleaved_mesh_can_be_edited(&s);
        textures_and_materials(&s);
        a_sky_lights_a_coarser_level(&s);
        a_sun_casts_a_shadow(&s);
        stages_and_statistics(&s);
        a_camera_draws_to_a_texture(&s);
        glass_tints_what_is_below_it(&s);
        presets_cuts_and_exact_places(&s);
        a_lost_device_is_opened_again(&s);
        close_stage(&s);
    }
}
