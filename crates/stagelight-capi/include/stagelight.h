// Stagelight's C API. The manual is docs/c-api.md.
// This file is generated from crates/stagelight-capi/src/api; do not edit it.
//
// - Text is UTF-8 and ends in a zero. Whatever a call is given is copied, and need not outlive it.
// - A struct that starts with `struct_size` can grow. Start each from its `_default()` function, outputs too. A field's
//   comment ends with its default. NULL for such an input stands for every default, unless those are of no use.
// - A list or a text is written to an array with a `capacity`, as far as it fits, and `count` or `length` says how much
//   there is in all. A text is always ended by a zero, which `length` leaves out.
// - Any thread may make any call. Calls on one renderer take turns.

#ifndef STAGELIGHT_H
#define STAGELIGHT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// =====================================================================================================================
// Versions and handles.
//
// A handle is a number that is never 0. One that was destroyed, that another renderer gave, or that is of another
// kind is refused with `SL_ERROR_HANDLE`. Where a call says so, 0 stands for none.

// Rises whenever functions, fields or values are added. Nothing is ever changed or taken away.
#define SL_API_VERSION 3u

// A mask of every layer.
#define SL_ALL_LAYERS 0xffffffffu

// 0 is false, and anything else is true. The library gives only 0 and 1.
typedef uint32_t sl_bool;

// `0xRRGGBBAA`: sRGB, and alpha that is not premultiplied.
typedef uint32_t sl_color;

// A handle of one of several kinds, which each call lists.
typedef uint64_t sl_handle;

// A scene with its pipelines, settings and device.
typedef uint64_t sl_renderer;

// A place in the scene's tree.
typedef uint64_t sl_node;

// A mesh with a material, on a node.
typedef uint64_t sl_object;

// A light on a node.
typedef uint64_t sl_light;

// A camera on a node.
typedef uint64_t sl_camera;

// Vertices and indices.
typedef uint64_t sl_mesh;

// A shader with its flags, values and textures.
typedef uint64_t sl_material;

// An image, or a cube of six.
typedef uint64_t sl_texture;

// What a model file holds.
typedef uint64_t sl_model;

// An animation.
typedef uint64_t sl_clip;

// The stages that make a frame.
typedef uint64_t sl_pipeline;

// A picture to draw to and read back.
typedef uint64_t sl_canvas;

// A particle effect.
typedef uint64_t sl_effect;

// One playing of an effect.
typedef uint64_t sl_play;

// A health bar.
typedef uint64_t sl_bar;

// A decal that changes a surface before it is lit.
typedef uint64_t sl_mark;

// A sprite or a text in the world.
typedef uint64_t sl_billboard;

// A typeface.
typedef uint64_t sl_font;

// A file that a read callback is being asked for.
typedef uint64_t sl_request;

// The `SL_API_VERSION` that the library was built with.
uint32_t sl_api_version(void);

// Stagelight's release, such as "0.1.0".
const char *sl_version(void);

// =====================================================================================================================
// Results and problems.
//
// A call that fails changes nothing, unless it says so. A single handle that it would have given becomes 0, and its
// other outputs are left alone. Any output may be NULL.

// How a call went. Errors are below 0, and later releases may add more of them.
typedef int32_t sl_result;
enum {
    // It was done.
    SL_OK = 0,
    // No error, but there was nothing to give, so outputs are as after an error. Only a call that says so returns it.
    SL_NONE = 1,
    // A pointer was NULL, a number was out of range or not finite, or data contradicted itself.
    SL_ERROR_ARGUMENT = -1,
    // A handle named nothing of its kind in this renderer.
    SL_ERROR_HANDLE = -2,
    // No file, node, clip, setting or stage has that name.
    SL_ERROR_NOT_FOUND = -3,
    // A file is broken, or could not be read or written.
    SL_ERROR_FILE = -4,
    // Something still uses it.
    SL_ERROR_IN_USE = -5,
    // The program asked for something that is newer than the library.
    SL_ERROR_UNSUPPORTED = -6,
    // The machine has no driver for the backend, or none that can draw to the window.
    SL_ERROR_NO_DEVICE = -7,
    // The device refused a request, or was lost in a call that cannot open it again.
    SL_ERROR_DEVICE = -8,
    // The device has no memory left.
    SL_ERROR_OUT_OF_MEMORY = -9,
    // The window cannot be drawn to.
    SL_ERROR_WINDOW = -10,
    // Stagelight has a bug. The renderer can now only be destroyed; other renderers go on.
    SL_ERROR_INTERNAL = -11,
};

// An error or a warning. Its texts are never NULL.
typedef struct sl_problem {
    uint32_t struct_size;
    // False for a warning.
    sl_bool is_error;
    // From 1, or 0 if it has no line.
    uint32_t line;
    // From 1, in characters.
    uint32_t column;
    // Its kind, such as "missing-file". Ids stay the same; wording may change.
    const char *id;
    // What is wrong.
    const char *message;
    // The file that it is in, or "".
    const char *file;
    // What to do about it, or "".
    const char *help;
    // All of these, laid out for a log.
    const char *text;
} sl_problem;

sl_result sl_problem_init(sl_problem *value, size_t size);
static inline sl_problem sl_problem_default(void) {
    sl_problem value;
    sl_problem_init(&value, sizeof value);
    return value;
}

// The message of this thread's last error, or "" before its first. It lasts until the thread's next error.
const char *sl_last_error(void);

// The id of that error, such as "missing-file". It lasts as long.
const char *sl_last_error_id(void);

// One of that error's problems, of which a broken file may have several, or `SL_NONE` past the last.
sl_result sl_last_error_problem(size_t index, sl_problem *problem);

// Takes the oldest problem that did not stop a call, such as a model's missing texture or a material's broken shader,
// or returns `SL_NONE`. Its texts last until this thread takes another.
sl_result sl_problem_take(sl_renderer renderer, sl_problem *problem);

// =====================================================================================================================
// Vectors and placements.
//
// The world is right-handed, with +Y up, in metres and radians. Cameras and lights point along their node's -Z.
// Colours that are vectors are linear. The structs of this section never grow.

// A point of a picture, or x and z of the world.
typedef struct sl_vec2 {
    float x;
    float y;
} sl_vec2;

// A point, a direction or an RGB colour.
typedef struct sl_vec3 {
    float x;
    float y;
    float z;
} sl_vec3;

// An RGBA colour, or a shader's value.
typedef struct sl_vec4 {
    float x;
    float y;
    float z;
    float w;
} sl_vec4;

// A rotation; {0, 0, 0, 1} is none. The library normalises it.
typedef struct sl_quat {
    float x;
    float y;
    float z;
    float w;
} sl_quat;

// A matrix, column after column, so that a translation is in 12, 13 and 14.
typedef struct sl_mat4 {
    float m[16];
} sl_mat4;

// A placement: scale, then rotation, then position.
typedef struct sl_transform {
    sl_vec3 position;
    sl_quat rotation;
    sl_vec3 scale;
} sl_transform;

// A box along the axes, by its lowest and highest corners.
typedef struct sl_box {
    sl_vec3 low;
    sl_vec3 high;
} sl_box;

// A rectangle, by its least corner and its size.
typedef struct sl_rect {
    float x;
    float y;
    float width;
    float height;
} sl_rect;

// A half line.
typedef struct sl_ray {
    sl_vec3 origin;
    sl_vec3 direction;
} sl_ray;

// A turn about an axis of any length, anticlockwise as seen from its tip. An axis of no length gives none.
sl_quat sl_quat_from_axis_angle(sl_vec3 axis, float radians);

// A roll about Z, then a pitch about X, then a yaw about Y.
sl_quat sl_quat_from_euler(float pitch, float yaw, float roll);

// =====================================================================================================================
// The window.
//
// A renderer has at most one, which a view with the target 0 draws to. Make it with no OpenGL context.

// A window system, and what it takes in `sl_window_desc`.
typedef uint32_t sl_window_system;
enum {
    // `display` is a `Display *`, and `id` a `Window`. Call `XInitThreads` first if other threads use the display.
    SL_WINDOW_XLIB = 1,
    // `display` is an `xcb_connection_t *`, and `id` an `xcb_window_t`.
    SL_WINDOW_XCB = 2,
    // `display` is a `wl_display *`, and `handle` a `wl_surface *`.
    SL_WINDOW_WAYLAND = 3,
    // `display` is an `HINSTANCE`, and `handle` an `HWND`.
    SL_WINDOW_WIN32 = 4,
    // `handle` is an `NSView *`. Give it, and draw to it, on the main thread.
    SL_WINDOW_APPKIT = 5,
    // `handle` is a `UIView *`. Give it, and draw to it, on the main thread.
    SL_WINDOW_UIKIT = 6,
    // `handle` is an `ANativeWindow *`.
    SL_WINDOW_ANDROID = 7,
};

// A native window. It must live until it is taken from the renderer, and its display until the renderer is destroyed.
typedef struct sl_window_desc {
    uint32_t struct_size;
    // It has no default.
    sl_window_system system;
    // An X11 window.
    uint64_t id;
    // The X11 screen; 0.
    int32_t screen;
    // Of its inside, in pixels. While either side is 0, nothing is drawn to it.
    uint32_t width;
    // In pixels.
    uint32_t height;
    // Whether frames wait for the display; true.
    sl_bool vsync;
    // See `sl_window_system`.
    void *display;
    // See `sl_window_system`.
    void *handle;
} sl_window_desc;

sl_result sl_window_desc_init(sl_window_desc *value, size_t size);
static inline sl_window_desc sl_window_desc_default(void) {
    sl_window_desc value;
    sl_window_desc_init(&value, sizeof value);
    return value;
}

// Gives a renderer a window in place of any that it had. NULL takes the window away, as Android asks of a program in
// the background; views of it are then skipped. After an error it has no window.
//
// A first window, or one on another display, opens a new device: every handle stays valid, and the next frame uploads
// the scene again. Giving the window in `sl_renderer_desc` saves that.
sl_result sl_window_set(sl_renderer renderer, const sl_window_desc *window);

// Says what size the window's inside now is, in pixels. It costs nothing if that is unchanged.
sl_result sl_window_resize(sl_renderer renderer, uint32_t width, uint32_t height);

// Sets whether frames wait for the display.
sl_result sl_window_set_vsync(sl_renderer renderer, sl_bool vsync);

// =====================================================================================================================
// Renderers and their devices.

// A graphics API.
typedef uint32_t sl_backend;
enum {
    // The best that the machine has.
    SL_BACKEND_AUTO = 0,
    SL_BACKEND_VULKAN = 1,
    SL_BACKEND_METAL = 2,
    SL_BACKEND_DX12 = 3,
    // OpenGL or OpenGL ES.
    SL_BACKEND_GL = 4,
    // Checks everything and draws nothing, so it needs no driver: for servers and tests.
    SL_BACKEND_NOOP = 5,
};

// Hears of each call on the renderer that fails, on that call's thread, just before it returns.
typedef void (*sl_error_fn)(void *user, sl_result result, const char *message);

// Reads a file, whose path has forward slashes. It gives the bytes to `sl_request_write` and returns `SL_OK`, or
// returns `SL_NONE` if it has no such file, or `SL_ERROR_FILE`. It may run on any thread, but never on two at once for
// one renderer, and it cannot use a renderer.
typedef sl_result (*sl_read_fn)(void *user, const char *path, sl_request request);

