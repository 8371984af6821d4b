//! Mutants of a page's scripts, in a real browser.

use crate::sandbox::Sandbox;

const MODEL: &str = r#"machine Counter
input `click button "More"`, `click link "Again"`
state Page {
  shows `location "/index.html"`, `button "More"`, `link "Again"`
  state Zero { shows `text "0"` }
  state Two { shows `text "2"` }
}
initial Zero
Zero -> Two : `click button "More"`
Two -> Zero : `click link "Again"`
"#;

const PAGE: &str = r#"<!doctype html><p id="count"></p><button>More</button> <a href="">Again</a>
<script src="counter.js"></script>"#;

const SCRIPT: &str = "const STEP = 2;
let count = 0;
function show() {
  document.getElementById('count').textContent = count;
}
function unused() {
  count = -1;
}
document.querySelector('button').onclick = () => {
  let left = STEP;
  while (left > 0) {
    left--;
    count++;
  }
  show();
};
show();
";

#[test]
#[ignore = "needs Chromium"]
fn a_pages_mutants_are_switched_in_one_browser_and_covered_across_its_documents() {
    let sandbox =
        Sandbox::with(&[("counter.sneak", MODEL), ("index.html", PAGE), ("counter.js", SCRIPT)]);
    sandbox.write("browser", "#!/bin/sh\necho >>\"$STARTS\"\nexec chromium \"$@\"\n");
    sandbox.write("sneakpath.toml", "impl = 'index.html'\n[web]\nbrowser = './browser'\n");
    let score = "sneakpath score --mutate --operators std --criterion transitions --jobs 1 --json";
    let line =
        format!("chmod +x browser && mkdir .sneakpath && STARTS=$PWD/.sneakpath/starts {score}");
    let result = sandbox.shell(&line).exits(0).json();

    let suite = &result["suites"][0];
    let survivors = suite["code_survivors"].as_array().unwrap();
    let survivors: Vec<_> = survivors.iter().map(|it| (&it["line"], &it["reason"])).collect();
    assert_eq!(survivors, [(&7.into(), &"not-reached".into())], "{result:#}");
    let (killed, starts) = (suite["code_killed"].as_u64(), sandbox.read(".sneakpath/starts").len());
    // The run's five stages start a browser each, and no mutant does.
    assert!(killed >= Some(5) && starts <= 5, "{killed:?} kills in {starts} browsers");
    assert_eq!(sandbox.read("counter.js"), SCRIPT);
}

#[test]
#[ignore = "needs Chromium"]
fn scripts_inside_the_page_are_mutated_where_they_stand() {
    let (functions, start) = SCRIPT.split_at(SCRIPT.find("document.querySelector").unwrap());
    let scripts =
        format!("<script>{functions}// no end</script><script type=module>{start}</script>");
    let page = PAGE.replace(r#"<script src="counter.js"></script>"#, &scripts);
    let sandbox = Sandbox::with(&[("counter.sneak", MODEL), ("index.html", &page)]);
    sandbox.write("report.html", "<script>{% not JavaScript %}</script>");
    let score =
        "sneakpath score --impl index.html --mutate --operators std --criterion transitions";
    let result = sandbox.shell(&format!("{score} --json")).exits(0).json();

    let suite = &result["suites"][0];
    let survivors = suite["code_survivors"].as_array().unwrap();
    let survivors: Vec<_> = survivors.iter().map(|it| (&it["file"], &it["line"])).collect();
    assert_eq!(survivors, [(&"index.html".into(), &8.into())], "{result:#}");
    assert!(suite["code_killed"].as_u64() >= Some(5), "{result:#}");
}
