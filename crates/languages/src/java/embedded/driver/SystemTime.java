package sneakpath.driver;

import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** What the program calls in place of the JDK's clock; see {@link Rewriting}. */
public final class SystemTime {
    /** Of whichever test is running, since a static field may keep a clock from one to the next. */
    private static final LongSupplier NANOSECONDS = new LongSupplier() {
        @Override
        public long getAsLong() {
            if (followsWaits && !hasRealDate) {
                return clock().nanoseconds();
            }
            Instant real = Instant.now();
            return TimeUnit.SECONDS.toNanos(real.getEpochSecond()) + real.getNano() + skipped();
        }
    };

    private static volatile Supplier<VirtualTime> clocks;
    private static Thread testThread;
    private static volatile boolean followsWaits;
    private static volatile boolean hasRealDate;

    private SystemTime() {}

    /** Without waits to follow, the time is real, but for what the program's threads have skipped. */
    static void follow(Supplier<VirtualTime> followed, boolean hasWaits, boolean keepsRealDate) {
        followsWaits = hasWaits;
        hasRealDate = keepsRealDate;
        clocks = followed;
        testThread = Thread.currentThread();
    }

    static VirtualTime clock() {
        return clocks.get();
    }

    /** Where threads take no turns, only a sleep of the test's own moves the clock. Gives whether it did. */
    static boolean sleeps(long nanoseconds) throws InterruptedException {
        if (!followsWaits || Thread.currentThread() != testThread) {
            return false;
        } else if (Thread.interrupted()) {
            throw new InterruptedException("sleep interrupted");
        }
        clock().pass(nanoseconds == 0 ? 0 : TimeUnit.NANOSECONDS.toMillis(nanoseconds - 1) + 1);
        return true;
    }

    private static long skipped() {
        return Threads.current == null ? 0 : clock().elapsed();
    }

    public static long System_nanoTime() {
        return followsWaits ? clock().gainingNanoseconds() : System.nanoTime() + skipped();
    }

    public static long System_currentTimeMillis() {
        return TimeUnit.NANOSECONDS.toMillis(NANOSECONDS.getAsLong());
    }

    public static Clock Clock_system(ZoneId zone) {
        return VirtualTime.face(NANOSECONDS, zone);
    }

    public static Clock Clock_systemUTC() {
        return Clock_system(ZoneOffset.UTC);
    }

    public static Clock Clock_systemDefaultZone() {
        return Clock_system(ZoneId.systemDefault());
    }

    public static Instant Instant_now() {
        return Instant.ofEpochSecond(0, NANOSECONDS.getAsLong());
    }

    public static LocalDate LocalDate_now() {
        return LocalDate.now(Clock_systemDefaultZone());
    }

    public static LocalDate LocalDate_now(ZoneId zone) {
        return LocalDate.now(Clock_system(zone));
    }

    public static LocalDateTime LocalDateTime_now() {
        return LocalDateTime.now(Clock_systemDefaultZone());
    }

    public static LocalDateTime LocalDateTime_now(ZoneId zone) {
        return LocalDateTime.now(Clock_system(zone));
    }

    public static LocalTime LocalTime_now() {
        return LocalTime.now(Clock_systemDefaultZone());
    }

    public static LocalTime LocalTime_now(ZoneId zone) {
        return LocalTime.now(Clock_system(zone));
    }

    public static OffsetDateTime OffsetDateTime_now() {
        return OffsetDateTime.now(Clock_systemDefaultZone());
    }

    public static OffsetDateTime OffsetDateTime_now(ZoneId zone) {
        return OffsetDateTime.now(Clock_system(zone));
    }

    public static OffsetTime OffsetTime_now() {
        return OffsetTime.now(Clock_systemDefaultZone());
    }

    public static OffsetTime OffsetTime_now(ZoneId zone) {
        return OffsetTime.now(Clock_system(zone));
    }

    public static Year Year_now() {
        return Year.now(Clock_systemDefaultZone());
    }

    public static Year Year_now(ZoneId zone) {
        return Year.now(Clock_system(zone));
    }

    public static YearMonth YearMonth_now() {
        return YearMonth.now(Clock_systemDefaultZone());
    }

    public static YearMonth YearMonth_now(ZoneId zone) {
        return YearMonth.now(Clock_system(zone));
    }

    public static ZonedDateTime ZonedDateTime_now() {
        return ZonedDateTime.now(Clock_systemDefaultZone());
    }

    public static ZonedDateTime ZonedDateTime_now(ZoneId zone) {
        return ZonedDateTime.now(Clock_system(zone));
    }

    public static Date Date_new() {
        return new Date(System_currentTimeMillis());
    }

    public static GregorianCalendar GregorianCalendar_new() {
        return setToNow(new GregorianCalendar());
    }

    public static Calendar Calendar_getInstance() {
        return setToNow(Calendar.getInstance());
    }

    public static Calendar Calendar_getInstance(TimeZone zone) {
        return setToNow(Calendar.getInstance(zone));
    }

    public static Calendar Calendar_getInstance(Locale locale) {
        return setToNow(Calendar.getInstance(locale));
    }

    public static Calendar Calendar_getInstance(TimeZone zone, Locale locale) {
        return setToNow(Calendar.getInstance(zone, locale));
    }

    private static <C extends Calendar> C setToNow(C calendar) {
        calendar.setTimeInMillis(System_currentTimeMillis());
        return calendar;
    }
}
