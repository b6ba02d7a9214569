//! URIs, buffers and buffer views.

use std::borrow::Cow;
use std::sync::PoisonError;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::json::{Document, Int, View};
use super::{Job, Result, broken, item, map_parallel, within};
use crate::{Located, Place};

pub(super) fn is_data_uri(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

pub(super) fn read_uri(job: &Job, uri: &str) -> Result<Located> {
    if is_data_uri(uri) {
        let (header, data) = uri.split_once(',').ok_or_else(|| broken("its data URI has no comma"))?;
        let mut bytes: Vec<u8> = percent_decode_str(data).collect();
        if header.to_ascii_lowercase().ends_with(";base64") {
            bytes.retain(|byte| !byte.is_ascii_whitespace());
            let decoded = STANDARD_PAD_INDIFFERENT.decode(&bytes);
            bytes = decoded.map_err(|cause| broken(format!("its data URI is not base64: {cause}")))?;
        }
        return Ok(Located::in_memory("data URI", bytes));
    }
    let path = percent_decode_str(uri).decode_utf8_lossy();
    let file = job.content.find_beside(job.file, &path).or_else(|problem| match problem.id {
        // Some exporters write a name that has a percent sign without escaping it.
        "missing-file" if path != uri => job.content.find_beside(job.file, uri).map_err(|_| problem),
        _ => Err(problem),
    });
    let file = file.map_err(|problem| problem.at(Place::file(job.file.name.clone())))?;
    job.sources.lock().unwrap_or_else(PoisonError::into_inner).extend(file.path.clone());
    Ok(file)
}

/// The buffer, offset and length that hold a view's bytes, compressed or not.
fn stored_range(view: &View) -> (Int, Int, Int) {
    #[cfg(feature = "meshopt")]
    if let Some(packed) = &view.extensions.meshopt {
        return (packed.buffer, packed.byte_offset, packed.byte_length);
    }
    (view.buffer, view.byte_offset, view.byte_length)
}

/// Each buffer's bytes. One that no view reads, such as meshopt's fallback, is left empty.
pub(super) fn read_buffers<'a>(job: &Job, doc: &Document, binary: Option<&'a [u8]>) -> Result<Vec<Cow<'a, [u8]>>> {
    let used: rustc_hash::FxHashSet<usize> = doc.buffer_views.iter().map(|view| stored_range(view).0.get()).collect();
    let read = |index: usize, uri: Option<&str>| match (uri, binary) {
        _ if !used.contains(&index) => Ok(Cow::default()),
        (Some(uri), _) => {
            let bytes = read_uri(job, uri)?.bytes;
            job.spend(bytes.len(), 1).map(|()| bytes)
        }
        (None, Some(binary)) if index == 0 => Ok(binary.into()),
        (None, _) => Err(broken("it has no URI, and the file has no binary chunk for it")),
    };
    let buffers = doc.buffers.iter().enumerate();
    // Each is tried, so that all which must be downloaded are asked for together.
    let buffers: Vec<_> =
        buffers.map(|(index, buffer)| read(index, buffer.uri.as_deref()).map_err(within("buffer", index))).collect();
    buffers.into_iter().collect()
}

#[cfg_attr(not(feature = "meshopt"), expect(unused_variables, reason = "only decoding counts against the limit"))]
pub(super) async fn read_views<'a>(
    job: &Job<'_>,
    doc: &Document,
    buffers: &'a [Cow<'_, [u8]>],
) -> Result<Vec<Cow<'a, [u8]>>> {
    let read = |view: &View| {
        let (index, offset, length) = stored_range(view);
        let buffer = item(buffers, index, "buffer")?;
        let bytes = buffer.get(offset.get()..).and_then(|rest| rest.get(..length.get())).ok_or_else(|| {
            broken(format!("{length} bytes from {offset} do not fit in buffer {index}, which has {}", buffer.len()))
        })?;
        #[cfg(feature = "meshopt")]
        if let Some(packed) = &view.extensions.meshopt {
            return super::meshopt::decode(job, packed, bytes).map(Cow::Owned);
        }
        Ok(Cow::Borrowed(bytes))
    };
    map_parallel(&doc.buffer_views, |index, view| read(view).map_err(within("buffer view", index))).await
}
