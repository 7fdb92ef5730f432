package weir.engine.runtime.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.state.KeyedState;
import weir.api.state.StateWriter;
import weir.engine.runtime.store.StateFiles;
import weir.support.rows.BoxedRow;

class StateBackendTest {
    private static final List<Type> TYPES = List.of(Type.STRING, Type.DOUBLE, Type.BIGINT, Type.BOOLEAN);
    private static final List<List<Object>> VALUES = List.of(
            Arrays.asList(null, "", "\0", "a", "a\0", "ab", "~", "\177", "é", "\ud83d\ude00", "\uffff"),
            Arrays.asList(
                    null, Double.NEGATIVE_INFINITY, -1.5, -0.0, 0.0, 1e-300, Double.POSITIVE_INFINITY, Double.NaN),
            Arrays.asList(null, Long.MIN_VALUE, -1L, 0L, 255L, 256L, Long.MAX_VALUE),
            Arrays.asList(null, false, true));
    private static final Operator.Stateless OPERATOR = (input, rows, out) -> {};

    private final SplittableRandom random = new SplittableRandom(5);

    @TempDir
    Path folder;

    /** The smaller limit is passed at once, and the larger never. */
    @ParameterizedTest
    @ValueSource(longs = {1, 1 << 30})
    void itActsAsASortedMapForEachNamespaceAcrossRestores(long maxState) {
        StateBackend backend = newBackend(maxState);
        List<NavigableMap<BoxedRow, Integer>> expected = List.of(new TreeMap<>(), new TreeMap<>());
        for (int round = 0; round < 60; round++) {
            KeyedState state = backend.keyedState("counts", TYPES);
            int namespace = random.nextInt(2);
            NavigableMap<BoxedRow, Integer> model = expected.get(namespace);
            if (round % 25 == 24) {
                state.clear(namespace);
                model.clear();
            }
            change(state, namespace, model);
            change(backend.keyedState("count", TYPES), namespace, new TreeMap<>());

            List<BoxedRow> asked = someKeys();
            assertThat(state.get(namespace, BoxedRow.toColumns(TYPES, asked)))
                    .map(value -> value == null ? null : (Integer) (int) value[0])
                    .isEqualTo(asked.stream().map(model::get).toList());
            BoxedRow from = asked.get(0).slice(0, 1);
            assertThat(keysOf(state.scan(namespace, BoxedRow.toColumns(TYPES.subList(0, 1), List.of(from)), 200)))
                    .isEqualTo(model.keySet().stream()
                            .filter(key -> key.compareAt(0, from) >= 0)
                            .toList());
            if (round % 20 == 19) {
                StateBackend next = newBackend(maxState);
                next.restore(backend.save(OPERATOR, new StateWriter()));
                change(state, namespace, new TreeMap<>());
                backend.close();
                backend = next;
            }
        }
        assertThat(backend.footprint() == 0).isEqualTo(maxState == 1);
        backend.close();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void itsFilesGoWithItsLastNamespace() {
        StateBackend backend = newBackend(1 << 30);
        KeyedState state = backend.keyedState("counts", TYPES);
        change(state, 1, new TreeMap<>());
        assertThat(folder).isEmptyDirectory();

        backend.spill(OPERATOR);
        assertThat(folder).isNotEmptyDirectory();

        state.clear(1);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aRestoredOneGivesNoNamespaceAgain() {
        StateBackend backend = StateBackend.inHeap();
        long first = backend.keyedState("counts", TYPES).newNamespace();
        StateBackend next = StateBackend.inHeap();

        next.restore(backend.save(OPERATOR, new StateWriter()));

        assertThat(next.keyedState("others", TYPES).newNamespace()).isGreaterThan(first);
    }

    @Test
    void keysOfOtherTypesAreRefused() {
        KeyedState state = StateBackend.inHeap().keyedState("counts", List.of(Type.STRING));

        assertThatThrownBy(() -> state.get(1, List.of(Column.repeat(Type.BIGINT, 1L, 1))))
                .hasMessage("the keyed state counts has keys of [STRING], not [BIGINT]");
    }

    private StateBackend newBackend(long maxState) {
        return new StateBackend(() -> new StateBackend.Limits(StateFiles.temporary(folder), maxState));
    }

    private void change(KeyedState state, long namespace, Map<BoxedRow, Integer> model) {
        List<BoxedRow> keys = someKeys();
        var values = new ArrayList<byte[]>();
        for (BoxedRow key : keys) {
            int value = random.nextInt(-30, 100);
            values.add(value < 0 ? null : new byte[] {(byte) value});
            model.compute(key, (same, before) -> value < 0 ? null : value);
        }
        state.put(namespace, BoxedRow.toColumns(TYPES, keys), values);
    }

    private List<BoxedRow> someKeys() {
        return Stream.generate(() -> BoxedRow.ofValues(VALUES.stream()
                        .map(values -> values.get(random.nextInt(values.size())))
                        .toArray()))
                .limit(100)
                .toList();
    }

    private static List<BoxedRow> keysOf(Iterator<KeyedState.Page> pages) {
        var keys = new ArrayList<BoxedRow>();
        pages.forEachRemaining(page -> keys.addAll(BoxedRow.allOf(page.keys(), page.size())));
        return keys;
    }
}
