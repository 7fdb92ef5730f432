package weir.engine.runtime.output;

import weir.api.data.Batch;
import weir.api.engine.Query;

/** A program's listener. */
public final class ListenerOutput implements QueryOutput {
    private final Query.Listener listener;

    public ListenerOutput(Query.Listener listener) {
        this.listener = listener;
    }

    @Override
    public void changed(Query.Status status) {
        listener.changed(status);
    }

    @Override
    public String title() {
        return "a listener";
    }

    @Override
    public void write(Batch rows) {
        listener.rows(rows);
    }

    @Override
    public void idle(boolean lasting) {
        listener.idle();
    }

    @Override
    public void close(Query.Status status) {
        listener.finished(status);
    }
}
