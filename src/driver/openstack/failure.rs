//! The five services' errors, in terms that mean the same on every cloud, and without what they quote of a secret.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value as Json;

use super::http::Reply;
use super::service::Service;
use super::wire::Fields as _;
use crate::driver::redaction::{excerpt, hide};
use crate::driver::{CloudError, Reason};
use crate::model::Secret;

/// In lower case. The first that a refusal holds decides, since one status stands for many causes.
const CAUSES: &[(&str, Reason)] = &[
    ("overquota", Reason::Quota),
    ("quota exceeded", Reason::Quota),
    ("quota has been met", Reason::Quota),
    ("exceeds allowed", Reason::Quota),
    ("limitexceeded", Reason::Quota),
    ("ipaddressgenerationfailure", Reason::Quota),
    ("externalipaddressexhausted", Reason::Quota),
    ("is immutable", Reason::Busy),
    ("task_state", Reason::Busy),
    ("vm_state building", Reason::Busy),
    ("vlanidinuse", Reason::AlreadyExists),
    ("alreadyallocated", Reason::AlreadyExists),
    ("securitygroupruleexists", Reason::AlreadyExists),
    ("overlaps", Reason::Precondition),
    ("inuse", Reason::InUse),
    ("in use", Reason::InUse),
    ("in-use", Reason::InUse),
    ("already attached", Reason::InUse),
    ("status must be", Reason::InUse),
    ("revisionnumberconstraintfailed", Reason::InUse),
];

pub fn reason_of_status(status: u16) -> Reason {
    match status {
        300..=399 => Reason::Tool,
        401 => Reason::Unauthenticated,
        403 => Reason::Denied,
        404 | 410 => Reason::NotFound,
        409 | 412 => Reason::Precondition,
        413 => Reason::Quota,
        429 => Reason::Busy,
        408 | 500.. => Reason::NoAnswer,
        _ => Reason::Invalid,
    }
}

/// Old clouds say 413 where they mean 429, and tell it from a quota by this header.
pub fn is_rate_limit(reply: &Reply) -> bool {
    reply.status == 429 || (reply.status == 413 && reply.header("Retry-After").is_some_and(|it| it.trim() != "0"))
}

pub fn of(service: Service, reply: &Reply, secrets: &[Secret]) -> CloudError {
    let words = redacted(&words_of(reply), secrets);
    let lower = words.to_ascii_lowercase();
    let stated = CAUSES.iter().find(|(phrase, _)| lower.contains(phrase)).map(|(_, reason)| *reason);
    let reason = match stated.filter(|_| matches!(reply.status, 400 | 403 | 409 | 412 | 413)) {
        _ if is_rate_limit(reply) => Reason::Busy,
        stated => stated.unwrap_or(reason_of_status(reply.status)),
    };
    let remedy = match reason {
        Reason::Quota => {
            Some("free something of that kind, or ask for a higher quota; `openstack quota show` lists them")
        }
        Reason::Denied => Some("the login needs the role `member` in the project, and `admin` for a VLAN"),
        Reason::Unauthenticated => Some("check the credentials"),
        Reason::Tool => Some("earmark follows no redirect; check the service's address in the catalog"),
        _ => None,
    };
    let id = reply.header("x-openstack-request-id").map(|id| format!("x-openstack-request-id: {}", excerpt(id)));
    CloudError {
        remedy: remedy.map(str::to_owned),
        request_ids: id.into_iter().collect(),
        ..CloudError::new(reason, format!("{service:?} answered {}: {words}", reply.status))
    }
}

pub fn words_of(reply: &Reply) -> String {
    let of_json = |json: Json| {
        let inner = json.as_object()?.values().find(|it| it["message"].is_string()).unwrap_or(&json);
        let message = inner.optional("message").or(inner.optional("faultstring"))?;
        Some(inner.optional("type").map_or_else(|| message.to_owned(), |name| format!("{message} ({name})")))
    };
    let text = reply.json().and_then(of_json).unwrap_or_else(|| {
        let page = String::from_utf8_lossy(&reply.body);
        page.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect::<Vec<_>>().join(" ")
    });
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Nova quotes the value that it rejects, and that may be user data, in the clear or in base64.
pub fn redacted(text: &str, secrets: &[Secret]) -> String {
    let quotation = text.find("Value: ").filter(|_| !secrets.is_empty());
    let mut text = quotation.map_or_else(|| text.to_owned(), |at| format!("{}Value: (hidden)", &text[..at]));
    for secret in secrets {
        let encoded = STANDARD.encode(secret.expose());
        let is_encoded = |piece: &&str| piece.len() >= 12 && encoded.contains(piece);
        let pieces = text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c)).filter(is_encoded);
        text = pieces.fold(text.clone(), |text, piece| text.replace(piece, "***"));
        hide(&mut text, secret);
    }
    excerpt(&text)
}
