//! The `Terrain` node, and a camera's `outputTex`.

use super::glsl::{ANY, ambient, wall_on};
use super::*;

#[test]
fn a_terrain_fills_its_unit_cube_with_heights_of_sixteen_bits() {
    const HEIGHTS: &str = "[[FX]]
        context AMBIENT { VertexShader = compile GLSL VS; PixelShader = compile GLSL FS; }
        [[VS]]
        uniform mat4 viewProjMat, worldMat; uniform vec4 terBlockParams;
        attribute vec3 vertPos; attribute float terHeight; varying vec3 place;
        void main() {
            place = vec3(vertPos.x * terBlockParams.z + terBlockParams.x, terHeight, vertPos.z * terBlockParams.z + terBlockParams.y);
            gl_Position = viewProjMat * worldMat * vec4(place, 1.0);
        }
        [[FS]]
        varying vec3 place;
        void main() { gl_FragColor = vec4(place.x, place.y * 100.0, place.z, 1.0); }";
    for device in DEVICES {
        let mut stage = content_on(device, "");
        stage.write("ground.shader", HEIGHTS);
        write_material(&stage, "ground", "ground.shader", "");
        // Red is the high byte.
        write_image(&stage, "heights.png", 32, &[[1, 128, 0, 255]; 32 * 32]);
        let placement = r#"rx="90" sx="4" sz="4" tx="-2" ty="2""#;
        load(&mut stage, &format!(r#"<Terrain heightmap="heights.png" material="ground.material.xml" {placement} />"#));
        let picture = draw(&mut stage, FORWARD, "");
        for spot in SPOTS {
            assert_pixel(&picture, spot, |at| Vec3::new(at.x / 4.0 + 0.5, 38_400.0 / 65_535.0, 0.5 - at.y / 4.0));
        }
    }
}

#[test]
fn a_material_shows_what_a_camera_with_an_output_texture_sees() {
    let pixel = "uniform sampler2D map; varying vec2 uv; void main() { gl_FragColor = texture2D(map, uv); }";
    let mut stage = wall_on(ANY, &ambient("sampler2D map;", pixel), r#"<Sampler name="map" map="monitor" />"#);
    stage.write("red.shader", ambient("", "void main() { gl_FragColor = vec4(1, 0, 0, 1); }"));
    write_material(&stage, "red", "red.shader", "");
    stage.write("plain.pipeline.xml", FORWARD.replace("LOOP", ""));
    // Far to the side, it sees a card in the upper left quarter of its picture.
    let lens = r#"leftPlane="-1" rightPlane="1" bottomPlane="-1" topPlane="1" nearPlane="1" farPlane="9""#;
    let camera = format!(r#"<Camera pipeline="plain.pipeline.xml" outputTex="monitor" tx="50" tz="2" {lens} />"#);
    load(&mut stage, &(camera + &card("red", r#"tx="49" ty="1""#)));
    let picture = draw(&mut stage, FORWARD, "");
    let corners = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75)].map(|(x, y)| at(&picture, x, y));
    assert_eq!(corners, [RED, BLACK, BLACK]);
}
