package sneakpath.driver;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A clock that moves only when a test says so. */
public final class ManualClock extends Clock {
    private long[] now = {946_684_800_000L};
    private ZoneId zone = ZoneOffset.UTC;

    public void advance(long millis) {
        now[0] += millis;
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(now[0]);
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
        ManualClock view = new ManualClock();
        view.now = now;
        view.zone = other;
        return view;
    }
}
