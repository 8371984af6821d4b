//! Someone who reads a report in Chromium.

use std::sync::Arc;
use std::time::{Duration, Instant};

use headless_chrome::protocol::cdp::Browser::{GrantPermissions, PermissionType};
use headless_chrome::{Browser, LaunchOptions, Tab};
use serde_json::Value;

use crate::sandbox::Sandbox;

const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(50);

pub struct Reader {
    tab: Arc<Tab>,
    url: String,
    _browser: Browser,
}

impl Reader {
    /// Opens the report that was written last.
    pub fn of(sandbox: &Sandbox) -> Self {
        let folders = std::env::var_os("PATH").unwrap();
        let mut paths = std::env::split_paths(&folders).map(|it| it.join("chromium"));
        let path = paths.find(|it| it.exists());
        let browser = Browser::new(LaunchOptions {
            path: Some(path.expect("chromium is needed; scripts/install-packages installs it")),
            // Chromium's sandbox refuses root.
            sandbox: !rustix::process::geteuid().is_root(),
            port: Some(0),
            window_size: Some((1200, 900)),
            ..LaunchOptions::default()
        })
        .unwrap();
        let url = format!("file://{}", sandbox.path(".sneakpath/report.html").display());
        let reader = Self { tab: browser.new_tab().unwrap(), url, _browser: browser };
        reader.open("");
        reader
    }

    /// Comes from another page, as by a link that someone has sent.
    pub fn open(&self, address: &str) -> &Self {
        self.tab.navigate_to("about:blank").unwrap();
        self.finds("location.href === 'about:blank'");
        self.tab.navigate_to(&format!("{}{address}", self.url)).unwrap();
        self.finds("location.protocol === 'file:' && document.readyState === 'complete'")
    }

    pub fn reload(&self) -> &Self {
        self.run("window.isOld = true");
        self.tab.reload(false, None).unwrap();
        self.finds("!window.isOld && document.readyState === 'complete'")
    }

    pub fn back(&self) -> &Self {
        self.run("history.back()")
    }

    pub fn run(&self, script: &str) -> &Self {
        self.tab.evaluate(script, true).unwrap();
        self
    }

    /// Waits until an expression has a value, since history and scrolling take their time.
    #[track_caller]
    pub fn sees(&self, script: &str, expected: impl Into<Value>) -> &Self {
        let expected = Some(expected.into());
        let found = self.until(script, |found| *found == expected);
        assert_eq!(found, expected, "{script}");
        self
    }

    #[track_caller]
    pub fn finds(&self, condition: &str) -> &Self {
        self.sees(condition, true)
    }

    #[track_caller]
    pub fn is_at(&self, address: &str) -> &Self {
        self.sees("location.hash", address)
    }

    #[track_caller]
    pub fn reads(&self, selector: &str, text: &str) -> &Self {
        let has_text = |it: &Option<Value>| {
            it.as_ref().and_then(Value::as_str).is_some_and(|all| all.contains(text))
        };
        let found =
            self.until(&format!("document.querySelector({selector:?}).textContent"), has_text);
        assert!(has_text(&found), "no `{text}` in {selector}: {found:?}");
        self
    }

    /// The texts of all such elements, with `|` between them.
    #[track_caller]
    pub fn lists(&self, selector: &str, texts: &str) -> &Self {
        let all = format!("[...document.querySelectorAll({selector:?})]");
        self.sees(&format!("{all}.map((it) => it.textContent).join('|')"), texts)
    }

    #[track_caller]
    pub fn has_focus_on(&self, selector: &str) -> &Self {
        self.finds(&format!("document.activeElement.matches({selector:?})"))
    }

    #[track_caller]
    pub fn has_in_sight(&self, selector: &str) -> &Self {
        self.finds(&format!(
            "{{ const it = document.querySelector({selector:?}), box = it.getBoundingClientRect();
                it.contains(document.elementFromPoint(box.x + 4, box.y + box.height / 2)) }}"
        ))
    }

    #[track_caller]
    pub fn click(&self, selector: &str) -> &Self {
        let element = self.tab.find_element(selector).unwrap();
        self.run(&format!(
            "document.querySelector({selector:?}).scrollIntoView({{block: 'center'}})"
        ));
        self.tab.click_point(element.get_js_midpoint().unwrap()).unwrap();
        self
    }

    /// The names of keys, with spaces between them.
    pub fn press(&self, keys: &str) -> &Self {
        keys.split(' ').for_each(|key| _ = self.tab.press_key(key).unwrap());
        self
    }

    /// The list that a `select` opens is no part of the page, so it cannot be clicked.
    pub fn choose(&self, id: &str, choice: &str) -> &Self {
        self.run(&format!(
            "{{ const it = document.getElementById({id:?}); it.value = {choice:?};
                it.dispatchEvent(new Event('input', {{ bubbles: true }})) }}"
        ))
    }

    #[track_caller]
    pub fn has_copied(&self, text: &str) -> &Self {
        self.sees("navigator.clipboard.readText()", text)
    }

    /// A page may write to the clipboard, but must be allowed to read it.
    pub fn allow_pasting(&self) -> &Self {
        let permissions =
            vec![PermissionType::ClipboardReadWrite, PermissionType::ClipboardSanitizedWrite];
        let grant = GrantPermissions { permissions, origin: None, browser_context_id: None };
        self.tab.call_method(grant).unwrap();
        self
    }

    /// The last value of an expression, which has none while it throws.
    fn until(&self, script: &str, is_right: impl Fn(&Option<Value>) -> bool) -> Option<Value> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let found = self.tab.evaluate(script, true).ok().and_then(|it| it.value);
            if is_right(&found) || Instant::now() > deadline {
                return found;
            }
            std::thread::sleep(PAUSE);
        }
    }
}
