//! Tells logging by its names, which all languages' libraries have much alike.

use crate::dialect::is_listed;
use crate::syntax::{Call, Mark};

const LOGGERS: &str =
    "log logging console slog tracing klog glog logrus zap zerolog winston pino syslog";
const LEVELS: &str = "trace debug dbg verbose info information notice warn warning err error severe exception \
    critical crit config fine finer finest log print";
/// What else is asked of a logger.
const UPKEEP: &str = "getlogger getchild basicconfig addhandler nullhandler setlevel isenabledfor \
    geteffectivelevel isloggable enabled entering exiting event span msg time timeend group groupend";
/// After a level, as in `Infof` and `isDebugEnabled`.
const SUFFIXES: [&str; 7] = ["", "f", "ln", "w", "context", "enabled", "span"];

/// `is_for_effect` says that nothing uses its value, which tells `log(text)` from a logarithm.
pub(super) fn is_logging(call: &Call<'_>, is_for_effect: bool) -> bool {
    let path = call.path.to_lowercase().replace('_', "");
    let (owners, name) = path.rsplit_once('.').unwrap_or(("", &path));
    let is_logger = |owner: &str| {
        is_listed(owner, LOGGERS) || owner.ends_with("logger") || owner == "loggerfactory"
    };
    if owners.split('.').any(is_logger) {
        return is_level(name.strip_prefix("is").unwrap_or(name)) || is_listed(name, UPKEEP);
    }
    let is_on_stderr = owners == "system.err"
        || path == "sys.stderr.write"
        || name.contains("print")
            && call.arguments.iter().any(|it| it.text().to_lowercase().ends_with("stderr"));
    let is_own = matches!(owners, "" | "self" | "this");
    // A function `error` mostly throws or exits.
    let is_named_so = match name.strip_prefix("log").or(name.strip_suffix("log")) {
        Some(rest) => matches!(rest, "" | "sys" | "msg" | "message") || is_level(rest),
        None if call.node.is(Mark::Invocation) && is_listed(name, "error eprint eprintln") => true,
        None => {
            owners.is_empty() && is_listed(name, "trace debug dbg info perror")
                || name == "warn" && call.node.is(Mark::Invocation)
        }
    };
    matches!(name, "getlogger" | "printstacktrace" | "printexc")
        || is_on_stderr
        || is_for_effect && is_own && is_named_so
}

fn is_level(name: &str) -> bool {
    SUFFIXES.iter().filter_map(|it| name.strip_suffix(it)).any(|level| is_listed(level, LEVELS))
}
