//! What is asked of a driver, in order. The second copy is the first one's neighbour, and never hears a reply.

use std::collections::BTreeMap;

use super::bench::{Bench, Faults, Replies, Subject, none};
use super::sample::{PROJECT, Specimen};
use crate::driver::{Answer, Creation};
use crate::exec::Survey;
use crate::kinds::instance;
use crate::model::{Capability, Identity, Key, Labels, Object, Resource, Stack, Value, mark};
use crate::plan::{Change, Plan, Relabelling, Work, diff};
use crate::report::{Complaint, Trial};

const FOREIGN_LABEL: &str = "another-tool";

/// A check that has nothing to try says why.
type Finding = Result<Option<&'static str>, Faults>;

struct Suite<'a> {
    bench: Bench<'a>,
    first: &'a mut Subject,
    second: &'a mut Subject,
    before: &'a Survey,
    /// What the first copy's creates were sent with.
    creates: Vec<Resource>,
    /// The second copy's objects, before the first is changed.
    neighbours: Vec<Object>,
}

#[derive(PartialEq)]
enum OnFailure {
    GoOn,
    /// The later checks build on it.
    Stop,
}

pub fn run_all<'a>(bench: Bench<'a>, [first, second]: &'a mut [Subject; 2], before: &'a Survey) -> Vec<Trial> {
    use OnFailure::{GoOn, Stop};
    type Check<'a> = fn(&mut Suite<'a>) -> Finding;
    let checks: [(&str, &str, Check<'a>, OnFailure); 15] = [
        ("discovery", "Regions, zones, flavors and images can be read", Suite::discovery, GoOn),
        ("create", "The sample applies", Suite::create, Stop),
        ("labels", "Listings show one object for each resource, with its labels", Suite::labels, Stop),
        ("read", "A read by id agrees with the listing", Suite::read, GoOn),
        ("fields", "Objects read back as they were given, so a second plan is empty", Suite::fields, Stop),
        ("console", "An instance's console can be read", Suite::console, GoOn),
        ("lost create", "A create whose reply is lost is found, and makes one object", Suite::lost_create, Stop),
        ("relabel", "A label can be added, and another tool's label is no change", Suite::relabel, Stop),
        ("update", "Round 2 applies, and keeps ids and other labels", Suite::update, Stop),
        ("unlabel", "A label can be removed", Suite::unlabel, GoOn),
        ("unique names", "A create that is sent twice makes no twin, where that is claimed", Suite::unique_names, GoOn),
        ("destroy", "The identity alone finds and deletes everything", Suite::destroy, Stop),
        ("neighbour", "A stack of another owner was left as it was", Suite::neighbour, Stop),
        ("lost replies", "An update and a delete whose replies are lost are settled", Suite::lost_replies, GoOn),
        ("bystanders", "What was in the scope before is still there", Suite::bystanders, GoOn),
    ];
    let mut suite = Suite { bench, first, second, before, creates: Vec::new(), neighbours: Vec::new() };
    let (interrupt, mut has_stopped) = (&bench.console.interrupt, false);
    let run = |(name, claim, check, on_failure): (&'static str, &'static str, Check<'a>, OnFailure)| {
        let finding = (!has_stopped && !interrupt.is_stopping()).then(|| {
            bench.cloud().progress.note(&format!("checking: {name}"));
            check(&mut suite)
        });
        let finding = match finding {
            _ if interrupt.is_stopping() => Ok(Some("interrupted")),
            None => Ok(Some("an earlier check failed")),
            Some(finding) => finding,
        };
        has_stopped |= finding.is_err() && on_failure == Stop;
        Trial::new(name, claim, finding)
    };
    checks.into_iter().map(run).collect()
}

