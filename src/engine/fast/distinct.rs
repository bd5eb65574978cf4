//! Numbers the distinct pieces of some texts, in the order in which they first come.
//!
//! Common ones tend to come early, so those that are needed most lie together and have the slots of
//! the hash table that are tried first.

use super::bytes;

/// The table goes on while it has no more pieces than this, plus a quarter of those that it has been given.
pub const ALWAYS_FEW: usize = 4096;
/// A shorter piece is all in its [`Start`].
const LONG: usize = 16;
const MIX: u64 = 0x9E37_79B9_7F4A_7C15;

/// A piece's first fifteen bytes, and its length up to [`LONG`].
type Start = [u64; 2];

pub struct Distinct<'a> {
    /// Indexes in `starts`, whose first one stands for a free slot. The other lists have no such entry.
    slots: Vec<u32>,
    starts: Vec<Start>,
    hashes: Vec<u32>,
    pieces: Vec<&'a [u8]>,
    probes: usize,
}

impl Default for Distinct<'_> {
    fn default() -> Self {
        Self {
            slots: vec![0; 64],
            starts: vec![[u64::MAX; 2]],
            hashes: Vec::new(),
            pieces: Vec::new(),
            probes: 0,
        }
    }
}

impl<'a> Distinct<'a> {
    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    /// The number of the first `length` bytes of `onward`, before which `seen` pieces have been given.
    /// `None` if too few of them repeat for the table to be worth going on with, or if they were made to collide.
    #[inline(always)]
    pub fn number(&mut self, onward: &'a [u8], length: usize, seen: usize) -> Option<u32> {
        let (start, mut mixed) = start_and_hash(onward, length);
        let mut at = LONG - 1;
        while at < length {
            mixed = (mixed.rotate_left(29) ^ bytes::word(onward, at..length)).wrapping_mul(MIX);
            at += 8;
        }
        let hash = (mixed >> 32) as u32;
        let mut place = self.home(hash);
        loop {
            let slot = self.slots[place];
            let kept = self.starts[slot as usize];
            if (kept[0] == start[0]) & (kept[1] == start[1])
                && (length < LONG || self.is_at(slot as usize - 1, hash, &onward[..length]))
            {
                return Some(slot - 1);
            } else if slot == 0 {
                return self.add(place, start, hash, &onward[..length], seen);
            }
            place = (place + 1) & (self.slots.len() - 1);
            self.probes += 1;
            if self.probes > 64 * ALWAYS_FEW + 8 * seen {
                return None;
            }
        }
    }

    /// A number for the piece, and whether it is right. It is for most short pieces that have come before.
    /// With no branch on the answer, the waits for memory of several guesses overlap.
    #[inline(always)]
    pub fn guess(&self, onward: &[u8], length: usize) -> (u32, bool) {
        let (start, mixed) = start_and_hash(onward, length);
        let slot = self.slots[self.home((mixed >> 32) as u32)];
        let kept = self.starts[slot as usize];
        (slot.wrapping_sub(1), ((kept[0] ^ start[0]) | (kept[1] ^ start[1]) == 0) & (length < LONG))
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(never)]
    fn is_at(&self, number: usize, hash: u32, piece: &[u8]) -> bool {
        self.hashes[number] == hash && bytes::compare(self.pieces[number], piece).is_eq()
    }

    #[inline(never)]
    fn add(&mut self, place: usize, start: Start, hash: u32, piece: &'a [u8], seen: usize) -> Option<u32> {
        let number = self.pieces.len();
        if number > ALWAYS_FEW + seen / 4 {
            return None;
        }
        self.slots[place] = number as u32 + 1;
        self.starts.push(start);
        self.hashes.push(hash);
        self.pieces.push(piece);
        if 3 * self.pieces.len() > self.slots.len() {
            self.grow();
        }
        Some(number as u32)
    }

    #[inline(never)]
    fn grow(&mut self) {
        self.slots = vec![0; 2 * self.slots.len()];
        for (slot, &hash) in (1..).zip(&self.hashes) {
            let mut place = self.home(hash);
            while self.slots[place] != 0 {
                place = (place + 1) & (self.slots.len() - 1);
            }
            self.slots[place] = slot;
        }
    }
}

#[inline(always)]
fn start_and_hash(onward: &[u8], length: usize) -> (Start, u64) {
    let [first, second] = bytes::two_words(onward, length.min(LONG - 1));
    let second = second | (length.min(LONG) as u64) << 56;
    ([first, second], (first.wrapping_mul(MIX).rotate_left(29) ^ second).wrapping_mul(MIX))
}
