//! Searching, comparing and copying short texts eight bytes at a time.
//!
//! Keys and lines are a few bytes long. In wasm the standard library takes them byte by byte or,
//! to copy them, calls out to the browser.

use std::cmp::Ordering;
use std::ops::Range;

/// 1 in each of a word's bytes.
const ONES: u64 = u64::MAX / 255;

/// The top bit of each byte of `word` that is `a` or `b`.
#[inline(always)]
pub fn marks(word: [u8; 8], a: u8, b: u8) -> u64 {
    const LOW: u64 = 0x7f * ONES;
    let differs = |byte: u8| {
        let difference = u64::from_le_bytes(word) ^ (u64::from(byte) * ONES);
        ((difference & LOW) + LOW) | difference
    };
    !(differs(a) & differs(b) | LOW)
}

/// Where `text` first has `a` or `b`; its length if it has neither.
#[inline(always)]
pub fn find(text: &[u8], a: u8, b: u8) -> usize {
    let mut rest = text;
    while let Some((word, after)) = rest.split_first_chunk() {
        let found = marks(*word, a, b);
        if found != 0 {
            return text.len() - rest.len() + found.trailing_zeros() as usize / 8;
        }
        rest = after;
    }
    text.len() - rest.len() + rest.iter().take_while(|&&byte| byte != a && byte != b).count()
}

/// The line that starts at `start`, and where the one after it starts. LF, CRLF and a lone CR all end a line.
#[inline(always)]
pub fn line_at(text: &[u8], start: usize) -> (Range<usize>, usize) {
    let rest = &text[start..];
    let length = find(rest, b'\n', b'\r');
    let line_end = match rest[length..] {
        [] => 0,
        [b'\r', b'\n', ..] => 2,
        _ => 1,
    };
    (start..start + length, start + length + line_end)
}

