//! A figure that speeds up from standing to running, and then dodges by root motion, saved as a row of pictures:
//! `cargo run --example gaits FIGURE.glb CLIPS.glb IDLE WALK RUN DODGE ROOT_JOINT`. The two files may be the same.

use std::error::Error;

use stagelight::glam::Vec3;
use stagelight::{BlendSpace, Camera, Playback, Transform};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [figure, library, idle, walk, run, dodge, joint] = &arguments[..] else {
        return Err("give a figure, a file of clips, four clips' names, and the root joint's".into());
    };
    let mut renderer = stagelight::headless()?;
    let (figure, library) = (renderer.load_model(figure)?, renderer.load_model(library)?);
    let scene = renderer.scene_mut();
    let hero = scene.instantiate(figure, None)?;
    let joint = scene.find_node_under(hero, joint).ok_or("there is no such joint")?;
    let clip = |name: &str| scene.find_clip(library, name).ok_or(format!("there is no clip {name}"));
    let (idle, walk, run, dodge) = (clip(idle)?, clip(walk)?, clip(run)?, clip(dodge)?);

    for gait in [walk, run] {
        scene.add_clip_event(gait, 0.0, "stride")?;
    }
    let gaits = BlendSpace::line([(0.0, idle), (1.5, walk), (4.0, run)]);
    scene.play_blend_space(hero, &gaits, Playback::looping())?;

    let bounds = scene.world_bounds(hero)?;
    let eye = Transform::from_translation(bounds.center() + Vec3::X * 2.0 * bounds.radius());
    let camera = scene.spawn_camera(Camera::default(), eye.looking_at(bounds.center(), Vec3::Y))?;
    for frame in 0..180 {
        let scene = renderer.scene_mut();
        if frame < 140 {
            scene.set_blend_position(hero, 0, frame as f32 / 30.0, 0.0)?;
        } else if frame == 140 {
            scene.play(hero, dodge, Playback::once().root_motion(joint).fade(0.1))?;
        }
        scene.advance(1.0 / 60.0);
        scene.apply_root_motion(hero)?;
        for event in scene.animation_events() {
            println!("frame {frame}: {}", event.name);
        }
        if frame % 30 == 0 {
            renderer.snapshot(camera, [192, 192])?.save_png(format!("gait-{}.png", frame / 30))?;
        }
    }
    println!("the dodge went to {}", renderer.scene().transform(hero)?.translation);
    Ok(())
}
