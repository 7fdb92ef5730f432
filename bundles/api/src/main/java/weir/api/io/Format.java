package weir.api.io;

import java.io.OutputStream;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plugin.Plugin;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;

/** Turns bytes into records, rows into bytes, or both. Making a decoder or an encoder checks the options. */
@ConsumerType
public interface Format extends Plugin {
    /** The file name extensions that imply it, in lower case and without the dot. */
    default List<String> extensions() {
        return List.of(describe().name());
    }

    /** A decoder for columns none of which is METADATA. */
    default Decoder decoder(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        throw new ScriptException(
                endpoint.options().place(), "the " + describe().name() + " format cannot be read");
    }

    /** An encoder, which writes nothing before it is used. */
    default Encoder encoder(Endpoint endpoint, Schema schema, OutputStream out) {
        throw new ScriptException(
                endpoint.options().place(), "the " + describe().name() + " format cannot be written");
    }

    /** Whether it knows a type. If not, it writes a DECIMAL as a DOUBLE and any other as a STRING, and its decoder is refused the column. */
    default boolean takes(Type type) {
        return type.isBasic();
    }
}
