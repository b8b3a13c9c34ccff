//! Which scopes of which providers a listing covers.

use clap::Args;

use super::connection::{Connection, choose_provider};
use super::console::Console;
use super::failure::Failure;
use super::pricing;
use super::values::parse_identity_part;
use crate::audit::Selection;
use crate::model::{Kind, Prices};
use crate::provider::{self, Provider, Registry};
use crate::report::{Complaint, Searched};

#[derive(Args)]
pub struct Reach {
    /// Only this project
    #[arg(long, value_parser = parse_identity_part)]
    pub project: Option<String>,
    /// Only stacks of this name
    #[arg(long, value_name = "NAME", value_parser = parse_identity_part)]
    pub stack: Option<String>,
    /// Only this owner
    #[arg(long, value_parser = parse_identity_part)]
    pub owner: Option<String>,
    /// Every scope that the provider lists, or else that its credentials reach
    #[arg(long)]
    pub all_scopes: bool,
    /// Every scope of every provider in providers.toml
    #[arg(long)]
    pub all_providers: bool,
}

/// A provider, and those of its scopes that are wanted.
pub struct Source {
    pub provider: Provider,
    pub prices: Option<Prices>,
    pub scopes: Scopes,
}

pub enum Scopes {
    These(Vec<String>),
    /// The one that the credentials name.
    Usual,
    /// All that the credentials reach.
    Reachable,
}

impl Reach {
    pub fn selection(&self) -> Selection<'_> {
        Selection { project: self.project.as_deref(), stack: self.stack.as_deref(), owner: self.owner.as_deref() }
    }

    pub fn is_wide(&self) -> bool {
        self.all_scopes || self.all_providers
    }

    pub fn sources(&self, console: &Console) -> Result<Vec<Source>, Failure> {
        if self.is_wide() && console.options.scope.is_some() {
            let complaint = Complaint::new("--scope excludes --all-scopes and --all-providers");
            return Err(Failure::Usage(complaint.hint("keep one")));
        }
        let providers =
            if self.all_providers { every_provider(console)? } else { vec![choose_provider(console, None)?] };
        let source = |provider: Provider| {
            let scopes = match &provider.scopes[..] {
                _ if !provider.driver.is_full() => return Err(provider::Error::DiscoveryOnly(provider.name).into()),
                [] if self.is_wide() => Scopes::Reachable,
                listed if self.is_wide() => Scopes::These(listed.to_vec()),
                _ => provider
                    .choose_scope(console.options.scope.clone())?
                    .map_or(Scopes::Usual, |it| Scopes::These(vec![it])),
            };
            Ok(Source { prices: pricing::prices(&provider)?, provider, scopes })
        };
        providers.into_iter().map(source).collect()
    }
}

/// A built-in one is there for everyone, so it counts only where it is named.
fn every_provider(console: &Console) -> Result<Vec<Provider>, Failure> {
    let chosen = console.options.chosen_provider().map(|name| provider::find(&name)).transpose()?;
    let is_wanted = |it: &Provider| !it.is_built_in() || chosen.as_ref().is_some_and(|chosen| chosen.name == it.name);
    let mut providers = Registry::load()?.providers;
    providers.retain(|provider| provider.driver.is_full() && is_wanted(provider));
    if providers.is_empty() {
        let complaint = Complaint::new("providers.toml has no provider that can hold a stack");
        return Err(Failure::Usage(complaint.hint("`earmark provider add` makes one; --provider adds a built-in one")));
    }
    Ok(providers)
}

impl Source {
    /// Empty for all.
    pub fn services<'a>(&'a self, console: &'a Console) -> &'a [String] {
        super::connection::choose_services(console, &self.provider)
    }

    pub fn searches(&self, kind: Kind, console: &Console) -> bool {
        let services = self.services(console);
        services.is_empty() || services.iter().any(|service| service == kind.service)
    }

    /// With nothing read yet.
    pub fn searched(&self, scope: Option<String>) -> Searched {
        Searched { provider: self.provider.name.clone(), scope, prices: self.prices.clone(), ..Searched::default() }
    }

    pub fn connect<'c>(&self, scope: Option<String>, console: &'c Console) -> Result<Connection<'c>, Failure> {
        Connection::to(console, &self.provider, scope, self.services(console))
    }
}
