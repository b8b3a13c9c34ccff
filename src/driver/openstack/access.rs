//! Keystone's role assignments on the project.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::login::{Login, Token};
use super::session::Session;
use super::wire::{Fields as _, escape, unreadable};
use crate::driver::access::{Access, Grant, Holder};
use crate::driver::{CloudError, Reason};
use crate::model::Secret;

const NEVER_SHOWN: &str =
    "Not shown: administrators of other projects and of the system, whom the default policies let act here too.";
const RIGHT: &str = "the login needs the role `reader` on the project's domain or on the system, or `admin` in the project; \
                     an application credential carries only roles in the project";

pub fn of(session: &Session, timeout: Duration) -> Access {
    let token = &session.token(timeout);
    let (grants, gap) = match assignments(session, token, timeout) {
        Ok(reply) => {
            let all = reply["role_assignments"].members();
            let is_cut = reply["truncated"] == true || reply["links"]["next"].is_string();
            let cut = CloudError::new(Reason::Tool, "Keystone has cut the list off")
                .with_remedy("ask the cloud's operator to raise `list_limit`");
            (all.map(|it| grant(it, &reply)).collect(), is_cut.then(|| ("all roles".to_owned(), cut)))
        }
        Err(error) => {
            let own = token.roles.members().map(|role| held_by(&token.user, role));
            (own.collect(), Some(("the roles of others than this login".to_owned(), error)))
        }
    };
    Access { grants, gaps: gap.into_iter().collect(), never_shown: NEVER_SHOWN }
}

/// A role on the domain or on the system counts only in a token for that scope, so one is asked for if need be.
fn assignments(session: &Session, token: &Token, timeout: Duration) -> Result<Json, CloudError> {
    let login = &Login { transport: &session.transport, entry: &token.entry, project: None, timeout };
    let mut answer = ask(login, &token.secret, &token.project);
    for scope in [json!({ "domain": { "id": token.domain } }), json!({ "system": { "all": true } })] {
        if token.is_delegated || !answer.as_ref().is_err_and(|error| error.reason == Reason::Denied) {
            break;
        }
        match login.trade(&token.secret, scope) {
            Ok(wider) => answer = ask(login, &wider, &token.project),
            Err(error) if error.reason == Reason::Unauthenticated => {}
            Err(error) => return Err(error),
        }
    }
    answer
}

fn ask(login: &Login<'_>, token: &Secret, project: &str) -> Result<Json, CloudError> {
    let query = format!("scope.project.id={}&effective&include_names=true", escape(project));
    let reply = login.read(token, &format!("/role_assignments?{query}"));
    let reply = reply.map_err(|error| if error.reason == Reason::Denied { error.with_remedy(RIGHT) } else { error })?;
    let is_sound = |it: &Json| it["scope"]["project"]["id"] == project && it["role"]["id"].is_string();
    match reply["role_assignments"].as_array() {
        Some(all) if all.iter().all(is_sound) => Ok(reply),
        _ => Err(unreadable("it is not a list of this project's roles")),
    }
}

fn held_by(user: &Json, role: &Json) -> Grant {
    let name = user.optional("name").map(|name| match user["domain"].optional("name") {
        Some(domain) => format!("{name}@{domain}"),
        None => name.to_owned(),
    });
    let role = role.optional("name").unwrap_or(role.text("id")).to_owned();
    Grant { holder: Holder::User, name, subject: user.text("id").to_owned(), role, granted_on: None, through: None }
}

/// The effective list has only users. The link to the assignment that each line comes from tells the rest:
/// `.../{projects|domains}/ID/{users|groups}/ID/roles/ID`.
fn grant(assignment: &Json, reply: &Json) -> Grant {
    let words: Vec<_> = assignment["links"].text("assignment").split('/').collect();
    let after = |word: &str| words.windows(2).rfind(|pair| pair[0] == word).map(|pair| pair[1]);
    let named = |level: &str| Some(format!("{level}/{}", after(&format!("{level}s"))?));
    let implier = after("roles").filter(|id| assignment["role"]["id"] != *id).map(|id| {
        let known = reply["role_assignments"].members().map(|it| &it["role"]).find(|role| role["id"] == id);
        format!("role/{}", known.and_then(|role| role.optional("name")).unwrap_or(id))
    });
    let through: Vec<_> = named("group").into_iter().chain(implier).collect();
    Grant {
        granted_on: named("project").or_else(|| named("domain")),
        through: (!through.is_empty()).then(|| through.join(",")),
        ..held_by(&assignment["user"], &assignment["role"])
    }
}
