//! Operators by value, from operators on references.

/// Derives the by-value forms of a binary operator from its form on two references.
macro_rules! forward_by_value {
    ($type:ty: $($operator:ident $method:ident),+) => {$(
        impl $operator for $type {
            type Output = $type;
            fn $method(self, other: $type) -> $type {
                (&self).$method(&other)
            }
        }
        impl $operator<&$type> for $type {
            type Output = $type;
            fn $method(self, other: &$type) -> $type {
                (&self).$method(other)
            }
        }
        impl $operator<$type> for &$type {
            type Output = $type;
            fn $method(self, other: $type) -> $type {
                self.$method(&other)
            }
        }
    )+};
}
pub(crate) use forward_by_value;
