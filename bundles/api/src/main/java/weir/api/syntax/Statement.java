package weir.api.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Type;
import weir.api.plugin.Options;

/** One unbound statement of a script. {@code replace} stands for OR REPLACE. */
@ProviderType
public sealed interface Statement {
    /** {@code SET key = value}. */
    record Setting(Options.Entry entry) implements Statement {}

    /**
     * CREATE STREAM. With no {@code orderBy}, rows are stamped on arrival.
     *
     * @param key the columns of its PRIMARY KEY, or none
     */
    record CreateStream(
            Name name,
            boolean replace,
            List<ColumnDefinition> columns,
            List<Name> key,
            @Nullable Name orderBy,
            Term.@Nullable Interval slack,
            Term.@Nullable Interval late,
            Options options)
            implements Statement {
        /** One with neither a key nor LATE. */
        public CreateStream(
                Name name,
                boolean replace,
                List<ColumnDefinition> columns,
                @Nullable Name orderBy,
                Term.@Nullable Interval slack,
                Options options) {
            this(name, replace, columns, List.of(), orderBy, slack, null, options);
        }
    }

    /** CREATE TABLE, with the columns of its PRIMARY KEY, or none. */
    record CreateTable(Name name, boolean replace, List<ColumnDefinition> columns, List<Name> key, Options options)
            implements Statement {
        public CreateTable(Name name, boolean replace, List<ColumnDefinition> columns, Options options) {
            this(name, replace, columns, List.of(), options);
        }
    }

    /** CREATE SINK. */
    record CreateSink(Name name, boolean replace, Options options) implements Statement {}

    /** CREATE VIEW. */
    record CreateView(Name name, boolean replace, Select select) implements Statement {}

    /** {@code CREATE FUNCTION name(parameters) AS body}. RETURNS is a cast of the body. */
    record CreateFunction(Name name, boolean replace, List<TypedName> parameters, Term body) implements Statement {}

    /** CREATE AGGREGATE. {@code initialize} and {@code iterate} have a term for each column of the state. */
    record CreateAggregate(
            Name name,
            boolean replace,
            List<TypedName> parameters,
            List<TypedName> state,
            List<Term> initialize,
            List<Term> iterate,
            Term terminate)
            implements Statement {}

    /** A parameter of a function, or a column of an aggregate's state. */
    record TypedName(Name name, Type type) {}

    /** CREATE MATERIALIZED VIEW. */
    record CreateMaterializedView(Name name, boolean replace, Options options, Select select) implements Statement {}

    /** {@code [CREATE QUERY name [WITH (options)] AS] [INSERT INTO sink] select}. */
    record CreateQuery(
            @Nullable Name name,
            boolean replace,
            Options options,
            @Nullable Name sink,
            Select select) implements Statement {
        public CreateQuery(@Nullable Name name, boolean replace, @Nullable Name sink, Select select) {
            this(name, replace, Options.NONE, sink, select);
        }
    }

    /** {@code CREATE kind ON relation [(columns)] [FROM from] [WITH (options)]}. Replacing drops the earlier ones of the kind. */
    record Declare(
            Name kind,
            boolean replace,
            Name relation,
            List<Name> columns,
            @Nullable Name from,
            Options options) implements Statement {}

    /** {@code DROP kind [IF EXISTS] name}, where the kind is STREAM, TABLE, VIEW, SINK, QUERY, FUNCTION or AGGREGATE. */
    record Drop(Name kind, boolean ifExists, Name name) implements Statement {}

    /** {@code DROP kind [IF EXISTS] ON relation}, which drops all its declarations of that kind. */
    record Undeclare(Name kind, boolean ifExists, Name relation) implements Statement {}
}
