//! A rule string that is read can be written, read back and run.
#![no_main]

use std::fmt::{Debug, Display};
use std::str::FromStr;

use orbium_kernels::Size;
use orbium_kernels::automata::{Board, CyclicRule, Edges, Life, Life3dRule, LifeRule};

fn read<Rule: FromStr<Err: Debug> + Display + Debug + PartialEq>(text: &str) -> Option<Rule> {
    let rule: Rule = text.parse().ok()?;
    assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    Some(rule)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    read::<CyclicRule>(text);
    read::<Life3dRule>(text);
    if let Some(rule) = read::<LifeRule>(text) {
        let soup = Board::soup(Size::square(5).unwrap(), 0.5, 1).unwrap();
        let _ = Life::new(&soup, &rule, Edges::Wrap).map(|life| life.step(1));
    }
});
