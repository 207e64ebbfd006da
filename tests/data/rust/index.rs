// Spends its time in inlined code of the standard library.
use std::collections::HashMap;
struct Index {
    lists: HashMap<String, Vec<u32>>,
}
impl Index {
    #[inline(never)]
    fn add(&mut self, word: &str, id: u32) {
        let e = self.lists.entry(word.to_string()).or_default();
        if !e.contains(&id) {
            e.push(id);
        }
    }
    #[inline(never)]
    fn eval(&self) -> usize {
        let mut v: Vec<_> = self
            .lists
            .iter()
            .map(|(k, l)| (l.iter().filter(|x| **x % 3 == 0).count(), k.clone()))
            .collect();
        v.sort_by(|a, b| b.0.cmp(&a.0));
        v.len() + v[0].0
    }
}
fn main() {
    let mut index = Index {
        lists: HashMap::new(),
    };
    for i in 0..20000u32 {
        index.add(&format!("w{}", i * 31 % 23), i);
    }
    println!("{}", index.eval());
}
