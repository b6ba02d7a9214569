//! `.anim` files.

use std::sync::Arc;

use glam::{Quat, Vec4};

use super::binary::Binary;
use crate::{Channel, ChannelTarget, ClipData, Curve, Diagnostic, Interpolation, Limits, Located, Property};

/// The file stores no rate; this is the one that Horde3D's samples play at.
const FRAMES_PER_SECOND: f64 = 24.0;

/// Each key starts this fraction of a frame early, so that a time rounded to just below a frame still finds it.
const KEY_LEAD: f64 = 1.0 / 256.0;

/// Reads a Horde3D animation as a clip of 24 frames a second that drives nodes by name, without interpolation.
pub fn read_horde3d_animation(file: &Located, limits: &Limits) -> Result<ClipData, Diagnostic> {
    let (mut binary, version) = Binary::open(file, "bad-animation", "H3DA", &[2, 3])?;
    let (tracks, frames) = (binary.count("track count")?, binary.count("frame count")?);
    // Keys take no more room in memory than in the file.
    if tracks > limits.nodes || file.bytes.len() as u64 > limits.decoded_bytes {
        let problem = binary.error(format!("is past the limits, with {tracks} tracks of {frames} frames"));
        return Err(Diagnostic { id: "over-limit", ..problem });
    }
    let name = file.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem).into();
    let mut clip = ClipData { name, duration: duration(frames), ..ClipData::default() };
    let mut moving_times = None;
    for _ in 0..tracks {
        let node = binary.name()?;
        let is_still = version >= 3 && binary.take(1, 1, "tracks")?[0] != 0;
        let keys = binary.floats::<10>(if is_still { 1 } else { frames }, "keys")?;
        let times = match keys.len() {
            0 => continue,
            1 => key_times(1),
            count => moving_times.get_or_insert_with(|| key_times(count)).clone(),
        };
        let rotation = |key: &[f32; 10]| Vec4::from_slice(key).normalize_or(Quat::IDENTITY.into()).to_array();
        let triples = |at: usize| keys.iter().flat_map(|key| &key[at..at + 3]).copied().collect();
        for (property, values) in [
            (Property::Rotation, keys.iter().flat_map(rotation).collect()),
            (Property::Translation, triples(4)),
            (Property::Scale, triples(7)),
        ] {
            let target = ChannelTarget::Named(node.clone());
            clip.channels.push(Channel { target, property, curve: clip.curves.len() });
            clip.curves.push(Curve { times: times.clone(), values, interpolation: Interpolation::Step });
        }
    }
    Ok(clip)
}

fn key_times(count: usize) -> Arc<[f32]> {
    (0..count).map(|frame| ((frame as f64 - KEY_LEAD).max(0.0) / FRAMES_PER_SECOND) as f32).collect()
}

/// Rounded down, so that a whole number of loops lands on the first frame and not on the last.
fn duration(frames: usize) -> f32 {
    let exact = frames as f64 / FRAMES_PER_SECOND;
    if f64::from(exact as f32) > exact { (exact as f32).next_down() } else { exact as f32 }
}