// How to make a renderer. Every default is 0.
typedef struct sl_renderer_desc {
    uint32_t struct_size;
    // The graphics API.
    sl_backend backend;
    // Keeps to what WebGL2 can do, texture size aside.
    sl_bool low_tier;
    // Lights gamma values and does not encode them, as Horde3D's content expects.
    sl_bool gamma_space;
    // Never reads the disk, so that files come only from memory and from `read`.
    sl_bool no_disk;
    // Must be 0.
    uint32_t reserved;
    // The window to draw to, or NULL.
    const sl_window_desc *window;
    // Told of every error, that of `sl_renderer_create` too, so that a game need not check each call.
    sl_error_fn on_error;
    // The host's own source of files, such as an archive. It is asked before the disk.
    sl_read_fn read;
    // Given to both callbacks, neither of which may throw or jump out.
    void *user;
} sl_renderer_desc;

sl_result sl_renderer_desc_init(sl_renderer_desc *value, size_t size);
static inline sl_renderer_desc sl_renderer_desc_default(void) {
    sl_renderer_desc value;
    sl_renderer_desc_init(&value, sizeof value);
    return value;
}

// What a device can do.
typedef struct sl_device_info {
    uint32_t struct_size;
    // Never `SL_BACKEND_AUTO`.
    sl_backend backend;
    // Whether it has compute shaders, storage buffers and indirect draws.
    sl_bool compute;
    // Whether a CPU does the rasterising.
    sl_bool software;
    // Texels along a texture's side.
    uint32_t max_texture_side;
} sl_device_info;

sl_result sl_device_info_init(sl_device_info *value, size_t size);
static inline sl_device_info sl_device_info_default(void) {
    sl_device_info value;
    sl_device_info_init(&value, sizeof value);
    return value;
}

// Opens a device, with an empty scene and every stock effect and pipeline. `desc` may be NULL.
sl_result sl_renderer_create(const sl_renderer_desc *desc, sl_renderer *renderer);

// Frees a renderer and all that it holds. Its read callback is not called after this returns.
sl_result sl_renderer_destroy(sl_renderer renderer);

// What the device can do.
sl_result sl_device_get_info(sl_renderer renderer, sl_device_info *info);

// The adapter's name and API, for a log.
sl_result sl_device_get_name(sl_renderer renderer, char *name, size_t capacity, size_t *length);

// Does what a driver's reset would, to test a game. The next frame opens the device again.
sl_result sl_device_lose(sl_renderer renderer);

// =====================================================================================================================
// Any handle.

// What a handle names.
typedef uint32_t sl_kind;
enum {
    SL_KIND_NONE = 0,
    SL_KIND_NODE = 1,
    SL_KIND_OBJECT = 2,
    SL_KIND_LIGHT = 3,
    SL_KIND_CAMERA = 4,
    SL_KIND_MESH = 5,
    SL_KIND_MATERIAL = 6,
    SL_KIND_TEXTURE = 7,
    SL_KIND_MODEL = 8,
    SL_KIND_CLIP = 9,
    SL_KIND_PIPELINE = 10,
    SL_KIND_CANVAS = 11,
    SL_KIND_EFFECT = 12,
    SL_KIND_PLAY = 13,
    SL_KIND_BAR = 14,
    SL_KIND_FONT = 15,
    SL_KIND_MARK = 16,
    SL_KIND_BILLBOARD = 17,
};

// What a handle names now, or `SL_KIND_NONE`, which is 0, if it names nothing. An effect that has finished playing
// names nothing. This never fails, and leaves the last error as it is if the renderer is sound.
sl_kind sl_kind_of(sl_renderer renderer, sl_handle handle);

// The name of a node, mesh, material, texture, model, clip or pipeline.
sl_result sl_name_of(sl_renderer renderer, sl_handle handle, char *name, size_t capacity, size_t *length);

// The node that an object, light or camera is on.
sl_result sl_node_of(sl_renderer renderer, sl_handle handle, sl_node *node);

// Lists handles of one kind. If `owner` is a node: the nodes, objects, lights or cameras on it and under it. If it is
// a model: its meshes, materials, textures or clips, in the file's order. If it is 0: all of the scene's of any of
// those kinds but clips, or its models.
sl_result sl_list(sl_renderer renderer, sl_handle owner, sl_kind kind, sl_handle *handles, size_t capacity,
                  size_t *count);

// =====================================================================================================================
// Files.
//
// Every path is looked for in memory, then with the renderer's read callback, then on the disk. A content path, which
// is what one file calls another, is tried under each root in turn, and then among the built-in files. A loading call
// takes a file's own path or a content path.

// Adds a folder to the roots, after those that are there.
sl_result sl_content_add_root(sl_renderer renderer, const char *folder);

// Copies a file into the renderer's memory, in place of any of that path, for any loading call to find. It can be a
// model, an image, a material, a shader, a pipeline, an effect or a font, or a part of one, and its extension counts
// as on a disk. Like a read callback, this makes the working directory a root.
sl_result sl_file_put(sl_renderer renderer, const char *path, const void *bytes, size_t size);

// Frees a file in memory. What was loaded from it stays, but a shader is read again whenever it is compiled.
sl_result sl_file_remove(sl_renderer renderer, const char *path);

// From within a read callback, adds bytes to the end of the file that it was asked for. They are copied.
sl_result sl_request_write(sl_request request, const void *bytes, size_t size);

// Reads again whatever came from a file, or with NULL from any file. Handles stay valid. After an error, what is
// broken keeps its last good form and the rest has been reloaded. `SL_NONE` means that nothing came from that path.
sl_result sl_reload(sl_renderer renderer, const char *path);

// Reloads files in the background as they are saved to the disk, and returns `SL_NONE` unless a reload has just ended.
// The first call starts to watch them. It never waits, so call it before each frame while you work on content.
sl_result sl_reload_changed(sl_renderer renderer);

// =====================================================================================================================
// Pipelines, stages and settings.

// Loads a pipeline file, or a stock one: "forward", "deferred", "hdr", "moba" or "mobile". The same name gives the
// same handle again. A file's folder becomes a root.
sl_result sl_pipeline_load(sl_renderer renderer, const char *name, sl_pipeline *pipeline);

// Makes views that name no pipeline use this one. Until then they use their camera's own, or "forward".
sl_result sl_pipeline_set_default(sl_renderer renderer, sl_pipeline pipeline);

// The pipeline that draws a view of this camera unless the view names one.
sl_result sl_pipeline_for(sl_renderer renderer, sl_camera camera, sl_pipeline *pipeline);

// Switches every stage with this id on or off.
sl_result sl_stage_set(sl_renderer renderer, sl_pipeline pipeline, const char *id, sl_bool on);

// Whether the stage with this id is switched on.
sl_result sl_stage_get(sl_renderer renderer, sl_pipeline pipeline, const char *id, sl_bool *on);

// The id of the stage at an index, or `SL_NONE` past the last.
sl_result sl_stage_get_id(sl_renderer renderer, sl_pipeline pipeline, size_t index, char *id, size_t capacity,
                          size_t *length);

// Changes a setting, as the program's `--set KEY=VALUE` does: "tonemap" to "aces", or "background" to "203040".
sl_result sl_setting_set(sl_renderer renderer, const char *key, const char *value);

// Changes a setting to a number, whatever decimal point the program's locale has.
sl_result sl_setting_set_number(sl_renderer renderer, const char *key, double value);

// A setting's value.
sl_result sl_setting_get(sl_renderer renderer, const char *key, char *value, size_t capacity, size_t *length);

// The key of the setting at an index, or `SL_NONE` past the last.
sl_result sl_setting_get_key(sl_renderer renderer, size_t index, char *key, size_t capacity, size_t *length);

// =====================================================================================================================
// Models.

// Loads a `.gltf`, a `.glb` or a Horde3D `.scene.xml`. Each call loads it anew, so keep the handle.
sl_result sl_model_load(sl_renderer renderer, const char *path, sl_model *model);

// Removes a model that has no instances, with its clips and whichever of its resources nothing else uses.
sl_result sl_model_destroy(sl_renderer renderer, sl_model model);

// Copies a model's nodes under a new root, whose parent may be 0. Destroy that node to remove the instance.
sl_result sl_model_instantiate(sl_renderer renderer, sl_model model, sl_node parent, sl_node *root);

// As `sl_model_instantiate`, but the nodes come over the next frames, so that a large model holds up none. They are all
// there once `sl_load_get_progress` gives 1 for the model.
sl_result sl_model_instantiate_async(sl_renderer renderer, sl_model model, sl_node parent, sl_node *root);

// Gives an instance the materials of one of its model's variants, or with NULL the usual ones.
sl_result sl_model_set_variant(sl_renderer renderer, sl_node root, const char *name);

// =====================================================================================================================
// Loading in the background.
//
// Other threads read and decode, and each frame uploads a little, so that no frame stutters. The handle is given at
// once and can be used at once. Destroying it cancels the load.

// Starts to load a model. Its instances show nothing until it is in, and that is the time to find its nodes and clips.
sl_result sl_model_load_async(sl_renderer renderer, const char *path, sl_model *model);

// Starts to load an image. `is_color` is false for data such as normals. Until it is in, materials do without it.
sl_result sl_texture_load_async(sl_renderer renderer, const char *path, sl_bool is_color, sl_texture *texture);

// How much of a model or a texture is in: from 0 up to 1, which it is only once it is ready. If the load has failed,
// this returns its error.
sl_result sl_load_get_progress(sl_renderer renderer, sl_handle handle, float *share);

// Does a frame's share of the loads, for a program that is drawing no frames. It never waits.
sl_result sl_load_advance(sl_renderer renderer);

// =====================================================================================================================
// Nodes.
//
// A node's placement is relative to its parent. Hiding or destroying a node does the same to all that is under it.

// Adds a node at its parent's origin, or with the parent 0 at the world's. The name may be NULL, and may repeat.
sl_result sl_node_create(sl_renderer renderer, sl_node parent, const char *name, sl_node *node);

// Removes a node, its descendants, and the objects, lights and cameras on them.
sl_result sl_node_destroy(sl_renderer renderer, sl_node node);

// Removes every node. Models, meshes, materials and textures stay.
sl_result sl_node_destroy_all(sl_renderer renderer);

// The first node of this name under `top`, or with 0 anywhere. It is a search, so keep the handle.
sl_result sl_node_find(sl_renderer renderer, sl_node top, const char *name, sl_node *node);

// Renames a node.
sl_result sl_node_set_name(sl_renderer renderer, sl_node node, const char *name);

// Moves a node under another, such as a joint, or with 0 to the top. It keeps its placement relative to its parent.
sl_result sl_node_set_parent(sl_renderer renderer, sl_node node, sl_node parent);

// A node's parent, which is 0 at the top.
sl_result sl_node_get_parent(sl_renderer renderer, sl_node node, sl_node *parent);

// A node's children, oldest first.
sl_result sl_node_get_children(sl_renderer renderer, sl_node node, sl_node *children, size_t capacity, size_t *count);

// Sets only a node's position.
sl_result sl_node_set_position(sl_renderer renderer, sl_node node, sl_vec3 position);

// Sets only its rotation.
sl_result sl_node_set_rotation(sl_renderer renderer, sl_node node, sl_quat rotation);

// Sets only its scale.
sl_result sl_node_set_scale(sl_renderer renderer, sl_node node, sl_vec3 scale);

// Puts a node at `eye`, with its -Z toward `target` and its +Y upward, all in its parent's space. Its scale stays.
sl_result sl_node_look_at(sl_renderer renderer, sl_node node, sl_vec3 eye, sl_vec3 target);

