package weir.api.io;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plugin.Plugin;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;

/**
 * A way in or out, named by the {@code transport} option; {@code path} implies {@code file}. Making a source or a sink
 * checks the options and touches nothing, since that is also done to check a script.
 */
@ConsumerType
public interface Transport extends Plugin {
    /** A source of these columns, which is not yet open. By default the transport cannot be read from. */
    default Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        throw new ScriptException(
                endpoint.options().place(), "the " + describe().name() + " transport cannot be read from");
    }

    /** A sink for rows of this schema, which is not yet open. By default the transport cannot be written to. */
    default Sink sink(Endpoint endpoint, Schema schema) {
        throw new ScriptException(
                endpoint.options().place(), "the " + describe().name() + " transport cannot be written to");
    }

    /** Whether it knows a type. If not, it writes a DECIMAL as a DOUBLE and any other as a STRING, and a source that uses no format is refused the column. */
    default boolean takes(Type type) {
        return type.isBasic();
    }
}
