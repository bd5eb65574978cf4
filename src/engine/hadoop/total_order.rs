//! `TotalOrderPartitioner`: reducer `i` gets the keys from split point `i - 1` up to, but not
//! including, split point `i`. Every key of one reducer then precedes every key of the next.
//!
//! For a `Text` key Hadoop first narrows the points with a trie over the key's bytes. The trie
//! knows only byte order, so under any other sort comparator it sends keys astray.

use std::cmp::Ordering;
use std::ops::Range;

use super::comparator::{Comparators, KeyOrder};
use super::working::Working;
use super::writable::{Datum, text_of};
use crate::engine::failure::{Failure, Halt};
use crate::engine::fast::search::Search;
use crate::job::{ResolvedJob, Writable};

const MAX_TRIE_DEPTH: usize = 200;

/// Serializes split points that a checked job spells out.
pub fn serialize(keys: &[Vec<String>], types: &[Writable]) -> Vec<Vec<u8>> {
    let key = |slots: &Vec<String>| {
        let mut bytes = Vec::new();
        for (text, &writable) in slots.iter().zip(types) {
            Datum::parse(text.as_bytes(), writable).expect("the job was checked").write(&mut bytes);
        }
        bytes
    };
    keys.iter().map(key).collect()
}

pub struct TotalOrder {
    points: Vec<Vec<u8>>,
    /// What the search compares by: the sort comparator or, after a trie, plain bytes.
    order: KeyOrder,
    trie: Option<Trie>,
    quick: Option<Search>,
}

impl TotalOrder {
    pub fn new(job: &ResolvedJob, points: &[Vec<u8>], natural_order: bool) -> Result<Self, Halt> {
        if points.len() != job.reducers as usize - 1 {
            return Err(Failure::wrong_number_of_split_points(points.len(), job.reducers).into());
        }
        let sort = Comparators::new(job).objects;
        for index in 1..points.len() {
            let ordering = sort.compare(&points[index - 1], &points[index]);
            if ordering.is_ge() {
                return Err(Failure::split_points_out_of_order(index, ordering.is_eq()).into());
            }
        }
        let trie = (natural_order && job.map.has_text_key()).then(|| Trie::new(points));
        let order = if trie.is_some() { KeyOrder::new(job, None) } else { sort };
        Ok(Self { quick: Search::new(&order, points), points: points.to_vec(), order, trie })
    }

    pub fn partition(&self, key: &[u8], note: &mut impl FnMut(Working)) -> usize {
        let all = 0..self.points.len();
        let left = self.trie.as_ref().map_or(all.clone(), |trie| trie.narrow(text_of(key), all, note));
        search(left, |point| self.order.compare(key, &self.points[point]), note)
    }

    /// What [`TotalOrder::partition`] gives, without the working.
    #[inline(never)]
    pub fn reducer(&self, key: &[u8]) -> usize {
        match &self.quick {
            Some(quick) => quick.place(&self.order, &self.points, key),
            None => self.without_quick_search(key),
        }
    }

    #[inline(never)]
    fn without_quick_search(&self, key: &[u8]) -> usize {
        self.partition(key, &mut |_| {})
    }
}

/// `Arrays.binarySearch`, probe for probe, which matters where the points are not in its order.
fn search(
    mut points: Range<usize>,
    compare_key_with: impl Fn(usize) -> Ordering,
    note: &mut impl FnMut(Working),
) -> usize {
    while !points.is_empty() {
        let point = (points.start + points.end - 1) / 2;
        let ordering = compare_key_with(point);
        note(Working::Probe { point, ordering });
        match ordering {
            Ordering::Less => points.end = point,
            Ordering::Equal => return point + 1,
            Ordering::Greater => points.start = point + 1,
        }
    }
    points.start
}

/// A node of the trie is a stretch of the points, which it shares out among the 256 values of the
/// key's next byte. It takes for granted that they ascend: it goes through them once, and never back.
struct Trie {
    /// For each depth and point, the byte whose branch got the point; 256 if none did.
    branches: Vec<Vec<u16>>,
}

impl Trie {
    fn new(points: &[Vec<u8>]) -> Self {
        let mut trie = Self { branches: Vec::new() };
        let texts: Vec<&[u8]> = points.iter().map(|point| text_of(point)).collect();
        trie.share_out(&texts, 0..texts.len(), &mut Vec::new());
        trie
    }

    /// Builds the node that the bytes of `prefix` lead to, and those below it.
    fn share_out(&mut self, points: &[&[u8]], stretch: Range<usize>, prefix: &mut Vec<u8>) {
        let depth = prefix.len();
        if stretch.len() < 2 || depth == MAX_TRIE_DEPTH {
            return;
        }
        if depth == self.branches.len() {
            self.branches.push(vec![0; points.len()]);
        }
        let mut reached = 0;
        for point in stretch.clone() {
            reached = reached.max(match points[point].strip_prefix(&prefix[..]) {
                Some(rest) => rest.first().copied().unwrap_or(0).into(),
                None if points[point] < &prefix[..] => 0,
                None => 256,
            });
            self.branches[depth][point] = reached;
        }
        let mut start = stretch.start;
        while let Some(Ok(byte)) =
            self.branches[depth][start..stretch.end].first().map(|&byte| u8::try_from(byte))
        {
            let branch = self.branch(depth, start..stretch.end, byte);
            start = branch.end;
            prefix.push(byte);
            self.share_out(points, branch, prefix);
            prefix.pop();
        }
    }

    /// The points of a node that go with `byte`.
    fn branch(&self, depth: usize, node: Range<usize>, byte: u8) -> Range<usize> {
        let bytes = &self.branches[depth][node.clone()];
        let below = |bound: u16| node.start + bytes.partition_point(|&byte| byte < bound);
        below(byte.into())..below(u16::from(byte) + 1)
    }

    /// Follows the key's bytes, and 0 past its end, until at most one point is left.
    fn narrow(&self, key: &[u8], mut points: Range<usize>, note: &mut impl FnMut(Working)) -> Range<usize> {
        let mut depth = 0;
        while points.len() > 1 && depth < MAX_TRIE_DEPTH {
            let byte = key.get(depth).copied().unwrap_or(0);
            points = self.branch(depth, points, byte);
            note(Working::TrieByte { depth, byte, points: points.clone() });
            depth += 1;
        }
        points
    }
}