// Sets a node's whole placement.
sl_result sl_node_set_transform(sl_renderer renderer, sl_node node, const sl_transform *transform);

// Places many nodes in one call, as after a step of physics. It stops at an error, and those before it stay placed.
sl_result sl_node_set_transforms(sl_renderer renderer, const sl_node *nodes, const sl_transform *transforms,
                                 size_t count);

// Sets a node's placement from a matrix. Any shear is lost.
sl_result sl_node_set_matrix(sl_renderer renderer, sl_node node, const sl_mat4 *matrix);

// A node's placement, as any clips leave it.
sl_result sl_node_get_transform(sl_renderer renderer, sl_node node, sl_transform *transform);

// From a node's space to the world's. It reflects every change so far.
sl_result sl_node_get_world_matrix(sl_renderer renderer, sl_node node, sl_mat4 *matrix);

// Where a node's origin is in the world.
sl_result sl_node_get_world_position(sl_renderer renderer, sl_node node, sl_vec3 *position);

// As `sl_node_get_world_position`, to a fraction of a millimetre however far out the node is.
sl_result sl_node_get_exact_position(sl_renderer renderer, sl_node node, double *x, double *y, double *z);

// The box in the world round the objects on and under a node, as they are posed, or `SL_NONE` if there are none.
sl_result sl_node_get_bounds(sl_renderer renderer, sl_node node, sl_box *bounds);

// Shows or hides a node. Hiding also turns its lights off.
sl_result sl_node_set_visible(sl_renderer renderer, sl_node node, sl_bool visible);

// Whether neither a node nor any of its ancestors is hidden.
sl_result sl_node_get_visible(sl_renderer renderer, sl_node node, sl_bool *visible);

// =====================================================================================================================
// Meshes.

// What consecutive indices form.
typedef uint32_t sl_topology;
enum {
    // Anticlockwise from the front.
    SL_TOPOLOGY_TRIANGLES = 0,
    SL_TOPOLOGY_LINES = 1,
    SL_TOPOLOGY_POINTS = 2,
};

// Vertices and indices, which are copied. Every column but `positions` may be NULL. Every default is 0.
typedef struct sl_mesh_desc {
    uint32_t struct_size;
    // What the indices form.
    sl_topology topology;
    // How many vertices each column has.
    uint32_t vertex_count;
    // How many `indices` there are.
    uint32_t index_count;
    // Bytes from one vertex to the next, for columns that point into one array of structs; 0 for separate arrays.
    uint32_t stride;
    // Makes smooth normals if there are none. Otherwise such triangles are flat shaded.
    sl_bool generate_normals;
    // For reports.
    const char *name;
    // 3 for each vertex.
    const float *positions;
    // 3, of unit length.
    const float *normals;
    // 4, for normal maps. The bitangent is `cross(normal, xyz) * w`.
    const float *tangents;
    // 2, from the top left of a texture.
    const float *uvs;
    // 2: a second set.
    const float *uvs2;
    // 4: linear RGBA.
    const float *colors;
    // 4 indices into the joints of `sl_object_set_skin`.
    const uint16_t *joints;
    // 4: the weights of `joints`.
    const float *weights;
    // With NULL, the vertices are taken in order.
    const uint32_t *indices;
} sl_mesh_desc;

sl_result sl_mesh_desc_init(sl_mesh_desc *value, size_t size);
static inline sl_mesh_desc sl_mesh_desc_default(void) {
    sl_mesh_desc value;
    sl_mesh_desc_init(&value, sizeof value);
    return value;
}

// Adds a mesh.
sl_result sl_mesh_create(sl_renderer renderer, const sl_mesh_desc *desc, sl_mesh *mesh);

// Adds a box with these sides, round the origin.
sl_result sl_mesh_create_box(sl_renderer renderer, sl_vec3 size, sl_mesh *mesh);

// Adds a rectangle that faces +Y, with these lengths along X and Z.
sl_result sl_mesh_create_plane(sl_renderer renderer, sl_vec2 size, sl_mesh *mesh);

// Adds a sphere. `segments`, round its equator, is kept between 3 and 1024.
sl_result sl_mesh_create_sphere(sl_renderer renderer, float radius, uint32_t segments, sl_mesh *mesh);

// Adds a closed cylinder along Y, round the origin.
sl_result sl_mesh_create_cylinder(sl_renderer renderer, float radius, float height, uint32_t segments, sl_mesh *mesh);

// Removes a mesh that no object or model uses.
sl_result sl_mesh_destroy(sl_renderer renderer, sl_mesh mesh);

// Gives a mesh new data of any size.
sl_result sl_mesh_replace(sl_renderer renderer, sl_mesh mesh, const sl_mesh_desc *desc);

// Overwrites `vertex_count` vertices from `first` on, in each column that is not NULL, which the mesh must have.
// Joints, weights and indices cannot be changed in this way, and its name and topology stay.
sl_result sl_mesh_update(sl_renderer renderer, sl_mesh mesh, uint32_t first, const sl_mesh_desc *desc);

// Adds a blend shape: an offset for each vertex's position and, unless they are NULL, its normal.
sl_result sl_mesh_add_morph_target(sl_renderer renderer, sl_mesh mesh, const char *name, const sl_vec3 *positions,
                                   const sl_vec3 *normals, size_t count);

// A mesh's positions at rest, as for a collider.
sl_result sl_mesh_get_positions(sl_renderer renderer, sl_mesh mesh, sl_vec3 *positions, size_t capacity, size_t *count);

// A mesh's indices.
sl_result sl_mesh_get_indices(sl_renderer renderer, sl_mesh mesh, uint32_t *indices, size_t capacity, size_t *count);

// =====================================================================================================================
// Textures.
//
// Rows run from the top, with no padding. Whether 8-bit colour is sRGB is up to the slot that uses the texture.

// How texels are stored. Compressed textures come from DDS and KTX files, which may be in memory.
typedef uint32_t sl_format;
enum {
    // Four bytes.
    SL_FORMAT_RGBA8 = 0,
    // Four half floats.
    SL_FORMAT_RGBA16F = 1,
    // Four 16-bit integers.
    SL_FORMAT_RGBA16 = 2,
};

// An image, which is copied. Every default is 0.
typedef struct sl_texture_desc {
    uint32_t struct_size;
    // In texels.
    uint32_t width;
    // In texels.
    uint32_t height;
    // How `texels` is encoded.
    sl_format format;
    // Whether it is six square faces, in the order +X -X +Y -Y +Z -Z.
    sl_bool cube;
    // Leaves out the smaller levels, as for a picture that changes often.
    sl_bool no_mips;
    // For reports.
    const char *name;
    // Every texel.
    const void *texels;
    // The bytes of `texels`.
    size_t size;
    // If not 0, it is an array of so many images, one after another, for a shader's `texture_2d_array`.
    size_t layers;
} sl_texture_desc;

sl_result sl_texture_desc_init(sl_texture_desc *value, size_t size);
static inline sl_texture_desc sl_texture_desc_default(void) {
    sl_texture_desc value;
    sl_texture_desc_init(&value, sizeof value);
    return value;
}

// Loads a PNG, JPEG, WebP, TGA, BMP, GIF, Radiance HDR, DDS or KTX file. Each call loads it anew.
sl_result sl_texture_load(sl_renderer renderer, const char *path, sl_texture *texture);

// Adds a texture.
sl_result sl_texture_create(sl_renderer renderer, const sl_texture_desc *desc, sl_texture *texture);

// Adds a texture for a view to draw to, and for materials and the overlay to show.
sl_result sl_texture_create_target(sl_renderer renderer, uint32_t width, uint32_t height, sl_texture *texture);

// Removes a texture that no material or model uses.
sl_result sl_texture_destroy(sl_renderer renderer, sl_texture texture);

// Gives a texture new data of any size and format.
sl_result sl_texture_replace(sl_renderer renderer, sl_texture texture, const sl_texture_desc *desc);

// Overwrites a rectangle of a flat, uncompressed texture.
sl_result sl_texture_update(sl_renderer renderer, sl_texture texture, uint32_t x, uint32_t y, uint32_t width,
                            uint32_t height, const void *texels, size_t size);

// A texture's size in texels.
sl_result sl_texture_get_size(sl_renderer renderer, sl_texture texture, uint32_t *width, uint32_t *height);

// =====================================================================================================================
// Materials.
//
// The stock shader has the uniforms `base_color`, `emissive`, `metallic`, `roughness`, `normal_scale` and
// `occlusion_strength`, and the textures `base_color_map`, `metallic_roughness_map`, `normal_map`, `occlusion_map` and
// `emissive_map`. They mean what they do in glTF. docs/gltf-materials.md lists those of glTF's extensions.

// What a surface's alpha means.
typedef uint32_t sl_alpha;
enum {
    // Nothing.
    SL_ALPHA_OPAQUE = 0,
    // The surface has a hole wherever it is below the cutoff.
    SL_ALPHA_MASK = 1,
    // Coverage.
    SL_ALPHA_BLEND = 2,
};

// What a coordinate outside 0 to 1 reads.
typedef uint32_t sl_wrap;
enum {
    SL_WRAP_REPEAT = 0,
    SL_WRAP_CLAMP = 1,
    SL_WRAP_MIRROR = 2,
};

// A material.
typedef struct sl_material_desc {
    uint32_t struct_size;
    // `SL_ALPHA_OPAQUE`.
    sl_alpha alpha;
    // For `SL_ALPHA_MASK`; 0.5.
    float cutoff;
    // Whether back faces are drawn; false.
    sl_bool double_sided;
    // A texture that multiplies `base_color`; 0.
    sl_texture base_color_map;
    // Linear RGBA; white.
    sl_vec4 base_color;
    // The light that it gives off; black.
    sl_vec3 emissive;
    // From 0, the default, for paint or stone to 1 for metal.
    float metallic;
    // From 0 for a mirror to 1 for chalk; 0.8.
    float roughness;
    // Shows the base colour whatever the light; false.
    sl_bool unlit;
    // For `sl_material_find` and reports.
    const char *name;
    // The content path of a shader of your own, or NULL for the stock one. Such a shader starts with its own values,
    // and takes only those here that are not at their defaults.
    const char *shader;
    // What a pipeline's `class` filters match, such as "Unit".
    const char *class_name;
    // The index of refraction; 1.5.
    float ior;
    // Scales the reflection of what is not metal; 1.
    float specular;
    // Tints that reflection where it is seen head on; white.
    sl_vec3 specular_color;
    // A varnish over all else, up to 1; 0.
    float clearcoat;
    // The varnish's own; 0.
    float clearcoat_roughness;
    // The colour of a cloth's fibres; black.
    sl_vec3 sheen_color;
    // The lower, the nearer to the outline they shine; 0.
    float sheen_roughness;
    // Stretches highlights, up to 1; 0.
    float anisotropy;
    // Their direction, in radians anticlockwise from the tangent; 0.
    float anisotropy_rotation;
    // A thin film, up to 1; 0.
    float iridescence;
    // The film's index of refraction; 1.3.
    float iridescence_ior;
    // The film's thickness in nanometres; 400.
    float iridescence_thickness;
    // Its thickness where `iridescence_thickness_map` is 0; 100.
    float iridescence_thickness_min;
    // Up to 1 for glass; 0.
    float transmission;
    // The depth of a solid that transmits light, in the mesh's units; 0, a thin wall.
    float thickness;
    // What white light turns to after `attenuation_distance` in that solid; white.
    sl_vec3 attenuation_color;
    // In metres; 0, which absorbs nothing.
    float attenuation_distance;
    // How far that solid parts colours, as 20 over the Abbe number; 0.
    float dispersion;
    // The share of scattered light that leaves by the far side; 0.
    float diffuse_transmission;
    // That light's colour; white.
    sl_vec3 diffuse_transmission_color;
} sl_material_desc;

