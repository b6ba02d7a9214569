// Models, images and shaders from the disk, from memory and from a host's archive, at once and in the background.
#include "check.h"

// One blue pixel.
static const uint8_t TGA[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 255, 0, 0};
static sl_request last_request;

static sl_result read_archive(void *user, const char *path, sl_request request) {
    last_request = request;
    GIVES(SL_ERROR_IN_USE, sl_time_get(((const stage *)user)->r, NULL));
    if (strcmp(path, "pack/arm.gltf") == 0) return sl_request_write(request, ARM_GLTF, strlen(ARM_GLTF));
    if (strcmp(path, "pack/blue.tga") == 0) return sl_request_write(request, TGA, sizeof TGA);
    if (strcmp(path, "pack/damaged.glb") == 0) return SL_ERROR_FILE;
    if (strcmp(path, "pack/arm.bin") != 0) return SL_NONE;
    OK(sl_request_write(request, ARM_BIN, 8));
    return sl_request_write(request, ARM_BIN + 2, sizeof ARM_BIN - 8);
}

static void from_an_archive(void) {
    stage s;
    sl_renderer_desc desc = sl_renderer_desc_default();
    desc.read = read_archive;
    desc.user = &s;
    desc.no_disk = 1;
    open_stage(&s, &desc);
    sl_model model = 0, absent = 0;
    sl_texture texture = 0;
    sl_material painted = flat(&s, 1, 1, 1);
    float share = 1;
    OK(sl_content_add_root(s.r, "pack"));
    OK(sl_model_load_async(s.r, "arm.gltf", &model));
    OK(sl_model_load_async(s.r, "pack/absent.glb", &absent));
    OK(sl_texture_load_async(s.r, "blue.tga", 1, &texture));
    OK(sl_load_get_progress(s.r, model, &share));
    CHECK(share < 1);
    OK(sl_model_instantiate(s.r, model, 0, NULL));
    OK(sl_material_set_texture(s.r, painted, "base_color_map", texture, NULL));
    tile(&s, vec3(-2, 0, -2), 2, painted);
    OK(sl_load_advance(s.r));
    draw(&s);
    SHOWS(&s, 35, 35, GREEN);
    SHOWS(&s, 16, 16, BLUE);
    OK(sl_load_get_progress(s.r, texture, &share));
    CHECK(share == 1);
    GIVES(SL_ERROR_NOT_FOUND, sl_load_get_progress(s.r, absent, &share));
    OK(sl_problem_take(s.r, NULL));

    GIVES(SL_ERROR_FILE, sl_model_load(s.r, "pack/damaged.glb", NULL));
    GIVES(SL_ERROR_NOT_FOUND, sl_texture_load(s.r, "disk.png", NULL));
    GIVES(SL_ERROR_HANDLE, sl_request_write(last_request, "", 1));
    close_stage(&s);
}

static void a_shader_in_memory_reloads(stage *s) {
    const char *shader = "@context(FORWARD) @fragment fn paint() -> @location(0) vec4f { return vec4f(%s, 1); }";
    char text[160];
    sl_material material = 0;
    snprintf(text, sizeof text, shader, "1, 0, 0");
    put(s, "shaders/mine.wesl", text);
    put(s, "./mine.material.xml", "<Material><Shader source='shaders/mine.wesl'/></Material>");
    OK(sl_material_load(s->r, "mine.material.xml", &material));
    tile(s, vec3(-2, 0, -2), 2, material);
    draw(s);
    SHOWS(s, 16, 16, RED);

    snprintf(text, sizeof text, shader, "0, 0, 1");
    put(s, "shaders/mine.wesl", text);
    OK(sl_reload(s->r, "shaders/mine.wesl"));
    GIVES(SL_NONE, sl_reload(s->r, "unused.png"));
    draw(s);
    SHOWS(s, 16, 16, BLUE);
}

static void glsl_reads_a_nodes_data(void) {
    stage s;
    open_stage(&s, NULL);
    sl_material material = 0;
    put(&s, "own.shader",
        "[[FX]] context AMBIENT { VertexShader = compile GLSL VS; PixelShader = compile GLSL FS; }\n"
        "[[VS]] uniform mat4 viewProjMat, worldMat; attribute vec3 vertPos;\n"
        "void main() { gl_Position = viewProjMat * worldMat * vec4(vertPos, 1.0); }\n"
        "[[FS]] uniform vec4 customInstData[4]; void main() { gl_FragColor = customInstData[3]; }");
    put(&s, "own.material.xml", "<Material><Shader source='own.shader'/></Material>");
    OK(sl_material_load(s.r, "own.material.xml", &material));
    const sl_vec4 none = {0, 0, 0, 0}, blue = {0, 0, 1, 1};
    OK(sl_node_set_custom_inst_data(s.r, tile(&s, vec3(-2, 0, -2), 2, material), none, none, none, blue));
    draw(&s);
    SHOWS(&s, 16, 16, BLUE);
    close_stage(&s);
}

int main(void) {
    stage s;
    open_stage(&s, NULL);
    sl_model model = load_arm(&s);
    OK(sl_file_remove(s.r, "models/arm.bin"));
    GIVES(SL_ERROR_NOT_FOUND, sl_file_remove(s.r, "models/arm.bin"));
    OK(sl_model_instantiate(s.r, model, 0, NULL));
    a_shader_in_memory_reloads(&s);
    SHOWS(&s, 35, 35, GREEN);
    SHOWS(&s, 45, 45, BACKGROUND);

    sl_texture texture = 0;
    uint32_t width = 0, height = 0;
    OK(sl_canvas_save(s.r, s.view.target, "disk.png"));
    OK(sl_texture_load(s.r, "disk.png", &texture));
    OK(sl_texture_get_size(s.r, texture, &width, &height));
    CHECK(width == SIDE && height == SIDE);
    OK(sl_file_put(s.r, "disk.png", TGA, sizeof TGA));
    OK(sl_texture_load(s.r, "disk.png", &texture));
    OK(sl_texture_get_size(s.r, texture, &width, &height));
    CHECK(width == 1 && height == 1);
    GIVES(SL_ERROR_FILE, sl_font_load(s.r, "disk.png", NULL));
    GIVES(SL_NONE, sl_reload_changed(s.r));

    char page[16] = "";
    OK(sl_dissect(s.r, &s.view, "frame.html"));
    FILE *file = fopen("frame.html", "r");
    CHECK(file && fgets(page, sizeof page, file) && strstr(page, "html") && fclose(file) == 0);
    close_stage(&s);
    from_an_archive();
    glsl_reads_a_nodes_data();
}
