//! Between the file's tree and plain data.

use serde_json::{Value as Json, json};

use crate::source::{Content, Entry, Node, Span};

/// `None` if any part is pending, secret or of a type that no setting takes.
pub fn to_json(node: &Node) -> Option<Json> {
    to_json_with(&node.content, &mut |_| None)
}

/// `other` says what stands for a part that is not plain data.
pub fn to_json_with(content: &Content, other: &mut impl FnMut(&Content) -> Option<Json>) -> Option<Json> {
    Some(match content {
        Content::Text(text) => json!(text),
        Content::Integer(number) => json!(number),
        Content::Float(number) => json!(number),
        Content::Bool(flag) => json!(flag),
        Content::List(nodes) => nodes.iter().map(|node| to_json_with(&node.content, other)).collect::<Option<_>>()?,
        Content::Table(entries) => {
            let entry = |entry: &Entry| Some((entry.key.clone(), to_json_with(&entry.node.content, other)?));
            Json::Object(entries.iter().map(entry).collect::<Option<_>>()?)
        }
        Content::Other(_) | Content::Pending(_) | Content::Secret(_) => return other(content),
    })
}

/// What an expression at `span` gave. `none` is left out, wherever it stands.
pub fn to_node(json: Json, span: &Span) -> Option<Node> {
    let spelling = (json.is_number() || json.is_boolean()).then(|| json.to_string());
    let content = match json {
        Json::Null => return None,
        Json::Bool(flag) => Content::Bool(flag),
        Json::Number(it) => it.as_i64().map_or(Content::Float(it.as_f64().unwrap_or_default()), Content::Integer),
        Json::String(text) => Content::Text(text),
        Json::Array(members) => Content::List(members.into_iter().filter_map(|it| to_node(it, span)).collect()),
        Json::Object(entries) => {
            let entry = |(key, value)| Some(Entry { key, key_span: span.clone(), node: to_node(value, span)? });
            Content::Table(entries.into_iter().filter_map(entry).collect())
        }
    };
    Some(Node { span: span.clone(), content, spelling, is_computed: true })
}

/// As it reads where text is wanted.
pub fn spell(json: Json) -> String {
    if let Json::String(text) = json { text } else { json.to_string() }
}
