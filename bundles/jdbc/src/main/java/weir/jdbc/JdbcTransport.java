package weir.jdbc;

import java.net.URL;
import java.sql.SQLException;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.jdbc.DataSourceFactory;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Sink;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;

/** Databases, in both directions. */
@Component(service = Transport.class)
public final class JdbcTransport implements Transport {
    static final Parameter URL =
            Parameter.required("url", Parameter.Kind.TEXT, "the database, such as jdbc:postgresql://localhost/fleet");
    static final Parameter USER = Parameter.optional("user", Parameter.Kind.TEXT, "whom to sign in as");
    static final Parameter PASSWORD = Parameter.optional("password", Parameter.Kind.TEXT, "that user's password");
    static final Parameter TABLE = Parameter.optional("table", Parameter.Kind.TEXT, "a table, as name or schema.name");
    static final Parameter QUERY = Parameter.optional(
            "query", Parameter.Kind.TEXT, "a query in the database's own SQL, to read instead of a table");

    private final JdbcDrivers drivers = new JdbcDrivers();

    @Override
    public Description describe() {
        return Description.of(
                "jdbc",
                "Reads a database's table or query, and inserts or upserts into a table",
                URL,
                USER,
                PASSWORD,
                TABLE,
                QUERY,
                Sink.KEY);
    }

    @Override
    public boolean takes(Type type) {
        return true;
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        refuse(endpoint, Sink.KEY.name(), "key is for sinks");
        return new JdbcSource(endpoint, database(endpoint), columns);
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        refuse(endpoint, QUERY.name(), "a sink writes to a table, and takes no query");
        return new JdbcSink(endpoint, database(endpoint), schema);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addFactory(DataSourceFactory factory) {
        drivers.add(factory);
    }

    void removeFactory(DataSourceFactory factory) {
        drivers.remove(factory);
    }

    @Deactivate
    void deactivate() throws SQLException {
        drivers.release();
    }

    private JdbcUrlAndCredentials database(Endpoint endpoint) {
        refuse(endpoint, "format", "a database's rows have no format");
        return new JdbcUrlAndCredentials(endpoint, drivers);
    }

    private static void refuse(Endpoint endpoint, String option, String reason) {
        endpoint.options().find(option).ifPresent(entry -> {
            throw new ScriptException(entry.keyPlace(), reason + "; leave it out");
        });
    }
}
