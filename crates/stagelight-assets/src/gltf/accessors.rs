//! Typed arrays in buffer views.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::json::{Int, Sparse};
use super::{Gltf, Job, Result, broken, item, keyword, within};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: Int) -> Result<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            // 5124 is signed. glTF forbids it, but some tools write indices with it.
            5124 | 5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(broken(format!("{code} is not a component type"))),
        })
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// An accessor's elements, known to lie within `bytes`.
pub(super) struct Elements<'a> {
    /// For messages.
    pub accessor: Int,
    pub bytes: Cow<'a, [u8]>,
    pub count: usize,
    /// Bytes from one element to the next; 0 repeats one element.
    pub stride: usize,
    /// Components in an element.
    pub width: usize,
    pub component: Component,
    pub normalized: bool,
}

impl Gltf<'_> {
    pub(super) fn elements(&self, index: Int) -> Result<Elements<'_>> {
        const WIDTHS: [(&str, usize); 5] = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let accessor = item(&self.doc.accessors, index, "accessor")?;
        let read = || {
            let mut elements = Elements {
                accessor: index,
                bytes: Cow::Borrowed(&[0; 64]),
                count: accessor.count.get(),
                stride: 0,
                width: keyword(&accessor.shape, "type for this use", &WIDTHS)?,
                component: Component::from_code(accessor.component_type)?,
                normalized: accessor.normalized,
            };
            if let Some(view) = accessor.buffer_view {
                let stride = item(&self.doc.buffer_views, view, "buffer view")?.byte_stride;
                elements = self.locate(elements, view, accessor.byte_offset, stride)?;
            }
            match &accessor.sparse {
                Some(sparse) => self.substitute(elements, sparse),
                None => Ok(elements),
            }
        };
        read().map_err(within("accessor", index))
    }

    /// Points `shape` at its bytes in a view.
    fn locate(&self, shape: Elements, view: Int, offset: Int, stride: Int) -> Result<Elements<'_>> {
        let (size, count) = (shape.element_bytes(), shape.count);
        let stride = if stride.0 == 0 { size } else { stride.get() };
        if stride < size {
            return Err(broken(format!(
                "its elements take {size} bytes, but buffer view {view} has a stride of {stride}"
            )));
        }
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = item(&self.views, view, "buffer view")?;
        let found = bytes.get(offset.get()..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let available = bytes.len();
            broken(format!("{count} elements from byte {offset} do not fit in the {available} of buffer view {view}"))
        })?;
        Ok(Elements { bytes: found.into(), stride, ..shape })
    }

    fn substitute(&self, base: Elements, sparse: &Sparse) -> Result<Elements<'static>> {
        let (count, component) = (sparse.count.get(), Component::from_code(sparse.indices.component_type)?);
        let indices = Elements { bytes: Cow::default(), count, width: 1, component, ..base };
        let indices = self.locate(indices, sparse.indices.buffer_view, sparse.indices.byte_offset, Int(0))?;
        let values = Elements { bytes: Cow::default(), count, ..base };
        let values = self.locate(values, sparse.values.buffer_view, sparse.values.byte_offset, Int(0))?;

        let mut dense = base.select(self.job, 0..base.count)?;
        for ([index], value) in indices.integers(self.job)?.into_iter().zip(values.bytes.chunks(dense.stride)) {
            let Some(element) = dense.bytes.to_mut().chunks_mut(dense.stride).nth(index as usize) else {
                return Err(broken(format!("its sparse index {index} is past its {} elements", base.count)));
            };
            element.copy_from_slice(value);
        }
        Ok(dense)
    }
}

impl Elements<'_> {
    fn element_bytes(&self) -> usize {
        self.width * self.component.bytes()
    }

    /// A packed copy of some elements. The indices must be in range.
    pub fn select(&self, job: &Job, indices: impl ExactSizeIterator<Item = usize>) -> Result<Elements<'static>> {
        let (count, stride) = (indices.len(), self.element_bytes());
        job.spend(count, stride)?;
        let mut bytes = Vec::with_capacity(count * stride);
        for index in indices {
            bytes.extend_from_slice(&self.bytes[index * self.stride..][..stride]);
        }
        Ok(Elements { bytes: bytes.into(), count, stride, ..*self })
    }

    /// Takes integers as fractions even if the file forgot to say so, for data that can be nothing else.
    pub fn fractions(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// Elements of exactly `N` components.
    pub fn floats<const N: usize>(&self, job: &Job) -> Result<Vec<[f32; N]>> {
        self.padded_floats(job, N, 0.0)
    }

    /// Elements of `least` to `N` components, with `padding` for those that are absent.
    pub fn padded_floats<const N: usize>(&self, job: &Job, least: usize, padding: f32) -> Result<Vec<[f32; N]>> {
        self.admit(job, least..=N)?;
        let scaled = |value: f32, largest: f32| if self.normalized { (value / largest).max(-1.0) } else { value };
        Ok(match self.component {
            Component::I8 => self.map(padding, |bytes| scaled(i8::from_le_bytes(bytes).into(), 127.0)),
            Component::U8 => self.map(padding, |[byte]| scaled(byte.into(), 255.0)),
            Component::I16 => self.map(padding, |bytes| scaled(i16::from_le_bytes(bytes).into(), 32767.0)),
            Component::U16 => self.map(padding, |bytes| scaled(u16::from_le_bytes(bytes).into(), 65535.0)),
            Component::U32 => self.map(padding, |bytes| scaled(u32::from_le_bytes(bytes) as f32, u32::MAX as f32)),
            Component::F32 => self.map(padding, f32::from_le_bytes),
        })
    }

    /// Elements of up to `N` components, with 0 for those that are absent.
    pub fn integers<const N: usize>(&self, job: &Job) -> Result<Vec<[u32; N]>> {
        self.admit(job, 1..=N)?;
        Ok(match self.component {
            Component::I8 | Component::U8 => self.map(0, |[byte]| byte.into()),
            Component::I16 | Component::U16 => self.map(0, |bytes| u16::from_le_bytes(bytes).into()),
            Component::U32 => self.map(0, u32::from_le_bytes),
            Component::F32 => self.map(0, |bytes| f32::from_le_bytes(bytes) as u32),
        })
    }

    fn admit(&self, job: &Job, widths: RangeInclusive<usize>) -> Result<()> {
        let (accessor, width, needed) = (self.accessor, self.width, *widths.end());
        if !widths.contains(&width) {
            return Err(broken(format!("accessor {accessor} has {width} components, where {needed} are needed")));
        }
        job.spend(self.count, 4 * needed)
    }

    fn map<T: Copy, const BYTES: usize, const N: usize>(
        &self,
        padding: T,
        read: impl Fn([u8; BYTES]) -> T,
    ) -> Vec<[T; N]> {
        let element = |index: usize| {
            let components = &self.bytes[index * self.stride..].as_chunks().0[..self.width];
            std::array::from_fn(|at| components.get(at).map_or(padding, |&bytes| read(bytes)))
        };
        (0..self.count).map(element).collect()
    }
}
