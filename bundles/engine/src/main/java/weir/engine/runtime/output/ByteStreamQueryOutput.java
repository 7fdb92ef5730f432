package weir.engine.runtime.output;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.io.Encoder;
import weir.api.io.Format;
import weir.api.plugin.Options;
import weir.engine.planner.endpoint.OptionCheckingEndpoint;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** A stream of bytes. A query that fails leaves its rows so far there, and nothing if it gave none. */
public final class ByteStreamQueryOutput implements QueryOutput {
    private final Encoder encoder;
    private boolean unflushed;

    private ByteStreamQueryOutput(Encoder encoder) {
        this.encoder = encoder;
    }

    public static ByteStreamQueryOutput of(PlannedQuery query, String format, Options options, OutputStream out) {
        QueryPlanningEnvironment environment = query.environment();
        Format chosen = environment.plugins().required(ExtensionPoint.FORMAT, format);
        options.check(chosen.describe().parameters());
        var endpoint = new OptionCheckingEndpoint(environment, query.name(), options, Path.of(""));
        return new ByteStreamQueryOutput(chosen.encoder(endpoint, query.plan().schema(), out));
    }

    @Override
    public String title() {
        return "writing the results";
    }

    @Override
    public void write(Batch rows) throws IOException {
        unflushed = true;
        encoder.write(rows);
    }

    @Override
    public void idle(boolean lasting) throws IOException {
        if (unflushed) {
            unflushed = false;
            encoder.flush();
        }
    }

    @Override
    public void finish() throws IOException {
        unflushed = false;
        encoder.finish();
    }

    @Override
    public void close(Query.Status status) throws IOException {
        idle(true);
    }
}
