//! Tool groups that a client loads on demand, and the tool with which it finds and loads them.
//!
//! Loading changes only the list of tools. What a client may call is decided by the [`Service`].

use clap::ValueEnum;
use rmcp::model::{JsonObject, ProtocolVersion};
use rmcp::service::SubscriptionContext;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::Request;
use super::tool_search::search;
use super::tools::{hints, object};
use crate::compat::tools::mcp_name;
use crate::tools::{Effect, Failure, Group, Service, Status, Tool};

/// The name of the tool that finds and loads groups.
pub const TOOL_NAME: &str = "tool_groups";

/// Any slow call can answer with a job, so these are listed whenever they are allowed.
const JOB_TOOLS: [&str; 2] = ["job_status", "job_stop"];

/// How many tools a search shows.
const MOST_SHOWN: usize = 5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    find: Option<String>,
    load: Option<String>,
    unload: Option<String>,
}

/// The groups that one client may load, and those that it has loaded.
pub struct OnDemand {
    /// The groups that are always listed.
    fixed: Vec<Group>,
    loadable: Vec<Group>,
    loaded: watch::Sender<Vec<Group>>,
    /// Has seen no change. Each subscription starts from a copy, so that it cannot miss a change that
    /// comes just after it was acknowledged.
    from_start: watch::Receiver<Vec<Group>>,
}

impl OnDemand {
    /// None if `wanted` adds no group to `fixed`.
    pub fn new(fixed: &[Group], wanted: &[Group]) -> Option<Self> {
        let all = Group::value_variants().iter().copied();
        let loadable: Vec<_> =
            all.filter(|group| wanted.contains(group) && !fixed.contains(group)).collect();
        if loadable.is_empty() {
            return None;
        }
        let (loaded, from_start) = watch::channel(Vec::new());
        Some(Self { fixed: fixed.to_vec(), loadable, loaded, from_start })
    }

    /// Whether an allowed tool is in the list now.
    pub(super) fn lists(&self, tool: &Tool) -> bool {
        tool.is_in(&self.fixed)
            || tool.is_in(&self.loaded.borrow())
            || JOB_TOOLS.contains(&tool.name)
    }

    /// The tool's entry in the list. It names each group's tools, so a caller can often load at once.
    pub(super) fn describe(&self, service: &Service) -> rmcp::model::Tool {
        let mut description = include_str!("tool_groups.md").to_owned();
        for &group in &self.loadable {
            let tools = tool_names(service, group).join(", ");
            description += &format!("\n- {group}: {} ({tools}).", purpose(group));
        }
        let group = |about| json!({"type": "string", "enum": self.loadable, "description": about});
        let input = json!({
            "type": "object",
            "properties": {
                "find": {"type": "string", "description": "A few words for what you want to do."},
                "load": group("A group whose tools to add to your list."),
                "unload": group("A group whose tools to take off your list."),
            },
            "additionalProperties": false,
        });
        rmcp::model::Tool::new(TOOL_NAME, description, object(input))
            .with_annotations(hints(Effect::Reads))
    }

    /// Runs the tool, and tells the client if its list has changed. A refused call changes nothing.
    pub(super) async fn call(
        &self,
        service: &Service,
        arguments: JsonObject,
        request: &Request,
    ) -> Result<Value, Failure> {
        let Args { find, load, unload } =
            serde_path_to_error::deserialize(Value::Object(arguments)).map_err(Failure::usage)?;
        let named = |name: Option<String>| name.map(|name| self.allowed(&name)).transpose();
        let changed = self.change(named(load)?, named(unload)?)?;
        // Newer protocols notify only the clients that have subscribed.
        if changed
            && request.protocol_version().as_ref().is_none_or(ProtocolVersion::has_initialize)
        {
            let _ = request.peer.notify_tool_list_changed().await; // It fails if the client has left.
        }
        let mut result =
            json!({"status": "ok", "changed": changed, "groups": self.groups(service)});
        if let Some(words) = find {
            let (matches, total) = self.find(service, &words);
            if total == 0 && !changed {
                result["status"] = "no_match".into();
            }
            (result["matches"], result["total_matches"]) = (matches.into(), total.into());
        }
        Ok(result)
    }

    /// Sends `tools/list_changed` on a subscription until the client ends it.
    pub(super) async fn notify(&self, subscription: &SubscriptionContext) {
        let mut changes = self.from_start.clone();
        let forward = async {
            while changes.changed().await.is_ok() {
                // It fails if the client has left, or has not asked for this notification.
                let _ = subscription.sink().notify_tool_list_changed().await;
            }
        };
        tokio::select! {
            () = subscription.cancelled() => {}
            () = forward => {}
        }
    }

    /// The group of this name, if the operator allows it.
    fn allowed(&self, name: &str) -> Result<Group, Failure> {
        let loadable: Vec<_> = self.loadable.iter().map(Group::to_string).collect();
        let choices = format!("The groups to load are: {}.", loadable.join(", "));
        match Group::from_str(name, true) {
            Ok(group) if self.fixed.contains(&group) || self.loadable.contains(&group) => Ok(group),
            Ok(group) => {
                Err(Failure::new(Status::Forbidden, format!("the {group} tools are turned off"))
                    .hint(format!("The operator can add {group} to --on-demand. {choices}")))
            }
            Err(_) => Err(Failure::usage(format!("no group is called {name:?}")).hint(choices)),
        }
    }

    /// Loads and unloads, and says whether that changed anything.
    fn change(&self, load: Option<Group>, unload: Option<Group>) -> Result<bool, Failure> {
        if let Some(group) = unload {
            if self.fixed.contains(&group) {
                return Err(Failure::usage(format!("the {group} tools are always listed")));
            }
            if load == unload {
                return Err(Failure::usage(format!("load and unload both name {group}")));
            }
        }
        Ok(self.loaded.send_if_modified(|loaded| {
            let is_wanted = |group: &Group| {
                load == Some(*group) || (loaded.contains(group) && unload != Some(*group))
            };
            let wanted: Vec<_> = self.loadable.iter().copied().filter(is_wanted).collect();
            std::mem::replace(loaded, wanted) != *loaded
        }))
    }

    fn allowed_groups(&self) -> impl Iterator<Item = Group> {
        let all = Group::value_variants().iter().copied();
        all.filter(|group| self.fixed.contains(group) || self.loadable.contains(group))
    }

    fn groups(&self, service: &Service) -> Vec<Value> {
        let describe = |group| {
            let loaded = self.fixed.contains(&group) || self.loaded.borrow().contains(&group);
            json!({"name": group, "loaded": loaded, "tools": tool_names(service, group)})
        };
        self.allowed_groups().map(describe).collect()
    }

    /// The allowed tools that best fit some words, and how many fit in all.
    fn find(&self, service: &Service, words: &str) -> (Vec<Value>, usize) {
        let describe = |tool: &&Tool| {
            json!({
                "name": mcp_name(tool.name),
                "group": self.allowed_groups().find(|&group| tool.is_in(&[group])),
                "loaded": self.lists(tool),
                "summary": tool.summary(),
            })
        };
        let found = search(service.tools().collect(), words);
        (found.iter().take(MOST_SHOWN).map(describe).collect(), found.len())
    }
}

fn tool_names(service: &Service, group: Group) -> Vec<&'static str> {
    service.tools().filter(|tool| tool.is_in(&[group])).map(|tool| mcp_name(tool.name)).collect()
}

/// What a group is for, as `--help` says it.
fn purpose(group: Group) -> String {
    let value = group.to_possible_value();
    value.and_then(|value| value.get_help().map(ToString::to_string)).unwrap_or_default()
}