impl Suite<'_> {
    fn discovery(&mut self) -> Finding {
        if !self.bench.connection.provider.driver.has_discovery() {
            return Ok(Some("the driver does not have it"));
        }
        let (offers, timeout) = (self.bench.connection.discovery(), self.bench.timeout());
        let errors = [
            ("the regions", offers.regions(timeout).err()),
            ("the zones", offers.zones(timeout).err()),
            ("the flavors", offers.flavors(timeout).err()),
            ("the images", offers.images(timeout).err()),
        ];
        passes(none(errors.iter().filter_map(|(what, error)| Some(Complaint::of_unread(what, error.as_ref()?)))))
    }

    fn create(&mut self) -> Finding {
        let (stack, plan) = self.bench.plan(&self.first.specimen.made)?;
        let created = |change: &Change| match &change.work {
            Work::Create { resource, .. } => Some(resource.as_ref().clone()),
            _ => None,
        };
        self.creates = plan.changes.iter().filter_map(created).collect();
        passes(self.bench.apply(self.first, &stack, &plan, Replies::Heard))
    }

    fn labels(&mut self) -> Finding {
        passes(self.stands_once(self.first.identity()))
    }

    fn read(&mut self) -> Finding {
        let mut faults = Faults::new();
        for (_, listed) in self.bench.owned(self.first.identity())? {
            let fault = match self.bench.get(listed.kind, &listed.id)? {
                None => Some("is listed, but a read says that it does not exist".to_owned()),
                Some(read) => {
                    let is_whole = self.bench.connection.provider.driver.manifest().is_some();
                    let details = [("fields", listed.fields != read.fields), ("facts", listed.facts != read.facts)];
                    let detail = details.into_iter().find(|(_, differs)| is_whole && *differs).map(|(what, _)| what);
                    difference(&listed, &read).or(detail).map(|what| format!("is listed and read with other {what}"))
                }
            };
            faults.extend(fault.map(|fault| Complaint::new(format!("{listed} {fault}"))));
        }
        passes(none(faults))
    }

    fn fields(&mut self) -> Finding {
        passes(self.is_settled(&self.first.specimen.made))
    }

    fn console(&mut self) -> Finding {
        if !self.bench.cloud().driver.has_console() {
            return Ok(Some("the driver does not have it"));
        }
        let Some((_, id)) = self.first.made.iter().find(|(kind, _)| *kind == instance::KIND) else {
            return Ok(Some("the sample has no instance"));
        };
        let text = self.bench.cloud().driver.console_log(id, Some(1), self.bench.timeout());
        passes(text.map(drop).map_err(|error| vec![Complaint::of_unread("the console", &error)]))
    }

    fn lost_create(&mut self) -> Finding {
        let (stack, plan) = self.bench.plan(&self.second.specimen.made)?;
        self.bench.apply(self.second, &stack, &plan, Replies::Lost)?;
        self.stands_once(self.second.identity())?;
        self.neighbours = self.bench.owned(self.second.identity())?.into_iter().map(|(_, object)| object).collect();
        Ok(None)
    }

    fn relabel(&mut self) -> Finding {
        self.set_foreign_label(Some("kept"))?;
        passes(self.is_settled(&self.first.specimen.made))
    }

    fn update(&mut self) -> Finding {
        let before = self.bench.owned(self.first.identity())?;
        none(untold_changes(&self.first.specimen, &before))?;
        let (stack, plan) = self.bench.plan(&self.first.specimen.changed)?;
        if plan.visible().next().is_none() {
            return Ok(Some("the sample has no variable `round` that changes anything"));
        }
        self.bench.apply(self.first, &stack, &plan, Replies::Heard)?;
        self.is_settled(&self.first.specimen.changed)?;
        let lasting = |(key, _): &&(Key, Object)| !plan.replaced.contains(key) && stack.keys().any(|it| it == key);
        passes(self.bench.eventually(|| {
            let after: BTreeMap<_, _> = self.bench.owned(&stack.identity)?.into_iter().collect();
            none(before.iter().filter(lasting).filter_map(|(key, old)| {
                let what = match after.get(key) {
                    Some(new) if new.id != old.id && !key.kind.is_part() => "has another id",
                    Some(new) if new.labels.get(FOREIGN_LABEL) != old.labels.get(FOREIGN_LABEL) => "has lost a label",
                    Some(_) => return None,
                    None => "is not listed",
                };
                Some(Complaint::new(format!("{key} {what} after an update in place")))
            }))
        }))
    }

    fn unlabel(&mut self) -> Finding {
        passes(self.set_foreign_label(None))
    }

    /// A second send is all that a false claim takes to leave a twin that no listing shows yet.
    fn unique_names(&mut self) -> Finding {
        let (Bench { operation, .. }, cloud) = (self.bench, self.bench.cloud());
        let is_claimed = |it: &&Resource| Capability::find(cloud.driver.capabilities(), it.key.kind).unique_names;
        let free_standing = self.creates.iter().filter(is_claimed).filter(|it| it.uses.is_empty());
        let resources: BTreeMap<_, _> = free_standing.map(|resource| (resource.key.kind.name, resource)).collect();
        let (now, dependencies, mut objects) = (cloud.clock.time(), &BTreeMap::new(), Vec::new());
        let expiry = self.first.specimen.made.ttl.and_then(|ttl| now.checked_add(ttl).ok());
        let mut faults = Faults::new();
        for &resource in resources.values() {
            let labels = &mark::for_create(self.first.identity(), resource, operation, expiry);
            let creation = Creation { resource, labels, dependencies, now };
            match cloud.driver.create(&creation, cloud.limits.timeout) {
                Answer::Accepted(object) => objects.push((resource.key.clone(), object)),
                Answer::Refused(_) => {}
                // Its twin may not be listed yet.
                Answer::Unknown(error) => {
                    let fault = Complaint::new(format!("a second create of {} was not refused: {error}", resource.key));
                    faults.push(fault.hint("refuse a namesake with `already_exists`"));
                }
            }
        }
        // Whatever it has answered.
        let is_resent = |(key, _): &(Key, Object)| resources.values().any(|resource| resource.key == *key);
        objects.extend(self.bench.owned(self.first.identity())?.into_iter().filter(is_resent));
        for (key, twin) in objects {
            if self.first.made.iter().all(|(_, id)| *id != twin.id) {
                let fault = Complaint::new(format!("a second create of {key} made {twin}"));
                faults.push(fault.hint("take `unique_names` out of the manifest, or refuse with `already_exists`"));
                self.first.made.push((twin.kind, twin.id));
            }
        }
        none(faults).map(|()| resources.is_empty().then_some("no resource that stands alone is of such a kind"))
    }

    fn destroy(&mut self) -> Finding {
        passes(self.bench.destroy(self.first, Replies::Heard))
    }

    fn neighbour(&mut self) -> Finding {
        self.are_unchanged(self.neighbours.iter())?;
        passes(self.is_settled(&self.second.specimen.made))
    }

    fn lost_replies(&mut self) -> Finding {
        let (stack, plan) = self.bench.plan(&self.second.specimen.changed)?;
        self.bench.apply(self.second, &stack, &plan, Replies::Lost)?;
        self.is_settled(&self.second.specimen.changed)?;
        passes(self.bench.destroy(self.second, Replies::Lost))
    }

    /// Other runs of the suite may come and go meanwhile, and so may what the cloud has made for them.
    fn bystanders(&mut self) -> Finding {
        let is_bystander = |it: &&Object| !it.cloud_made && it.identity().is_none_or(|it| it.project != PROJECT);
        let mut bystanders = self.before.objects.iter().filter(is_bystander).peekable();
        if bystanders.peek().is_none() {
            return Ok(Some("the scope was empty"));
        }
        let or_else = "if someone else changed it meanwhile, run the suite again in a quiet scope";
        passes(self.are_unchanged(bystanders).map_err(|faults| faults.into_iter().map(|it| it.hint(or_else)).collect()))
    }

    fn stands_once(&self, identity: &Identity) -> Result<(), Faults> {
        self.bench.eventually(|| {
            let owned = self.bench.owned(identity)?;
            none(self.creates.iter().filter_map(|resource| {
                let objects: Vec<_> = owned.iter().filter(|(key, _)| *key == resource.key).collect();
                let fault = match objects[..] {
                    [(_, object)] => lacking_label(object, resource, identity, self.bench.operation)
                        .map(|label| format!("is listed without the label `{label}` as it was given"))?,
                    _ => format!("is listed {} times", objects.len()),
                };
                Some(Complaint::new(format!("{} {fault}", resource.key)))
            }))
        })
    }

    fn is_settled(&self, stack: &Stack) -> Result<(), Faults> {
        self.bench.eventually(|| none(wishes(&self.bench.plan(stack)?.1)))
    }

    fn set_foreign_label(&self, value: Option<&str>) -> Result<(), Faults> {
        let labels = BTreeMap::from([(FOREIGN_LABEL.to_owned(), value.map(str::to_owned))]);
        let can_bear_it = |object: &Object| {
            let other_id = self.bench.cloud().driver.id_with_labels(object, &mark::changed(&object.labels, &labels));
            !object.kind.is_part() && other_id.is_none()
        };
        let change = |(key, object): (Key, Object)| {
            let relabelling =
                Relabelling { id: object.id, from: Some(key.clone()), labels: labels.clone(), verb: "label" };
            Change::new(&key, Work::Relabel(relabelling))
        };
        let owned = self.bench.owned(self.first.identity())?.into_iter().filter(|(_, object)| can_bear_it(object));
        self.bench.relabel(&self.first.specimen.made, &owned.map(change).collect::<Vec<_>>())?;
        self.bench.eventually(|| {
            let owned = self.bench.owned(self.first.identity())?;
            let is_stale = |it: &Object| can_bear_it(it) && it.labels.get(FOREIGN_LABEL).map(String::as_str) != value;
            let stale = owned.iter().filter(|(_, object)| is_stale(object));
            none(stale.map(|(key, _)| Complaint::new(format!("{key} is still listed with its old labels"))))
        })
    }

    fn are_unchanged<'o>(&self, objects: impl Iterator<Item = &'o Object>) -> Result<(), Faults> {
        let listed = self.bench.listed()?;
        let now: BTreeMap<_, _> = listed.iter().map(|object| (&object.id, object)).collect();
        none(objects.filter_map(|old| {
            let fault = match now.get(&old.id) {
                None => "is gone".to_owned(),
                Some(new) => format!("now has other {}", difference(old, new)?),
            };
            Some(Complaint::new(format!("{old} {fault}")))
        }))
    }
}

