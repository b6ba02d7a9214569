mod material;
mod scene;

use std::io::Cursor;
use std::path::Path;

use crate::xml::testing::{content_of, mutated};
use crate::{
    ChannelTarget, Content, Diagnostics, Limits, Located, ModelData, Property, read_horde3d_animation, read_model,
};

/// Writes the fields of a binary file.
struct Bytes(Vec<u8>);

impl Bytes {
    fn raw(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    fn words(self, words: &[u32]) -> Self {
        self.raw(bytemuck::cast_slice(words))
    }

    fn floats(self, floats: &[f32]) -> Self {
        self.raw(bytemuck::cast_slice(floats))
    }

    fn direction(self, id: u32, direction: [i16; 3]) -> Self {
        self.words(&[id, 6]).raw(bytemuck::cast_slice(&[direction; 4]))
    }

    fn name(self, name: &str) -> Self {
        self.raw(format!("{name:\0<256}").as_bytes())
    }
}

/// A square of two triangles, with two joints and a morph target that lifts its last corner.
fn geometry() -> Vec<u8> {
    let bind = glam::Mat4::from_translation(glam::Vec3::NEG_Y).to_cols_array();
    let file = Bytes(b"H3DG".into()).words(&[5, 2]).floats(&glam::Mat4::IDENTITY.to_cols_array()).floats(&bind);
    let file = file.words(&[8, 4, 0, 12]).floats(&[0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.]);
    let file = file.direction(1, [0, 0, 32767]).direction(2, [32767, 0, 0]).direction(3, [0, -32767, 0]);
    let file = file.words(&[4, 4]).raw(&[1, 0, 0, 0].repeat(4)).words(&[5, 4]).raw(&[204, 0, 0, 0].repeat(4));
    let file = file.words(&[99, 1]).raw(&[7; 4]).words(&[6, 8]).floats(&[0., 0., 1., 0., 1., 0.75, 0., 0.75]);
    let file = file.words(&[6, 0, 1, 2, 0, 2, 3]);
    file.words(&[1]).name("lift").words(&[1, 3, 1, 0, 12]).floats(&[0., 0., 2.]).0
}

/// Joint `arm` is at x = its frame's number, and `leg` is still.
fn animation(frames: u32) -> Vec<u8> {
    let key = |file: Bytes, x: u32| file.floats(&[0., 0., 0., 2., x as f32, 0., 0., 1., 1., 3.]);
    let file = Bytes(b"H3DA".into()).words(&[3, 2, frames]).name("arm").raw(&[0]);
    key((0..frames).fold(file, key).name("leg").raw(&[1]), 9).0
}

const FIGURE: &str = r#"<Model name="figure" geometry="a.geo" tx="9" lodDist1="10" lodDist2="30">
  <Mesh name="near" material="skin.xml" batchStart="0" batchCount="6" vertRStart="0" vertREnd="3" />
  <Mesh name="far" material="plain.xml" batchStart="3" batchCount="3" vertRStart="0" vertREnd="0" lodLevel="2" />
  <Joint name="arm" jointIndex="1" ty="1"><Attachment type="game"><Any thing="" /></Attachment></Joint>
</Model>"#;

const YARD: &str = r#"<Group name="yard">
  <Camera name="eye" pipeline="p.xml" farPlane="50" rx="90" ry="90" sx="2" tz="5" />
  <Light name="lamp" material="plain.xml" lightingContext="L" shadowContext="S" fov="120" colMult="3" col_G="0.5"
    shadowMapCount="2" />
  <Emitter name="fire" material="skin.xml" particleEffect="fire.xml" maxCount="20" respawnCount="-1" forceY="2" />
  <Reference sceneGraph="figure.xml" name="first" ty="4"><Group name="hat" /></Reference>
  <Reference sceneGraph="figure.xml" />
</Group>"#;

const SKIN: &str = r#"<Material class="A.B" link="plain.xml" alpha="Mask" alphaCutoff="0.25" doubleSided="true">
  <Shader source="shaders/model.shader" />
  <ShaderFlag name="_F01_Skinning" /><ShaderFlag name="TOON" />
  <Sampler name="albedoMap" map="a.png" sRGB="true" wrap="clamp" filter="nearest" uvSet="1" />
  <Uniform name="tint" a="1" c="0.5" />
</Material>"#;

const FIRE: &str = r#"<ParticleEffect lifeMin="1" lifeMax="2">
  <ChannelOverLife channel="SIZE" startMin="0.5" startMax="0.75" endRate="3" />
  <ChannelOverLife channel="colA" startMin="1" />
</ParticleEffect>"#;

fn files() -> Vec<(&'static str, Vec<u8>)> {
    let mut png = Cursor::new(Vec::new());
    image::RgbaImage::new(2, 2).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let plain = "<Material><Sampler name='other' map='a.png'/></Material>";
    let texts =
        [("yard.XML", YARD), ("figure.xml", FIGURE), ("skin.xml", SKIN), ("plain.xml", plain), ("fire.xml", FIRE)];
    let binaries = [("a.geo", geometry()), ("a.png", png.into_inner())];
    texts.map(|(path, text)| (path, text.into())).into_iter().chain(binaries).collect()
}

/// The usual files, with one added or replaced.
fn content_with(path: &'static str, bytes: impl Into<Vec<u8>>) -> Content {
    content_of(files().into_iter().chain([(path, bytes.into())]))
}

fn read_clip(bytes: Vec<u8>) -> Result<crate::ClipData, crate::Diagnostic> {
    read_horde3d_animation(&Located::in_memory("clips/wave.anim", bytes), &Limits::default())
}

#[test]
fn each_frames_time_finds_that_frame() {
    let clip = read_clip(animation(2000)).unwrap();
    let curve = |node: &str, property| {
        let target = ChannelTarget::Named(node.into());
        let channel = clip.channels.iter().find(|channel| channel.target == target && channel.property == property);
        &clip.curves[channel.unwrap().curve]
    };
    let moving = curve("arm", Property::Translation);
    for frame in 0..2000 {
        for time in [frame as f32 / 24.0, frame as f32 * (1.0 / 24.0), (frame as f32 + 0.9) / 24.0] {
            assert_eq!(moving.values[3 * (moving.times.partition_point(|key| *key <= time) - 1)], frame as f32);
        }
    }
    assert_eq!(*curve("leg", Property::Rotation).values, [0., 0., 0., 1.]);
    assert_eq!(*curve("leg", Property::Scale).values, [1., 1., 3.]);
    assert_eq!(clip.name, "wave");
    assert!(250.0 % clip.duration < 1e-3, "three whole loops end on the first frame");
}

#[test]
fn a_damaged_animation_is_whole_or_refused() {
    let (mut random, original) = (fastrand::Rng::with_seed(2), animation(8));
    assert!((0..original.len()).all(|length| read_clip(original[..length].into()).is_err()));
    for clip in (0..3000).filter_map(|_| read_clip(mutated(&original, &mut random)).ok()) {
        for channel in &clip.channels {
            let (curve, width) = (&clip.curves[channel.curve], 3 + usize::from(channel.property == Property::Rotation));
            assert!(curve.values.len() == curve.times.len() * width && curve.values.iter().all(|x| x.is_finite()));
        }
    }
}

fn assert_indices_in_range(model: &ModelData) {
    for (index, node) in model.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < index) && node.transform.to_affine().is_finite());
        for part in &node.parts {
            let mesh = &model.meshes[part.mesh];
            assert!(part.material < model.materials.len() && mesh.indices.len().is_multiple_of(3));
            assert!(mesh.indices.iter().all(|&vertex| (vertex as usize) < mesh.positions.len()));
            let joints = node.skin.map_or(256, |skin| model.skins[skin].joints.len());
            assert!(mesh.joints[0].as_flattened().iter().all(|&joint| usize::from(joint) < joints));
        }
    }
}

#[test]
fn a_scene_with_any_file_damaged_is_sound_or_refused() {
    let (mut random, files) = (fastrand::Rng::with_seed(3), files());
    for (path, original) in files.iter().filter(|(path, _)| *path != "a.png") {
        for _ in 0..500 {
            let content = content_of(files.iter().cloned().chain([(*path, mutated(original, &mut random))]));
            match read_model(&content, Path::new("yard.XML"), &mut Diagnostics::default()) {
                Ok(model) => assert_indices_in_range(&model),
                Err(errors) => assert!(errors.has_errors() && errors.iter().all(|error| error.place.is_some())),
            }
        }
    }
}
