package weir.api.window;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.operator.Reach;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.time.EventTime;

/** A window whose edges depend on its rows, which it sees in order of time, each partition apart. */
@ConsumerType
public interface RowWindow extends WindowKind {
    /** Whether it gives its rows step by step, with {@link Contents#step}. If not, it is continuous. */
    boolean isStepped(Parameters arguments);

    /** The rule for the arguments that {@link #bind} gave. */
    Policy policy(Parameters arguments);

    /** Which rows have a say in its contents. */
    default Reach reach(Parameters arguments) {
        return new Reach.Everything();
    }

    /** Decides which rows stay. It keeps no state: all that it may know is in the contents. */
    @ConsumerType
    interface Policy {
        /** A row has entered, as the last of the contents. */
        void entered(Contents contents);

        /** When time alone next changes contents that are not empty. */
        default long expiry(Contents contents) {
            return EventTime.END;
        }

        /**
         * The expiry has come, before any row of that instant. It must empty the contents or move their expiry on. When
         * the input ends, a stepped window's expiries all come, and a continuous one's up to the input's last time.
         */
        default void expired(Contents contents, long time) {}

        /** The expressions, from among the arguments, whose values it reads with {@link Contents#value}. */
        default List<Expression> watched() {
            return List.of();
        }

        /** How long each row stays, if that is the same for all, and nothing else has a say. Stating it only saves time. */
        default OptionalLong lifetime() {
            return OptionalLong.empty();
        }

        /** False if no row ever leaves, which spares keeping them. */
        default boolean evicts() {
            return true;
        }
    }

    /** The rows of one partition, oldest first. An empty partition is forgotten. */
    @ProviderType
    interface Contents {
        int size();

        /** How many rows have entered since the partition was last empty. */
        long count();

        /** The event time of the row at an index, from 0 for the oldest. */
        long time(int index);

        /** A row's value of one of the watched expressions, boxed. */
        @Nullable
        Object value(int index, int watched);

        /** Whether that value is NULL. */
        boolean isNull(int index, int watched);

        /** That value, of a BIGINT or TIMESTAMP that is not NULL. */
        long longValue(int index, int watched);

        /** That value, of a DOUBLE that is not NULL. */
        double doubleValue(int index, int watched);

        void evictOldest(int rows);

        void evictNewest();

        /** Evicts the rows whose indexes pass the test. */
        void evictIf(IntPredicate test);

        /**
         * As {@link #evictIf}, for a test that is passed only by the least and the greatest of a watched number, and not by the newest row.
         * It tries no row after the last that passes. No row's number may be NULL.
         */
        void evictOutliers(int watched, IntPredicate test);

        /** Gives the rows as one window with these bounds. Its event time is the entered row's, or the last before the expiry. */
        void step(long start, long end);
    }
}
