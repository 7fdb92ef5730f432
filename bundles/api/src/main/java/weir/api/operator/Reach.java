package weir.api.operator;

import org.osgi.annotation.versioning.ProviderType;
import weir.api.plan.Expression;
import weir.api.time.EventTime;

/** How far back the rows lie that have a say in what a step gives. Labels are derived from it, so it must not fall short. */
@ProviderType
public sealed interface Reach {
    /** Any earlier row of the same partition. */
    record Everything() implements Reach {}

    /**
     * The latest rows of the same partition, however old.
     *
     * @param counted a condition on the input's rows. The others are passed over, and read nothing themselves
     */
    record Rows(long count, Expression counted) implements Reach {
        public Rows(long count) {
            this(count, Expression.Literal.TRUE);
        }
    }

    /**
     * The rows that are less than this much older. In a window, each comes and goes whatever the others do.
     *
     * @param length {@link EventTime#END} if they stay for good
     */
    record Time(long length) implements Reach {}

    /** Of a stepped window: the rows of the same partition from less than this much before its start up to its end. */
    record Silence(long length) implements Reach {}
}
