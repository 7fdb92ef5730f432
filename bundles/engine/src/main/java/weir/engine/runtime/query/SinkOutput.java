package weir.engine.runtime.query;

import weir.engine.runtime.sink.SinkConnection;

/** A sink as an output. A query that fails commits nothing more. */
interface SinkOutput extends QueryOutput {
    SinkConnection connection();

    default String name() {
        return connection().definition().name();
    }

    @Override
    default String title() {
        return "writing to " + name();
    }
}
