package sneakpath.driver;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import sneakpath.driver.Strand.State;

/** Takes the turn from a thread that waits where no stand-in can see it, and tells of one that spins. */
final class Watchdog implements Runnable {
    private static final long TICK_NANOSECONDS = 2_000_000;
    /** A busy machine can hold up a write or a read for long, and that is no wait. */
    private static final int PATIENCE_TICKS = 250;
    /** Stacks are costly to take, so a long stall is looked at only so often. */
    private static final int LOOK_TICKS = 10;
    private static final int SPIN_TICKS = 50;
    /** Of processor time, after {@link #SPIN_TICKS}. */
    private static final long SPIN_NANOSECONDS = 100_000_000;
    /** More for the test's thread, since the order of threads is lost once others run beside it. */
    private static final long OWN_SPIN_NANOSECONDS = 1_000_000_000;

    final Thread thread = new Thread(this, "sneakpath");
    private final Scheduler scheduler;
    private final Stall unchanged = new Stall();
    private final Stall withoutProgress = new Stall();
    private long timeUsedBefore;
    private boolean hasTold;

    Watchdog(Scheduler scheduler) {
        this.scheduler = scheduler;
        thread.setDaemon(true);
    }

    @Override
    public void run() {
        while (true) {
            LockSupport.parkNanos(TICK_NANOSECONDS);
            // A program may interrupt all threads of its group.
            Thread.interrupted();
            try {
                look();
            } catch (OutOfMemoryError spent) {
                // The program has the heap, and the next test needs a watchdog too.
                continue;
            }
        }
    }

    private void look() {
        long version = unchanged.note(scheduler.version);
        withoutProgress.note(scheduler.progress);
        Strand holder = scheduler.turn;
        List<Strand> strands = scheduler.strands();
        if (holder == null) {
            goOnIfSettled(strands, version);
        } else if (strands.size() > 1 && unchanged.ticks > 0) {
            State state = spins(holder, strands) ? State.OUTSIDE : diagnose(holder);
            if (state != State.RUNNING) {
                scheduler.sendAway(holder, state, version);
            }
        } else if (strands.size() > 1) {
            spins(holder, strands);
        }
    }

    /** One that was blocked may have got its monitor, and then it runs without a turn. */
    private void goOnIfSettled(List<Strand> strands, long version) {
        for (Strand strand : strands) {
            State state = strand.state == State.BLOCKED ? diagnose(strand) : null;
            if (state == State.OUTSIDE) {
                scheduler.sendAway(strand, state, version);
            }
            if (state == State.RUNNING && strand.awaitsTurn) {
                LockSupport.unpark(strand.thread);
            }
            if (state != null && state != State.BLOCKED) {
                return;
            }
        }
        scheduler.goOn(version, System.nanoTime() - unchanged.since);
    }

    private State diagnose(Strand strand) {
        Thread.State state = strand.thread.getState();
        if (state == Thread.State.BLOCKED) {
            return staysBlocked(strand) ? State.BLOCKED : State.RUNNING;
        }
        if (strand.awaitsTurn || unchanged.ticks % LOOK_TICKS != 2) {
            return State.RUNNING;
        }
        StackTraceElement[] stack = strand.thread.getStackTrace();
        if (stack.length == 0 || !stack[0].isNativeMethod() || strand == scheduler.test && !isInProgram(stack)) {
            return State.RUNNING;
        }
        String type = stack[0].getClassName();
        boolean isAtSocket = (type.startsWith("java.net.") || type.startsWith("sun.nio.ch.")) && !type.contains("File")
                && isWaitForPeer(stack[0].getMethodName());
        boolean waits = state != Thread.State.RUNNABLE || stack[0].getMethodName().startsWith("read");
        return isAtSocket || waits && unchanged.ticks > PATIENCE_TICKS ? State.OUTSIDE : State.RUNNING;
    }

    private static boolean isWaitForPeer(String method) {
        for (String word : List.of("accept", "read", "receive", "poll", "wait")) {
            if (Types.letters(method).contains(word)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the monitor's owner cannot release it before it has a turn. */
    @SuppressWarnings("deprecation")
    private boolean staysBlocked(Strand blocked) {
        List<Strand> strands = scheduler.strands();
        long[] ids = new long[strands.size()];
        for (int index = 0; index < ids.length; index++) {
            ids[index] = strands.get(index).thread.getId();
        }
        // With a frame of each stack, all threads are seen in the same instant.
        ThreadInfo[] seen = ManagementFactory.getThreadMXBean().getThreadInfo(ids, 1);
        ThreadInfo own = strands.contains(blocked) ? seen[strands.indexOf(blocked)] : null;
        for (int index = 0; own != null && index < ids.length; index++) {
            if (ids[index] == own.getLockOwnerId() && seen[index] != null
                    && own.getThreadState() == Thread.State.BLOCKED) {
                Strand owner = strands.get(index);
                Thread.State state = seen[index].getThreadState();
                boolean isPaused = owner.awaitsTurn && !own.getLockName().equals(seen[index].getLockName())
                        && (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING);
                return isPaused || owner.state == State.OUTSIDE
                        || owner.state == State.BLOCKED && state == Thread.State.BLOCKED;
            }
        }
        return false;
    }

    /**
     * Tells of a thread that keeps the step from ending; the step's deadline then fails the test. Gives
     * whether it is the test's own thread, which may be spinning until another has run.
     */
    private boolean spins(Strand holder, List<Strand> strands) {
        boolean isTest = holder == scheduler.test;
        hasTold &= withoutProgress.ticks > 0;
        if (withoutProgress.ticks < SPIN_TICKS || isTest && !scheduler.hasReady()) {
            timeUsedBefore = 0;
            return false;
        }
        timeUsedBefore = timeUsedBefore == 0 ? timeUsed(strands) : timeUsedBefore;
        if (hasTold || timeUsed(strands) - timeUsedBefore < (isTest ? OWN_SPIN_NANOSECONDS : SPIN_NANOSECONDS)) {
            return false;
        }
        StackTraceElement[] stack = holder.thread.getStackTrace();
        if (!isTest) {
            hasTold = true;
            StackTraceElement frame = Program.innermostOwn(stack);
            String place = frame == null ? "" : " in " + frame.getClassName() + "." + frame.getMethodName();
            System.err.println("a thread keeps running" + place + ", and a step ends only when all threads wait");
        }
        return isTest && isInProgram(stack);
    }

    @SuppressWarnings("deprecation")
    private static long timeUsed(List<Strand> strands) {
        long sum = 0;
        for (Strand strand : strands) {
            sum += Math.max(ManagementFactory.getThreadMXBean().getThreadCpuTime(strand.thread.getId()), 0);
        }
        return sum;
    }

    /** Else the test's thread reads a request, or writes a reply. */
    private static boolean isInProgram(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (type.equals(Member.class.getName()) || type.equals(Surroundings.class.getName())) {
                return true;
            }
        }
        return false;
    }

    /** For how long a counter has stood still. */
    private static final class Stall {
        int ticks;
        long since;
        private long count = -1;

        long note(long now) {
            ticks = now == count ? ticks + 1 : 0;
            since = now == count ? since : System.nanoTime();
            count = now;
            return now;
        }
    }
}
