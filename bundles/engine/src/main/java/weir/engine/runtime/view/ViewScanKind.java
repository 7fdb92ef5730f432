package weir.engine.runtime.view;

import java.util.concurrent.CancellationException;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.engine.planner.view.ViewScan;
import weir.engine.runtime.context.RunningSessionView;
import weir.engine.runtime.context.RuntimeEnvironment;

/** Runs {@link ViewScan}. */
final class ViewScanKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(ViewScan.KIND, "The rows that a materialized view holds at one moment.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        ViewScan scan = ViewScan.of(step);
        RunningSessionView session = ((RuntimeEnvironment) context).statistics();
        return new Operator.Stateless() {
            @Override
            public void accept(int input, Batch rows, Output out) {
                throw new IllegalStateException("the scan of a view has no inputs");
            }

            @Override
            public long advance(long watermark, Output out) {
                if (watermark != EventTime.END) {
                    return EventTime.BEGINNING;
                }
                read(viewOf(scan, session), scan, out);
                return watermark;
            }
        };
    }

    /** The thread is interrupted once nobody wants the rows. */
    private static void read(MaterializedView view, ViewScan scan, Output out) {
        try {
            view.read(scan, rows -> {
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException();
                }
                out.emit(rows);
            });
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private static MaterializedView viewOf(ViewScan scan, RunningSessionView session) {
        Query query = session.queries().stream()
                .filter(each -> each.keepsView() && each.name().equalsIgnoreCase(scan.view()))
                .findFirst()
                .orElseThrow(() -> new RunException("no query keeps the materialized view " + scan.view()
                        + "; create it again with CREATE OR REPLACE"));
        Query.Status status = query.status();
        if (status.state() == Query.State.FAILED || status.state() == Query.State.STOPPED) {
            throw new RunException("the materialized view " + scan.view() + " is out of date, since its query "
                    + (status.state() == Query.State.FAILED ? "has failed (" + status.reason() + ")" : "was stopped")
                    + "; CREATE OR REPLACE goes on with its rows");
        }
        MaterializedView view = ((MaterializedView.Keeper) query).view().orElseThrow();
        if (!view.columns().equals(scan.columns())) {
            throw new RunException(
                    "the materialized view " + scan.view()
                            + " was created with other columns than its select has now; create it again with CREATE OR REPLACE");
        }
        return view;
    }

    @Override
    public String explain(Plan step) {
        ViewScan scan = ViewScan.of(step);
        return scan.view()
                + (scan.conditions().isEmpty() ? "" : " looking up " + Expression.allOf(scan.conditions()))
                + (scan.limit() == null ? "" : ", the first " + scan.limit());
    }
}
