// Bad calls give a code and a message, and change nothing.
#include <pthread.h>

#include "check.h"

static int reports;
static sl_result reported;

static void on_error(void *user, sl_result result, const char *message) {
    const stage *s = user;
    reports++;
    reported = result;
    CHECK(strcmp(message, sl_last_error()) == 0);
    // The renderer can be used from here.
    if (s->r) OK(sl_time_get(s->r, NULL));
}

static void arguments(const stage *s) {
    sl_node node = 99;
    GIVES(SL_ERROR_ARGUMENT, sl_node_create(s->r, 0, "caf\xe9", &node));
    CHECK(node == 0 && reports == 1 && reported == SL_ERROR_ARGUMENT);
    CHECK(strncmp(sl_last_error(), "sl_node_create: ", 16) == 0 && strstr(sl_last_error(), "UTF-8"));
    GIVES(SL_ERROR_ARGUMENT, sl_node_set_position(s->r, s->eye, vec3(NAN, 0, 0)));
    CHECK(strcmp(sl_last_error_id(), "not-finite") == 0);
    GIVES(SL_ERROR_ARGUMENT, sl_node_set_parent(s->r, s->eye, s->eye));
    GIVES(SL_ERROR_ARGUMENT, sl_node_set_transform(s->r, s->eye, NULL));
    GIVES(SL_ERROR_ARGUMENT, sl_time_advance(s->r, INFINITY));
    GIVES(SL_ERROR_ARGUMENT, sl_fog_set_grid(s->r, (const uint8_t *)"", (size_t)-1));
    GIVES(SL_ERROR_ARGUMENT, sl_canvas_create(s->r, 1u << 30, 1, NULL));
    GIVES(SL_ERROR_ARGUMENT, sl_renderer_create(NULL, NULL));
    uint8_t small[SIDE];
    GIVES(SL_ERROR_ARGUMENT, sl_canvas_read(s->r, s->view.target, small, sizeof small));
    GIVES(SL_ERROR_ARGUMENT, sl_snapshot(s->r, s->view.camera, 0xffffffff, 0xffffffff, small, sizeof small));
    GIVES(SL_ERROR_ARGUMENT, sl_setting_set(s->r, "tonemap", "purple"));
    GIVES(SL_ERROR_NOT_FOUND, sl_setting_set(s->r, "tonemop", "none"));
    CHECK(strstr(sl_last_error(), "tonemap") != NULL);
    GIVES(SL_ERROR_NOT_FOUND, sl_node_find(s->r, 0, "eyes", &node));
    GIVES(SL_ERROR_FILE, sl_canvas_save(s->r, s->view.target, "no such folder/a.png"));

    sl_material used = flat(s, 1, 1, 1);
    tile(s, vec3(0, 0, 0), 1, used);
    GIVES(SL_ERROR_IN_USE, sl_material_destroy(s->r, used));

    sl_view_desc of_window = s->view;
    sl_window_desc window = sl_window_desc_default();
    of_window.target = 0;
    GIVES(SL_ERROR_WINDOW, sl_render(s->r, &of_window, 1));
    for (window.system = 0; window.system <= SL_WINDOW_ANDROID + 1; window.system++) {
        GIVES(SL_ERROR_ARGUMENT, sl_window_set(s->r, &window));
    }
}

static void a_broken_file_says_where(const stage *s) {
    put(s, "a.pipeline.xml", "<Pipeline>\n<CommandQueue><Stage id='A'>\n  <SwitchTarget target='NOPE'/>\n"
                             "</Stage></CommandQueue></Pipeline>");
    GIVES(SL_ERROR_FILE, sl_pipeline_load(s->r, "a.pipeline.xml", NULL));
    sl_problem problem = sl_problem_default();
    OK(sl_last_error_problem(0, &problem));
    CHECK(problem.is_error && problem.line == 3 && problem.column > 2);
    CHECK(strcmp(problem.id, "unknown-target") == 0 && strcmp(problem.file, "a.pipeline.xml") == 0);
    GIVES(SL_NONE, sl_last_error_problem(99, &problem));
    GIVES(SL_ERROR_NOT_FOUND, sl_model_load(s->r, "absent.glb", NULL));
    CHECK(strcmp(sl_last_error_id(), "missing-file") == 0);
}

