//! Buffer views under `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use bytemuck::{cast_slice, cast_slice_mut};

use super::json::Meshopt;
use super::{Job, Result, broken};

pub(super) fn decode(job: &Job, view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count.get(), view.byte_stride.get());
    job.spend(count, stride)?;
    // The library asserts these rules rather than report them.
    let decoded = match (view.mode.to_ascii_uppercase().as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => match decode_vertices(packed, count, stride) {
            Some(mut words) => {
                unfilter(&mut words, view.filter.as_deref().unwrap_or("NONE"), stride)?;
                Some(cast_slice(&words).to_vec())
            }
            None => None,
        },
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => narrow(meshopt::decode_index_buffer(packed, count), stride),
        ("INDICES", 2 | 4) => narrow(meshopt::decode_index_sequence(packed, count), stride),
        (mode, _) => return Err(broken(format!("meshopt has no mode {mode} for {count} elements of {stride} bytes"))),
    };
    decoded.ok_or_else(|| broken("its meshopt data is damaged"))
}

fn narrow(indices: meshopt::Result<Vec<u32>>, stride: usize) -> Option<Vec<u8>> {
    Some(indices.ok()?.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

#[expect(unsafe_code, reason = "the safe wrapper needs the stride at compile time")]
fn decode_vertices(packed: &[u8], count: usize, stride: usize) -> Option<Vec<u32>> {
    let mut words = vec![0_u32; count.checked_mul(stride / 4)?];
    let target = words.as_mut_ptr().cast();
    // SAFETY: `words` holds `count * stride` bytes, and the decoder checks its reads against `packed.len()`.
    let status =
        unsafe { meshopt::ffi::meshopt_decodeVertexBuffer(target, count, stride, packed.as_ptr(), packed.len()) };
    (status == 0).then_some(words)
}

fn unfilter(words: &mut [u32], filter: &str, stride: usize) -> Result<()> {
    match (filter.to_ascii_uppercase().as_str(), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        _ => return Err(broken(format!("meshopt has no filter {filter} for elements of {stride} bytes"))),
    }
    Ok(())
}
