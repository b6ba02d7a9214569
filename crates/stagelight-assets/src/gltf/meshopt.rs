//! Buffer views under `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};

use super::json::Meshopt;
use super::{Job, Result, broken};

pub(super) fn decode(job: &Job, view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count.get(), view.byte_stride.get());
    job.spend(count, stride)?;
    // The job's own limit stands in for the library's.
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let mode = view.mode.to_ascii_uppercase();
    let decode = match (mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => codec::decode_vertex_buffer,
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => codec::decode_index_buffer,
        ("INDICES", 2 | 4) => codec::decode_index_sequence,
        _ => return Err(broken(format!("meshopt has no mode {mode} for {count} elements of {stride} bytes"))),
    };
    let damaged = |_| broken("its meshopt data is damaged");
    let mut bytes = decode(count, stride, packed, workspace).map_err(damaged)?;
    let filter = view.filter.as_deref().filter(|_| mode == "ATTRIBUTES").unwrap_or("NONE");
    let unfilter = match (filter.to_ascii_uppercase().as_str(), stride) {
        ("NONE", _) => return Ok(bytes),
        ("OCTAHEDRAL", 4 | 8) => codec::decode_filter_oct,
        ("QUATERNION", 8) => codec::decode_filter_quat,
        ("EXPONENTIAL", _) => codec::decode_filter_exp,
        ("COLOR", 4 | 8) => codec::decode_filter_color,
        _ => return Err(broken(format!("meshopt has no filter {filter} for elements of {stride} bytes"))),
    };
    unfilter(&mut bytes, count, stride, workspace).map_err(damaged)?;
    Ok(bytes)
}
