//! Primitives under `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};

use super::accessors::{Component, Elements};
use super::json::{Draco, Int};
use super::{Gltf, Result, broken, item};

pub(super) struct Decoded(Mesh);

impl Decoded {
    pub fn new(file: &Gltf, draco: &Draco) -> Result<Self> {
        let bytes = item(&file.views, draco.buffer_view, "buffer view")?;
        // The decoder's working tables take many times the bytes of the indices that they give.
        let allowed = file.job.unspent();
        let limits = DecodeLimits::default()
            .with_max_decoded_bytes(allowed)
            .with_max_points(allowed / 64)
            .with_max_faces(allowed / 128);
        let decode = || {
            let mut mesh = Mesh::new();
            let status = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
            status.map(|()| mesh).map_err(|cause| cause.to_string())
        };
        // A fault in the library should cost the host a model, not its process.
        let decoded = std::panic::catch_unwind(decode).unwrap_or_else(|_| Err("the decoder failed".into()));
        let mesh = decoded.map_err(|cause| broken(format!("its Draco data cannot be decoded: {cause}")))?;
        file.job.spend(mesh.num_faces(), 12)?;
        Ok(Self(mesh))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flatten().map(|point| point.0).collect()
    }

    pub fn attribute(&self, file: &Gltf, id: Int, accessor: Int) -> Result<Elements<'static>> {
        let damaged = || broken(format!("its Draco attribute {id} is missing or damaged"));
        let attribute = self.0.attribute_by_unique_id(id.0).ok_or_else(damaged)?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Uint32 | DataType::Int32 => Component::U32,
            DataType::Float32 => Component::F32,
            _ => return Err(damaged()),
        };
        let (count, width) = (self.0.num_points(), usize::from(attribute.num_components()));
        let stride = width * component.bytes();
        file.job.spend(count, stride)?;
        let mut bytes = Vec::with_capacity(count * stride);
        for point in 0..count as u32 {
            let start =
                (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(attribute.byte_stride() as usize);
            let value = attribute.buffer().data().get(start..).and_then(|rest| rest.get(..stride));
            bytes.extend_from_slice(value.ok_or_else(damaged)?);
        }
        let normalized = item(&file.doc.accessors, accessor, "accessor")?.normalized;
        Ok(Elements { accessor, bytes: bytes.into(), count, stride, width, component, normalized })
    }
}
