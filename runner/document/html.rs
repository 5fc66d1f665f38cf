//! Prose as HTML that is safe to put in a page, with an empty slot for each box.

use std::borrow::Cow;
use std::collections::HashMap;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Page, inline, markdown};

impl Page {
    /// Box `n` goes in `<div data-box="n">`.
    pub fn html(&self) -> String {
        self.html_with(|url| url.into())
    }

    /// With each relative address rewritten.
    pub fn html_with(&self, address: impl Fn(&str) -> String + Send + Sync) -> String {
        fn evaluator<F: Fn(&str) -> Option<Cow<'_, str>>>(evaluate: F) -> F {
            evaluate
        }
        let relative =
            ammonia::UrlRelative::Custom(Box::new(evaluator(|url| Some(address(url).into()))));
        sanitiser().url_relative(relative).clean(&self.unsanitised_html()).to_string()
    }

    pub(super) fn unsanitised_html(&self) -> String {
        let lines = &self.source.lines;
        let slots = self.boxes.iter().enumerate().map(|(index, code_box)| {
            (lines.index(code_box.frame.start), format!("<div data-box=\"{index}\"></div>\n"))
        });
        let sections = self.sections.iter().map(|section| {
            let html = match section.label.as_deref() {
                Some("") => "<details><summary>More</summary>\n".into(),
                Some(label) => {
                    format!("<details><summary>{}</summary>\n", ammonia::clean_text(label))
                }
                None => "</details>\n".into(),
            };
            (section.line, html)
        });
        let mut replaced: HashMap<usize, String> = slots.chain(sections).collect();
        let mut slugs = self.headings.iter().map(|heading| heading.slug.as_str());
        let mut events = inline::restore(markdown(&self.source.shadow), &self.inlines, self.text());
        let shown = std::iter::from_fn(|| {
            let (mut event, span) = events.next()?;
            match &mut event {
                Event::Rule | Event::Start(Tag::CodeBlock(_)) => {
                    let Some(html) = replaced.remove(&lines.index(span.start)) else {
                        return Some(event);
                    };
                    if event != Event::Rule {
                        events.find(|(event, _)| *event == Event::End(TagEnd::CodeBlock));
                    }
                    event = Event::Html(html.into());
                }
                Event::Start(Tag::Heading { id, .. }) => *id = slugs.next().map(Into::into),
                Event::TaskListMarker(done) => {
                    event = Event::InlineHtml(
                        format!("<input{}> ", if *done { " checked" } else { "" }).into(),
                    );
                }
                _ => {}
            }
            Some(event)
        });
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, shown);
        // The page's security policy forbids the `style` attribute.
        for side in ["left", "center", "right"] {
            html = html.replace(
                &format!(" style=\"text-align: {side}\">"),
                &format!(" align=\"{side}\">"),
            );
        }
        html
    }
}

fn sanitiser<'a>() -> ammonia::Builder<'a> {
    let mut builder = ammonia::Builder::default();
    for heading in ["h1", "h2", "h3", "h4", "h5", "h6"] {
        builder.add_tag_attributes(heading, ["id"]);
    }
    builder
        .add_tags(["input"])
        .add_tag_attributes("input", ["checked"])
        .set_tag_attribute_value("input", "type", "checkbox")
        .set_tag_attribute_value("input", "disabled", "")
        .set_tag_attribute_value("input", "aria-label", "Done")
        .add_tag_attributes("details", ["open"])
        .add_tag_attributes("code", ["class"])
        .add_tag_attributes("div", ["data-box", "id"])
        .add_tag_attributes("span", ["data-quote", "data-measure", "data-digits"])
        .add_allowed_classes("span", ["math", "math-inline", "math-display"])
        .add_allowed_classes("sup", ["footnote-reference", "footnote-definition-label"])
        .add_allowed_classes("div", ["footnote-definition"])
        .attribute_filter(|element, attribute, value| {
            let foreign_class = (element, attribute) == ("code", "class")
                && (!value.starts_with("language-") || value.contains(char::is_whitespace));
            (!foreign_class).then_some(Cow::Borrowed(value))
        });
    builder
}
