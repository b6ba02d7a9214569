// A model may follow a symbolic link within its folder, but not out of it.
#include "check.h"

static sl_result load_through(const stage *s, const char *link) {
    FILE *file = fopen("models/linked.gltf", "w");
    fprintf(file,
            "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"%s\",\"byteLength\":36}],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}]}",
            link);
    CHECK(fclose(file) == 0);
    sl_model model = 0;
    return sl_model_load(s->r, "models/linked.gltf", &model);
}

int main(void) {
    stage s;
    open_stage(&s, NULL);
    OK(load_through(&s, "inner.bin"));
    GIVES(SL_ERROR_FILE, load_through(&s, "outer.bin"));
    CHECK(strstr(sl_last_error(), "symbolic link") != NULL);
    close_stage(&s);
}
