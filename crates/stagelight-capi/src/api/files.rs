//! Files.
//!
//! Every path is looked for in memory, then with the renderer's read callback, then on the disk. A content path, which
//! is what one file calls another, is tried under each root in turn, and then among the built-in files. A loading call
//! takes a file's own path or a content path.

use stagelight::Watcher;

use super::prelude::*;
use crate::source::{answer, plain};

/// Adds a folder to the roots, after those that are there.
#[unsafe(no_mangle)]
pub extern "C" fn sl_content_add_root(renderer: sl_renderer, folder: Text) -> sl_result {
    with(renderer, |host| folder.get("the folder").map(|folder| host.add_root(folder)))
}

/// Copies a file into the renderer's memory, in place of any of that path, for any loading call to find. It can be a
/// model, an image, a material, a shader, a pipeline, an effect or a font, or a part of one, and its extension counts
/// as on a disk. Like a read callback, this makes the working directory a root.
#[unsafe(no_mangle)]
pub extern "C" fn sl_file_put(renderer: sl_renderer, path: Text, bytes: In<c_void>, size: usize) -> sl_result {
    with(renderer, |host| {
        host.source.put(path.get("the path")?, bytes.bytes(size, "the file")?.to_vec());
        host.add_root("");
        Ok(())
    })
}

/// Frees a file in memory. What was loaded from it stays, but a shader is read again whenever it is compiled.
#[unsafe(no_mangle)]
pub extern "C" fn sl_file_remove(renderer: sl_renderer, path: Text) -> sl_result {
    with(renderer, |host| {
        let path = path.get("the path")?;
        host.source.remove(path).then_some(()).ok_or_else(|| Failure::unknown("file in memory", path, []))
    })
}

/// From within a read callback, adds bytes to the end of the file that it was asked for. They are copied.
#[unsafe(no_mangle)]
pub extern "C" fn sl_request_write(request: sl_request, bytes: In<c_void>, size: usize) -> sl_result {
    alone(|| answer(request, bytes.bytes(size, "the bytes")?))
}

/// Reads again whatever came from a file, or with NULL from any file. Handles stay valid. After an error, what is
/// broken keeps its last good form and the rest has been reloaded. `SL_NONE` means that nothing came from that path.
#[unsafe(no_mangle)]
pub extern "C" fn sl_reload(renderer: sl_renderer, path: Text) -> sl_result {
    with(renderer, |host| {
        let (wanted, mut files) = (path.optional("the path")?.map(|path| plain(path.as_ref())), host.renderer.files());
        files.retain(|file| wanted.as_ref().is_none_or(|wanted| plain(file) == *wanted));
        if files.is_empty() { Err(Failure::NONE) } else { Ok(host.renderer.reload(&files)?) }
    })
}

/// Reloads files in the background as they are saved to the disk, and returns `SL_NONE` unless a reload has just ended.
/// The first call starts to watch them. It never waits, so call it before each frame while you work on content.
#[unsafe(no_mangle)]
pub extern "C" fn sl_reload_changed(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| {
        host.recover()?;
        let watcher = host.watcher.take().map_or_else(|| Watcher::new(&host.renderer), Ok)?;
        host.watcher.insert(watcher).poll(&mut host.renderer)?.then_some(()).ok_or(Failure::NONE)
    })
}