static void what_does_not_stop_a_frame_is_queued(const stage *s) {
    sl_material_desc desc = sl_material_desc_default();
    sl_material broken = 0;
    desc.shader = "broken.wesl";
    put(s, desc.shader, "fn surface( {");
    OK(sl_material_create(s->r, &desc, &broken));
    sl_node node = tile(s, vec3(0, 0, 0), 1, broken);
    OK(sl_outline_set(s->r, node, vec3(1, 0, 0)));
    int before = reports, shader = 0, command = 0;
    sl_view_desc view = s->view;
    put(s, "bare.pipeline.xml", "<Pipeline><CommandQueue><Stage><DrawGeometry context='FORWARD'/></Stage></CommandQueue></Pipeline>");
    OK(sl_pipeline_load(s->r, "bare.pipeline.xml", &view.pipeline));
    OK(sl_render(s->r, &view, 1));
    OK(sl_render(s->r, &view, 1));
    sl_problem problem = sl_problem_default();
    while (sl_problem_take(s->r, &problem) == SL_OK) {
        shader += problem.is_error && strcmp(problem.file, "broken.wesl") == 0 && problem.line == 1;
        command += !problem.is_error && strcmp(problem.id, "missing-command") == 0 && strstr(problem.help, "DrawOutlines");
    }
    CHECK(shader == 1 && command == 1 && reports == before);
}

static void a_text_is_cut_between_characters(const stage *s) {
    char name[8] = "#######";
    size_t length = 0;
    OK(sl_node_set_name(s->r, s->eye, "a\xc3\xa9z"));
    OK(sl_name_of(s->r, s->eye, name, 0, &length));
    CHECK(length == 4 && name[0] == '#');
    OK(sl_name_of(s->r, s->eye, name, 3, &length));
    CHECK(length == 4 && strcmp(name, "a") == 0 && name[2] == '#');
    OK(sl_name_of(s->r, s->eye, name, 5, NULL));
    CHECK(strcmp(name, "a\xc3\xa9z") == 0);
}

static void *add_nodes(void *renderer) {
    CHECK(*sl_last_error() == 0);
    for (int index = 0; index < 500; index++) OK(sl_node_create(*(const sl_renderer *)renderer, 0, NULL, NULL));
    GIVES(SL_ERROR_HANDLE, sl_settle(0));
    return NULL;
}

static void threads_take_turns_and_keep_their_own_errors(stage *s) {
    pthread_t threads[4];
    size_t before = 0, after = 0;
    GIVES(SL_ERROR_NOT_FOUND, sl_texture_load(s->r, "absent.png", NULL));
    OK(sl_list(s->r, 0, SL_KIND_NODE, NULL, 0, &before));
    for (int index = 0; index < 4; index++) CHECK(pthread_create(&threads[index], NULL, add_nodes, &s->r) == 0);
    for (int index = 0; index < 4; index++) CHECK(pthread_join(threads[index], NULL) == 0);
    OK(sl_list(s->r, 0, SL_KIND_NODE, NULL, 0, &after));
    CHECK(after == before + 2000 && strcmp(sl_last_error_id(), "missing-file") == 0);
}

int main(void) {
    stage s;
    sl_renderer_desc desc = with_no_gpu();
    desc.on_error = on_error;
    desc.user = &s;
    CHECK(sl_api_version() == SL_API_VERSION && strchr(sl_version(), '.') && *sl_last_error() == 0);
    open_stage(&s, &desc);
    arguments(&s);
    a_broken_file_says_where(&s);
    what_does_not_stop_a_frame_is_queued(&s);
    a_text_is_cut_between_characters(&s);
    threads_take_turns_and_keep_their_own_errors(&s);
    close_stage(&s);
    GIVES(SL_ERROR_HANDLE, sl_renderer_destroy(s.r));

    sl_node node = 99;
    GIVES(SL_ERROR_HANDLE, sl_node_create(s.r, 0, NULL, &node));
    desc.backend = SL_BACKEND_METAL;
    GIVES(SL_ERROR_NO_DEVICE, sl_renderer_create(&desc, &s.r));
    CHECK(node == 0 && s.r == 0 && reported == SL_ERROR_NO_DEVICE);
}
