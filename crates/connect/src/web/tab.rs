//! One tab that stays on one origin, and the events that the browser sends about it.

use std::collections::HashSet;
use std::time::Instant;

use headless_chrome::protocol::cdp::types::Method;
use headless_chrome::protocol::cdp::{
    Browser, Emulation, Fetch, Inspector, Network, Page, Runtime, Target,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::connection::{Connection, Fault, Message};
use super::tokens::quoted;

pub const VIEWPORT: (u32, u32) = (1280, 720);
const MAX_DIALOGS: usize = 100;
const MAX_LETTERS: usize = 200;

pub(super) struct Tab {
    connection: Connection,
    origin: String,
    /// For whatever is waited for.
    pub deadline: Instant,
    context: Value,
    /// Also the id of its main frame.
    target: String,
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
    pub fn new(connection: Connection, origin: String, deadline: Instant) -> Result<Self, Fault> {
        let mut tab = Self {
            connection,
            origin,
            deadline,
            context: Value::Null,
            target: String::new(),
            session: String::new(),
            popups: HashSet::new(),
            loading: HashSet::new(),
            loads: 0,
            dialogs: Vec::new(),
            errors: Vec::new(),
            refused: None,
        };
        // Asked of the browser, this holds for new tabs too, from their first request.
        tab.ask_browser::<Fetch::Enable>(json!({ "patterns": [{ "resourceType": "Document" }] }))?;
        tab.ask_browser::<Target::SetDiscoverTargets>(json!({ "discover": true }))?;
        Ok(tab)
    }

    /// Replaces the tab, whatever state it is in, by one in a new private context.
    pub fn renew(&mut self, scripts: &[&str]) -> Result<(), Fault> {
        self.session.clear();
        if !self.context.is_null() {
            let old = json!({ "browserContextId": self.context.take() });
            self.ask_browser::<Target::DisposeBrowserContext>(old)?;
        }
        let direct = json!({ "proxyServer": "direct://" });
        let context = self.ask_browser::<Target::CreateBrowserContext>(direct)?;
        self.context = context["browserContextId"].clone();
        let no_downloads = json!({ "behavior": "deny", "browserContextId": self.context });
        self.ask_browser::<Browser::SetDownloadBehavior>(no_downloads)?;
        let blank = json!({ "url": "about:blank", "browserContextId": self.context });
        self.target = text(&self.ask_browser::<Target::CreateTarget>(blank)?["targetId"]).into();
        let flat = json!({ "targetId": self.target, "flatten": true });
        self.session = text(&self.ask_browser::<Target::AttachToTarget>(flat)?["sessionId"]).into();

        let (width, height) = VIEWPORT;
        self.ask::<Page::Enable>(json!({}))?;
        self.ask::<Runtime::Enable>(Value::Null)?;
        self.ask::<Inspector::Enable>(Value::Null)?;
        self.ask::<Network::Enable>(json!({}))?;
        self.ask::<Emulation::SetDeviceMetricsOverride>(
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false }),
        )?;
        self.ask::<Emulation::SetTimezoneOverride>(json!({ "timezoneId": "UTC" }))?;
        self.ask::<Emulation::SetLocaleOverride>(json!({ "locale": "en-US" }))?;
        self.ask::<Emulation::SetFocusEmulationEnabled>(json!({ "enabled": true }))?;
        self.ask::<Page::SetInterceptFileChooserDialog>(json!({ "enabled": true }))?;
        self.loading.clear();
        scripts.iter().try_for_each(|script| self.add_script(script).map(drop))
    }

    /// Gives the script's identifier.
    pub fn add_script(&mut self, source: &str) -> Result<Value, Fault> {
        self.ask::<Page::AddScriptToEvaluateOnNewDocument>(json!({ "source": source }))
    }

    /// Sends a call, and does not wait for its answer.
    pub fn tell<M>(&mut self, params: Value) -> Result<u64, Fault>
    where
        M: Method + DeserializeOwned + Serialize,
    {
        self.connection.send::<M>(Some(&self.session), params)
    }

    pub fn ask<M>(&mut self, params: Value) -> Result<Value, Fault>
    where
        M: Method + DeserializeOwned + Serialize,
    {
        let id = self.tell::<M>(params)?;
        self.answers(&[id])
    }

    fn ask_browser<M>(&mut self, params: Value) -> Result<Value, Fault>
    where
        M: Method + DeserializeOwned + Serialize,
    {
        let id = self.connection.send::<M>(None, params)?;
        self.answers(&[id])
    }

    /// Waits for all of them, and gives the one that comes last.
    pub fn answers(&mut self, ids: &[u64]) -> Result<Value, Fault> {
        let (mut left, mut result) = (ids.len(), Value::Null);
        while left > 0 {
            let message = self.next(self.deadline)?;
            if message.id.is_some_and(|id| ids.contains(&id)) {
                if !message.error.is_null() {
                    return Err(Fault::Refused(text(&message.error["message"]).to_owned()));
                }
                (left, result) = (left - 1, message.result);
            }
        }
        Ok(result)
    }

    /// A promise is waited for.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value, Fault> {
        let call = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.ask::<Runtime::Evaluate>(call)?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(Fault::Thrown(thrown(details))),
            None => Ok(answer["result"]["value"].take()),
        }
    }

    /// Gives the network's error, if there is one.
    pub fn navigate(&mut self, url: &str) -> Result<Option<String>, Fault> {
        let answer = self.ask::<Page::Navigate>(json!({ "url": url }))?;
        Ok(answer["errorText"].as_str().map(str::to_owned))
    }

    /// Takes in events until `time`, or until `is_over`.
    pub fn listen(&mut self, time: Instant, is_over: fn(&Self) -> bool) -> Result<(), Fault> {
        while !is_over(self) {
            match self.next(time) {
                Err(Fault::Late) => break,
                message => drop(message?),
            }
        }
        Ok(())
    }

    /// What is still loading at `time` is not waited for again.
    pub fn await_loading(&mut self, time: Instant) -> Result<(), Fault> {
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

    fn next(&mut self, deadline: Instant) -> Result<Message, Fault> {
        let message = self.connection.receive(deadline)?;
        match &message.session_id {
            None => self.on_browser_event(&message.method, &message.params)?,
            Some(own) if *own == self.session => self.on_event(&message.method, &message.params)?,
            Some(_) => {}
        }
        Ok(message)
    }

    fn on_browser_event(&mut self, name: &str, event: &Value) -> Result<(), Fault> {
        match name {
            "Fetch.requestPaused" => {
                let (id, url) = (&event["requestId"], text(&event["request"]["url"]));
                if self.is_on_origin(url) && !self.popups.contains(text(&event["frameId"])) {
                    let request = json!({ "requestId": id });
                    self.connection.send::<Fetch::ContinueRequest>(None, request)?;
                } else {
                    // Unlike any other failure, this leaves the page as it is.
                    let request = json!({ "requestId": id, "errorReason": "Aborted" });
                    self.connection.send::<Fetch::FailRequest>(None, request)?;
                    self.refused = Some(url.to_owned());
                }
            }
            "Target.targetCreated" if event["targetInfo"]["openerId"].is_string() => {
                let id = &event["targetInfo"]["targetId"];
                self.popups.insert(text(id).to_owned());
            }
            "Target.detachedFromTarget" if event["sessionId"] == self.session => {
                return Err(Fault::Crashed);
            }
            _ => {}
        }
        Ok(())
    }

    /// Closes the tabs that the page has opened, which are all blank.
    pub fn close_popups(&mut self) -> Result<(), Fault> {
        for id in self.popups.clone() {
            match self.ask_browser::<Target::CloseTarget>(json!({ "targetId": id })) {
                // It may have closed itself.
                Ok(_) | Err(Fault::Refused(_)) => self.popups.remove(&id),
                Err(fault) => return Err(fault),
            };
        }
        Ok(())
    }

    fn on_event(&mut self, name: &str, event: &Value) -> Result<(), Fault> {
        let frame = text(&event["frameId"]);
        match name {
            "Inspector.targetCrashed" => return Err(Fault::Crashed),
            "Page.javascriptDialogOpening" => {
                let kind = text(&event["type"]);
                if kind != "beforeunload" && self.dialogs.len() < MAX_DIALOGS {
                    self.dialogs.push(format!("{kind} {}", quoted(&cut(text(&event["message"])))));
                }
                let reply = json!({ "accept": true, "promptText": text(&event["defaultPrompt"]) });
                self.tell::<Page::HandleJavaScriptDialog>(reply)?;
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
