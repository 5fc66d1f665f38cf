//! Any text is a page, and an edit of a box changes that box alone.
#![no_main]

use orbium::document::Page;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let page = Page::parse(text);
    assert_eq!(page.text(), text);
    assert!(!page.html().contains("<script"));
    let codes = |page: &Page| page.boxes.iter().map(|found| found.code.clone()).collect::<Vec<_>>();
    for index in 0..page.boxes.len().min(3) {
        page.locate(index, 2, 2, String::new());
        let mut expected = codes(&page);
        expected[index] = ":::static\nedited".into();
        assert_eq!(codes(&Page::parse(&page.with_code(index, &expected[index]))), expected);
    }
});
