// GLSL that a stage is given if it calls it: one function to a line, after those that it calls. A sampler is the number
// of its unit, and `samplers.rs` and `engine.rs` write the real body of each stub.

vec4 stub_sample(int unit, vec2 at) { return vec4(0); }
vec4 stub_sample_bias(int unit, vec2 at, float bias) { return vec4(0); }
vec4 stub_sample_level(int unit, vec2 at, float level) { return vec4(0); }
vec4 stub_sample_grad(int unit, vec2 at, vec2 dx, vec2 dy) { return vec4(0); }
vec4 stub_fetch(int unit, ivec2 at, int level) { return vec4(0); }
ivec2 stub_size(int unit, int level) { return ivec2(0); }
vec4 stub_cube(int unit, vec3 at) { return vec4(0); }
vec4 stub_cube_bias(int unit, vec3 at, float bias) { return vec4(0); }
vec4 stub_cube_level(int unit, vec3 at, float level) { return vec4(0); }
vec4 stub_cube_grad(int unit, vec3 at, vec3 dx, vec3 dy) { return vec4(0); }
ivec2 stub_cube_size(int unit, int level) { return ivec2(0); }
vec4 stub_volume(int unit, vec3 at) { return vec4(0); }
vec4 stub_volume_level(int unit, vec3 at, float level) { return vec4(0); }
float stub_compare(int unit, vec3 at) { return 0.0; }
float stub_shadow_size(int unit) { return 0.0; }

vec4 stub_skinMatRows(int at) { return vec4(0); }
vec4 stub_customInstData(int at) { return vec4(0); }
mat4 stub_shadowMats(int at) { return mat4(0); }
vec3 stub_parPosArray(int at) { return vec3(0); }
vec2 stub_parSizeAndRotArray(int at) { return vec2(0); }
vec4 stub_parColorArray(int at) { return vec4(0); }

vec4 texture2D(sampler2D s, vec2 at) { return stub_sample(s.unit, at); }
vec4 texture2D(sampler2D s, vec2 at, float bias) { return stub_sample_bias(s.unit, at, bias); }
vec4 texture2DProj(sampler2D s, vec3 at) { return stub_sample(s.unit, at.xy / at.z); }
vec4 texture2DProj(sampler2D s, vec4 at) { return stub_sample(s.unit, at.xy / at.w); }
vec4 texture2DProj(sampler2D s, vec4 at, float bias) { return stub_sample_bias(s.unit, at.xy / at.w, bias); }
vec4 texture2DLod(sampler2D s, vec2 at, float level) { return stub_sample_level(s.unit, at, level); }
vec4 texture2DProjLod(sampler2D s, vec4 at, float level) { return stub_sample_level(s.unit, at.xy / at.w, level); }
vec4 texture2DGrad(sampler2D s, vec2 at, vec2 dx, vec2 dy) { return stub_sample_grad(s.unit, at, dx, dy); }
vec4 texelFetch2D(sampler2D s, ivec2 at, int level) { return stub_fetch(s.unit, at, level); }
ivec2 textureSize2D(sampler2D s, int level) { return stub_size(s.unit, level); }
vec4 textureCube(samplerCube s, vec3 at) { return stub_cube(s.unit, at); }
vec4 textureCube(samplerCube s, vec3 at, float bias) { return stub_cube_bias(s.unit, at, bias); }
vec4 textureCubeLod(samplerCube s, vec3 at, float level) { return stub_cube_level(s.unit, at, level); }
vec4 textureCubeGrad(samplerCube s, vec3 at, vec3 dx, vec3 dy) { return stub_cube_grad(s.unit, at, dx, dy); }
vec4 texture3D(sampler3D s, vec3 at) { return stub_volume(s.unit, at); }
vec4 texture3DLod(sampler3D s, vec3 at, float level) { return stub_volume_level(s.unit, at, level); }
vec4 shadow2D(sampler2DShadow s, vec3 at) { return vec4(vec3(stub_compare(s.unit, at)), 1); }
vec4 shadow2DLod(sampler2DShadow s, vec3 at, float level) { return vec4(vec3(stub_compare(s.unit, at)), 1); }
vec4 shadow2DProj(sampler2DShadow s, vec4 at) { return vec4(vec3(stub_compare(s.unit, at.xyz / at.w)), 1); }