sl_result sl_material_desc_init(sl_material_desc *value, size_t size);
static inline sl_material_desc sl_material_desc_default(void) {
    sl_material_desc value;
    sl_material_desc_init(&value, sizeof value);
    return value;
}

// How a material reads a texture.
typedef struct sl_sampler_desc {
    uint32_t struct_size;
    // `SL_WRAP_REPEAT`.
    sl_wrap wrap_u;
    // `SL_WRAP_REPEAT`.
    sl_wrap wrap_v;
    // Shows texels as squares; false.
    sl_bool nearest;
    // Reads only the largest level; false.
    sl_bool no_mips;
    // Which of the mesh's coordinates to use: 0, the default, or 1.
    uint32_t uv_set;
    // Multiplies them; {1, 1}.
    sl_vec2 scale;
    // Then turns them, in radians; 0.
    float angle;
    // Is then added to them; {0, 0}.
    sl_vec2 offset;
} sl_sampler_desc;

sl_result sl_sampler_desc_init(sl_sampler_desc *value, size_t size);
static inline sl_sampler_desc sl_sampler_desc_default(void) {
    sl_sampler_desc value;
    sl_sampler_desc_init(&value, sizeof value);
    return value;
}

// Adds a material. With NULL it is white, lit and fairly rough.
sl_result sl_material_create(sl_renderer renderer, const sl_material_desc *desc, sl_material *material);

// Loads the material file at a content path. The same path gives the same handle again.
sl_result sl_material_load(sl_renderer renderer, const char *path, sl_material *material);

// Adds a copy of a material, with no name, to change for some objects alone.
sl_result sl_material_clone(sl_renderer renderer, sl_material original, sl_material *copy);

// A material of this name. It is a search, so keep the handle.
sl_result sl_material_find(sl_renderer renderer, const char *name, sl_material *material);

// Removes a material that nothing uses. One that came from a file stays with its model or its renderer.
sl_result sl_material_destroy(sl_renderer renderer, sl_material material);

// Sets a uniform, which takes as many components as it declares. It is cheap enough for every frame.
sl_result sl_material_set_uniform(sl_renderer renderer, sl_material material, const char *name, sl_vec4 value);

// A uniform's value, or `SL_NONE` if the material leaves it to the shader.
sl_result sl_material_get_uniform(sl_renderer renderer, sl_material material, const char *name, sl_vec4 *value);

// Sets a texture, or with 0 takes it away. A NULL sampler leaves the choice to the shader.
sl_result sl_material_set_texture(sl_renderer renderer, sl_material material, const char *name, sl_texture texture,
                                  const sl_sampler_desc *sampler);

// A material's texture of this name, or `SL_NONE`.
sl_result sl_material_get_texture(sl_renderer renderer, sl_material material, const char *name, sl_texture *texture);

// Says how many metres its shader moves a vertex at most. Without that, an object whose shader moves any is never culled.
sl_result sl_material_set_max_displacement(sl_renderer renderer, sl_material material, float metres);

// Turns one of the shader's flags on or off, such as "UNLIT" or "DISSOLVE". A new variant is compiled when drawn.
sl_result sl_material_set_flag(sl_renderer renderer, sl_material material, const char *flag, sl_bool on);

// Sets what a pipeline's `class` filters match.
sl_result sl_material_set_class(sl_renderer renderer, sl_material material, const char *class_name);

// Sets what alpha means.
sl_result sl_material_set_alpha(sl_renderer renderer, sl_material material, sl_alpha alpha, float cutoff);

// =====================================================================================================================
// Objects.
//
// Where a call takes `objects`, it is one object, or a node for every object that is now on it or under it.

// How an object stands.
typedef struct sl_object_info {
    uint32_t struct_size;
    // Its mask of layers.
    uint32_t layers;
    // Its node.
    sl_node node;
    // Its mesh, at the finest level.
    sl_mesh mesh;
    // Its material, at the finest level.
    sl_material material;
    // What multiplies its colour.
    sl_vec4 tint;
    // Whether it casts shadows.
    sl_bool casts_shadows;
    // Whether shadows fall on it.
    sl_bool receives_shadows;
} sl_object_info;

sl_result sl_object_info_init(sl_object_info *value, size_t size);
static inline sl_object_info sl_object_info_default(void) {
    sl_object_info value;
    sl_object_info_init(&value, sizeof value);
    return value;
}

// A coarser look for an object.
typedef struct sl_lod_desc {
    uint32_t struct_size;
    // It is used once the object spans less than this share of the picture's height.
    float below;
    // The mesh.
    sl_mesh mesh;
    // The material.
    sl_material material;
} sl_lod_desc;

sl_result sl_lod_desc_init(sl_lod_desc *value, size_t size);
static inline sl_lod_desc sl_lod_desc_default(void) {
    sl_lod_desc value;
    sl_lod_desc_init(&value, sizeof value);
    return value;
}

// Draws a mesh at a node. It casts and receives shadows, and is on the first layer.
sl_result sl_object_create(sl_renderer renderer, sl_node node, sl_mesh mesh, sl_material material, sl_object *object);

// Removes an object, and leaves its node.
sl_result sl_object_destroy(sl_renderer renderer, sl_object object);

// How an object stands.
sl_result sl_object_get_info(sl_renderer renderer, sl_object object, sl_object_info *info);

// Swaps the mesh.
sl_result sl_object_set_mesh(sl_renderer renderer, sl_handle objects, sl_mesh mesh);

// Swaps the material.
sl_result sl_object_set_material(sl_renderer renderer, sl_handle objects, sl_material material);

// Sets the linear RGBA colour that multiplies the material's. Objects with different tints still share a draw.
sl_result sl_object_set_tint(sl_renderer renderer, sl_handle objects, sl_vec4 tint);

// Sets the eight numbers that a shader of your own can read for each object.
sl_result sl_object_set_custom(sl_renderer renderer, sl_handle objects, sl_vec4 first, sl_vec4 second);

// Sets what Horde3D's GLSL reads as `customInstData`, for every object under a node. The first two vectors are those
// of `sl_object_set_custom`.
sl_result sl_node_set_custom_inst_data(sl_renderer renderer, sl_node node, sl_vec4 first, sl_vec4 second,
                                       sl_vec4 third, sl_vec4 fourth);

// Sets how far objects have dissolved, from 0 for whole to 1 for gone. Their materials need the flag "DISSOLVE".
// The amount is the last of their custom numbers.
sl_result sl_object_set_dissolve(sl_renderer renderer, sl_handle objects, float amount);

// Sets the mask of layers. A camera sees the objects whose mask shares a bit with its own.
sl_result sl_object_set_layers(sl_renderer renderer, sl_handle objects, uint32_t layers);

// Sets whether objects cast shadows, and whether shadows fall on them.
sl_result sl_object_set_shadows(sl_renderer renderer, sl_handle objects, sl_bool casts, sl_bool receives);

// Makes objects that have moved count as static again, which are cheaper to cull and to shadow.
sl_result sl_object_make_static(sl_renderer renderer, sl_handle objects);

// Gives an object up to 16 coarser levels, largest first, or with a count of 0 takes them away.
sl_result sl_object_set_lods(sl_renderer renderer, sl_object object, const sl_lod_desc *levels, size_t count);

// Makes nodes the joints of an object whose mesh has joints and weights. Each has a matrix from the mesh's space to
// its own at rest. As in glTF, they then place the vertices in the world. A count of 0 takes the skin away.
sl_result sl_object_set_skin(sl_renderer renderer, sl_object object, const sl_node *joints,
                             const sl_mat4 *inverse_binds, size_t count);

// Takes a node and all under it to an opacity from 0 to 1, as when it blocks the camera. Only its nearest surface shows,
// and its shadow stays whole. The whole way takes `seconds`, which may be 0.
sl_result sl_node_fade(sl_renderer renderer, sl_node node, float opacity, float seconds);

// =====================================================================================================================
// Lights and the sky.

// How a light spreads.
typedef uint32_t sl_light_kind;
enum {
    // Equally in every direction.
    SL_LIGHT_POINT = 0,
    // In a cone.
    SL_LIGHT_SPOT = 1,
    // In parallel rays. The brightest of these is the sun.
    SL_LIGHT_DIRECTIONAL = 2,
};

// A light.
typedef struct sl_light_desc {
    uint32_t struct_size;
    // `SL_LIGHT_POINT`.
    sl_light_kind kind;
    // White.
    sl_vec3 color;
    // Lux for a directional light, of which 3 is a bright day at the default exposure, and candela for the others; 1.
    float intensity;
    // Metres. With 0, the default, it ends where it falls below 0.001 lux.
    float range;
    // Radians from a spot's axis within which it is full; 0.
    float inner_angle;
    // Radians from that axis at which it ends; a quarter of pi.
    float outer_angle;
    // Whether it casts shadows; true.
    sl_bool shadows;
    // Whether it lights only `sl_probes_bake`, and so costs nothing in a frame; false.
    sl_bool baked_only;
} sl_light_desc;

sl_result sl_light_desc_init(sl_light_desc *value, size_t size);
static inline sl_light_desc sl_light_desc_default(void) {
    sl_light_desc value;
    sl_light_desc_init(&value, sizeof value);
    return value;
}

// Puts a light on a node.
sl_result sl_light_create(sl_renderer renderer, sl_node node, const sl_light_desc *desc, sl_light *light);

// Removes a light, and leaves its node.
sl_result sl_light_destroy(sl_renderer renderer, sl_light light);

// Gives a light new values.
sl_result sl_light_set(sl_renderer renderer, sl_light light, const sl_light_desc *desc);

// A light's values.
sl_result sl_light_get(sl_renderer renderer, sl_light light, sl_light_desc *desc);

// Makes the sky, and the light from it, fade between three radiances. The settings "environment", which names a
// panorama or a cube map, and "ambient" come before it.
sl_result sl_sky_set(sl_renderer renderer, sl_vec3 zenith, sl_vec3 horizon, sl_vec3 ground);

// Goes back to the sky that suits the scene's lights.
sl_result sl_sky_reset(sl_renderer renderer);

// Starts to bake the light that bounces round the static scene, into probes `spacing` metres apart; 0 chooses. It
// returns at once, and the light fades in when it is ready. See `sl_progress`.
sl_result sl_probes_bake(sl_renderer renderer, float spacing);

// Forgets the baked light, and stops any bake.
sl_result sl_probes_clear(sl_renderer renderer);

// The hour of the last frame and the unit vector toward its sun, or `SL_NONE` while the setting `time_of_day` is off.
sl_result sl_daylight_get(sl_renderer renderer, float *hour, sl_vec3 *to_sun);

// =====================================================================================================================
// Cameras.
//
// `size` is that of a view, in pixels. Pixels count from its top left, whose centre is {0.5, 0.5}.

// A kind of lens.
typedef uint32_t sl_projection;
enum {
    // It has `fov_y`, and takes its aspect from the picture.
    SL_PROJECTION_PERSPECTIVE = 0,
    // Parallel rays, between the four extents.
    SL_PROJECTION_ORTHOGRAPHIC = 1,
    // A perspective with the four extents on its near plane.
    SL_PROJECTION_FRUSTUM = 2,
};

