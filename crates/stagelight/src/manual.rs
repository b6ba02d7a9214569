//! The manual's pages, so that their Rust is compiled with the documentation's tests. A test holds this list whole.

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => { $(#[doc = include_str!(concat!("../../../", $path))] mod $name {})* };
}

pages! {
    readme = "README.md",
    animation = "docs/animation.md",
    billboards = "docs/billboards.md",
    decals = "docs/decals.md",
    dissect = "docs/dissect.md",
    effects = "docs/effects.md",
    fog_of_war = "docs/fog-of-war.md",
    gltf_materials = "docs/gltf-materials.md",
    horde3d = "docs/horde3d.md",
    lights = "docs/lights.md",
    loading = "docs/loading.md",
    lod = "docs/lod.md",
    moba = "docs/moba.md",
    mobile = "docs/mobile.md",
    overlay = "docs/overlay.md",
    particles = "docs/particles.md",
    picking = "docs/picking.md",
    pipelines = "docs/pipelines.md",
    post = "docs/post.md",
    probes = "docs/probes.md",
    rendering = "docs/rendering.md",
    scene = "docs/scene.md",
    shadows = "docs/shadows.md",
    terrain = "docs/terrain.md",
    transparency = "docs/transparency.md",
    tutorial = "docs/tutorial.md",
    water = "docs/water.md",
}

#[cfg(feature = "hot-reload")]
pages! {
    hot_reload = "docs/hot-reload.md",
}
