//! Downloads by a page's own `fetch`.

use std::io;
use std::path::{Component, Path};

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ReadableStreamDefaultReader, ReadableStreamReadResult, Response};

use crate::Downloads;

#[wasm_bindgen]
extern "C" {
    /// The global one, which a worker has too.
    fn fetch(address: &str) -> Promise;
}

impl Downloads {
    /// Fetches files from under a folder's address, such as `assets/` or `https://example.com/game/`. No path leads out
    /// of it. Only on the web.
    pub fn fetching(folder: &str) -> Self {
        let folder = if folder.is_empty() { "." } else { folder.trim_end_matches('/') }.to_owned();
        Self::new(move |download| match address(&folder, download.path()) {
            Some(address) => spawn_local(async move {
                let bytes = get(&address, download.max_bytes()).await;
                download.finish(bytes);
            }),
            None => download.finish(Err(io::Error::other("it is outside the folder that files are fetched from"))),
        })
    }
}

fn address(folder: &str, path: &Path) -> Option<String> {
    let mut address = folder.to_owned();
    for part in path.components() {
        match part {
            Component::Normal(name) => address = format!("{address}/{}", js_sys::encode_uri_component(name.to_str()?)),
            Component::CurDir => {}
            _ => return None,
        }
    }
    Some(address)
}

async fn get(address: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
    let response: Response = settled(fetch(address)).await?.unchecked_into();
    match response.status() {
        200..300 => {}
        404 | 410 => return Err(io::ErrorKind::NotFound.into()),
        status => return Err(io::Error::other(format!("the server answered {status}"))),
    }
    let mut bytes = Vec::new();
    let Some(body) = response.body() else { return Ok(bytes) };
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    loop {
        let step: ReadableStreamReadResult = settled(reader.read()).await?.unchecked_into();
        if step.get_done() != Some(false) {
            return Ok(bytes);
        }
        let chunk = step.get_value().unchecked_into::<Uint8Array>().to_vec();
        if (bytes.len() + chunk.len()) as u64 > max_bytes {
            _ = reader.cancel();
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        bytes.try_reserve(chunk.len())?;
        bytes.extend(chunk);
    }
}

async fn settled(promise: Promise) -> io::Result<JsValue> {
    let message = |cause: JsValue| String::from(cause.unchecked_into::<js_sys::Object>().to_string());
    JsFuture::from(promise).await.map_err(|cause| io::Error::other(message(cause)))
}
