//! One tab that stays on one origin, and the events that the browser sends about it.

use std::collections::HashSet;
use std::time::Instant;

use serde_json::Value;

use super::connection::{CallError, Connection, Message};
use super::devtools::{self, Call, RequestPattern};
use super::tokens::quoted;

/// The width and height of every tab, in CSS pixels.
pub const VIEWPORT: (u32, u32) = (1280, 720);
const MAX_DIALOGS: usize = 100;
const MAX_LETTERS: usize = 200;

pub(super) struct Tab {
    connection: Connection,
    origin: String,
    /// For whatever is waited for.
    pub deadline: Instant,
    context: Option<String>,
    session: String,
    popups: HashSet<String>,
    /// The frames, scripts and style sheets that are loading.
    loading: HashSet<String>,
    /// How many loads have begun.
    pub loads: u64,
    /// The lines of alerts and the like.
    pub dialogs: Vec<String>,
    /// Uncaught ones, with their ids.
    pub errors: Vec<(Value, String)>,
    /// The last address that the tab was kept from.
    pub refused: Option<String>,
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn cut(text: &str) -> String {
    text.chars().take(MAX_LETTERS).collect()
}

/// The first line of what was thrown.
fn thrown(details: &Value) -> String {
    let exception = &details["exception"];
    let forms = [&exception["description"], &exception["value"], &details["text"]];
    cut(forms.into_iter().find_map(|form| form.as_str()?.lines().next()).unwrap_or_default())
}

impl Tab {
    /// There is nothing in it until [`Self::renew`].
    pub fn new(
        connection: Connection,
        origin: String,
        deadline: Instant,
    ) -> Result<Self, CallError> {
        let mut tab = Self {
            connection,
            origin,
            deadline,
            context: None,
            session: String::new(),
            popups: HashSet::new(),
            loading: HashSet::new(),
            loads: 0,
            dialogs: Vec::new(),
            errors: Vec::new(),
            refused: None,
        };
        // Asked of the browser, this holds for new tabs too, from their first request.
        let patterns = &[RequestPattern { resource_type: "Document" }];
        tab.ask_browser(devtools::EnableFetch { patterns })?;
        tab.ask_browser(devtools::SetDiscoverTargets { discover: true })?;
        Ok(tab)
    }

    /// Replaces the tab, whatever state it is in, by one in a new private context.
    pub fn renew(&mut self, scripts: &[&str]) -> Result<(), CallError> {
        self.session.clear();
        if let Some(old) = self.context.take() {
            self.ask_browser(devtools::DisposeBrowserContext { browser_context_id: &old })?;
        }
        let context =
            self.ask_browser(devtools::CreateBrowserContext { proxy_server: "direct://" })?;
        let browser_context_id = &context.browser_context_id;
        self.context = Some(browser_context_id.clone());
        self.ask_browser(devtools::SetDownloadBehavior { behavior: "deny", browser_context_id })?;
        let blank = devtools::CreateTarget { url: "about:blank", browser_context_id };
        let target_id = &self.ask_browser(blank)?.target_id;
        self.session =
            self.ask_browser(devtools::AttachToTarget { target_id, flatten: true })?.session_id;

        let (width, height) = VIEWPORT;
        self.ask(devtools::EnablePage {})?;
        self.ask(devtools::EnableRuntime {})?;
        self.ask(devtools::EnableInspector {})?;
        self.ask(devtools::EnableNetwork {})?;
        self.ask(devtools::SetDeviceMetricsOverride {
            width,
            height,
            device_scale_factor: 1.0,
            mobile: false,
        })?;
        self.ask(devtools::SetTimezoneOverride { timezone_id: "UTC" })?;
        self.ask(devtools::SetLocaleOverride { locale: "en-US" })?;
        self.ask(devtools::SetFocusEmulationEnabled { enabled: true })?;
        self.ask(devtools::SetInterceptFileChooserDialog { enabled: true })?;
        self.loading.clear();
        scripts.iter().try_for_each(|script| self.add_script(script).map(drop))
    }

    /// Has it run before each document's own scripts, and gives its identifier.
    pub fn add_script(&mut self, source: &str) -> Result<String, CallError> {
        Ok(self.ask(devtools::AddScript { source })?.identifier)
    }

    /// Sends a call, and does not wait for its answer.
    pub fn tell(&mut self, call: impl Call) -> Result<u64, CallError> {
        self.connection.send(Some(&self.session), call)
    }

    pub fn ask<C: Call>(&mut self, call: C) -> Result<C::Answer, CallError> {
        let id = self.tell(call)?;
        Ok(serde_json::from_value(self.answers(&[id])?)?)
    }

    fn ask_browser<C: Call>(&mut self, call: C) -> Result<C::Answer, CallError> {
        let id = self.connection.send(None, call)?;
        Ok(serde_json::from_value(self.answers(&[id])?)?)
    }

    /// Waits for all of them, and gives the one that comes last.
    pub fn answers(&mut self, ids: &[u64]) -> Result<Value, CallError> {
        let (mut left, mut result) = (ids.len(), Value::Null);
        while left > 0 {
            let message = self.next(self.deadline)?;
            if message.id.is_some_and(|id| ids.contains(&id)) {
                if !message.error.is_null() {
                    return Err(CallError::Refused(text(&message.error["message"]).to_owned()));
                }
                (left, result) = (left - 1, message.result);
            }
        }
        Ok(result)
    }

