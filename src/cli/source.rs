//! The flags with which a person chooses a graph, and the form of the answer.

use std::path::PathBuf;

use url::Url;

use crate::tools::{Access, Context, Failure, Source, Status};

#[derive(clap::Args)]
pub struct SourceFlags {
    /// The crawled site to ask about; not needed when there is only one
    #[arg(long)]
    host: Option<String>,
    /// Read this graph file in place of a crawled site
    #[arg(long, value_name = "FILE", conflicts_with_all = ["host", "snapshot"])]
    graph: Option<PathBuf>,
    /// Ask about an earlier snapshot, from `pwg cache history`
    #[arg(long, value_name = "NAME")]
    snapshot: Option<String>,
    /// Print the answer as JSON
    #[arg(long)]
    pub json: bool,
}

impl SourceFlags {
    /// Takes a positional argument as the graph file.
    pub fn take_file(&mut self, file: Option<PathBuf>) -> Result<(), Failure> {
        let Some(file) = file else { return Ok(()) };
        if self.host.is_some() || self.graph.is_some() {
            let name = file.display();
            return Err(Failure::usage(format!("\"{name}\" is taken as a graph file here"))
                .hint("Leave it out, or leave out --host and --graph."));
        }
        self.graph = Some(file);
        Ok(())
    }

    /// Takes the site of a URL, unless a site or a file was named.
    pub fn default_host(&mut self, url: Option<&str>) {
        if self.host.is_none() && self.graph.is_none() {
            self.host = url.map(str::to_owned);
        }
    }

    /// The graph that was named, else the only site that there is.
    pub fn resolve(self) -> Result<(Source, Context), Failure> {
        let context = Context::new(Access::Anywhere)?;
        let Self { mut host, graph, snapshot, .. } = self;
        if host.is_none() && graph.is_none() {
            host = Some(only_site(&context)?);
        }
        Ok((Source { host, graph: graph.map(Into::into), snapshot }, context))
    }
}

/// Where the crawl of a graph file began, or else that of the only site that there is.
pub fn stored_start(graph: Option<PathBuf>, context: &Context) -> Result<Url, Failure> {
    let missing = || {
        Failure::usage("--start URL must name the site")
            .hint("It can be left out only when one site is stored.")
    };
    let host = graph.is_none().then(|| only_site(context).map_err(|_| missing())).transpose()?;
    let graph = context.open(&Source { host, graph: graph.map(Into::into), snapshot: None })?;
    Url::parse(&graph.report().start).map_err(|_| missing())
}

fn only_site(context: &Context) -> Result<String, Failure> {
    let failure = match context.home.sites()?.as_slice() {
        [only] => return Ok(only.to_string()),
        [] => Failure::new(Status::NoCacheForHost, "no site has been crawled"),
        _ => Failure::usage("there are several sites, so --host must name one"),
    };
    Err(failure.hint(context.site_advice()?))
}
