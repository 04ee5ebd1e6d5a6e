//! Where Neo4j is, and a connection to it that fails quickly and clearly.

use std::time::Duration;

use neo4rs::{ConfigBuilder, Query, Row};
use percent_encoding::percent_decode_str;
use tokio::time::timeout;
use url::Url;

use crate::query::ExploreError;
use crate::secrets::{KeyringEntry, KeyringTimeout};

/// The variables that name a server and an account, as Neo4j's own tools read them.
pub const NEO4J_VARIABLES: [&str; 4] =
    ["NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"];

const KEYRING_SERVICE: &str = "pwg-neo4j";
const KEYRING_WAIT: Duration = Duration::from_secs(2);

/// How long a server has to accept an account. The driver alone would retry for a minute.
const GREETING_WAIT: Duration = Duration::from_secs(7);

/// The driver's own timeout, which defaults to 30 s. It must never expire first, because each call
/// has its own timeout, in [`Session::within`].
const DRIVER_WAIT: Duration = Duration::from_secs(u32::MAX as u64);

const SCHEMES: [&str; 6] = ["bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc"];

/// A server and an account on it.
pub struct Neo4j {
    scheme: String,
    /// Its host and port.
    address: String,
    user: String,
    password: Option<String>,
    database: Option<String>,
}

impl Neo4j {
    /// The server at a URI, else at `NEO4J_URI`. The password goes there, so the URI must come from
    /// the operator and never from a tool's caller.
    pub fn locate(uri: Option<&str>) -> Result<Self, ExploreError> {
        let [named, user, password, database] =
            NEO4J_VARIABLES.map(|name| std::env::var(name).ok().filter(|text| !text.is_empty()));
        let uri = uri.or(named.as_deref()).ok_or(ExploreError::NoServer)?.trim();
        // The URI is not repeated, as it may hold a password.
        let invalid = |cause: &str| ExploreError::InvalidUri(cause.to_owned());
        let url =
            Url::parse(&if uri.contains("://") { uri.into() } else { format!("bolt://{uri}") })
                .map_err(|error| invalid(&format!("cannot be read ({error})")))?;
        let host = url.host_str().ok_or_else(|| invalid("has no host"))?;
        if !SCHEMES.contains(&url.scheme()) {
            return Err(invalid(&format!("must begin with one of {}", SCHEMES.join(", "))));
        }
        if url.password().is_some() {
            return Err(invalid("holds a password, which belongs in NEO4J_PASSWORD"));
        }
        let given = |part: &str| {
            (!part.is_empty()).then(|| percent_decode_str(part).decode_utf8_lossy().into_owned())
        };
        Ok(Self {
            scheme: url.scheme().to_owned(),
            address: format!("{host}:{}", url.port().unwrap_or(7687)),
            user: given(url.username()).or(user).unwrap_or_else(|| "neo4j".to_owned()),
            password,
            database: given(url.path().trim_matches('/')).or(database),
        })
    }

    /// The server's URI, with no account.
    pub fn uri(&self) -> String {
        format!("{}://{}", self.scheme, self.address)
    }

