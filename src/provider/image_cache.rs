//! The images that a provider last listed. Only `discover images` reads this, and nothing is decided by it.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{DriverName, Provider, home, saving};
use crate::driver::discovery::Image;

pub const LIFETIME: Duration = Duration::from_secs(3600);
const LARGEST_FILE: u64 = 64 << 20;
/// They choose the cloud and the region where the provider does not.
const OPENSTACK_VARIABLES: [&str; 4] = ["OS_CLOUD", "OS_AUTH_URL", "OS_REGION_NAME", "OS_CLIENT_CONFIG_FILE"];

pub struct ImageCache {
    path: Option<PathBuf>,
    key: String,
}

#[derive(Serialize, Deserialize)]
pub struct Listed {
    seconds: i64,
    pub images: Vec<Image>,
}

impl Listed {
    pub fn new(images: Vec<Image>, now: Timestamp) -> Self {
        Self { seconds: now.as_second(), images }
    }

    /// `None` for a time to come, as after the clock was set back.
    pub fn age(&self, now: Timestamp) -> Option<Duration> {
        now.as_second().checked_sub(self.seconds)?.try_into().ok().map(Duration::from_secs)
    }
}

impl ImageCache {
    pub fn of(provider: &Provider, scope: &str) -> Self {
        let Provider { name, driver, settings, .. } = provider;
        let ambient = (*driver == DriverName::OpenStack).then(|| OPENSTACK_VARIABLES.map(std::env::var_os));
        let place = (name, driver, scope, &settings.region, &settings.credentials, &settings.auth_url, ambient);
        let key = digest(format!("1 {place:?}").as_bytes());
        Self { path: home::cache_directory().map(|it| it.join("images").join(format!("{name}-{key}"))), key }
    }

    /// Whatever is wrong with the file, it is a miss. Its first line is a checksum, since damage may still be JSON.
    pub fn read(&self, now: Timestamp) -> Option<Listed> {
        let mut text = String::new();
        let path = self.path.as_ref().filter(|path| path.is_file())?;
        File::open(path).ok()?.take(LARGEST_FILE).read_to_string(&mut text).ok()?;
        let (_, body) = text.split_once('\n').filter(|(checksum, body)| *checksum == self.checksum(body))?;
        serde_json::from_str(body).ok().filter(|listed: &Listed| listed.age(now).is_some_and(|age| age < LIFETIME))
    }

    pub fn write(&self, listed: &Listed) -> io::Result<()> {
        let path = self.path.as_ref().ok_or_else(|| io::Error::other("there is no home directory"))?;
        let body = serde_json::to_string(listed)?;
        saving::replace(&saving::prepare(path)?, format!("{}\n{body}", self.checksum(&body)).as_bytes())
    }

    fn checksum(&self, body: &str) -> String {
        digest(&[self.key.as_bytes(), body.as_bytes()].concat())
    }
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}
