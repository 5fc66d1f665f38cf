//! Which boxes import which, at one moment.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::document::{self, Page};
use crate::script::Needs;

#[derive(Default)]
pub struct Graph {
    /// In the page's order.
    pub nodes: Vec<Node>,
    by_name: HashMap<String, usize>,
}

pub struct Node {
    pub name: String,
    pub script: Arc<str>,
    pub needs: Needs,
}

impl Graph {
    pub fn new(page: &Page) -> Self {
        let node = |code_box: &document::CodeBox| {
            let script = document::script(&code_box.code);
            Node { name: code_box.name.clone(), needs: Needs::of(&script), script: script.into() }
        };
        Self {
            nodes: page.boxes.iter().map(node).collect(),
            by_name: page.names().map(Into::into).zip(0..).collect(),
        }
    }

    /// The scripts that a box imports, directly or not.
    pub fn imports(&self, index: usize) -> BTreeMap<String, Arc<str>> {
        let (mut found, mut waiting) = (BTreeMap::new(), vec![&self.nodes[index]]);
        while let Some(node) = waiting.pop() {
            let imported = node.needs.imports.iter().filter_map(|name| self.get(name));
            waiting.extend(imported.filter(|import| {
                found.insert(import.name.clone(), import.script.clone()).is_none()
            }));
        }
        found
    }

    /// Whether a box, or anything that it imports, times itself.
    pub fn needs_quiet(&self, index: usize) -> bool {
        let is_quiet = |name: &String| self.get(name).is_some_and(|node| node.needs.quiet);
        self.nodes[index].needs.quiet || self.imports(index).keys().any(is_quiet)
    }

    /// The boxes that import any of these names, directly or not.
    pub fn importers<'a>(&'a self, names: impl IntoIterator<Item = &'a str>) -> HashSet<usize> {
        let mut direct: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, node) in self.nodes.iter().enumerate() {
            node.needs.imports.iter().for_each(|name| direct.entry(name).or_default().push(index));
        }
        let (mut found, mut waiting): (_, Vec<_>) = (HashSet::new(), names.into_iter().collect());
        while let Some(name) = waiting.pop() {
            let new =
                direct.remove(name).into_iter().flatten().filter(|&index| found.insert(index));
            waiting.extend(new.map(|index| self.nodes[index].name.as_str()));
        }
        found
    }

    /// The names that stand for another script in `other`, or for none.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let names = self.nodes.iter().chain(&other.nodes).map(|node| node.name.as_str());
        names.filter(|name| {
            self.get(name).map(|node| &node.script) != other.get(name).map(|node| &node.script)
        })
    }

    fn get(&self, name: &str) -> Option<&Node> {
        self.by_name.get(name).map(|&index| &self.nodes[index])
    }
}