    /// A promise is waited for.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value, CallError> {
        let answer = self.ask(devtools::Evaluate {
            expression,
            return_by_value: true,
            await_promise: true,
        })?;
        match answer.exception_details {
            Some(details) => Err(CallError::Thrown(thrown(&details))),
            None => Ok(answer.result.value),
        }
    }

    /// Gives the network's error, if there is one.
    pub fn navigate(&mut self, url: &str) -> Result<Option<String>, CallError> {
        Ok(self.ask(devtools::Navigate { url })?.error_text)
    }

    /// Takes in events until `time`, or until `is_over`.
    pub fn listen(&mut self, time: Instant, is_over: fn(&Self) -> bool) -> Result<(), CallError> {
        while !is_over(self) {
            match self.next(time) {
                Err(CallError::Late) => break,
                message => drop(message?),
            }
        }
        Ok(())
    }

    /// What is still loading at `time` is not waited for again.
    pub fn await_loading(&mut self, time: Instant) -> Result<(), CallError> {
        self.listen(time, |tab| tab.loading.is_empty())?;
        self.loading.clear();
        Ok(())
    }

    pub fn is_on_origin(&self, url: &str) -> bool {
        // The browser writes a host's name in small letters.
        url.split_at_checked(self.origin.len()).is_some_and(|(origin, path)| {
            origin.eq_ignore_ascii_case(&self.origin) && path.starts_with('/')
        })
    }

    fn next(&mut self, deadline: Instant) -> Result<Message, CallError> {
        let message = self.connection.receive(deadline)?;
        match &message.session_id {
            None => self.on_browser_event(&message.method, &message.params)?,
            Some(own) if *own == self.session => self.on_event(&message.method, &message.params)?,
            Some(_) => {}
        }
        Ok(message)
    }

    fn on_browser_event(&mut self, name: &str, event: &Value) -> Result<(), CallError> {
        match name {
            "Fetch.requestPaused" => {
                let (request_id, url) = (text(&event["requestId"]), text(&event["request"]["url"]));
                if self.is_on_origin(url) && !self.popups.contains(text(&event["frameId"])) {
                    self.connection.send(None, devtools::ContinueRequest { request_id })?;
                } else {
                    // Unlike any other failure, this leaves the page as it is.
                    let request = devtools::FailRequest { request_id, error_reason: "Aborted" };
                    self.connection.send(None, request)?;
                    self.refused = Some(url.to_owned());
                }
            }
            "Target.targetCreated" if event["targetInfo"]["openerId"].is_string() => {
                let id = &event["targetInfo"]["targetId"];
                self.popups.insert(text(id).to_owned());
            }
            "Target.detachedFromTarget" if event["sessionId"] == self.session => {
                return Err(CallError::Crashed);
            }
            _ => {}
        }
        Ok(())
    }

    /// Closes the tabs that the page has opened, which are all blank.
    pub fn close_popups(&mut self) -> Result<(), CallError> {
        for id in self.popups.clone() {
            match self.ask_browser(devtools::CloseTarget { target_id: &id }) {
                // It may have closed itself.
                Ok(_) | Err(CallError::Refused(_)) => self.popups.remove(&id),
                Err(error) => return Err(error),
            };
        }
        Ok(())
    }

    fn on_event(&mut self, name: &str, event: &Value) -> Result<(), CallError> {
        let frame = text(&event["frameId"]);
        match name {
            "Inspector.targetCrashed" => return Err(CallError::Crashed),
            "Page.javascriptDialogOpening" => {
                let kind = text(&event["type"]);
                if kind != "beforeunload" && self.dialogs.len() < MAX_DIALOGS {
                    self.dialogs.push(format!("{kind} {}", quoted(&cut(text(&event["message"])))));
                }
                let prompt_text = text(&event["defaultPrompt"]);
                self.tell(devtools::HandleDialog { accept: true, prompt_text })?;
            }
            "Runtime.exceptionThrown" => {
                let details = &event["exceptionDetails"];
                self.errors.push((details["exceptionId"].clone(), thrown(details)));
            }
            "Runtime.exceptionRevoked" => self.errors.retain(|(id, _)| *id != event["exceptionId"]),
            "Page.frameRequestedNavigation"
                if event["disposition"] != "currentTab"
                    || !self.is_on_origin(text(&event["url"])) => {}
            "Page.frameRequestedNavigation" | "Page.frameStartedLoading" => {
                self.loads += 1;
                self.loading.insert(frame.to_owned());
            }
            "Page.frameStoppedLoading" | "Page.frameDetached" => drop(self.loading.remove(frame)),
            // A page cannot see its own `import()`. A worker's script has no loader, and its end
            // is told to the worker alone.
            "Network.requestWillBeSent"
                if matches!(text(&event["type"]), "Script" | "Stylesheet")
                    && !text(&event["loaderId"]).is_empty() =>
            {
                self.loads += 1;
                self.loading.insert(text(&event["requestId"]).to_owned());
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                self.loading.remove(text(&event["requestId"]));
            }
            _ => {}
        }
        Ok(())
    }
}
