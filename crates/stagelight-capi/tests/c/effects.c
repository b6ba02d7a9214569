// The overlay, indicators, particles, fog of war, outlines, decals and picking, by the pixels that they give.
#include "check.h"

static int count_near(const stage *s, int channel, int left, int top, int side) {
    int count = 0;
    for (int y = top; y < top + side; y++) {
        for (int x = left; x < left + side; x++) count += s->pixels[y][x][channel] > 128;
    }
    return count;
}

static void overlay(stage *s) {
    sl_shape_desc half = sl_shape_desc_default();
    sl_text_desc style = sl_text_desc_default();
    sl_vec2 size;
    half.sweep = 0.5f;
    style.face = SL_FACE_MONO;
    style.size = 20;
    OK(sl_overlay_begin(s->r, 1));
    OK(sl_overlay_circle(s->r, (sl_vec2){8, 8}, 4, 0x00ff00ff, NULL));
    OK(sl_overlay_begin(s->r, 0));
    OK(sl_overlay_rect(s->r, (sl_rect){0, 0, 16, 16}, 0xff0000ff, NULL));
    OK(sl_overlay_rect(s->r, (sl_rect){20, 0, 16, 16}, 0xff0000ff, &half));
    OK(sl_overlay_text(s->r, (sl_vec2){0, 24}, "M", &style));
    OK(sl_overlay_measure_text(s->r, "MMMM", &style, &size));
    OK(sl_overlay_anchor(s->r, (sl_vec2){1, 1}));
    OK(sl_overlay_clip(s->r, &(sl_rect){-8, -16, 8, 16}));
    OK(sl_overlay_line(s->r, (sl_vec2){-16, -8}, (sl_vec2){0, -8}, 4, 0x0000ffff));
    OK(sl_overlay_anchor_in_world(s->r, vec3(2, 0, 0)));
    OK(sl_overlay_rect(s->r, (sl_rect){-2, -2, 4, 4}, 0xffffffff, NULL));
    draw(s);
    SHOWS(s, 1, 1, RED);
    SHOWS(s, 8, 8, GREEN);
    SHOWS(s, 23, 8, RED);
    SHOWS(s, 33, 8, BACKGROUND);
    SHOWS(s, 60, 56, BLUE);
    SHOWS(s, 52, 56, BACKGROUND);
    SHOWS(s, 48, 32, WHITE);
    // A letter of DejaVu Sans Mono is 0.602 em wide.
    CHECK(fabs(size.x - 4 * 0.602 * 20) < 1 && count_near(s, 0, 0, 24, 24) > 40);

    OK(sl_overlay_begin(s->r, 0));
    draw(s);
    SHOWS(s, 1, 1, BACKGROUND);
    SHOWS(s, 8, 8, GREEN);
    OK(sl_overlay_clear(s->r));
}

static void a_font_quads_and_a_cover(stage *s) {
    const sl_vec4 corners[] = {{0.5f, 0, 0, 1}, {0.5f, 0.5f, 0, 0}, {1, 0.5f, 1, 0}, {1, 0, 1, 1}};
    sl_text_desc style = sl_text_desc_default();
    sl_material_desc desc = sl_material_desc_default();
    sl_material material = 0;
    sl_vec2 size;
    style.size = 100;
    OK(sl_font_load(s->r, "mono.ttf", &style.font));
    OK(sl_overlay_measure_text(s->r, "i", &style, &size));
    CHECK(fabs(size.x - 60.2) < 1);

    desc.shader = "shaders/overlay.shader";
    OK(sl_material_create(s->r, &desc, &material));
    OK(sl_overlay_quads(s->r, corners, 4, (sl_vec4){0, 1, 0, 1}, material));
    draw(s);
    SHOWS(s, 48, 16, GREEN);
    SHOWS(s, 48, 48, BACKGROUND);
    OK(sl_overlay_cover(s->r, 0x0000ffff, 0x0000ffff));
    draw(s);
    SHOWS(s, 48, 16, BLUE);
    OK(sl_overlay_clear(s->r));
}

static void a_floating_text_and_a_flash_fade(stage *s) {
    sl_text_desc style = sl_text_desc_default();
    sl_floating_desc desc = sl_floating_desc_default();
    style.size = 300;
    style.color = 0x00ff00ff;
    style.align = (sl_vec2){0.5f, 0.5f};
    desc.style = &style;
    OK(sl_floating_text(s->r, vec3(0, 0, 0), "\xe2\x96\x88", &desc));
    OK(sl_flash(s->r, 0xff0000ff, 1));
    OK(sl_time_advance(s->r, 0.1));
    draw(s);
    CHECK(count_near(s, 1, 31, 31, 2) == 4 && count_near(s, 0, 0, 0, 2) == 4);
    OK(sl_time_advance(s->r, 1));
    draw(s);
    SHOWS(s, 32, 32, BACKGROUND);
    SHOWS(s, 0, 0, BACKGROUND);
}

