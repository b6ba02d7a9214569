//! The stock effects. Each is a [`Feature`](crate::extend::Feature), which [`renderer`](crate::renderer) adds.

/// Moods: fog, grade, sky, wind, dust, rain and lightning as data, blended at run time.
#[cfg(feature = "mobile")]
pub mod ambience {
    pub use stagelight_features::atmosphere::moods::{Ambience, Mood, SWAYS};
    pub use stagelight_features::shadows::directional::shelter::Shelter;
    pub use stagelight_features::world::precipitation::Precipitation;
}

/// Ground-truth ambient occlusion, from the depth buffer.
pub mod ambient_occlusion {
    pub use stagelight_features::lighting::ambient_occlusion::AmbientOcclusion;
}

/// Sprites and text in the world.
#[cfg(feature = "world")]
pub mod billboards {
    pub use stagelight_features::overlay::billboards::{Alignment, Billboard, BillboardId, Billboards, Face};
}

/// Soft shadows of the characters that matter most, four to a texture.
#[cfg(feature = "mobile")]
pub mod character_shadows {
    pub use stagelight_features::shadows::directional::characters::{Character, CharacterShadows, RECEIVER};
}

/// A character shader in two forms: per pixel for those who are near, and per vertex for those who are far.
#[cfg(any(feature = "mobile", feature = "simplify"))]
pub mod characters {
    pub use stagelight_features::shading::characters::{Characters, FAR, SHADER, far, near};
}

/// The sun, the moon, the stars and the sky, all from the setting `time_of_day`.
#[cfg(feature = "world")]
pub mod daylight {
    pub use stagelight_features::atmosphere::daylight::Daylight;
}

/// The debug views `overdraw`, `wireframe` and `joints`, and a host's own lines and labels.
#[cfg(feature = "debug")]
pub mod debug {
    pub use stagelight_features::debug::{DebugDraw, Pen};
}

/// Glowing marks that follow the ground, and decals that change any surface before it is lit.
#[cfg(feature = "moba")]
pub mod decals {
    #[cfg(feature = "world")]
    pub use stagelight_features::world::decals::surface::{DecalId, SurfaceDecal, SurfaceDecals};
    pub use stagelight_features::world::decals::{Decal, Decals};
}

/// A G-buffer for metallic-roughness surfaces, and the shader that lights it.
pub mod deferred {
    pub use stagelight_features::shading::deferred::Deferred;
}

/// Blur of what is nearer or farther than the focus, at reduced size.
#[cfg(feature = "mobile")]
pub mod depth_of_field {
    pub use stagelight_features::post::depth_of_field::{DepthOfField, Focus};
}

/// Tiled colour and normal detail that fades with distance.
#[cfg(feature = "mobile")]
pub mod detail_maps {
    pub use stagelight_features::shading::detail_maps::DetailMaps;
}

/// Surfaces that burn or fade away behind a glowing edge, which sheds embers.
#[cfg(feature = "mobile")]
pub mod dissolve {
    pub use stagelight_features::shading::dissolve::{DISSOLVE, Dissolve, is_whole, set};
    pub use stagelight_features::world::embers::Embers;
}

/// Light from all round, and the sky behind everything.
pub mod environment {
    pub use stagelight_features::atmosphere::sky::Sky;
    pub use stagelight_features::lighting::environment::{Environment, Gradient};
    pub use stagelight_features::lighting::studio_floor::StudioFloor;
}

/// Opaque objects that can be seen through for a while.
#[cfg(feature = "world")]
pub mod fading {
    pub use stagelight_features::shading::fading::Fading;
}

/// Exponential height fog, from settings or from the mood.
pub mod fog {
    pub use stagelight_features::atmosphere::fog::Fog;
}

/// Fog of war: what the player cannot see is darkened.
#[cfg(feature = "moba")]
pub mod fog_of_war {
    pub use stagelight_features::game::fog_of_war::{FogOfWar, Sight};
}

/// Colour grading: brightness, the grey of a death screen, and the mood's grade.
pub mod gamma {
    pub use stagelight_features::post::grading::Grading as Gamma;
}

/// Tufts of grass that sway in the wind and bend away from units.
#[cfg(feature = "moba")]
pub mod grass {
    pub use stagelight_features::world::grass::{Bender, Grass, Tuft};
}

/// What the effects of a game seen from above have in common.
#[cfg(feature = "moba")]
pub mod ground {
    pub use stagelight_features::common::area::Area;
}

/// Shadows for a game seen from above: soft ones for whatever moves, and baked ones for whatever does not.
#[cfg(feature = "moba")]
pub mod ground_shadows {
    pub use stagelight_features::shadows::directional::ground::GroundShadows;
}

/// Bloom: a plain stage, which any pipeline with a target `SCENE` can include.
pub mod hdr {
    pub use stagelight_features::post::bloom::Hdr;
}