fn passes(result: Result<(), Faults>) -> Finding {
    result.map(|()| None)
}

fn lacking_label(object: &Object, resource: &Resource, identity: &Identity, operation: &str) -> Option<String> {
    let mut given: Labels = mark::of_ownership(identity, resource, operation);
    given.extend(resource.labels.clone());
    let lacking = given.into_iter().find(|(key, value)| object.labels.get(key) != Some(value)).map(|(key, _)| key);
    let lacking = lacking.or_else(|| object.expires_at().is_none().then(|| mark::EXPIRES.to_owned()));
    lacking.filter(|_| !object.kind.is_part())
}

fn difference(one: &Object, other: &Object) -> Option<&'static str> {
    let differs = [
        ("labels", one.labels != other.labels),
        ("names", one.name != other.name),
        ("scopes", one.scope != other.scope),
    ];
    differs.into_iter().find(|(_, differs)| *differs).map(|(what, _)| what)
}

/// An update of a field that reads as null is never planned, and so would pass untried.
fn untold_changes(Specimen { made, changed }: &Specimen, live: &[(Key, Object)]) -> Faults {
    let fields = |stack: &Stack, key: &Key| Some(stack.resources.iter().find(|it| it.key == *key)?.spec.fields());
    let mut faults = Faults::new();
    for (key, object) in live {
        let Some((old, new)) = fields(made, key).zip(fields(changed, key)) else { continue };
        let changes = new.iter().filter(|(field, it)| old.get(field) != Some(it) && !matches!(it, Value::Secret(_)));
        for (field, _) in changes.filter(|(field, _)| diff::is_untold(&object.fields, field)) {
            let fault = Complaint::new(format!("round 2 changes `{field}` of {key}, which the driver gives as null"));
            faults.push(fault.hint("give its value back, or no change of it will ever be made"));
        }
    }
    faults
}

/// It names fields and no values, which may be secret.
fn wishes(plan: &Plan) -> impl Iterator<Item = Complaint> {
    plan.visible().map(|change| {
        let fields: Vec<_> = change.fields.iter().map(|it| it.field.as_str()).collect();
        let (action, key) = (change.work.action(), &change.resource);
        Complaint::new(format!("a plan would still {action} {key}, for: {}", fields.join(", ")))
            .hint("give each field back in the form in which it was given, or as null where the cloud cannot tell")
    })
}