// A camera.
typedef struct sl_camera_desc {
    uint32_t struct_size;
    // `SL_PROJECTION_PERSPECTIVE`.
    sl_projection projection;
    // Radians from the picture's top to its bottom; 60 degrees.
    float fov_y;
    // Metres; 0.1.
    float near_plane;
    // Metres; infinity, which an orthographic camera cannot have.
    float far_plane;
    // An extent in metres; -1.
    float left;
    // 1.
    float right;
    // -1.
    float bottom;
    // 1.
    float top;
    // It sees objects on any of these layers; `SL_ALL_LAYERS`.
    uint32_t layers;
} sl_camera_desc;

sl_result sl_camera_desc_init(sl_camera_desc *value, size_t size);
static inline sl_camera_desc sl_camera_desc_default(void) {
    sl_camera_desc value;
    sl_camera_desc_init(&value, sizeof value);
    return value;
}

// Puts a camera on a node.
sl_result sl_camera_create(sl_renderer renderer, sl_node node, const sl_camera_desc *desc, sl_camera *camera);

// Removes a camera, and leaves its node.
sl_result sl_camera_destroy(sl_renderer renderer, sl_camera camera);

// Gives a camera new values.
sl_result sl_camera_set(sl_renderer renderer, sl_camera camera, const sl_camera_desc *desc);

// A camera's values.
sl_result sl_camera_get(sl_renderer renderer, sl_camera camera, sl_camera_desc *desc);

// A camera's matrices. In clip space y is up, and depth runs from 1 at the near plane to 0 at the far one.
sl_result sl_camera_get_matrices(sl_renderer renderer, sl_camera camera, sl_vec2 size, sl_mat4 *view_from_world,
                                 sl_mat4 *clip_from_view);

// Where a point of the world falls, which may be outside the picture, or `SL_NONE` if it is behind the camera.
sl_result sl_camera_project(sl_renderer renderer, sl_camera camera, sl_vec2 size, sl_vec3 point, sl_vec2 *pixel);

// The ray through a pixel, from the near plane, with a direction of unit length.
sl_result sl_camera_get_ray(sl_renderer renderer, sl_camera camera, sl_vec2 size, sl_vec2 pixel, sl_ray *ray);

// Whether a node is shown, and the box round its objects reaches into the camera's frustum.
sl_result sl_camera_sees(sl_renderer renderer, sl_camera camera, sl_vec2 size, sl_node node, sl_bool *sees);

// =====================================================================================================================
// Time and animation.
//
// One clock, in seconds, drives clips, particles and everything else that moves by itself. Each instance plays its own
// clips, on layers: a higher one is blended over those below it.

// How to play a clip.
typedef struct sl_playback_desc {
    uint32_t struct_size;
    // Whether it repeats; true. If not, it holds its last pose.
    sl_bool looping;
    // Seconds into the clip at which it starts; 0.
    double time;
    // Limits it to this node and those under it; 0.
    sl_node mask;
    // 1. It pauses at 0, and plays backwards below.
    float speed;
    // Seconds over which it takes the place of what its layer showed; 0.
    float fade;
    // 0.
    uint32_t layer;
    // How much of the layer shows, from 0 to 1; 1.
    float weight;
    // The joint whose travel over the ground goes to `sl_animation_take_root_motion`, and not into the pose; 0.
    sl_node root_motion;
    // The clip whose first pose an additive one is measured from; 0, for its own.
    sl_clip reference;
    // Whether the root motion includes the joint's turning about +Y; false.
    sl_bool root_turns;
    // Whether it adds to the layers below how far it differs from that first pose; false.
    sl_bool additive;
    // Whether a clip from another model may play although this one lacks some of its joints; false.
    sl_bool partial;
    // In a blend space, the event that comes at the same moment in each clip; 0, for none.
    uint32_t sync_event;
} sl_playback_desc;

sl_result sl_playback_desc_init(sl_playback_desc *value, size_t size);
static inline sl_playback_desc sl_playback_desc_default(void) {
    sl_playback_desc value;
    sl_playback_desc_init(&value, sizeof value);
    return value;
}

// A clip at a point of a blend space.
typedef struct sl_blend_point {
    // The clip.
    sl_clip clip;
    // Where it plays alone. In one dimension, y is 0.
    sl_vec2 position;
} sl_blend_point;

// A moment of a clip that has just played.
typedef struct sl_animation_event {
    // The node that the clip plays on.
    sl_node root;
    // The clip.
    sl_clip clip;
    // Its layer.
    uint32_t layer;
    // The number that `sl_clip_add_event` was given.
    uint32_t event;
} sl_animation_event;

// How the newest clip on a layer stands.
typedef struct sl_animation_info {
    uint32_t struct_size;
    // Whether it played once and now holds.
    sl_bool finished;
    // The clip.
    sl_clip clip;
    // Seconds into it.
    double time;
    // Its speed.
    float speed;
    // Whether it repeats.
    sl_bool looping;
    // How far it has faded in, from 0 to 1.
    float fade;
    // The layer's weight.
    float weight;
} sl_animation_info;

sl_result sl_animation_info_init(sl_animation_info *value, size_t size);
static inline sl_animation_info sl_animation_info_default(void) {
    sl_animation_info value;
    sl_animation_info_init(&value, sizeof value);
    return value;
}

// Moves the clock on, and poses whatever is playing.
sl_result sl_time_advance(sl_renderer renderer, double seconds);

// Sets the clock, with the same result as advancing to that time.
sl_result sl_time_set(sl_renderer renderer, double seconds);

// The clock.
sl_result sl_time_get(sl_renderer renderer, double *seconds);

// A model's first clip of this name. `sl_list` gives them all.
sl_result sl_clip_find(sl_renderer renderer, sl_model model, const char *name, sl_clip *clip);

// Loads a Horde3D `.anim`, or a glTF file's first clip. It plays on any model with the same rig, by its nodes' names.
sl_result sl_clip_load(sl_renderer renderer, const char *path, sl_clip *clip);

// As `sl_clip_load`, for a glTF file's clip of this name. For many clips, load the file as a model.
sl_result sl_clip_load_named(sl_renderer renderer, const char *path, const char *name, sl_clip *clip);

// Marks a moment of a clip, such as a footfall, with a number of your own.
sl_result sl_clip_add_event(sl_renderer renderer, sl_clip clip, float seconds, uint32_t event);

// Removes all of a clip's events.
sl_result sl_clip_clear_events(sl_renderer renderer, sl_clip clip);

// Removes a clip that is not playing and belongs to no model.
sl_result sl_clip_destroy(sl_renderer renderer, sl_clip clip);

// A clip's length in seconds.
sl_result sl_clip_get_duration(sl_renderer renderer, sl_clip clip, float *seconds);

// Plays a clip on an instance's root. With NULL it loops from the start, at once, on layer 0.
sl_result sl_animation_play(sl_renderer renderer, sl_node root, sl_clip clip, const sl_playback_desc *desc);

// Plays up to 64 clips, mixed by how near a position is to each one's point. They share one cycle, so feet stay in step.
sl_result sl_animation_play_blend_space(sl_renderer renderer, sl_node root, const sl_blend_point *points, size_t count,
                                        sl_vec2 position, const sl_playback_desc *desc);

// Moves the position of the blend space on a layer.
sl_result sl_animation_set_blend_position(sl_renderer renderer, sl_node root, uint32_t layer, sl_vec2 position);

// How far clips with root motion have carried a node since the last call, in its own space. The node is not moved.
sl_result sl_animation_take_root_motion(sl_renderer renderer, sl_node root, sl_transform *step);

// Moves a node by what `sl_animation_take_root_motion` gives.
sl_result sl_animation_apply_root_motion(sl_renderer renderer, sl_node root);

// The events that the last step of the clock passed. It writes up to `capacity` of them, and says how many there are.
sl_result sl_animation_get_events(sl_renderer renderer, sl_animation_event *events, size_t capacity, size_t *count);

// Fades one layer out over some seconds, which may be 0.
sl_result sl_animation_stop(sl_renderer renderer, sl_node root, uint32_t layer, float fade);

// Stops every layer at once. The nodes go back to their own placements.
sl_result sl_animation_stop_all(sl_renderer renderer, sl_node root);

// Jumps a layer's clip to a time.
sl_result sl_animation_seek(sl_renderer renderer, sl_node root, uint32_t layer, double seconds);

// Changes the speed of a layer's clip from where it is.
sl_result sl_animation_set_speed(sl_renderer renderer, sl_node root, uint32_t layer, float speed);

// Sets how much of a layer shows, from 0 to 1.
sl_result sl_animation_set_weight(sl_renderer renderer, sl_node root, uint32_t layer, float weight);

// How a layer stands, or `SL_NONE` if it is empty or fading out.
sl_result sl_animation_get_info(sl_renderer renderer, sl_node root, uint32_t layer, sl_animation_info *info);

// =====================================================================================================================
// Poses and morph weights from code.
//
// Joints are ordinary nodes. What is held here wins over every clip until it is released.

// Holds parts of a node's placement, relative to its parent. A part that is NULL stays as it was, held or not.
sl_result sl_pose_hold(sl_renderer renderer, sl_node node, const sl_vec3 *position, const sl_quat *rotation,
                       const sl_vec3 *scale);

// Holds a node at a placement in the world, as a ragdoll gives it. Hold parents before their children.
sl_result sl_pose_hold_world(sl_renderer renderer, sl_node node, const sl_mat4 *matrix);

// Holds the morph weights of a node's objects. Missing weights are 0.
sl_result sl_pose_hold_weights(sl_renderer renderer, sl_node node, const float *weights, size_t count);

// Holds the weight of the morph target of this name on every node, at or under `top`, that has one. Their other
// weights are held as they are.
sl_result sl_pose_hold_morph(sl_renderer renderer, sl_node top, const char *name, float weight);

// The morph weights in force on a node's objects.
sl_result sl_pose_get_weights(sl_renderer renderer, sl_node node, float *weights, size_t capacity, size_t *count);

// Hands a node and those under it back to their clips, or to their own placements and weights.
sl_result sl_pose_release(sl_renderer renderer, sl_node top);

// =====================================================================================================================
// Frames.
//
// Pixels in memory are rows from the top with no padding, four bytes each: sRGB red, green and blue, and alpha that is
// not premultiplied.

// One camera's picture in a frame. Every default is 0.
typedef struct sl_view_desc {
    uint32_t struct_size;
    // Lays the picture over what the target holds, with its own depth and no sky: a first-person weapon.
    sl_bool over;
    // It has no default.
    sl_camera camera;
    // A canvas, a texture from `sl_texture_create_target`, or 0 for the window.
    sl_handle target;
    // With 0, see `sl_pipeline_set_default`.
    sl_pipeline pipeline;
    // The left of a rectangle of the target to fill, in pixels, as for a split screen.
    uint32_t x;
    // Its top.
    uint32_t y;
    // Its width. If all four are 0, the view fills the target.
    uint32_t width;
    // Its height.
    uint32_t height;
    // Draws the scene on one frame in this many, and shows that picture again on the others.
    uint32_t every;
    // Culls as the first of a run of such frames did, so that moving the camera shows what was left out.
    sl_bool freeze_culling;
    // Says that the camera has jumped, so that nothing of its last frame is used.
    sl_bool cut;
    // It must be 0.
    uint32_t reserved;
} sl_view_desc;