/// Tells `found` every place where `text` has `a` or `b`, in order.
#[inline(always)]
pub fn find_all(text: &[u8], a: u8, b: u8, mut found: impl FnMut(usize)) {
    // With a bit for each of 64 bytes, the processor has to guess less often how many there are.
    let bits = |word| (marks(word, a, b) >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let mut start = 0;
    while start < text.len() {
        let (end, mut at, mut marked) = (text.len().min(start + 64), start, 0);
        while let Some(&word) = text[at..end].first_chunk() {
            marked |= bits(word) << (at - start);
            at += 8;
        }
        if at < end {
            marked |= match text.last_chunk() {
                Some(&last) => bits(last) >> (at + 8 - end) << (at - start),
                None => bits(padded(text)) & !(u64::MAX << end),
            };
        }
        while marked != 0 {
            found(start + marked.trailing_zeros() as usize);
            marked &= marked - 1;
        }
        start = end;
    }
}

/// The first eight bytes of `text[part]`, the first one lowest, and zeros where it has fewer.
/// This is quickest where `text` goes on behind the part.
#[inline(always)]
pub fn word(text: &[u8], part: Range<usize>) -> u64 {
    let eight = match text[part.start..].first_chunk() {
        Some(&eight) => eight,
        None => padded(&text[part.start..]),
    };
    let half_bits = 4 * (part.end - part.start).min(8);
    u64::from_le_bytes(eight) & !(u64::MAX << half_bits << half_bits)
}

/// The same for the first sixteen bytes of `text[..length]`.
#[inline(always)]
pub fn two_words(text: &[u8], length: usize) -> [u64; 2] {
    // Sixteen bytes from the right place in this are a mask for any length.
    const KEPT: &[u8] = [[0xff; 16], [0; 16]].as_flattened();
    match (text.first_chunk(), KEPT[16 - length.min(16)..].first_chunk()) {
        (Some(&sixteen), Some(&kept)) => {
            let both = u128::from_le_bytes(sixteen) & u128::from_le_bytes(kept);
            [both as u64, (both >> 64) as u64]
        }
        _ => [word(text, 0..length), word(text, length.min(8)..length)],
    }
}

#[inline(never)]
fn padded(bytes: &[u8]) -> [u8; 8] {
    bytes.iter().rfold(0u64, |word, &byte| word << 8 | u64::from(byte)).to_le_bytes()
}

/// How many bytes two texts of one length start with alike.
#[inline(always)]
pub fn shared(a: &[u8], b: &[u8]) -> usize {
    let mut at = 0;
    while at < a.len() {
        // The last word overlaps the one before it, if there is one.
        let from = at.min(a.len().saturating_sub(8));
        let differing = word(a, from..a.len()) ^ word(b, from..a.len());
        if differing != 0 {
            return from + differing.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    a.len()
}

/// `a.cmp(b)`.
#[inline(always)]
pub fn compare(mut a: &[u8], mut b: &[u8]) -> Ordering {
    while let (Some((x, after_x)), Some((y, after_y))) = (a.split_first_chunk(), b.split_first_chunk()) {
        if u64::from_le_bytes(*x) != u64::from_le_bytes(*y) {
            return u64::from_be_bytes(*x).cmp(&u64::from_be_bytes(*y));
        }
        (a, b) = (after_x, after_y);
    }
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b) {
        if x != y {
            return x.cmp(y);
        }
        (a, b) = (after_x, after_y);
    }
    a.len().cmp(&b.len())
}

/// `out.extend(array)`. As that function's only caller, this gets it inlined and reduced to one store.
/// With several, a build for size shares one copy that calls out to the browser.
#[inline(never)]
pub fn push<const N: usize>(out: &mut Vec<u8>, array: [u8; N]) {
    out.extend(array);
}

/// `out.extend_from_slice(text)`.
#[inline(always)]
pub fn append(out: &mut Vec<u8>, text: &[u8]) {
    match text {
        &[byte] => out.push(byte),
        _ => append_longer(out, text),
    }
}

#[inline(never)]
fn append_longer(out: &mut Vec<u8>, text: &[u8]) {
    match text.len() {
        2..4 => append_halves::<2>(out, text),
        4..8 => append_halves::<4>(out, text),
        8..=16 => append_halves::<8>(out, text),
        17..=32 => append_halves::<16>(out, text),
        33..=64 => append_halves::<32>(out, text),
        _ => out.extend_from_slice(text),
    }
}

/// Two copies of a fixed size, which may overlap, make one of any size from `N` to twice that.
#[inline(always)]
fn append_halves<const N: usize>(out: &mut Vec<u8>, text: &[u8]) {
    let at = out.len() + text.len() - N;
    if let (Some(&first), Some(&last)) = (text.first_chunk::<N>(), text.last_chunk::<N>()) {
        push(out, first);
        out.truncate(at);
        push(out, last);
    }
}

/// The same for a text that may lie within `around`. It can then be copied with what follows it, and
/// cut to length, which spares the processor a guess at how long it is.
#[inline(always)]
pub fn append_within(out: &mut Vec<u8>, text: &[u8], around: &[u8]) {
    match sixteen_from(text, around) {
        Some(&more) if text.len() <= 16 => {
            let end = out.len() + text.len();
            push(out, more);
            out.truncate(end);
        }
        _ => append(out, text),
    }
}

/// The same with one byte before the text.
#[inline(always)]
pub fn append_after(out: &mut Vec<u8>, byte: u8, text: &[u8], around: &[u8]) {
    match sixteen_from(text, around) {
        Some(&more) if text.len() < 16 => {
            let end = out.len() + 1 + text.len();
            push(out, (u128::from_le_bytes(more) << 8 | u128::from(byte)).to_le_bytes());
            out.truncate(end);
        }
        _ => {
            out.push(byte);
            append(out, text);
        }
    }
}

#[inline(always)]
fn sixteen_from<'a>(text: &[u8], around: &'a [u8]) -> Option<&'a [u8; 16]> {
    around.get(text.as_ptr().addr().wrapping_sub(around.as_ptr().addr())..)?.first_chunk()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_and_place_agrees_with_the_standard_library() {
        for length in 0..70 {
            let text: Vec<u8> = (0..length).map(|at| 0x70 + at).collect();
            let mut out = vec![1];
            append(&mut out, &text);
            assert_eq!(out, [&[1], &text[..]].concat());
            assert_eq!((find(&text, b'\n', 0xf0), compare(&text, &text)), (text.len(), Ordering::Equal));
            for at in 0..text.len() {
                let (mut out, mut places) = (Vec::new(), Vec::new());
                append_within(&mut out, &text[at / 2..at], &text);
                append_within(&mut out, &text[at..], &text[..at]);
                assert_eq!(out, text[at / 2..]);
                out.clear();
                append_after(&mut out, 1, &text[at / 2..at], &text);
                assert_eq!(out, [&[1], &text[at / 2..at]].concat());
                find_all(&text, text[at], 0, |place| places.push(place));
                assert_eq!(places, [at]);
                let mut sixteen = [0; 16];
                sixteen[..at.min(16)].copy_from_slice(&text[..at.min(16)]);
                assert_eq!(two_words(&text, at).map(u64::to_le_bytes).as_flattened(), sixteen);
                assert_eq!([find(&text, text[at], 0), find(&text, 0x70 + 69, text[at])], [at, at]);
                let mut other = text.clone();
                other[at] = 0x80;
                assert_eq!(compare(&text, &other), text.cmp(&other));
                assert_eq!(compare(&text, &text[..at]), Ordering::Greater);
            }
        }
    }
}
