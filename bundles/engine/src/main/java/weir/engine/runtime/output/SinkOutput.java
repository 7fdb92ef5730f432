package weir.engine.runtime.output;

import weir.engine.runtime.sink.SinkConnection;

/** A sink as an output. A query that fails commits nothing more. */
public interface SinkOutput extends QueryOutput {
    SinkConnection connection();

    default String name() {
        return connection().definition().name();
    }

    @Override
    default String title() {
        return "writing to " + name();
    }
}
