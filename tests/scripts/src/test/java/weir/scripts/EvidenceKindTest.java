package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.bind.Declaration;
import weir.api.bind.PlanContext;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.function.Evaluator;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.plugin.Plugin;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.syntax.Script;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.completeness.CompletenessPluginLibrary;
import weir.completeness.evidence.EvidenceCollector;
import weir.completeness.evidence.EvidenceContext;
import weir.completeness.evidence.EvidenceKind;
import weir.completeness.evidence.EvidenceOutput;
import weir.kit.Kit;
import weir.kit.Workbench;

/** A kind of evidence from outside, written against the exported package alone. */
class EvidenceKindTest {
    /** A row that a condition marks says that its leaf has sent all that is earlier. */
    private record Flushes() implements EvidenceKind {
        private static final Parameter FLUSH = Parameter.required("flush", Parameter.Kind.TEXT, "what marks a flush");

        @Override
        public Description describe() {
            return Description.of(FLUSH.name(), "Each leaf marks its flushes.", FLUSH);
        }

        @Override
        public Parameters bind(Declaration declaration, PlanContext context) {
            Options options = declaration.options();
            return Parameters.NONE.with(
                    FLUSH.name(),
                    context.expression(
                            options.text(FLUSH),
                            options.placeOf(FLUSH),
                            declaration.relation().plan()));
        }

        @Override
        public EvidenceCollector collector(Parameters bound, EvidenceContext evidenceContext) {
            var flushed = new long[evidenceContext.leafCount()];
            Arrays.fill(flushed, EventTime.BEGINNING);
            return new Flushed(
                    evidenceContext.context().compile(bound.expression(FLUSH.name()), evidenceContext.rows()), flushed);
        }
    }

    private record Flushed(Evaluator isFlush, long[] until) implements EvidenceCollector {
        @Override
        public RowReader reader(Batch rows, int[] leaves) {
            var flushes = (BooleanColumn) isFlush.evaluate(rows);
            return (from, to, watermark) -> {
                for (int row = from; row < to; row++) {
                    if (flushes.isTrue(row)) {
                        until[leaves[row]] = Math.max(until[leaves[row]], rows.times()[row]);
                    }
                }
            };
        }

        @Override
        public void testify(int leaf, Span span, EvidenceOutput evidenceOutput) {
            evidenceOutput.vouchForSending(EventTime.BEGINNING, until[leaf]);
        }

        @Override
        public long forgetBefore(long time) {
            return time;
        }

        @Override
        public long lookahead() {
            return EventTime.END;
        }

        @Override
        public void save(StateWriter out) {
            out.writeLongs(until);
        }

        @Override
        public void restore(StateReader in) {
            System.arraycopy(in.readLongs(), 0, until, 0, until.length);
        }

        @Override
        public long footprint() {
            return (long) Long.BYTES * until.length;
        }
    }

    @Test
    void itsOptionDeclaresItAndVoidsStillApply(@TempDir Path folder) {
        StockWorkbench.write(folder.resolve("s.csv"), "ts,note,n\n0,,1\n10,flush,1\n12,,?\n15,,1\n25,flush,1\n31,,1\n");
        Script script = StockWorkbench.script("""
                CREATE STREAM s (ts BIGINT, note STRING, n BIGINT) ORDER BY ts WITH (path = 's.csv');
                CREATE COMPLETENESS ON s WITH (flush = 'note = ''flush''');
                SELECT window_end, COUNT(*), COMPLETENESS(), COVERAGE() FROM s [TUMBLE 10];
                """, folder);
        var library = new CompletenessPluginLibrary();
        var kind = new Flushes();
        library.addKind(kind, Map.of());
        Workbench bench = StockWorkbench.STOCK.with(library.plugins().toArray(Plugin[]::new));
        assertThat(new Kit(bench).check(script, Map.of()).rows())
                .containsExactly(
                        List.of(10L, 1L, "COMPLETE", 1.0),
                        List.of(20L, 2L, "PARTIAL", 0.9),
                        List.of(30L, 1L, "PARTIAL", 0.5),
                        List.of(40L, 1L, "UNKNOWN", 0.0));

        library.removeKind(kind);
        assertThatThrownBy(() -> bench.run(script, Map.of())).hasMessageContaining("unknown option 'flush'");
    }
}
