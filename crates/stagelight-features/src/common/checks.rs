//! Checks of the numbers that a host hands to an effect.

use glam::Vec4;
use stagelight_assets::Diagnostic;
use stagelight_core::{Frame, SharedId};
use stagelight_scene::SceneError;

/// Metres past which a position or size is refused. Map coordinates reach a fifth as far.
const MAX_METRES: f32 = 1e8;

/// Refuses with `cause` unless the condition holds.
pub fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), SceneError> {
    if holds { Ok(()) } else { Err(SceneError::Invalid(cause())) }
}

/// Refuses a NaN, an infinity, and a number so large that sums of its squares would be one.
pub fn check_numbers(what: &'static str, numbers: impl IntoIterator<Item = f32>) -> Result<(), SceneError> {
    numbers.into_iter().try_for_each(|number| match number.is_finite() {
        true => require(number.abs() <= MAX_METRES, || format!("the {what} holds {number}; the limit is {MAX_METRES}")),
        false => Err(SceneError::NotFinite(what)),
    })
}

/// Refuses more than `most` of something.
pub fn check_count(what: &str, count: usize, most: usize) -> Result<(), SceneError> {
    require(count <= most, || format!("{count} {what} are too many; the limit is {most}"))
}

/// Writes a uniform made from a feature's public fields. A NaN or infinity among them is reported, and drawn as 0.
pub fn write_look<const N: usize>(frame: &mut Frame, name: SharedId, feature: &str, rows: [Vec4; N]) {
    if rows.iter().any(|row| !row.is_finite()) {
        frame.report(Diagnostic::error("not-finite", format!("a field of {feature} holds a NaN or an infinity")));
    }
    frame.write_uniform(name, &rows.map(|row| Vec4::select(row.is_finite_mask(), row, Vec4::ZERO)));
}
