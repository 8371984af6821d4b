//! Python's threads on the virtual clock.

use crate::sandbox::Sandbox;

const KETTLE: &str =
    "machine Kettle\ninput start\nobserver is_hot: bool = active(Hot)\ninitial Cold
otherwise ignore\nCold -> Heating : start\nHeating -> Hot : after 60300ms\n";

/// `heat` runs in a thread, and has to take the whole time.
fn kettle(heat: &str) -> Sandbox {
    let source = format!(
        "import concurrent.futures as futures, queue, socket, time
from threading import *
SPAN = 60300 / 1000
def started(thread): thread.start(); return thread
class Kettle:
    def __init__(self):
        assert active_count() == 1 or 'socket' in {heat:?}, 'a thread has outlived its test'
        self.is_hot, self.orders = False, queue.Queue()
        Thread(target=self.work).start()
    def start(self): self.orders.put(1)
    def work(self):
        self.orders.get()
        {heat}
        self.is_hot = True
        while True: time.sleep(3600)
"
    );
    Sandbox::with(&[("kettle.sneak", KETTLE), ("kettle.py", &source)])
}

const TEST: &str = "test --criterion default --impl kettle.py:Kettle";

#[test]
#[ignore = "needs Python"]
fn every_way_to_wait_ends_at_its_exact_time_and_a_reset_ends_the_threads() {
    let ways = [
        "time.sleep(SPAN - 9)",
        "Event().wait(1)",
        "it = Condition(); it.acquire(); it.wait_for(lambda: False, 1)",
        "it = Lock(); it.acquire(); it.acquire(timeout=1)",
        "Semaphore(0).acquire(timeout=1)",
        "try: queue.SimpleQueue().get(timeout=0.9); queue.Queue().get()\n        except queue.Empty: pass",
        "try: queue.Queue().get(timeout=0.1)\n        except queue.Empty: pass",
        "started(Thread(target=time.sleep, args=[9])).join(timeout=1)",
        "it = started(Thread(target=time.sleep, args=[1])); it.join(); assert not it.is_alive()",
        "started(Timer(1, int)).join()",
        "futures.ThreadPoolExecutor().submit(time.sleep, 1).result()",
    ];
    let sandbox = kettle(&ways.join("\n        "));
    sandbox.run(TEST).exits(0);
    for wrong in ["60299", "60301"] {
        let sandbox = kettle(&ways.join("\n        "));
        sandbox.edit("kettle.py", "60300", wrong);
        sandbox.run(TEST).exits(1);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_pool_that_a_library_keeps_serves_every_test() {
    let pool = "vars(futures).setdefault('kept', futures.ThreadPoolExecutor(1))";
    kettle(&format!("{pool}.submit(time.sleep, SPAN).result()")).run(TEST).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_thread_that_a_library_starts_on_first_use_serves_every_test() {
    let library = "import queue, threading, time
jobs, is_started = queue.Queue(), False
def serve():
    while True: seconds, done = jobs.get(); done.put(seconds)
def ask(seconds):
    global is_started
    if not is_started: is_started = True; threading.Thread(target=serve, daemon=True).start()
    jobs.put((seconds, done := queue.Queue()))
    return done.get()";
    let sandbox = kettle("import helper; time.sleep(helper.ask(SPAN))");
    sandbox.edit("kettle.py", "active_count() == 1", "active_count() <= 2");
    sandbox.edit("kettle.py", "SPAN =", "import sys; sys.path.append('site-packages')\nSPAN =");
    sandbox.write("site-packages/helper.py", library);
    sandbox.run(TEST).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_poll_of_a_pipe_ends_though_the_clock_stands_still() {
    let heat = "from multiprocessing import Pipe; ends = Pipe(); ends[0].poll(); time.sleep(SPAN)";
    kettle(heat).run(TEST).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn an_exception_that_ends_a_thread_is_that_of_the_step() {
    kettle("time.sleep(SPAN); 1 / 0").run(TEST).exits(1).prints("ZeroDivisionError");
}

#[test]
#[ignore = "needs Python"]
fn a_thread_that_blocks_on_a_socket_holds_up_no_other() {
    let heat = "a, b = socket.socketpair(); Thread(target=a.recv, args=[1]).start(); \
                time.sleep(SPAN)";
    kettle(heat).run("test --criterion states --impl kettle.py:Kettle").exits(0);
}
