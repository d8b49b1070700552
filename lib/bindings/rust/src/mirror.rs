//! Rust types that stand for C's structs, constants and strings.

use std::ffi::{CStr, c_char};

/// Implemented where `Self` has the layout of the C struct `Raw`.
pub(crate) trait Mirror: Sized {
    type Raw;

    fn as_raw(&self) -> *const Self::Raw {
        std::ptr::from_ref(self).cast()
    }

    fn as_raw_mut(&mut self) -> *mut Self::Raw {
        std::ptr::from_mut(self).cast()
    }
}

/// Declares a struct that C reads and writes in place. A layout that differs does not compile.
macro_rules! mirror_struct {
    ($(#[$meta:meta])* $name:ident = $raw:ident {
        $($(#[$field_meta:meta])* $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $crate::mirror::Mirror for $name {
            type Raw = $crate::sys::$raw;
        }

        const _: () = {
            use std::mem::offset_of;
            assert!(size_of::<$name>() == size_of::<$crate::sys::$raw>());
            assert!(align_of::<$name>() == align_of::<$crate::sys::$raw>());
            $(assert!(offset_of!($name, $field) == offset_of!($crate::sys::$raw, $field));)*
        };
    };
}

/// Declares an enum whose discriminants are C constants.
macro_rules! mirror_enum {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $constant:ident,)*
    }) => {
        $(#[$meta])*
        #[repr(i32)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$variant_meta])* $variant = $crate::sys::$constant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The library is compiled into the crate, so it gives no constant that is not here.
            #[allow(dead_code)]
            pub(crate) fn from_raw(raw: i32) -> Self {
                match raw {
                    $($crate::sys::$constant => Self::$variant,)*
                    _ => unreachable!("{raw} is not a {}", stringify!($name)),
                }
            }
        }
    };
}

/// # Safety
/// `pointer` is a C string that stays unchanged for `'a`.
pub(crate) unsafe fn text<'a>(pointer: *const c_char) -> &'a str {
    // SAFETY: as the caller promises.
    let name = unsafe { CStr::from_ptr(pointer) };
    name.to_str().expect("the library's names are ASCII")
}