/// What Horde3D's pipelines and materials expect: its GLSL, stand-ins for its stock shaders, and its two light loops.
#[cfg(feature = "horde3d")]
pub mod horde3d {
    pub use stagelight_features::horde3d::{Glsl, Horde3d};
}

/// A thin dark line round every unit.
#[cfg(feature = "moba")]
pub mod inking {
    pub use stagelight_features::game::inking::Inking;
}

/// Direct light: the sun, and any number of other lights, clustered, culled and shadowed.
pub mod lights {
    pub use stagelight_features::lighting::lights::{LIGHT_SHARE, Lights};
}

/// A cheaper form of any opaque surface, for finely divided meshes on a small GPU.
#[cfg(feature = "mobile")]
pub mod lite {
    pub use stagelight_features::shading::vertex_lit::{LITE, LiteShading};
}

/// Levels of detail that are made for the user, and the setting `shader_lod`.
#[cfg(feature = "simplify")]
pub mod lod {
    pub use stagelight_features::visibility::lod::{Level, Lod};
}

/// Hidden geometry. The CPU draws the largest flat faces in view to a small depth buffer, and tests boxes against it.
/// It needs nothing of the GPU, so it works on every tier and in the frame of a camera cut.
pub mod occlusion {
    pub use stagelight_features::visibility::occlusion::Occlusion;
}

/// Thick, soft, coloured outlines for hover and selection.
#[cfg(feature = "moba")]
pub mod outlines {
    pub use stagelight_features::post::outlines::SpecialOutlines;
}

/// Drawing in two dimensions over the picture: a HUD with `Overlay`, and marks over units with `Indicators`.
#[cfg(feature = "overlay")]
pub mod overlay {
    pub use stagelight_features::overlay::{
        Anchor, BarId, Color, FloatingText, Font, HealthBar, Indicators, Minimap, Overlay, Painter, Picture, Rect,
        Scale, Style, TextStyle,
    };
}

/// Particle effects, and Horde3D's emitters.
#[cfg(feature = "particles")]
pub mod particles {
    pub use stagelight_features::world::particles::{
        Blend, Burst, Effect, EffectId, Emitter, Facing, Flipbook, Particles, Play, PlayId, Shape, Span, Sprite,
    };
}

/// Which object a pixel shows, answered by the GPU with no wait for it.
#[cfg(feature = "moba")]
pub mod picking {
    pub use stagelight_features::visibility::picking::{Hit, Pick, Picking};
}

/// Exposure, tone mapping and anti-aliasing: the end of every stock frame.
pub mod post {
    pub use stagelight_features::post::antialiasing::TemporalAntialiasing;
    pub use stagelight_features::post::tone_mapping::Post;
}

/// Bounced light and reflections, from probes that are traced in the background.
#[cfg(feature = "probes")]
pub mod probes {
    pub use stagelight_features::lighting::probes::{Bake, ProbeGrid, ProbeLight, Probes, Unbaked, bake, load};
}

/// Flat mirrors, such as puddles and polished floors: the scene drawn again, smaller, from the other side.
#[cfg(feature = "mobile")]
pub mod reflections {
    pub use stagelight_features::lighting::reflections::{MIRROR, Reflections};
}

/// Reflections of what is on screen.
pub mod screen_reflections {
    pub use stagelight_features::lighting::screen_reflections::ScreenReflections;
}

/// Units: minions, champions and towers.
#[cfg(feature = "moba")]
pub mod skinned_meshes {
    pub use stagelight_features::game::units::{SkinnedMeshes, UNIT_CLASS};
}

/// Terrain and props: all that is not a unit.
#[cfg(feature = "moba")]
pub mod static_geometry {
    pub use stagelight_features::game::static_geometry::{StaticGeometry, painted};
}

/// The sun's shadows from one map of the static scene, which an artist can paint on.
#[cfg(feature = "mobile")]
pub mod static_shadows {
    pub use stagelight_features::shadows::directional::static_map::StaticShadows;
}

/// The sun's shadows: up to four cascades, which are drawn again only where something has changed.
pub mod sun_shadows {
    pub use stagelight_features::shadows::directional::cascades::SunShadows;
}

/// Ground from height maps.
#[cfg(feature = "world")]
pub mod terrain {
    pub use stagelight_features::world::terrain::{
        GroundHit, Heightmap, Layer, TERRAIN, Terrain, Tile, TileId, material,
    };
}

/// Order-independent transparency, for blended surfaces that cross.
pub mod transparency {
    pub use stagelight_features::shading::transparency::Transparency;
}

/// Rivers and ponds, with what lives on them.
#[cfg(feature = "moba")]
pub mod water {
    pub use stagelight_features::world::water::{Insect, LilyPad, Water, WaterBody};
}