static void a_bar_follows_its_node(stage *s) {
    sl_bar_desc desc = sl_bar_desc_default();
    sl_bar bar = 0;
    desc.size = (sl_vec2){540, 135};
    desc.color = 0x00ff00ff;
    OK(sl_node_create(s->r, 0, NULL, &desc.node));
    OK(sl_node_set_position(s->r, desc.node, vec3(0, 0, 2)));
    OK(sl_bar_create(s->r, &desc, &bar));
    OK(sl_bar_set_health(s->r, bar, 50));
    OK(sl_time_advance(s->r, 2));
    draw(s);
    CHECK(count_near(s, 1, 20, 46, 4) == 16 && count_near(s, 1, 40, 46, 4) == 0);
    OK(sl_node_destroy(s->r, desc.node));
    draw(s);
    SHOWS(s, 22, 48, BACKGROUND);
    GIVES(SL_ERROR_HANDLE, sl_bar_set_health(s->r, bar, 1));
}

static void particles_live_and_end(stage *s) {
    sl_play_desc desc = sl_play_desc_default();
    sl_effect effect = 0;
    sl_play play = 0;
    uint64_t live = 0;
    desc.position = vec3(-2, 0, 2);
    desc.tint = (sl_vec4){1, 0, 0, 1};
    put(s, "sparks.effect.xml", SPARKS);
    OK(sl_effect_load(s->r, "sparks.effect.xml", &effect));
    OK(sl_effect_play(s->r, effect, &desc, &play));
    OK(sl_time_advance(s->r, 0.5));
    draw(s);
    OK(sl_counter_get(s->r, "particles.live", &live));
    CHECK(live == 20 && count_near(s, 0, 15, 47, 2) == 4 && count_near(s, 1, 15, 47, 2) == 0);
    CHECK(sl_kind_of(s->r, play) == SL_KIND_PLAY);
    OK(sl_time_advance(s->r, 1));
    draw(s);
    SHOWS(s, 16, 48, BACKGROUND);
    CHECK(sl_kind_of(s->r, play) == SL_KIND_NONE);
    GIVES(SL_ERROR_HANDLE, sl_play_stop(s->r, play));
}

static void fog_hides_what_no_eye_sees(stage *s) {
    const sl_sight eye = {{-2, 0, 0}, 2};
    sl_fog_desc look = sl_fog_desc_default();
    sl_bool near_eye = 0, far_off = 1;
    size_t cells = 0;
    look.tint = vec3(0, 0, 1);
    sl_node ground = tile(s, vec3(0, 0, 0), 8, flat(s, 1, 1, 1));
    OK(sl_fog_cover(s->r, (sl_rect){-4, -4, 8, 8}, 32, 16));
    OK(sl_fog_set_look(s->r, &look));
    OK(sl_fog_set_sights(s->r, &eye, 1));
    OK(sl_fog_get_visible(s->r, vec3(-2, 0, 1), &near_eye));
    OK(sl_fog_get_visible(s->r, vec3(2, 0, 0), &far_off));
    OK(sl_fog_get_grid(s->r, NULL, 0, &cells));
    CHECK(near_eye && !far_off && cells == 512);
    draw(s);
    SHOWS(s, 16, 32, WHITE);
    SHOWS(s, 52, 32, BLUE);
    OK(sl_fog_uncover(s->r));

    sl_decal_desc blob = sl_decal_desc_default();
    blob.shape = SL_DECAL_BLOB;
    blob.position = vec3(2, 0, -2);
    blob.color = (sl_vec4){1, 0, 0, 1};
    OK(sl_decal_add(s->r, &blob));
    draw(s);
    CHECK(count_near(s, 0, 47, 15, 2) == 4 && count_near(s, 1, 47, 15, 2) == 0);
    SHOWS(s, 52, 32, WHITE);
    OK(sl_decal_clear(s->r));
    OK(sl_node_destroy(s->r, ground));
}

