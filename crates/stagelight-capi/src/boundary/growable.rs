//! Structs that start with their own size, so that a program and a library of different ages agree on them.

use super::pointers::check_array;
use super::{Failure, In, Out, Outcome, require};
use crate::api::errors::sl_result::SL_ERROR_UNSUPPORTED;

/// No struct will grow past this, so a larger size was never set.
const MOST_BYTES: usize = 4096;

/// # Safety
/// The type is `repr(C)`, starts with `struct_size: u32`, and has only fields for which any bits are a value.
pub(crate) unsafe trait Growable: Copy {
    const NAME: &str;

    fn defaults() -> Self;
}

/// Gives a struct its defaults, which are zero but for the fields listed, and its `_init` function.
macro_rules! growable {
    ($name:ident { $($field:ident: $value:expr),* $(,)? }) => {
        const _: () = {
            assert!(std::mem::offset_of!($name, struct_size) == 0);

            // SAFETY: the size is first. The header is made only of `repr(C)` structs, and a test holds that their
            // fields are numbers and pointers, with each enum in a `Choice`.
            unsafe impl $crate::boundary::Growable for $name {
                const NAME: &str = stringify!($name);

                #[allow(clippy::needless_update)]
                fn defaults() -> Self {
                    Self { struct_size: size_of::<Self>() as u32, $($field: $value,)* ..Default::default() }
                }
            }

            #[unsafe(export_name = concat!(stringify!($name), "_init"))]
            extern "C" fn init(value: $crate::boundary::Out<$name>, size: usize) -> $crate::api::errors::sl_result {
                $crate::boundary::alone(|| value.init(size))
            }
        };
    };
}
pub(crate) use growable;

fn check_size<T: Growable>(size: usize) -> Outcome<usize> {
    let name = T::NAME;
    let is_sound = (4..=MOST_BYTES).contains(&size) && size.is_multiple_of(4);
    require!(is_sound, "this {name} has a struct_size of {size}; start from {name}_default()");
    Ok(size)
}

impl<T> In<T> {
    /// The struct, with defaults for the fields that an older program lacks. Null gives every default.
    pub(crate) fn desc(&self) -> Outcome<T>
    where
        T: Growable,
    {
        let mut value = T::defaults();
        if self.is_null() {
            return Ok(value);
        }
        let size = self.size()?;
        let known = size.min(size_of::<T>());
        // SAFETY: by the contract, it points at `struct_size` bytes. Any bits are a `T`, and `value` is our own.
        let newer = unsafe {
            std::ptr::copy_nonoverlapping(self.0.cast::<u8>(), (&raw mut value).cast(), known);
            std::slice::from_raw_parts(self.0.cast::<u8>().add(known), size - known)
        };
        if newer.iter().any(|byte| *byte != 0) {
            let message = format!("this {} sets a field that is newer than the library", T::NAME);
            return Err(Failure::new(SL_ERROR_UNSUPPORTED, "newer-struct", message));
        }
        Ok(value)
    }

    /// As [`desc`](Self::desc), but null gives `None`.
    pub(crate) fn optional_desc(&self) -> Outcome<Option<T>>
    where
        T: Growable,
    {
        (!self.is_null()).then(|| self.desc()).transpose()
    }

    /// As [`desc`](Self::desc), for a struct whose defaults are of no use.
    pub(crate) fn required_desc(&self) -> Outcome<T>
    where
        T: Growable,
    {
        self.optional_desc()?.ok_or_else(|| Failure::argument(format!("the {} is NULL", T::NAME)))
    }

    /// An array, whose stride is the size of its first struct.
    pub(crate) fn descs(self, count: usize, what: &str) -> Outcome<impl Iterator<Item = Outcome<T>>>
    where
        T: Growable,
    {
        let stride = if count == 0 || self.is_null() { 1 } else { self.size()? };
        if count > 0 {
            check_array(self.0.cast(), count, stride, what)?;
        }
        Ok((0..count).map(move |index| {
            let one = Self(self.0.wrapping_byte_add(index * stride));
            require!(one.size()? == stride, "each {} of an array must have the same struct_size", T::NAME);
            one.desc()
        }))
    }

    fn size(&self) -> Outcome<usize>
    where
        T: Growable,
    {
        check_size::<T>(In(self.0.cast::<u32>()).get(T::NAME)? as usize)
    }
}

impl<T> Out<T> {
    /// Fills the fields that the program has. Those that are newer than the library become zero.
    /// A bad size is refused before `make` runs.
    pub(crate) fn desc(self, make: impl FnOnce() -> Outcome<T>) -> Outcome
    where
        T: Growable,
    {
        if self.is_null() {
            return make().map(drop);
        }
        let size = In(self.0.cast_const()).size()?;
        self.write(make()?, size);
        Ok(())
    }

    pub(crate) fn init(self, size: usize) -> Outcome
    where
        T: Growable,
    {
        require!(!self.is_null(), "the {} is NULL", T::NAME);
        self.write(T::defaults(), check_size::<T>(size)?);
        Ok(())
    }

    fn write(self, value: T, size: usize) {
        let (start, known) = (self.0.cast::<u8>(), size.min(size_of::<T>()));
        // SAFETY: by the contract, it points at room for `size` bytes, and that is at least four.
        unsafe {
            std::ptr::copy_nonoverlapping((&raw const value).cast(), start, known);
            start.add(known).write_bytes(0, size - known);
            start.cast::<u32>().write_unaligned(size as u32);
        }
    }
}