sl_result sl_view_desc_init(sl_view_desc *value, size_t size);
static inline sl_view_desc sl_view_desc_default(void) {
    sl_view_desc value;
    sl_view_desc_init(&value, sizeof value);
    return value;
}

// Draws one frame: each view in order. Then it shows the window, if any view drew to it. It does not wait for the GPU.
//
// `SL_NONE` means that the window had no frame to give, as while it is minimised, so its views were skipped. A swap
// chain or a device that was lost is made again here; the latter leaves a "device-lost" warning, and empties canvases.
sl_result sl_render(sl_renderer renderer, const sl_view_desc *views, size_t count);

// Adds a picture to draw to with no window.
sl_result sl_canvas_create(sl_renderer renderer, uint32_t width, uint32_t height, sl_canvas *canvas);

// Frees a canvas.
sl_result sl_canvas_destroy(sl_renderer renderer, sl_canvas canvas);

// Waits for the GPU, and copies a canvas to `size` bytes of memory, which must be enough.
sl_result sl_canvas_read(sl_renderer renderer, sl_canvas canvas, void *pixels, size_t size);

// Waits for the GPU, and writes a canvas as a PNG file, whole or not at all.
sl_result sl_canvas_save(sl_renderer renderer, sl_canvas canvas, const char *path);

// Draws one frame of a camera straight to `size` bytes of memory, which must be enough.
sl_result sl_snapshot(sl_renderer renderer, sl_camera camera, uint32_t width, uint32_t height, void *pixels,
                      size_t size);

// Waits for all work in the background, and makes the next frame start with its fades and exposure converged, so that
// it is the same on every run. A window has no need of it.
sl_result sl_settle(sl_renderer renderer);

// Whether each frame waits for its share of the background's work, so that a recording is the same on every run.
sl_result sl_lockstep_set(sl_renderer renderer, sl_bool on);

// The preset in use, whatever chose it: 0 for low, 1 for medium and 2 for high.
sl_result sl_quality_get(sl_renderer renderer, uint32_t *quality);

// The exposure that has been fitted to the scene's lights, which applies while the setting `exposure` is `fit`.
sl_result sl_exposure_get_fitted(sl_renderer renderer, float *exposure);

// The share of the background's work that is done, from 0 to 1, or `SL_NONE` if there is none. Frames move it on.
sl_result sl_progress(sl_renderer renderer, float *share);

// Works for a few milliseconds toward compiling every shader that a view could need with the present scene, settings
// and stages. Call it in each frame of a loading screen until `share` is 1, which it is only when all are ready.
sl_result sl_warm_up(sl_renderer renderer, const sl_view_desc *view, float *share);

// Draws a view, and writes a web page that takes its frame apart stage by stage. The window is left as it is.
sl_result sl_dissect(sl_renderer renderer, const sl_view_desc *view, const char *path);

// =====================================================================================================================
// Statistics.

// What the last `sl_render` did, summed over its views.
typedef struct sl_stats {
    uint32_t struct_size;
    // Draws that the CPU submitted, with shadow and depth passes.
    uint32_t draw_calls;
    // The triangles of those draws, before any culling on the GPU.
    uint64_t triangles;
    // Bytes of the textures and buffers that last no longer than a view.
    uint64_t transient_bytes;
    // Buffers, textures, pipelines and the like that were made. A steady frame makes none.
    uint64_t gpu_objects_created;
    // Passes that the pipeline declared.
    uint32_t passes_declared;
    // Those with nothing to draw, or whose results nothing read.
    uint32_t passes_culled;
    // The GPU passes that the rest were merged into.
    uint32_t gpu_passes;
    // Render graphs that were compiled.
    uint32_t graph_compiles;
    // GPU pipelines that were compiled.
    uint32_t pipeline_compiles;
    // How many objects the scene has now.
    uint32_t objects;
} sl_stats;

sl_result sl_stats_init(sl_stats *value, size_t size);
static inline sl_stats sl_stats_default(void) {
    sl_stats value;
    sl_stats_init(&value, sizeof value);
    return value;
}

// What the last `sl_render` did.
sl_result sl_stats_get(sl_renderer renderer, sl_stats *stats);

// An effect's own figure for that frame, such as "lights.shaded", "shadow_views_drawn" or "particles.live".
// `SL_NONE` means that this device cannot measure it, or that no frame has been drawn.
sl_result sl_counter_get(sl_renderer renderer, const char *name, uint64_t *value);

// The name of the counter at an index, or `SL_NONE` past the last.
sl_result sl_counter_get_name(sl_renderer renderer, size_t index, char *name, size_t capacity, size_t *length);

// =====================================================================================================================
// Particles.
//
// An effect is a file, which may be in memory. A play ends by itself in the frame in which its last particle dies, so
// ask `sl_kind_of` before using one that may have ended.

// Where, when and how an effect is played.
typedef struct sl_play_desc {
    uint32_t struct_size;
    // A camera sees it if their masks share a bit; 1.
    uint32_t layers;
    // The node that carries it; 0. Hiding the node hides it, and destroying the node stops it.
    sl_node node;
    // The same seed gives the same particles. With 0, the default, each play has another.
    uint64_t seed;
    // Seconds from now at which it starts, which are negative for one that is already under way; 0.
    double delay;
    // From the node, or in the world.
    sl_vec3 position;
    // Turns its shapes and directions, but not its forces.
    sl_quat rotation;
    // Multiplies its every length; 1.
    float scale;
    // Multiplies its light and alpha; white.
    sl_vec4 tint;
    // Metres a second that it flies, as a projectile does.
    sl_vec3 velocity;
    // Seconds after which it stops emitting. With 0, the default, that is up to the effect.
    float duration;
} sl_play_desc;

sl_result sl_play_desc_init(sl_play_desc *value, size_t size);
static inline sl_play_desc sl_play_desc_default(void) {
    sl_play_desc value;
    sl_play_desc_init(&value, sizeof value);
    return value;
}

// Loads an `.effect.xml`. The same path gives the same handle again.
sl_result sl_effect_load(sl_renderer renderer, const char *path, sl_effect *effect);

// Removes an effect, with its particles.
sl_result sl_effect_destroy(sl_renderer renderer, sl_effect effect);

// Starts an effect. One that ends by itself needs no more care.
sl_result sl_effect_play(sl_renderer renderer, sl_effect effect, const sl_play_desc *desc, sl_play *play);

// Moves and turns a play. Its next particles are born along the way to its new place.
sl_result sl_play_move(sl_renderer renderer, sl_play play, sl_vec3 position, sl_quat rotation);

// Sets what multiplies a play's light and alpha, those of its living particles too.
sl_result sl_play_set_tint(sl_renderer renderer, sl_play play, sl_vec4 tint);

// Ends a play's births. Its particles live out their lives.
sl_result sl_play_stop(sl_renderer renderer, sl_play play);

// Removes a play's particles at once.
sl_result sl_play_destroy(sl_renderer renderer, sl_play play);

// Removes every play. The effects stay.
sl_result sl_play_destroy_all(sl_renderer renderer);

// =====================================================================================================================
// The overlay.
//
// Shapes, images and text are painted over the picture, each over the last, in units that run right and down from an
// origin. What is painted stays until its layer is begun again. An item that holds a NaN is left out, with a warning.

// How a shape is filled and edged. Every default is 0 unless it says otherwise.
typedef struct sl_shape_desc {
    uint32_t struct_size;
    // Of the corners.
    float radius;
    // The width of a line just inside the edge.
    float border;
    // That line's colour; white.
    sl_color border_color;
    // The edge fades over this far on each side, as for a shadow or a glow.
    float blur;
    // Whether the fill fades down to `bottom_color`.
    sl_bool gradient;
    // See `gradient`.
    sl_color bottom_color;
    // The share that a clock's hand has yet to pass, which alone is painted: a cooldown or a progress ring; 1.
    float sweep;
} sl_shape_desc;

sl_result sl_shape_desc_init(sl_shape_desc *value, size_t size);
static inline sl_shape_desc sl_shape_desc_default(void) {
    sl_shape_desc value;
    sl_shape_desc_init(&value, sizeof value);
    return value;
}

// How a texture is painted. Every default is 0 unless it says otherwise.
typedef struct sl_image_desc {
    uint32_t struct_size;
    // The part to show, in texels, or with no width all of it.
    sl_rect region;
    // Multiplies it; white.
    sl_color tint;
    // Of the corners.
    float radius;
    // Grey at 0; 1.
    float saturation;
    // Radians clockwise about its middle.
    float angle;
    // Texels at the left, top, right and bottom that keep their size while the rest stretches, as for a panel.
    sl_vec4 borders;
    // The units that a texel of those covers; 1.
    float border_zoom;
} sl_image_desc;

sl_result sl_image_desc_init(sl_image_desc *value, size_t size);
static inline sl_image_desc sl_image_desc_default(void) {
    sl_image_desc value;
    sl_image_desc_init(&value, sizeof value);
    return value;
}

// Empties a layer, and paints on it from now on: from the view's top left, with no clip, for every camera. Higher
// layers lie over lower ones.
sl_result sl_overlay_begin(sl_renderer renderer, int32_t layer);

// Empties every layer, and removes the quads.
sl_result sl_overlay_clear(sl_renderer renderer);

// Makes a unit this many pixels, such as a window's scale factor. It starts as one.
sl_result sl_overlay_set_scale(sl_renderer renderer, float pixels);

// Makes every view this many units high instead, whatever its size.
sl_result sl_overlay_set_height(sl_renderer renderer, float units);

// Moves the origin to shares of the view's width and height, such as {0.5, 1} for the middle of its bottom edge, and
// ends any clip.
sl_result sl_overlay_anchor(sl_renderer renderer, sl_vec2 shares);

// Moves the origin to where each camera sees a point of the world, and ends any clip.
sl_result sl_overlay_anchor_in_world(sl_renderer renderer, sl_vec3 point);

// Paints only inside a rectangle from now on, or with NULL anywhere.
sl_result sl_overlay_clip(sl_renderer renderer, const sl_rect *rect);

// Paints only for one camera's views from now on, or with 0 for all.
sl_result sl_overlay_for_camera(sl_renderer renderer, sl_camera camera);

// Paints a rectangle. `desc` may be NULL.
sl_result sl_overlay_rect(sl_renderer renderer, sl_rect rect, sl_color fill, const sl_shape_desc *desc);

// Paints a circle, or with a clear fill and a border a ring. `desc` may be NULL.
sl_result sl_overlay_circle(sl_renderer renderer, sl_vec2 center, float radius, sl_color fill,
                            const sl_shape_desc *desc);

// Paints a line with round ends.
sl_result sl_overlay_line(sl_renderer renderer, sl_vec2 from, sl_vec2 to, float width, sl_color color);

// Paints a texture, stretched to a rectangle. `desc` may be NULL.
sl_result sl_overlay_image(sl_renderer renderer, sl_rect rect, sl_texture texture, const sl_image_desc *desc);

// Covers the whole view, from one colour at its middle to another at its edges: a fade or a vignette.
sl_result sl_overlay_cover(sl_renderer renderer, sl_color middle, sl_color edges);

// Paints a map of the world's x and z in `world`, with +X to the right and +Z down. It is darkened by any fog of war,
// and shows the outline of the ground that the view's camera sees.
sl_result sl_overlay_minimap(sl_renderer renderer, sl_rect rect, sl_rect world, sl_texture terrain);

