package example.meters;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.engine.Result;

/** Takes the readings of meters, and sums them by street and hour. Any thread may call it. */
@ProviderType
public interface Meters {
    /** Takes one reading, with a time such as {@code 2024-05-01T08:00:00Z}. It waits while Weir is behind. */
    void read(String time, String meter, double kwh) throws InterruptedException;

    /** Waits for the next sum, which comes once a reading lies five minutes past its hour. Null after a minute in vain. */
    @Nullable
    Sum next() throws InterruptedException;

    /**
     * What a street used in an hour.
     *
     * @param street null for meters that the roster lacks
     * @param kwh null if none of its meters reported
     * @param plausible the share of its readings that lie in range
     */
    record Sum(
            Instant hour,
            @Nullable String street,
            @Nullable Double kwh,
            Result.Label label,
            @Nullable Double plausible) {}
}
