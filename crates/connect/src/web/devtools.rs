//! The calls of the Chrome DevTools Protocol that are used, with only the fields that are used.
//!
//! The reference is at <https://chromedevtools.github.io/devtools-protocol/>.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The parameters of a call.
pub(super) trait Call: Serialize {
    const METHOD: &'static str;
    type Answer: DeserializeOwned;
}

/// Each row is the protocol's name for a call, a struct of its parameters, and its answer.
macro_rules! calls {
    ($(
        $method:literal => $name:ident $(<$life:lifetime>)? {
            $($field:ident: $type:ty),* $(,)?
        } -> $answer:ty;
    )*) => {$(
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        pub(super) struct $name $(<$life>)? {
            $(pub $field: $type),*
        }

        impl $(<$life>)? Call for $name $(<$life>)? {
            const METHOD: &'static str = $method;
            type Answer = $answer;
        }
    )*};
}

/// An answer that only says that the call is done.
type Done = IgnoredAny;

// To the browser.
calls! {
    "Browser.setDownloadBehavior" =>
        SetDownloadBehavior<'a> { behavior: &'a str, browser_context_id: &'a str } -> Done;
    "Fetch.enable" => EnableFetch<'a> { patterns: &'a [RequestPattern] } -> Done;
    "Fetch.continueRequest" => ContinueRequest<'a> { request_id: &'a str } -> Done;
    "Fetch.failRequest" => FailRequest<'a> { request_id: &'a str, error_reason: &'a str } -> Done;
    "Target.setDiscoverTargets" => SetDiscoverTargets { discover: bool } -> Done;
    "Target.createBrowserContext" => CreateBrowserContext<'a> { proxy_server: &'a str } -> NewContext;
    "Target.disposeBrowserContext" =>
        DisposeBrowserContext<'a> { browser_context_id: &'a str } -> Done;
    "Target.createTarget" =>
        CreateTarget<'a> { url: &'a str, browser_context_id: &'a str } -> NewTarget;
    "Target.attachToTarget" => AttachToTarget<'a> { target_id: &'a str, flatten: bool } -> NewSession;
    "Target.closeTarget" => CloseTarget<'a> { target_id: &'a str } -> Done;
}

// To a tab.
calls! {
    "Emulation.setDeviceMetricsOverride" => SetDeviceMetricsOverride {
        width: u32,
        height: u32,
        device_scale_factor: f64,
        mobile: bool,
    } -> Done;
    "Emulation.setFocusEmulationEnabled" => SetFocusEmulationEnabled { enabled: bool } -> Done;
    "Emulation.setLocaleOverride" => SetLocaleOverride<'a> { locale: &'a str } -> Done;
    "Emulation.setTimezoneOverride" => SetTimezoneOverride<'a> { timezone_id: &'a str } -> Done;
    "Input.dispatchKeyEvent" => DispatchKeyEvent<'a> {
        r#type: KeyEvent,
        key: &'a str,
        code: &'a str,
        text: &'a str,
        windows_virtual_key_code: u32,
        modifiers: u32,
    } -> Done;
    "Input.dispatchMouseEvent" => DispatchMouseEvent {
        r#type: MouseEvent,
        x: f64,
        y: f64,
        button: MouseButton,
        click_count: u32,
    } -> Done;
    "Input.insertText" => InsertText<'a> { text: &'a str } -> Done;
    "Inspector.enable" => EnableInspector {} -> Done;
    "Network.enable" => EnableNetwork {} -> Done;
    "Network.clearBrowserCookies" => ClearBrowserCookies {} -> Done;
    "Page.enable" => EnablePage {} -> Done;
    "Page.addScriptToEvaluateOnNewDocument" => AddScript<'a> { source: &'a str } -> NewScript;
    "Page.removeScriptToEvaluateOnNewDocument" => RemoveScript<'a> { identifier: &'a str } -> Done;
    "Page.captureScreenshot" => CaptureScreenshot<'a> { format: &'a str } -> Screenshot;
    "Page.handleJavaScriptDialog" => HandleDialog<'a> { accept: bool, prompt_text: &'a str } -> Done;
    "Page.navigate" => Navigate<'a> { url: &'a str } -> Navigation;
    "Page.resetNavigationHistory" => ResetNavigationHistory {} -> Done;
    "Page.setInterceptFileChooserDialog" => SetInterceptFileChooserDialog { enabled: bool } -> Done;
    "Runtime.enable" => EnableRuntime {} -> Done;
    "Runtime.evaluate" =>
        Evaluate<'a> { expression: &'a str, return_by_value: bool, await_promise: bool } -> Evaluation;
    "Storage.clearDataForOrigin" =>
        ClearDataForOrigin<'a> { origin: &'a str, storage_types: &'a str } -> Done;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RequestPattern {
    pub resource_type: &'static str,
}

#[derive(Serialize)]
pub(super) enum KeyEvent {
    #[serde(rename = "keyDown")]
    Down,
    /// Of a key that types nothing.
    #[serde(rename = "rawKeyDown")]
    RawDown,
    #[serde(rename = "keyUp")]
    Up,
}

#[derive(Serialize)]
pub(super) enum MouseEvent {
    #[serde(rename = "mouseMoved")]
    Moved,
    #[serde(rename = "mousePressed")]
    Pressed,
    #[serde(rename = "mouseReleased")]
    Released,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum MouseButton {
    None,
    Left,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct NewContext {
    pub browser_context_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct NewTarget {
    pub target_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct NewSession {
    pub session_id: String,
}

#[derive(Deserialize)]
pub(super) struct NewScript {
    pub identifier: String,
}

#[derive(Deserialize)]
pub(super) struct Screenshot {
    /// In Base64.
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Navigation {
    pub error_text: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Evaluation {
    pub result: RemoteObject,
    pub exception_details: Option<Value>,
}

#[derive(Deserialize)]
pub(super) struct RemoteObject {
    /// Null for `undefined`.
    #[serde(default)]
    pub value: Value,
}
