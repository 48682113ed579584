//! Arrays of plain records that bincode borrows from a buffer instead of copying.
//!
//! Every read is bounds-checked, so a damaged buffer gives missing rows and never a panic.

use std::{fmt, io, marker::PhantomData, ops::Range};

use ascii::AsciiStr;
use bincode::{
    BorrowDecode, Encode,
    config::{self, Config},
    de::BorrowDecoder,
    enc::Encoder,
    error::{DecodeError, EncodeError},
};
use bytemuck::Pod;
use bytes::Bytes;

#[cfg(target_endian = "big")]
compile_error!("columns are stored little-endian and read in place");

/// A shared, immutable array of `T`, with no demand on alignment.
pub struct Column<T> {
    bytes: Bytes,
    row: PhantomData<T>,
}

impl<T: Pod> Column<T> {
    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.bytes.len() / size_of::<T>()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The row at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        let start = index.checked_mul(size_of::<T>())?;
        self.bytes.get(start..)?.get(..size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// The row at `index`, or one of zeros past the end.
    #[inline]
    pub fn at(&self, index: usize) -> T {
        self.get(index).unwrap_or_else(T::zeroed)
    }

    /// The rows in `range`; none if it does not lie inside the column.
    #[inline]
    pub fn rows(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + use<'_, T> {
        let span = range.start.saturating_mul(size_of::<T>())..range.end.saturating_mul(size_of::<T>());
        self.bytes.get(span).unwrap_or_default().chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// Every row.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + use<'_, T> {
        self.rows(0..self.len())
    }

    /// The first index in `range` whose row is not `before`, in a column sorted accordingly.
    #[inline]
    pub fn partition_point(&self, range: Range<usize>, mut before: impl FnMut(T) -> bool) -> usize {
        let (mut low, mut high) = (range.start, range.end.min(self.len()));
        while low < high {
            let middle = low + (high - low) / 2;
            if before(self.at(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    /// The rows whose `key` is `wanted`, in a column sorted by that key.
    #[inline]
    pub fn matching<K: Ord>(&self, wanted: K, key: impl Fn(T) -> K) -> impl Iterator<Item = T> {
        let first = self.partition_point(0..self.len(), |row| key(row) < wanted);
        self.rows(first..self.len()).take_while(move |&row| key(row) == wanted)
    }

    /// The rows as bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl Column<u8> {
    /// The text in `range`; empty if that is not inside the column or not UTF-8.
    #[inline]
    pub fn text(&self, range: Range<usize>) -> &str {
        let bytes = self.bytes.get(range).unwrap_or_default();
        // Names and paths are short and nearly always ASCII, which is several times quicker to check.
        AsciiStr::from_ascii(bytes).map_or_else(|_| str::from_utf8(bytes).unwrap_or_default(), AsciiStr::as_str)
    }
}

impl<T: Pod + Send> From<Vec<T>> for Column<T> {
    fn from(rows: Vec<T>) -> Self {
        struct Owner<T>(Vec<T>);
        impl<T: Pod> AsRef<[u8]> for Owner<T> {
            fn as_ref(&self) -> &[u8] {
                bytemuck::cast_slice(&self.0)
            }
        }
        Self { bytes: Bytes::from_owner(Owner(rows)), row: PhantomData }
    }
}

impl<T: Pod + Send> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        Vec::from_iter(rows).into()
    }
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self { bytes: Bytes::new(), row: PhantomData }
    }
}

impl<T> Clone for Column<T> {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), row: PhantomData }
    }
}

impl<T: Pod> fmt::Debug for Column<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Column({} rows)", self.len())
    }
}

impl<T> Encode for Column<T> {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> Result<(), EncodeError> {
        self.bytes[..].encode(encoder)
    }
}

impl<'de, T> BorrowDecode<'de, Bytes> for Column<T> {
    fn borrow_decode<D: BorrowDecoder<'de, Context = Bytes>>(decoder: &mut D) -> Result<Self, DecodeError> {
        let slice = <&[u8]>::borrow_decode(decoder)?;
        Ok(Self { bytes: decoder.context().slice_ref(slice), row: PhantomData })
    }
}

/// A buffer that does not hold what was asked of it.
#[derive(Debug, thiserror::Error)]
#[error("damaged data: {0}")]
pub struct Damaged(DecodeError);

fn format() -> impl Config {
    config::standard()
}

/// Writes `value` in the form that [`decode`] reads.
pub fn encode(value: &impl Encode, mut out: impl io::Write) -> io::Result<()> {
    match bincode::encode_into_std_write(value, &mut out, format()) {
        Ok(_) => Ok(()),
        Err(EncodeError::Io { inner, .. }) => Err(inner),
        Err(other) => Err(io::Error::other(other)),
    }
}

/// Reads a value whose columns keep pointing into `buffer`.
///
/// `T` must hold only columns and fixed-size values. bincode allocates a `Vec` or `String` at whatever length the
/// buffer claims, and a damaged length would abort the process.
pub fn decode<T: for<'de> BorrowDecode<'de, Bytes>>(buffer: &Bytes) -> Result<T, Damaged> {
    let decoded = bincode::borrow_decode_from_slice_with_context(buffer, format(), buffer.clone());
    decoded.map(|(value, _)| value).map_err(Damaged)
}
