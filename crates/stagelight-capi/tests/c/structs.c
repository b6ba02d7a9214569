// Programs that are older or newer than the library agree with it on its structs.
#include "check.h"

// As an older header would have had it.
typedef struct old_light {
    uint32_t struct_size;
    sl_light_kind kind;
    sl_vec3 color;
} old_light;

static void shorter(const stage *s) {
    struct {
        old_light light;
        uint32_t after[8];
    } old;
    memset(&old, 0xff, sizeof old);
    OK(sl_light_desc_init((sl_light_desc *)&old, sizeof old.light));
    CHECK(old.light.struct_size == 20 && old.light.kind == SL_LIGHT_POINT);
    CHECK(old.light.color.z == 1 && old.after[0] == 0xffffffff);

    // What follows it would be NaNs, if it were read.
    sl_light light = 0;
    old.light.color.x = 0.5f;
    OK(sl_light_create(s->r, s->eye, (const sl_light_desc *)&old, &light));
    sl_light_desc whole = sl_light_desc_default();
    OK(sl_light_get(s->r, light, &whole));
    CHECK(whole.color.x == 0.5f && whole.intensity == 1 && whole.shadows == 1);

    old.light.color.x = 0;
    OK(sl_light_get(s->r, light, (sl_light_desc *)&old));
    CHECK(old.light.struct_size == 20 && old.light.color.x == 0.5f && old.after[0] == 0xffffffff);
}

static void longer(const stage *s) {
    struct {
        sl_light_desc light;
        uint32_t added[3];
    } later;
    memset(&later, 0xff, sizeof later);
    OK(sl_light_desc_init(&later.light, sizeof later));
    CHECK(later.light.struct_size == sizeof later && later.added[0] == 0 && later.added[2] == 0);

    sl_light light = 0;
    later.light.intensity = 7;
    OK(sl_light_create(s->r, s->eye, &later.light, &light));
    later.added[2] = 1;
    later.light.intensity = 9;
    GIVES(SL_ERROR_UNSUPPORTED, sl_light_set(s->r, light, &later.light));
    OK(sl_light_get(s->r, light, &later.light));
    CHECK(later.light.intensity == 7 && later.added[2] == 0 && later.light.struct_size == sizeof later);
}

static void arrays_step_by_the_programs_size(stage *s) {
    struct {
        sl_view_desc view;
        uint64_t added;
    } halves[2];
    for (unsigned half = 0; half < 2; half++) {
        halves[half].view = s->view;
        halves[half].view.struct_size = sizeof halves[0];
        halves[half].view.x = 32 * half;
        halves[half].view.width = 32;
        halves[half].view.height = SIDE;
        halves[half].added = 0;
    }
    tile(s, vec3(0, 0, 0), 2, flat(s, 1, 0, 0));
    OK(sl_render(s->r, &halves[0].view, 2));
    OK(sl_canvas_read(s->r, s->view.target, s->pixels, sizeof s->pixels));
    SHOWS(s, 16, 32, RED);
    SHOWS(s, 32, 32, BACKGROUND);
    SHOWS(s, 48, 32, RED);
    halves[1].view.struct_size = sizeof(sl_view_desc);
    GIVES(SL_ERROR_ARGUMENT, sl_render(s->r, &halves[0].view, 2));
}

static void a_size_that_was_never_set_is_refused(const stage *s) {
    const uint32_t sizes[] = {0, 3, 45, 0xcccccccc};
    for (size_t index = 0; index < 4; index++) {
        sl_light_desc light = sl_light_desc_default();
        sl_stats stats = sl_stats_default();
        light.struct_size = stats.struct_size = sizes[index];
        GIVES(SL_ERROR_ARGUMENT, sl_stats_get(s->r, &stats));
        GIVES(SL_ERROR_ARGUMENT, sl_light_create(s->r, s->eye, &light, NULL));
        CHECK(strstr(sl_last_error(), "sl_light_desc_default()") != NULL);
    }
    GIVES(SL_ERROR_ARGUMENT, sl_light_desc_init(NULL, sizeof(sl_light_desc)));
}

int main(void) {
    stage s;
    open_stage(&s, NULL);
    arrays_step_by_the_programs_size(&s);
    shorter(&s);
    longer(&s);
    a_size_that_was_never_set_is_refused(&s);
    close_stage(&s);
}
