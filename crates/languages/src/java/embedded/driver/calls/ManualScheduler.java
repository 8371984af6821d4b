package sneakpath.driver;

import java.util.PriorityQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs its tasks on the test's thread, when the test lets time pass. */
public final class ManualScheduler extends ScheduledThreadPoolExecutor {
    private final PriorityQueue<Task<?>> tasks = new PriorityQueue<>();
    private long now;
    private int count;

    public ManualScheduler() {
        super(0);
    }

    public void advance(long millis) {
        long end = now + millis;
        while (!isShutdown() && !tasks.isEmpty() && tasks.peek().due <= end) {
            now = tasks.peek().due;
            tasks.poll().run();
        }
        now = end;
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> work, long delay, TimeUnit unit) {
        return new Task<>(work, unit.toMillis(delay), 0);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable work, long delay, TimeUnit unit) {
        return scheduleAtFixedRate(work, delay, 0, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable work, long delay, long period, TimeUnit unit) {
        return scheduleAtFixedRate(work, delay, period, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable work, long delay, long period, TimeUnit unit) {
        return new Task<>(Executors.callable(work), unit.toMillis(delay), unit.toMillis(period));
    }

    private final class Task<V> extends FutureTask<V> implements ScheduledFuture<V> {
        private final int order = count++;
        private final long period;
        private long due;

        Task(Callable<V> work, long delay, long period) {
            super(work);
            this.period = period;
            due = now + Math.max(delay, 0);
            tasks.add(this);
        }

        @Override
        public void run() {
            if (period <= 0) {
                super.run();
            } else if (runAndReset()) {
                due += period;
                tasks.add(this);
            }
        }

        @Override
        public V get() throws InterruptedException, ExecutionException {
            super.run();
            return super.get();
        }

        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(due - now, TimeUnit.MILLISECONDS);
        }

        @Override
        public int compareTo(Delayed other) {
            Task<?> task = (Task<?>) other;
            return due == task.due ? order - task.order : Long.compare(due, task.due);
        }
    }
}
