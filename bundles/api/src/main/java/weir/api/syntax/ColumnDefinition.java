package weir.api.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Type;

/** A column of a stream or a table. */
@ProviderType
public sealed interface ColumnDefinition {
    Name name();

    /**
     * {@code name TYPE [FROM ...] [FORMAT '...']}, or {@code name TYPE METADATA}.
     *
     * @param date whether the type was DATE: a TIMESTAMP at its local midnight
     * @param from the headers or paths to read, joined by a space; empty for the column's own name
     */
    record Read(
            Name name,
            Type type,
            boolean date,
            List<String> from,
            @Nullable String format,
            boolean metadata,
            boolean notNull)
            implements ColumnDefinition {
        public Read(Name name, Type type, boolean date, List<String> from, @Nullable String format, boolean metadata) {
            this(name, type, date, from, format, metadata, false);
        }
    }

    /** {@code name AS term}. */
    record Computed(Name name, Term term) implements ColumnDefinition {}
}
