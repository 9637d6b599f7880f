//! Text as a row of numbers, one for each character that a reader sees.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_segmentation::UnicodeSegmentation;

/// A grapheme cluster of NFC text: its code point if it has just one, and otherwise a number past them all.
pub(super) type Symbol = u32;

const FIRST_CLUSTER: Symbol = char::MAX as Symbol + 1;
/// The letters that a Caesar shift goes round.
pub(super) const LETTERS: u8 = 26;

/// Numbers the clusters of several code points. Symbols compare only within one alphabet.
#[derive(Clone, Debug, Default)]
pub(super) struct Alphabet {
    clusters: Vec<Box<str>>,
    symbols: FxHashMap<Box<str>, Symbol>,
}

impl Alphabet {
    /// Appends the characters of `text`.
    pub fn read_into(&mut self, text: &str, out: &mut Vec<Symbol>) {
        // In ASCII, only a carriage return can join its neighbour.
        if text.bytes().fold(true, |plain, byte| plain & byte.is_ascii() & (byte != b'\r')) {
            return out.extend(text.bytes().map(Symbol::from));
        }
        let text = match is_nfc_quick(text.chars()) {
            IsNormalized::Yes => Cow::Borrowed(text),
            IsNormalized::No | IsNormalized::Maybe => Cow::Owned(text.nfc().collect()),
        };
        out.extend(text.graphemes(true).map(|cluster| self.symbol(cluster)));
    }

    pub fn read(&mut self, text: &str) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        self.read_into(text, &mut symbols);
        symbols
    }

    fn symbol(&mut self, cluster: &str) -> Symbol {
        if let Ok(single) = cluster.parse::<char>() {
            return single.into();
        }
        self.symbols.get(cluster).copied().unwrap_or_else(|| {
            let symbol = FIRST_CLUSTER + self.clusters.len() as Symbol;
            self.clusters.push(cluster.into());
            self.symbols.insert(cluster.into(), symbol);
            symbol
        })
    }

    pub fn spell(&self, symbols: &[Symbol]) -> String {
        let mut text = String::with_capacity(symbols.len());
        for &symbol in symbols {
            match char::from_u32(symbol) {
                Some(single) => text.push(single),
                None => text.push_str(&self.clusters[(symbol - FIRST_CLUSTER) as usize]),
            }
        }
        text
    }
}

/// How far an ASCII letter of either case is from the start of the alphabet.
pub(super) fn rank(symbol: Symbol) -> Option<u8> {
    let rank = (symbol | 0x20).wrapping_sub(b'a'.into());
    (rank < LETTERS.into()).then_some(rank as u8)
}

/// Moves an ASCII letter `distance` places round the alphabet, and leaves any other character alone.
pub(super) fn moved(symbol: Symbol, distance: u8) -> Symbol {
    rank(symbol).map_or(symbol, |rank| symbol - Symbol::from(rank) + Symbol::from((rank + distance) % LETTERS))
}

#[test]
fn a_character_is_what_a_reader_sees() {
    let mut alphabet = Alphabet::default();
    assert_eq!(alphabet.read("e\u{301}"), alphabet.read("\u{e9}"));
    let text = "q\u{323}🇳🇿👩‍👩‍👧\r\nq\u{323}";
    let symbols = alphabet.read(text);
    assert_eq!((symbols.len(), symbols[0], &*alphabet.spell(&symbols)), (5, symbols[4], text));
    let shifted: Vec<_> = alphabet.read("zZ@[`{é").into_iter().map(|symbol| moved(symbol, 1)).collect();
    assert_eq!(alphabet.spell(&shifted), "aA@[`{é");
}