static void what_is_picked_can_be_outlined(stage *s) {
    sl_node node = tile(s, vec3(0, 1, 0), 2, flat(s, 0, 0, 1));
    sl_hit hit = sl_hit_default();
    OK(sl_pick_point_at(s->r, s->view.camera, 36, 28, SL_ALL_LAYERS));
    GIVES(SL_NONE, sl_pick_get(s->r, &hit));
    draw(s);
    draw(s);
    OK(sl_pick_get(s->r, &hit));
    CHECK(hit.node == node);
    NEAR(hit.position.x, 4.5 / 8);
    NEAR(hit.position.y, 1);
    SHOWS(s, 40, 32, BACKGROUND);
    OK(sl_outline_set_look(s->r, 32, 1));
    OK(sl_outline_set(s->r, hit.object, vec3(1, 0, 0)));
    OK(sl_debug_line(s->r, vec3(-4, 0, 3), vec3(4, 0, 3), 0x00ff00ff, 0));
    OK(sl_render(s->r, &s->view, 1));
    OK(sl_canvas_read(s->r, s->view.target, s->pixels, sizeof s->pixels));
    CHECK(s->pixels[32][40][0] > 128);
    SHOWS(s, 10, 56, GREEN);
    SHOWS(s, 32, 32, BLUE);
    OK(sl_outline_remove(s->r, hit.object));
    draw(s);
    SHOWS(s, 40, 32, BACKGROUND);
}

// A green plain under a white sky, with a hole, a lake, a mark, a billboard, and a tile that has faded away.
static void an_open_world(void) {
    stage s;
    open_stage(&s, NULL);
    OK(sl_setting_set(s.r, "ambient", "1"));
    sl_layer_desc layer = sl_layer_desc_default();
    sl_tile_desc land = sl_tile_desc_default();
    static const float heights[81] = {0}, pit[1] = {-30};
    layer.color = vec3(0, 0.5f, 0);
    OK(sl_terrain_material_create(s.r, &layer, 1, &land.material));
    land.heights = heights, land.columns = land.rows = 9, land.corner = vec3(-4, 0.5f, -4);
    sl_node ground = 0;
    OK(sl_terrain_add(s.r, &land, &ground));
    OK(sl_terrain_set_hole(s.r, (sl_rect){-4, -4, 2, 2}, 1));
    OK(sl_terrain_set_heights(s.r, (sl_rect){2, 2, 2, 2}, pit, 1, 1));
    float height = 0;
    sl_hit hit = sl_hit_default();
    GIVES(SL_NONE, sl_terrain_get_ground(s.r, (sl_vec2){-3, -3}, &height, NULL));
    OK(sl_terrain_get_ground(s.r, (sl_vec2){3, 3}, &height, NULL));
    OK(sl_terrain_raycast(s.r, (sl_ray){{0.3f, 2, 0}, {0, -1, 0}}, &hit));
    CHECK(height == -30 && hit.node == ground && hit.distance == 1.5f);

    sl_water_desc lake = sl_water_desc_default();
    lake.area = (sl_rect){1, 1, 3, 3}, lake.deep_color = vec3(0, 0, 1);
    OK(sl_water_set(s.r, &lake, 1));
    sl_mark_desc mark = sl_mark_desc_default();
    mark.position = vec3(2, 0.5f, -2), mark.color = (sl_vec4){1, 0, 0, 1};
    OK(sl_mark_create(s.r, &mark, NULL));
    sl_billboard_desc sign = sl_billboard_desc_default();
    sign.text = "\u2588", sign.position = vec3(-2, 1, 2);
    OK(sl_billboard_create(s.r, &sign, NULL));
    OK(sl_node_fade(s.r, tile(&s, vec3(0, 2, 0), 1, flat(&s, 1, 0, 0)), 0, 0));
    draw(&s);
    SHOWS(&s, 8, 8, BACKGROUND);
    CHECK(s.pixels[32][32][1] > 150 && s.pixels[32][32][0] < 90 && s.pixels[56][56][2] > 200);
    CHECK(s.pixels[16][48][0] > 200 && s.pixels[48][16][0] > 200);

    GIVES(SL_NONE, sl_daylight_get(s.r, &height, NULL));
    OK(sl_setting_set(s.r, "time_of_day", "9"));
    OK(sl_node_destroy(s.r, ground));
    draw(&s);
    OK(sl_daylight_get(s.r, &height, NULL));
    CHECK(height == 9 && sl_terrain_get_ground(s.r, (sl_vec2){0, 0}, NULL, NULL) == SL_NONE);
    close_stage(&s);
}

int main(void) {
    stage s;
    open_stage(&s, NULL);
    OK(sl_pipeline_load(s.r, "moba", &s.view.pipeline));
    overlay(&s);
    a_font_quads_and_a_cover(&s);
    a_floating_text_and_a_flash_fade(&s);
    a_bar_follows_its_node(&s);
    particles_live_and_end(&s);
    fog_hides_what_no_eye_sees(&s);
    what_is_picked_can_be_outlined(&s);
    close_stage(&s);
    an_open_world();
}