// Shows quads as Horde3D's overlays do, under all that is painted, until `sl_overlay_clear`. `corners` has four for
// each quad, each x, y, u and v: y from 0 at the top to 1, x from 0 to the view's aspect, and v upward. The material's
// shader is "shaders/overlay.shader" or one like it.
sl_result sl_overlay_quads(sl_renderer renderer, const sl_vec4 *corners, size_t count, sl_vec4 color,
                           sl_material material);

// =====================================================================================================================
// Text in the overlay.

// A built-in typeface. They cover Latin, Greek, Cyrillic, Arabic, Hebrew and many symbols.
typedef uint32_t sl_face;
enum {
    SL_FACE_SANS = 0,
    SL_FACE_BOLD = 1,
    SL_FACE_MONO = 2,
};

// How text looks.
typedef struct sl_text_desc {
    uint32_t struct_size;
    // `SL_FACE_SANS`.
    sl_face face;
    // A font to use instead of `face`; 0.
    sl_font font;
    // The font's em, in units; 16. Lines are 1.2 of it apart.
    float size;
    // White.
    sl_color color;
    // The point of its box that lies at its position, as shares of the box; {0, 0}, which is the top left.
    sl_vec2 align;
    // Lines break to fit this width; 0 for never.
    float wrap;
    // The width of a line round each letter; 0.
    float outline;
    // That line's colour; black.
    sl_color outline_color;
    // Magnifies it about its position; 1. Animate this and not `size`, which draws the letters anew.
    float zoom;
} sl_text_desc;

sl_result sl_text_desc_init(sl_text_desc *value, size_t size);
static inline sl_text_desc sl_text_desc_default(void) {
    sl_text_desc value;
    sl_text_desc_init(&value, sizeof value);
    return value;
}

// Loads a TrueType or OpenType font, for as long as the renderer lasts. Any text whose own font lacks a letter can
// then take it from this one.
sl_result sl_font_load(sl_renderer renderer, const char *path, sl_font *font);

// Paints text of any script and direction. `desc` may be NULL.
sl_result sl_overlay_text(sl_renderer renderer, sl_vec2 position, const char *text, const sl_text_desc *desc);

// The size of the box that a text would fill.
sl_result sl_overlay_measure_text(sl_renderer renderer, const char *text, const sl_text_desc *desc, sl_vec2 *size);

// =====================================================================================================================
// Health bars, floating numbers and the damage flash.
//
// Their sizes are units of a view that is 1080 high.

// A bar over something in the world.
typedef struct sl_bar_desc {
    uint32_t struct_size;
    // The health of a full bar; 100.
    float maximum;
    // The node that it follows, and is hidden and destroyed with; 0.
    sl_node node;
    // Metres from the node along the world's axes, or a point of the world.
    sl_vec3 position;
    // Of the part that fills; {104, 11}.
    sl_vec2 size;
    // Of the health that is left; green.
    sl_color color;
    // Of the health that was just lost; cream.
    sl_color trail_color;
    // The health from one tick to the next; 0 for none.
    float tick;
    // The filled share of a thin second bar, as for mana; 0.
    float resource;
    // Its colour. With 0, the default, there is none.
    sl_color resource_color;
    // A number in a box at its left; 0 for none.
    uint32_t level;
    // Whether it is left out; false.
    sl_bool hidden;
    // Written over it.
    const char *name;
    // Whether what stands in front of it hides it; false.
    sl_bool behind_walls;
    // Metres from the camera at which it starts to fade, and at which it is gone; {0, 0} for never.
    sl_vec2 fade;
    // Always 0.
    uint32_t reserved;
} sl_bar_desc;

sl_result sl_bar_desc_init(sl_bar_desc *value, size_t size);
static inline sl_bar_desc sl_bar_desc_default(void) {
    sl_bar_desc value;
    sl_bar_desc_init(&value, sizeof value);
    return value;
}

// Text that pops up at a point of the world, drifts and fades.
typedef struct sl_floating_desc {
    uint32_t struct_size;
    // Seconds that it shows for; 1.
    float life;
    // How far it goes on the screen; {0, -64}.
    sl_vec2 drift;
    // Its size at first, as a multiple of its own; 1.6.
    float pop;
    // White.
    sl_color color;
    // How it looks, colour and all, or NULL for bold and outlined.
    const sl_text_desc *style;
} sl_floating_desc;

sl_result sl_floating_desc_init(sl_floating_desc *value, size_t size);
static inline sl_floating_desc sl_floating_desc_default(void) {
    sl_floating_desc value;
    sl_floating_desc_init(&value, sizeof value);
    return value;
}

// Adds a bar, which starts full.
sl_result sl_bar_create(sl_renderer renderer, const sl_bar_desc *desc, sl_bar *bar);

// Removes a bar.
sl_result sl_bar_destroy(sl_renderer renderer, sl_bar bar);

// Changes all of a bar but its health.
sl_result sl_bar_set(sl_renderer renderer, sl_bar bar, const sl_bar_desc *desc);

// Sets a bar's health. What is lost stays for a moment as a trail.
sl_result sl_bar_set_health(sl_renderer renderer, sl_bar bar, float health);

// Shows a text, such as a number for damage, from now until its life is over. `desc` may be NULL.
sl_result sl_floating_text(sl_renderer renderer, sl_vec3 position, const char *text, const sl_floating_desc *desc);

// Tints the view from its edges inward, and fades over some seconds.
sl_result sl_flash(sl_renderer renderer, sl_color color, float seconds);

// =====================================================================================================================
// Fog of war.
//
// A grid lies over the map, and every surface is darkened where it is unseen. Its rows run along x, starting at the
// least z.

// Something that sees all round it. This struct never grows.
typedef struct sl_sight {
    // Its height does not count.
    sl_vec3 position;
    // How far it sees.
    float radius;
} sl_sight;

// How the fog looks.
typedef struct sl_fog_desc {
    uint32_t struct_size;
    // What an unseen colour is multiplied by; a dark blue.
    sl_vec3 tint;
    // How much of its saturation that loses, from 0 to 1; 0.4.
    float desaturation;
    // Seconds that a change takes; 0.4.
    float fade;
} sl_fog_desc;

sl_result sl_fog_desc_init(sl_fog_desc *value, size_t size);
static inline sl_fog_desc sl_fog_desc_default(void) {
    sl_fog_desc value;
    sl_fog_desc_init(&value, sizeof value);
    return value;
}

// Lays a grid of unseen cells, up to 512 a side, over an area of the world's x and z. It has no blockers.
sl_result sl_fog_cover(sl_renderer renderer, sl_rect area, uint32_t columns, uint32_t rows);

// Removes the grid, and so the fog.
sl_result sl_fog_uncover(sl_renderer renderer);

// Sets how the fog looks.
sl_result sl_fog_set_look(sl_renderer renderer, const sl_fog_desc *desc);

// Replaces the grid with what these eyes see past the blockers.
sl_result sl_fog_set_sights(sl_renderer renderer, const sl_sight *sights, size_t count);

// Replaces the grid with the game's own: a byte for each cell, from 0 for unseen to 255 for seen.
sl_result sl_fog_set_grid(sl_renderer renderer, const uint8_t *cells, size_t count);

// The grid.
sl_result sl_fog_get_grid(sl_renderer renderer, uint8_t *cells, size_t capacity, size_t *count);

// Says which cells stop sight: a byte for each, which is 0 if it does not.
sl_result sl_fog_set_blockers(sl_renderer renderer, const uint8_t *cells, size_t count);

// Makes blockers of the cells round a point, as for a tree or a rock.
sl_result sl_fog_block_circle(sl_renderer renderer, sl_vec3 center, float radius);

// Whether the cell at a point is at least half seen, for hiding enemies. With no grid, everything is.
sl_result sl_fog_get_visible(sl_renderer renderer, sl_vec3 point, sl_bool *visible);

// =====================================================================================================================
// Outlines.
//
// They ring chosen objects, through walls too. The pipeline needs the command `DrawOutlines`, as "moba" has.

// Outlines an object, or all that are under a node as one shape, until it is removed or they are.
sl_result sl_outline_set(sl_renderer renderer, sl_handle objects, sl_vec3 color);

// Removes the outline that this object or node was given, if any.
sl_result sl_outline_remove(sl_renderer renderer, sl_handle objects);

// Removes every outline.
sl_result sl_outline_clear(sl_renderer renderer);

// Sets how far outlines reach, in pixels of a picture 1080 high, and what multiplies their colours: 12 and 1 at first.
sl_result sl_outline_set_look(sl_renderer renderer, float width, float brightness);

// =====================================================================================================================
// Decals.
//
// Marks are projected straight down on the ground, later ones on top, and stay until they are cleared.

// A decal's shape.
typedef uint32_t sl_decal_shape;
enum {
    // A circle that fades inward from a sharp line: a range, or a selection.
    SL_DECAL_RING = 0,
    // A slice of a circle from `position` to `end`, `width` radians wide.
    SL_DECAL_CONE = 1,
    // The path of a shot from `position` to `end`, `width` metres wide.
    SL_DECAL_ARROW = 2,
    // A round patch with a soft edge.
    SL_DECAL_BLOB = 3,
    // Burnt ground with glowing cracks.
    SL_DECAL_SCORCH = 4,
    // A magic circle.
    SL_DECAL_RUNES = 5,
    // The `base_color_map` of `material`, `size` metres along x and z.
    SL_DECAL_IMAGE = 6,
};

// A mark on the ground.
typedef struct sl_decal_desc {
    uint32_t struct_size;
    // `SL_DECAL_RING`.
    sl_decal_shape shape;
    // For an image.
    sl_material material;
    // Its centre, or where it starts.
    sl_vec3 position;
    // For a cone or an arrow.
    sl_vec3 end;
    // For the round shapes; 1.
    float radius;
    // For a cone or an arrow; 1.
    float width;
    // For an image; {1, 1}.
    sl_vec2 size;
    // Linear RGB and opacity; white.
    sl_vec4 color;
    // Radians about its centre, from +X toward +Z; 0.
    float angle;
    // Metres above and below its centre that it paints; 1.
    float reach;
    // The width of its lines; 0.08.
    float line;
    // The opacity just inside its outline; 0.15.
    float fill;
    // From 0, the default, for paint to 1 for light.
    float glow;
    // Fills a ring, cone or arrow to this share of its length, as a spell charges; 0.
    float progress;
} sl_decal_desc;

sl_result sl_decal_desc_init(sl_decal_desc *value, size_t size);
static inline sl_decal_desc sl_decal_desc_default(void) {
    sl_decal_desc value;
    sl_decal_desc_init(&value, sizeof value);
    return value;
}

// Adds a decal.
sl_result sl_decal_add(sl_renderer renderer, const sl_decal_desc *desc);

// Removes every decal. A game whose marks move clears and adds them in each frame.
sl_result sl_decal_clear(sl_renderer renderer);

// =====================================================================================================================
// Marks on any surface.
//
// A mark is a decal that changes the colour, the normal and the roughness of what it lies on, before that is lit.

// Blood, a bullet hole, a poster or a puddle.
typedef struct sl_mark_desc {
    uint32_t struct_size;
    // Radians anticlockwise; 0, at which its top is toward +Y or, on level ground, toward -Z.
    float angle;
    // The node that carries it, and that it is hidden and destroyed with; 0.
    sl_node node;
    // An sRGB image whose alpha is its shape; 0 for a soft round patch.
    sl_texture color_map;
    // 0 for none.
    sl_texture normal_map;
    // Its centre, from the node or in the world.
    sl_vec3 position;
    // The way that the surface faces; up.
    sl_vec3 normal;
    // Its width and height; {1, 1}.
    sl_vec2 size;
    // Linear RGB and opacity; white.
    sl_vec4 color;
    // Metres that it reaches before and behind its centre; 0.25.
    float reach;
    // -1, the default, keeps the surface's.
    float roughness;
    // Likewise; -1.
    float metallic;
    // Whether it leaves the colour alone, as a dent does; false.
    sl_bool clear;
    // Whether it marks skinned meshes too; false.
    sl_bool marks_skins;
    // Always 0.
    uint32_t reserved;
} sl_mark_desc;