    /// Connects, and blocks until `work` has finished.
    pub fn session<T>(
        &self,
        work: impl AsyncFnOnce(&Session) -> Result<T, ExploreError>,
    ) -> Result<T, ExploreError> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| self.unreachable(cause))?;
        let result = runtime.block_on(async { work(&self.connect().await?).await });
        runtime.shutdown_background(); // A name look-up may never answer.
        result
    }

    fn account(&self) -> String {
        format!("{}@{}", self.user, self.address)
    }

    async fn kept_password(&self) -> Result<Option<String>, KeyringTimeout> {
        let entry = KeyringEntry::new(KEYRING_SERVICE, &self.account());
        entry.with_time_limit(KEYRING_WAIT).get_async().await
    }

    async fn connect(&self) -> Result<Session<'_>, ExploreError> {
        let found = match &self.password {
            Some(password) => Ok(Some(password.clone())),
            None => self.kept_password().await,
        };
        // The server may need no password, so a keyring timeout is reported only if it needs one.
        let cause = found.as_ref().err().map_or("no password is set".into(), ToString::to_string);
        let password = found.unwrap_or_default();
        crate::http::choose_tls();
        let mut config = ConfigBuilder::new().uri(self.uri()).user(&self.user).fetch_size(1000);
        config = config.connection_timeout(DRIVER_WAIT);
        config = config.password(password.as_deref().unwrap_or_default());
        if let Some(database) = &self.database {
            config = config.db(database.as_str());
        }
        let graph = config.build().and_then(neo4rs::Graph::connect);
        let session = Session { server: self, graph: graph.map_err(|error| self.explain(error))? };
        match session.read(Query::new("RETURN 1".to_owned()), GREETING_WAIT, |_| true).await {
            Ok(()) => Ok(session),
            Err(ExploreError::Timeout(seconds)) => {
                Err(self.unreachable(format_args!("no answer in {seconds} s")))
            }
            Err(ExploreError::Unauthorized { account, .. }) if password.is_none() => {
                Err(ExploreError::Unauthorized { account, cause })
            }
            Err(other) => Err(other),
        }
    }

    fn unreachable(&self, cause: impl ToString) -> ExploreError {
        ExploreError::Unreachable { server: self.uri(), cause: cause.to_string() }
    }

    fn explain(&self, error: neo4rs::Error) -> ExploreError {
        let sentence =
            |text: &str| text.lines().next().unwrap_or_default().trim_end_matches('.').to_owned();
        let refused =
            |text| ExploreError::Unauthorized { account: self.account(), cause: sentence(text) };
        match &error {
            neo4rs::Error::AuthenticationError(text) => refused(text),
            neo4rs::Error::IOError { detail } => self.unreachable(detail),
            neo4rs::Error::Neo4j(error) => {
                let text = error.message();
                match error.code().split('.').skip(2).collect::<Vec<_>>()[..] {
                    ["Statement", "AccessMode"] => ExploreError::ReadOnly,
                    ["Statement", "SyntaxError" | "SemanticError"] => {
                        ExploreError::Syntax(sentence(text))
                    }
                    ["Statement" | "Procedure", _] => ExploreError::Failed(sentence(text)),
                    ["Security", _] => refused(text),
                    _ => ExploreError::Server(sentence(text)),
                }
            }
            other => self.unreachable(other),
        }
    }
}

/// A connection that the server has accepted.
pub struct Session<'a> {
    server: &'a Neo4j,
    graph: neo4rs::Graph,
}

impl Session<'_> {
    /// Runs a query in read mode, and hands over its rows for as long as `take` wants more.
    pub async fn read(
        &self,
        query: Query,
        time: Duration,
        mut take: impl FnMut(Row) -> bool,
    ) -> Result<(), ExploreError> {
        self.within(time, query, async |query| {
            let mut rows = self.graph.execute_read(query).await?;
            while rows.next().await?.is_some_and(&mut take) {}
            Ok(())
        })
        .await
    }

    /// Runs a query as a transaction of its own.
    pub async fn write(&self, query: Query, time: Duration) -> Result<(), ExploreError> {
        self.within(time, query, async |query| self.graph.run(query).await).await
    }

    /// Gives up after a time, and has the server give up a moment later.
    async fn within(
        &self,
        time: Duration,
        query: Query,
        run: impl AsyncFnOnce(Query) -> Result<(), neo4rs::Error>,
    ) -> Result<(), ExploreError> {
        let milliseconds = i32::try_from(time.as_millis() + 500).unwrap_or(i32::MAX);
        match timeout(time, run(query.extra("tx_timeout", milliseconds))).await {
            Ok(result) => result.map_err(|error| self.server.explain(error)),
            Err(_) => Err(ExploreError::Timeout(time.as_secs())),
        }
    }
}