vec4 texture(sampler2D s, vec2 at) { return stub_sample(s.unit, at); }
vec4 texture(sampler2D s, vec2 at, float bias) { return stub_sample_bias(s.unit, at, bias); }
vec4 texture(samplerCube s, vec3 at) { return stub_cube(s.unit, at); }
vec4 texture(samplerCube s, vec3 at, float bias) { return stub_cube_bias(s.unit, at, bias); }
vec4 texture(sampler3D s, vec3 at) { return stub_volume(s.unit, at); }
float texture(sampler2DShadow s, vec3 at) { return stub_compare(s.unit, at); }
float texture(sampler2DShadow s, vec3 at, float bias) { return stub_compare(s.unit, at); }
vec4 textureProj(sampler2D s, vec3 at) { return stub_sample(s.unit, at.xy / at.z); }
vec4 textureProj(sampler2D s, vec4 at) { return stub_sample(s.unit, at.xy / at.w); }
vec4 textureProj(sampler2D s, vec4 at, float bias) { return stub_sample_bias(s.unit, at.xy / at.w, bias); }
float textureProj(sampler2DShadow s, vec4 at) { return stub_compare(s.unit, at.xyz / at.w); }
vec4 textureLod(sampler2D s, vec2 at, float level) { return stub_sample_level(s.unit, at, level); }
vec4 textureLod(samplerCube s, vec3 at, float level) { return stub_cube_level(s.unit, at, level); }
vec4 textureLod(sampler3D s, vec3 at, float level) { return stub_volume_level(s.unit, at, level); }
float textureLod(sampler2DShadow s, vec3 at, float level) { return stub_compare(s.unit, at); }
vec4 textureProjLod(sampler2D s, vec4 at, float level) { return stub_sample_level(s.unit, at.xy / at.w, level); }
vec4 textureGrad(sampler2D s, vec2 at, vec2 dx, vec2 dy) { return stub_sample_grad(s.unit, at, dx, dy); }
vec4 textureGrad(samplerCube s, vec3 at, vec3 dx, vec3 dy) { return stub_cube_grad(s.unit, at, dx, dy); }
vec4 textureOffset(sampler2D s, vec2 at, ivec2 by) { return stub_sample(s.unit, at + vec2(by) / vec2(stub_size(s.unit, 0))); }
float textureOffset(sampler2DShadow s, vec3 at, ivec2 by) { return stub_compare(s.unit, at + vec3(vec2(by), 0) / stub_shadow_size(s.unit)); }
float textureProjOffset(sampler2DShadow s, vec4 at, ivec2 by) { return stub_compare(s.unit, at.xyz / at.w + vec3(vec2(by), 0) / stub_shadow_size(s.unit)); }
vec4 textureLodOffset(sampler2D s, vec2 at, float level, ivec2 by) { return stub_sample_level(s.unit, at + vec2(by) / vec2(stub_size(s.unit, int(level))), level); }
vec4 texelFetch(sampler2D s, ivec2 at, int level) { return stub_fetch(s.unit, at, level); }
vec4 texelFetchOffset(sampler2D s, ivec2 at, int level, ivec2 by) { return stub_fetch(s.unit, at + by, level); }
ivec2 textureSize(sampler2D s, int level) { return stub_size(s.unit, level); }
ivec2 textureSize(samplerCube s, int level) { return stub_cube_size(s.unit, level); }
ivec2 textureSize(sampler2DShadow s, int level) { return ivec2(int(stub_shadow_size(s.unit))); }

// GL's y runs up the picture.
float dFdy(float v) { return -builtin_dFdy(v); }
vec2 dFdy(vec2 v) { return -builtin_dFdy(v); }
vec3 dFdy(vec3 v) { return -builtin_dFdy(v); }
vec4 dFdy(vec4 v) { return -builtin_dFdy(v); }

// WGSL lacks these.
bool isnan(float v) { return (floatBitsToUint(v) & 0x7fffffffu) > 0x7f800000u; }
bvec2 isnan(vec2 v) { return bvec2(isnan(v.x), isnan(v.y)); }
bvec3 isnan(vec3 v) { return bvec3(isnan(v.x), isnan(v.y), isnan(v.z)); }
bvec4 isnan(vec4 v) { return bvec4(isnan(v.x), isnan(v.y), isnan(v.z), isnan(v.w)); }
bool isinf(float v) { return (floatBitsToUint(v) & 0x7fffffffu) == 0x7f800000u; }
bvec2 isinf(vec2 v) { return bvec2(isinf(v.x), isinf(v.y)); }
bvec3 isinf(vec3 v) { return bvec3(isinf(v.x), isinf(v.y), isinf(v.z)); }
bvec4 isinf(vec4 v) { return bvec4(isinf(v.x), isinf(v.y), isinf(v.z), isinf(v.w)); }
float modf(float v, out float whole) { whole = trunc(v); return v - whole; }
vec2 modf(vec2 v, out vec2 whole) { whole = trunc(v); return v - whole; }
vec3 modf(vec3 v, out vec3 whole) { whole = trunc(v); return v - whole; }
vec4 modf(vec4 v, out vec4 whole) { whole = trunc(v); return v - whole; }
mat2 outerProduct(vec2 a, vec2 b) { return mat2(a * b.x, a * b.y); }
mat3 outerProduct(vec3 a, vec3 b) { return mat3(a * b.x, a * b.y, a * b.z); }
mat4 outerProduct(vec4 a, vec4 b) { return mat4(a * b.x, a * b.y, a * b.z, a * b.w); }
mat2 matrixCompMult(mat2 a, mat2 b) { return mat2(a[0] * b[0], a[1] * b[1]); }
mat3 matrixCompMult(mat3 a, mat3 b) { return mat3(a[0] * b[0], a[1] * b[1], a[2] * b[2]); }
mat4 matrixCompMult(mat4 a, mat4 b) { return mat4(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]); }

// Those with one exponent are not GLSL, but some drivers take them, and games have shipped them.
float pow(float v, float by) { return builtin_pow(v, by); }
vec2 pow(vec2 v, vec2 by) { return builtin_pow(v, by); }
vec3 pow(vec3 v, vec3 by) { return builtin_pow(v, by); }
vec4 pow(vec4 v, vec4 by) { return builtin_pow(v, by); }
vec2 pow(vec2 v, float by) { return builtin_pow(v, vec2(by)); }
vec3 pow(vec3 v, float by) { return builtin_pow(v, vec3(by)); }
vec4 pow(vec4 v, float by) { return builtin_pow(v, vec4(by)); }