sl_result sl_mark_desc_init(sl_mark_desc *value, size_t size);
static inline sl_mark_desc sl_mark_desc_default(void) {
    sl_mark_desc value;
    sl_mark_desc_init(&value, sizeof value);
    return value;
}

// Adds a mark on top of the others.
sl_result sl_mark_create(sl_renderer renderer, const sl_mark_desc *desc, sl_mark *mark);

// Changes a mark.
sl_result sl_mark_set(sl_renderer renderer, sl_mark mark, const sl_mark_desc *desc);

// Removes a mark.
sl_result sl_mark_destroy(sl_renderer renderer, sl_mark mark);

// =====================================================================================================================
// Sprites and text in the world.

// The way that a billboard is turned.
typedef uint32_t sl_alignment;
enum {
    // It lies in the screen's plane.
    SL_ALIGN_SCREEN = 0,
    // It turns about the vertical only.
    SL_ALIGN_UPRIGHT = 1,
    // It faces +Z, turned by `rotation` and then by its node.
    SL_ALIGN_FIXED = 2,
};

// An image or, if it has no texture, a text.
typedef struct sl_billboard_desc {
    uint32_t struct_size;
    // `SL_ALIGN_SCREEN`.
    sl_alignment alignment;
    // The node that it follows, and is hidden and destroyed with; 0.
    sl_node node;
    // Its image; 0.
    sl_texture texture;
    // What it says.
    const char *text;
    // How that looks, or NULL for bold and outlined.
    const sl_text_desc *style;
    // The texels of a sprite sheet to show; an empty rectangle for all.
    sl_rect region;
    // In the node's space, or in the world.
    sl_vec3 position;
    // For `SL_ALIGN_FIXED`.
    sl_quat rotation;
    // An image's width and height, or in y a text's em; {1, 1}.
    sl_vec2 size;
    // The point of it that lies at its position, as shares from its top left; {0.5, 0.5}.
    sl_vec2 anchor;
    // Linear RGB and opacity; white.
    sl_vec4 color;
    // Metres from the camera at which it starts to fade, and at which it is gone; {0, 0} for never.
    sl_vec2 fade;
    // Whether its size is in pixels, and not in metres; false.
    sl_bool in_pixels;
    // Whether the scene's light falls on it; false.
    sl_bool lit;
    // Whether nothing hides it; false.
    sl_bool on_top;
    // A camera sees it if their masks share a bit; 1.
    uint32_t layers;
    // Always 0.
    uint32_t reserved;
} sl_billboard_desc;

sl_result sl_billboard_desc_init(sl_billboard_desc *value, size_t size);
static inline sl_billboard_desc sl_billboard_desc_default(void) {
    sl_billboard_desc value;
    sl_billboard_desc_init(&value, sizeof value);
    return value;
}

// Adds a billboard.
sl_result sl_billboard_create(sl_renderer renderer, const sl_billboard_desc *desc, sl_billboard *billboard);

// Changes a billboard.
sl_result sl_billboard_set(sl_renderer renderer, sl_billboard billboard, const sl_billboard_desc *desc);

// Removes a billboard.
sl_result sl_billboard_destroy(sl_renderer renderer, sl_billboard billboard);

// =====================================================================================================================
// Picking.

// A surface that was met.
typedef struct sl_hit {
    uint32_t struct_size;
    // Which of the mesh's triangles. Only a ray gives it.
    uint32_t triangle;
    // Its object.
    sl_object object;
    // That object's node. In a model, follow its parents up to the root that the game knows.
    sl_node node;
    // The point in the world.
    sl_vec3 position;
    // The triangle's normal, on the side that the ray came from. Only a ray gives it.
    sl_vec3 normal;
    // Metres along the ray. Only a ray gives it.
    float distance;
    // Always 0.
    uint32_t reserved;
} sl_hit;

sl_result sl_hit_init(sl_hit *value, size_t size);
static inline sl_hit sl_hit_default(void) {
    sl_hit value;
    sl_hit_init(&value, sizeof value);
    return value;
}

// The nearest shown triangle along a ray, on any of some layers, or `SL_NONE`. It is answered at once on the CPU, for
// the scene as it is now and as it is posed, and ignores alpha.
sl_result sl_raycast(sl_renderer renderer, sl_ray ray, uint32_t layers, sl_hit *hit);

// From now on, each frame asks the GPU which object on these layers shows in a pixel of a camera's view. Unlike a ray,
// this sees through holes and follows vertex shaders. The pipeline needs the command `PickObjects`, as "moba" has.
sl_result sl_pick_point_at(sl_renderer renderer, sl_camera camera, uint32_t x, uint32_t y, uint32_t layers);

// The newest answer, which is a frame or two old, so its object may be gone. `SL_NONE` means the background, or that
// no answer has come yet.
sl_result sl_pick_get(sl_renderer renderer, sl_hit *hit);

// Stops asking, and forgets the answer.
sl_result sl_pick_stop(sl_renderer renderer);

// =====================================================================================================================
// Terrain and grass.
//
// A tile is a node: destroy that to remove it, but do not move it. An area is a rectangle of the world's x and z.

// One kind of ground. It covers the layers before it wherever its heights and its slopes both hold.
typedef struct sl_layer_desc {
    uint32_t struct_size;
    // Lays it only where this channel of the material's `splat_map` says, from 0 for red to 3; -1 for its ranges.
    int32_t channel;
    // An sRGB texture that multiplies the colour; 0.
    sl_texture color_map;
    // 0 for none.
    sl_texture normal_map;
    // Linear; white.
    sl_vec3 color;
    // 0.9.
    float roughness;
    // The least and greatest y; no limit.
    sl_vec2 heights;
    // The least and greatest slope in degrees; {0, 90}.
    sl_vec2 slopes;
    // Metres over which its textures repeat; 4.
    float size;
    // Always 0.
    uint32_t reserved;
} sl_layer_desc;

sl_result sl_layer_desc_init(sl_layer_desc *value, size_t size);
static inline sl_layer_desc sl_layer_desc_default(void) {
    sl_layer_desc value;
    sl_layer_desc_init(&value, sizeof value);
    return value;
}

// A height map with its place and its look.
typedef struct sl_tile_desc {
    uint32_t struct_size;
    // Metres from one height to the next; 1.
    float spacing;
    // From `sl_terrain_material_create`, or any other with the flag TERRAIN.
    sl_material material;
    // A grey image of 8 or 16 bits, or a square `.r16` file; NULL to use `heights`.
    const char *path;
    // Metres, in rows that run along x, starting at the least z.
    const float *heights;
    // How many there are along x.
    uint32_t columns;
    // And along z.
    uint32_t rows;
    // The metres that a file's black and white stand for; {0, 100}.
    sl_vec2 range;
    // The corner with the least x and z. Its y is added to every height.
    sl_vec3 corner;
    // A camera sees it if their masks share a bit; 1.
    uint32_t layers;
} sl_tile_desc;

sl_result sl_tile_desc_init(sl_tile_desc *value, size_t size);
static inline sl_tile_desc sl_tile_desc_default(void) {
    sl_tile_desc value;
    sl_tile_desc_init(&value, sizeof value);
    return value;
}

// A clump of grass. This struct never grows.
typedef struct sl_tuft {
    // Where it meets the ground.
    sl_vec3 position;
    // Of its tallest blades.
    float height;
    // How far they spread.
    float radius;
    // Linear RGB at the ground.
    sl_vec3 root_color;
    // And at the tips.
    sl_vec3 tip_color;
} sl_tuft;

// A material of from one to eight layers, of which the first lies wherever no other does.
sl_result sl_terrain_material_create(sl_renderer renderer, const sl_layer_desc *layers, size_t count,
                                     sl_material *material);

// Adds a tile. Tiles meet with no seam if they have one spacing, and share the row of heights along a whole side.
sl_result sl_terrain_add(sl_renderer renderer, const sl_tile_desc *desc, sl_node *node);

// The ground's y and its normal at a point of x and z, or `SL_NONE` off the terrain or in a hole.
sl_result sl_terrain_get_ground(sl_renderer renderer, sl_vec2 point, float *height, sl_vec3 *normal);

// The nearest point of the height maps along a ray, or `SL_NONE`. The hit has a node, and no object.
sl_result sl_terrain_raycast(sl_renderer renderer, sl_ray ray, sl_hit *hit);

// Sets the y of the ground in an area from a grid that spans it, corner to corner. Each takes the nearest of the grid.
sl_result sl_terrain_set_heights(sl_renderer renderer, sl_rect area, const float *heights, uint32_t columns,
                                 uint32_t rows);

// Opens or closes each cell whose middle is in an area.
sl_result sl_terrain_set_hole(sl_renderer renderer, sl_rect area, sl_bool open);

// Adds tufts of grass. Plant at load: the next frame sorts them all.
sl_result sl_grass_plant(sl_renderer renderer, const sl_tuft *tufts, size_t count);

// Removes the tufts in an area.
sl_result sl_grass_clear(sl_renderer renderer, sl_rect area);

// =====================================================================================================================
// Water.

// A level sheet of water, which shows wherever the ground in its area lies below it.
typedef struct sl_water_desc {
    uint32_t struct_size;
    // Whether it is painted, as for a game seen from above; false for water that reflects and refracts.
    sl_bool painted;
    // The x and z that it may cover.
    sl_rect area;
    // The y of its surface; 0.
    float level;
    // Linear RGB at the shore; turquoise.
    sl_vec3 shallow_color;
    // Linear RGB where the bed is out of sight; dark blue.
    sl_vec3 deep_color;
    // The depth at which it has gone 63% of the way from the one to the other; 2.5.
    float clarity;
    // The current along x and z, in metres a second.
    sl_vec2 flow;
    // The strength of its waves; 1.
    float waves;
    // The strength of the foam at its shores; 0.5.
    float foam;
} sl_water_desc;

sl_result sl_water_desc_init(sl_water_desc *value, size_t size);
static inline sl_water_desc sl_water_desc_default(void) {
    sl_water_desc value;
    sl_water_desc_init(&value, sizeof value);
    return value;
}

// Replaces the bodies of water.
sl_result sl_water_set(sl_renderer renderer, const sl_water_desc *bodies, size_t count);

// =====================================================================================================================
// Marks for debugging.
//
// They are drawn in the world, in the next frame only. Objects hide them unless they are `on_top`.

// A line.
sl_result sl_debug_line(sl_renderer renderer, sl_vec3 from, sl_vec3 to, sl_color color, sl_bool on_top);

// The edges of a box.
sl_result sl_debug_box(sl_renderer renderer, sl_box bounds, sl_color color, sl_bool on_top);

// A sphere, as three circles.
sl_result sl_debug_sphere(sl_renderer renderer, sl_vec3 center, float radius, sl_color color, sl_bool on_top);

// Text to the right of a point.
sl_result sl_debug_label(sl_renderer renderer, sl_vec3 position, const char *text, sl_color color, sl_bool on_top);

#ifdef __cplusplus
}
#endif

#endif
