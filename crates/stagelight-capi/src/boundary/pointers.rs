//! Arguments as C passes them. The header shows each as a plain pointer or number.
//!
//! Only C can make one that is not null. The header's contract is that it then points at what the call says, and that
//! nothing else touches that memory until the call returns. Every `unsafe` here rests on that.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;

use bytemuck::{AnyBitPattern, CheckedBitPattern, NoUninit};

use super::{Failure, Outcome, require};

/// `const char *`: UTF-8 that ends in a zero.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Text(pub(super) *const c_char);

/// `const T *`: one value or several.
#[repr(transparent)]
pub struct In<T>(pub(super) *const T);

/// `T *`: where to write one value or several. Writing to null does nothing.
#[repr(transparent)]
pub struct Out<T>(pub(super) *mut T);

/// `T *`: where to write one handle. It becomes 0 if the call gives none, so that a host which goes on after an error
/// never uses whatever its variable held.
#[repr(transparent)]
pub struct Found<T: Default>(*mut T);

/// The number of an enum's value, which C is free to get wrong.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Choice<T>(u32, PhantomData<T>);

impl Text {
    pub(crate) fn optional(&self, what: &str) -> Outcome<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: by the contract, it points at bytes that end in a zero.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map(Some).map_err(|_| Failure::argument(format!("{what} is not UTF-8")))
    }

    pub(crate) fn get(&self, what: &str) -> Outcome<&str> {
        self.optional(what)?.ok_or_else(|| Failure::argument(format!("{what} is NULL")))
    }

    pub(crate) fn or_empty(&self, what: &str) -> Outcome<&str> {
        Ok(self.optional(what)?.unwrap_or_default())
    }
}

impl<T> Clone for In<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for In<T> {}

impl<T> Default for In<T> {
    fn default() -> Self {
        Self(std::ptr::null())
    }
}

impl<T> In<T> {
    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }
}

impl<T: AnyBitPattern> In<T> {
    pub(crate) fn optional(&self) -> Option<T> {
        // SAFETY: by the contract, it points at a `T`, and any bits are one.
        (!self.is_null()).then(|| unsafe { self.0.read_unaligned() })
    }

    pub(crate) fn get(&self, what: &str) -> Outcome<T> {
        self.optional().ok_or_else(|| Failure::argument(format!("{what} is NULL")))
    }

    /// An empty array may be null.
    pub(crate) fn array(&self, count: usize, what: &str) -> Outcome<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check_array(self.0.cast(), count, size_of::<T>(), what)?;
        require!(self.0.is_aligned(), "{what} is not aligned for its type");
        // SAFETY: by the contract, it points at `count` values. It is aligned, and not null or too long.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }

    /// `count` groups of `N` values, `stride` bytes apart or, if that is 0, side by side. Null gives none.
    pub(crate) fn column<const N: usize, U: From<[T; N]>>(
        &self,
        count: usize,
        stride: usize,
        what: &str,
    ) -> Outcome<Vec<U>> {
        if self.is_null() {
            return Ok(Vec::new());
        }
        let stride = if stride == 0 { size_of::<[T; N]>() } else { stride };
        require!(stride >= size_of::<[T; N]>(), "a stride of {stride} bytes is too short for {what}");
        check_array(self.0.cast(), count, stride, what)?;
        // SAFETY: by the contract, a group starts at each of these offsets, none of which overflows.
        let read = |index: usize| unsafe { self.0.byte_add(index * stride).cast::<[T; N]>().read_unaligned() };
        Ok((0..count).map(|index| read(index).into()).collect())
    }
}

impl In<c_void> {
    pub(crate) fn bytes(&self, size: usize, what: &str) -> Outcome<&[u8]> {
        if size == 0 {
            return Ok(&[]);
        }
        check_array(self.0, size, 1, what)?;
        // SAFETY: by the contract, it points at `size` bytes. It is not null or too long.
        Ok(unsafe { std::slice::from_raw_parts(self.0.cast(), size) })
    }
}

/// The most bytes in one array. A count past it is a negative number or was never set.
const MOST_BYTES: usize = i32::MAX as usize;

pub(super) fn check_array(start: *const c_void, count: usize, stride: usize, what: &str) -> Outcome {
    require!(!start.is_null(), "{what} is NULL, but its count is {count}");
    require!(count <= MOST_BYTES / stride, "{what} has a count of {count}, which is past the limit of 2 GB");
    Ok(())
}

impl<T> Out<T> {
    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub(crate) fn put(self, value: impl Into<T>) -> Outcome {
        if !self.is_null() {
            // SAFETY: by the contract, it points at room for a `T`.
            unsafe { self.0.write_unaligned(value.into()) };
        }
        Ok(())
    }

    /// Writes as many as there is room for, and says in `count` how many there are.
    pub(crate) fn fill(self, capacity: usize, count: Out<usize>, values: impl IntoIterator<Item = T>) -> Outcome {
        let mut index = 0;
        for value in values {
            if index < capacity && !self.is_null() {
                // SAFETY: by the contract, it points at room for `capacity` values.
                unsafe { self.0.add(index).write_unaligned(value) };
            }
            index += 1;
        }
        count.put(index)
    }
}

impl<T: Default> Found<T> {
    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub(crate) fn put(mut self, handle: T) -> Outcome {
        Out(std::mem::take(&mut self.0)).put(handle)
    }
}

impl<T: Default> Drop for Found<T> {
    fn drop(&mut self) {
        _ = Out(self.0).put(T::default());
    }
}

impl Out<c_char> {
    /// Writes as many whole characters as there is room for and a zero, and says in `length` how many bytes there are.
    pub(crate) fn text(self, capacity: usize, length: Out<usize>, text: &str) -> Outcome {
        let kept = &text[..text.floor_char_boundary(capacity.saturating_sub(1))];
        self.fill(capacity, Out(std::ptr::null_mut()), kept.bytes().chain([0]).map(|byte| byte as c_char))?;
        length.put(text.len())
    }
}

impl Out<c_void> {
    /// Refuses a buffer that cannot take `needed` bytes, before `make` does the work.
    pub(crate) fn bytes(self, size: usize, needed: u64, make: impl FnOnce() -> Outcome<Vec<u8>>) -> Outcome {
        require!(!self.is_null(), "the buffer is NULL");
        require!(size as u64 >= needed, "the buffer has {size} bytes, and {needed} are needed");
        let bytes = make()?;
        // SAFETY: by the contract, it points at room for `size` bytes, which are not those of our own `Vec`.
        unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), self.0.cast(), bytes.len().min(size)) };
        Ok(())
    }
}

impl<T> Default for Choice<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<T: NoUninit> From<T> for Choice<T> {
    fn from(value: T) -> Self {
        Self(bytemuck::cast(value), PhantomData)
    }
}

impl<T: CheckedBitPattern> Choice<T> {
    pub(crate) fn get(self) -> Outcome<T> {
        bytemuck::checked::try_cast(self.0).map_err(|_| {
            let name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
            Failure::argument(format!("{} is not a value of {name}", self.0))
        })
    }
}
